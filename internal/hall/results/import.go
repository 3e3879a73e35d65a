package results

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// ImportOptions says how a record becomes a contest.
type ImportOptions struct {
	Slug         string `query:"slug" doc:"The record's id by default."`
	Public       bool   `query:"public" doc:"Lets anyone read the board."`
	LinkProblems bool   `query:"link_problems" doc:"Uses each of the caller's problems whose slug is a problem's id in the record, instead of a new one without tests."`
}

// Imported is a contest that was made from a record.
type Imported struct {
	Slug        string   `json:"slug"`
	Tasks       int      `json:"tasks"`
	Entrants    int      `json:"entrants"`
	Submissions int      `json:"submissions"`
	Warnings    []string `json:"warnings,omitempty" doc:"What was assumed or left out."`
}

// Import adds a CLICS record as a contest that is unfrozen and final, whole or not at all.
func (s *Service) Import(
	ctx context.Context, by *account.User, record *clics.Record, options ImportOptions,
) (imported Imported, err error) {
	if record.Settings.EndsAt.After(time.Now()) {
		return imported, fault.Invalid("not_ended", "The contest in the record has not ended yet. Import it afterwards.")
	}
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title = cmp.Or(
		options.Slug,
		name.Slug(record.ID),
		name.Slug(record.Name),
		"imported",
	), cmp.Or(
		name.ForeignLine(record.Name),
		"Imported",
	)
	settings.Rules, settings.Options, settings.Entry = record.Settings.Rules, record.Settings.Options, contest.EntryJury
	settings.StartsAt, settings.EndsAt, settings.FreezesAt = record.Settings.StartsAt, record.Settings.EndsAt, record.Settings.FreezesAt
	if options.Public {
		settings.Visibility = contest.Public
	}
	imported = Imported{settings.Slug, len(record.Problems), len(record.Teams), len(record.Submissions), record.Warnings}
	var unsettled int
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		created, err := s.contests.Create(ctx, by, settings)
		if err != nil {
			return err
		}
		seat := &contest.Seat{Contest: created, User: by}
		tasks, err := s.importTasks(ctx, seat, record.Problems, options.LinkProblems)
		if err != nil {
			return err
		}
		entrants, err := s.enrolment.Register(ctx, seat, Registrations(record.Teams)...)
		if err != nil {
			return err
		}
		var submissions []submission.Foreign
		submissions, unsettled = foreignSubmissions(record.Submissions, tasks, entrants)
		if err := s.submissions.Adopt(ctx, seat, submissions); err != nil {
			return err
		}
		if _, err := s.contests.Unfreeze(ctx, seat); err != nil {
			return err
		}
		_, err = s.Finalize(ctx, created.ID, by)
		return err
	})
	if unsettled > 0 {
		imported.Warnings = append(imported.Warnings,
			locale.Say("%d submissions have no verdict or a judging error, and are ignored", unsettled).String())
	}
	return imported, err
}

var shortColor = regexp.MustCompile(`^#(.)(.)(.)$`)

// TaskFor returns another system's label and colour of a problem as they would be here.
func TaskFor(label, color string) contest.TaskSettings {
	if name.CheckSlug(locale.Phrase{}, label) != nil {
		label = name.Slug(label)
	}
	return contest.TaskSettings{Label: label, Color: shortColor.ReplaceAllString(color, "#$1$1$2$2$3$3")}
}

func (s *Service) importTasks(
	ctx context.Context, seat *contest.Seat, problems []clics.Problem, link bool,
) (tasks []*contest.Task, err error) {
	for _, recorded := range problems {
		placed, err := s.problemFor(ctx, seat, recorded, link)
		if err != nil {
			return nil, err
		}
		task, err := s.contests.AddTask(ctx, seat, placed, TaskFor(recorded.Label, recorded.Color))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

func (s *Service) problemFor(ctx context.Context, seat *contest.Seat, recorded clics.Problem, link bool) (*problem.Problem, error) {
	if link {
		if known, err := s.problems.Open(ctx, seat.User, recorded.ID); !fault.Is(err, fault.KindNotFound) {
			return known, err
		}
	}
	slug, err := s.problems.FreeSlug(ctx, seat.Slug+"-"+strings.ToLower(recorded.Label))
	if err != nil {
		return nil, err
	}
	return s.problems.CreateUntested(ctx, seat.User, slug, cmp.Or(name.ForeignLine(recorded.Title), slug), recorded.TimeLimit.Milliseconds(),
		score.FullScore(&recorded.Task))
}

// Registrations returns another system's teams as they would be entered here, without members.
func Registrations(teams []clics.Team) []enrolment.Registration {
	all := make([]enrolment.Registration, len(teams))
	for i, team := range teams {
		all[i].Profile = contest.Profile{
			Name:         cmp.Or(name.ForeignLine(team.Name), name.ForeignLine(team.ID), "?"),
			Organization: name.ForeignLine(team.Organization),
		}
		all[i].Placement, all[i].Country = contest.Placement{ExternalID: name.ForeignLine(team.ID), Hidden: team.Hidden}, team.CountryCode
		for _, group := range team.Groups {
			all[i].Groups = append(all[i].Groups, cmp.Or(name.ForeignLine(group), "?"))
		}
	}
	return all
}

// foreignSubmissions ignores, and counts, those without a result, since nothing here can judge them.
func foreignSubmissions(
	recorded []clics.Submission, tasks []*contest.Task, entrants []*contest.Entrant,
) (all []submission.Foreign, unsettled int) {
	for _, one := range recorded {
		if one.Verdict == spec.Unjudged || one.Verdict == spec.SystemError {
			one.Verdict, one.Ignored = spec.SystemError, true
			unsettled++
		}
		all = append(all, submission.Foreign{
			Task: tasks[one.Problem], EntrantID: entrants[one.Team].ID, Language: name.Slug(one.LanguageID), ReceivedAt: one.At,
			Verdict: one.Verdict, Score: one.Score, Ignored: one.Ignored,
		})
	}
	return all, unsettled
}

// Reword puts the warnings into the reader's language.
func (i *Imported) Reword(language locale.Language) { i.Warnings = language.RewordAll(i.Warnings) }
