// Package ctfd reads CTFd's exports, of old and new schemas. It knows the ledger's entries, but
// neither storage nor scoring.
package ctfd

import (
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// Record is a whole CTFd site. Ids are CTFd's own, and every reference leads somewhere.
type Record struct {
	Name, Description string
	// TeamMode says whether accounts are teams. Otherwise each is a user.
	TeamMode bool
	// Settings are valid, and are for scoring what has happened. CTFd scores every solve whenever it was made, so their
	// window holds them all. When the site opens and closes is in Access.
	Settings   event.Settings
	Access     Access
	Site       Site
	Challenges []Challenge
	Users      []User
	Accounts   []Account
	Brackets   []Bracket
	// Submissions is in order of time.
	Submissions []Submission
	// WasPlayed says that an account which is on the board has submitted.
	WasPlayed bool
	// Awards includes the cost of each hint that was unlocked, as a negative award.
	Awards  []Award
	Unlocks []Unlock
	// Warnings says in English what was assumed or left out.
	Warnings []string
}

// Challenge is a task, labelled with its id. A hidden one is held back or, if it has solves,
// withdrawn with its points kept, which is how CTFd scores it.
type Challenge struct {
	ID int64
	event.Task
	Description, ConnectionInfo, Author string
	// Logic is "all" where solving takes every flag, and "team" where each member must send one.
	Logic string
	// ScheduledAt is zero for a challenge that opens at the start.
	ScheduledAt time.Time
	// InModule says that only some audiences may see it.
	InModule bool
	// Type is "standard", "dynamic" or a plug-in's name.
	Type        string
	MaxAttempts int
	// Prerequisites holds ids of challenges.
	Prerequisites []int64
	Tags          []string
	Flags         []Flag
	Hints         []Hint
	// Files holds names in the tree that was read.
	Files []string
}

// Flag is one right answer.
type Flag struct {
	Content           string
	Regex, IgnoreCase bool
}

// Hint is a challenge's hint.
type Hint struct {
	ID             int64
	Title, Content string
	Cost           spec.Score
	// Prerequisites holds ids of hints, perhaps of another challenge.
	Prerequisites []int64
}

// User is a person.
type User struct {
	ID            int64
	Name, Email   string
	PasswordHash  string
	Admin, Banned bool
	// Account is the user's team, or in user mode the user's own id. It is 0 for none.
	Account int64
}

// Account is what has a row on the board: a team, or in user mode a user.
type Account struct {
	ID int64
	// Captain is a user's id, or 0.
	Captain int64
	event.Entrant
}

// Bracket is a group. Its accounts list it by name.
type Bracket struct {
	ID                int64
	Name, Description string
}

// Submission is one attempt at a flag. User is 0 if that user is gone.
type Submission struct {
	ID, Challenge, Account, User int64
	At                           time.Time
	Provided                     string
	// Partial is a right flag of a challenge that needs more.
	Correct, Partial bool
}

// Award is a signed change of an account's score.
type Award struct {
	Account int64
	At      time.Time
	event.Adjustment
}

// Unlock says that an account has opened a hint.
type Unlock struct {
	Account, Hint int64
	At            time.Time
}

// Entries returns the ledger of the contest as it stood at its end, still frozen, with CTFd's ids.
func (r *Record) Entries() []event.Entry {
	end := r.Settings.EndsAt
	entries := make([]event.Entry, 0, 1+len(r.Challenges)+len(r.Accounts)+len(r.Submissions)+len(r.Awards))
	entries = append(entries, event.SetSettings(end, r.Settings))
	for _, challenge := range r.Challenges {
		entries = append(entries, event.SetTask(end, challenge.ID, challenge.Task))
	}
	for _, account := range r.Accounts {
		entries = append(entries, event.SetEntrant(end, account.ID, account.Entrant))
	}
	for _, s := range r.Submissions {
		verdict := spec.WrongAnswer
		if s.Correct {
			verdict = spec.Accepted
		}
		entries = append(entries, event.Flag(s.At, s.ID, s.Account, s.Challenge, verdict))
	}
	for _, award := range r.Awards {
		entries = append(entries, event.Adjust(award.At, award.Account, award.Adjustment))
	}
	return entries
}
