// Package clics reads the record of a contest in the forms of the CLICS Contest API: an event feed of
// any released version, or a folder of endpoint files. It knows the ledger's entries, but neither
// storage nor scoring beyond which verdicts cost a penalty.
package clics

import (
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// Record is the last state of a contest, free of the differences between versions. Every reference
// in it leads somewhere.
type Record struct {
	ID, Name string
	// Settings are valid, and under icpc or, for a scored contest, ioi.
	Settings event.Settings
	// Problems is in the order of the board.
	Problems      []Problem
	Teams         []Team
	Groups        []Group
	Organizations []Organization
	Languages     []Language
	// Verdicts holds those that the judgement types can tell apart.
	Verdicts []spec.Verdict
	// Submissions is in order of time, and includes those before the start and after the end.
	Submissions []Submission
	// Warnings says in English what was assumed or left out.
	Warnings []string
}

// Problem is a task. Its label is unique, ignoring case.
type Problem struct {
	ID        string
	TimeLimit time.Duration
	event.Task
}

// Team is an entrant. It is hidden if it says so, or if one of its groups does.
type Team struct {
	ID, Label, ICPCID, OrganizationID string
	// CountryCode is that of its organisation, as the record writes it.
	CountryCode string
	event.Entrant
}

// Group has a name that is unique, and by which its teams list it.
type Group struct {
	ID, Name string
	Hidden   bool
}

// Organization is a team's school or company.
type Organization struct{ ID, Name, FormalName, Country string }

// Language is one that the contest offered.
type Language struct{ ID, Name string }

// Submission is one submission with the judgement that counts.
type Submission struct {
	ID, LanguageID string
	// Source is the href of its zip, which only a jury's feed has.
	Source, EntryPoint string
	// Team and Problem are indexes into the record's lists.
	Team, Problem int
	// At is the start plus the contest time, so removed intervals are already taken out.
	At time.Time
	// Verdict is spec.Unjudged for a submission that was never judged.
	Verdict spec.Verdict
	Score   spec.Score
	// Ignored marks a rejection that this contest left free, and that Podium's rules would charge for.
	Ignored bool
}

// Entries returns the ledger of the contest as it stood at its end, still frozen. Tasks, entrants
// and submissions are numbered from 1 in the order of the record.
func (r *Record) Entries() []event.Entry {
	end := r.Settings.EndsAt
	entries := make([]event.Entry, 0, 1+len(r.Problems)+len(r.Teams)+2*len(r.Submissions))
	entries = append(entries, event.SetSettings(end, r.Settings))
	for i, problem := range r.Problems {
		entries = append(entries, event.SetTask(end, int64(i+1), problem.Task))
	}
	for i, team := range r.Teams {
		entries = append(entries, event.SetEntrant(end, int64(i+1), team.Entrant))
	}
	for i, s := range r.Submissions {
		id := int64(i + 1)
		entries = append(entries, event.Submit(s.At, id, int64(s.Team+1), int64(s.Problem+1)))
		if s.Verdict != spec.Unjudged {
			entries = append(entries, event.Judge(s.At, event.Judgement{Submission: id, Verdict: s.Verdict, Score: s.Score}))
		}
		if s.Ignored {
			entries = append(entries, event.Rule(s.At, id, event.Ruling{Ignored: true}))
		}
	}
	return entries
}
