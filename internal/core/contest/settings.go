package contest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Visibility says who may read a contest.
type Visibility string

// A public contest can be read by anyone, a private one by its entrants and jury.
const (
	Public  Visibility = "public"
	Private Visibility = "private"
)

// Entry says how people get into a contest.
type Entry string

// The ways in.
const (
	EntryOpen Entry = "open"
	EntryCode Entry = "code"
	EntryJury Entry = "jury"
)

// Feedback says how much of a judgement its entrant sees.
type Feedback string

// The levels of feedback. Each includes those before it.
const (
	// FeedbackVerdict is the verdict, the score and the compiler's message.
	FeedbackVerdict Feedback = "verdict"
	// FeedbackTests adds each test's verdict, time and memory, and what the checker wrote for entrants.
	FeedbackTests Feedback = "tests"
	// FeedbackFull adds the input, output and answer of failed tests.
	FeedbackFull Feedback = "full"
)

// Limits of the settings.
const (
	MaxTeamSize             = 1000
	MaxSubmissionsPerMinute = 10_000
	MaxLanguages            = 100
)

// Settings is what a jury chooses. It is stored as it is, and is the API's form of a contest.
type Settings struct {
	Slug        string      `json:"slug"`
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty" doc:"Markdown."`
	Rules       event.Rules `json:"rules"`
	StartsAt    time.Time   `json:"starts_at"`
	EndsAt      time.Time   `json:"ends_at"`
	FreezesAt   *time.Time  `json:"freezes_at,omitempty"`
	Visibility  Visibility  `json:"visibility" required:"false" doc:"public or private, the default."`
	// Entry and Feedback are empty while they follow the visibility and the rules.
	Entry                Entry       `json:"entry,omitempty" doc:"open (the default for a public contest), code or jury."`
	EntryCode            string      `json:"entry_code,omitempty" doc:"Only the jury sees it. One is made if it is needed and missing."`
	TeamSize             int         `json:"team_size" required:"false" doc:"The most members of an entrant; 1, the default, for no teams."`
	SubmissionsPerMinute int         `json:"submissions_per_minute" required:"false" doc:"For each entrant; 20 by default, 0 for no limit."`
	Feedback             Feedback    `json:"feedback,omitempty" doc:"verdict (the default under icpc and ctf), tests or full."`
	Languages            []string    `json:"languages,omitempty" doc:"The ids of the allowed languages; all if empty."`
	Medals               Medals      `json:"medals,omitzero" required:"false"`
	Weight               *spec.Score `json:"weight,omitempty" doc:"What homework weighs in its course's total; 1 by default."`
	event.Options
	Proctoring
}

// Medals says how many of each are awarded.
type Medals struct {
	Gold   int `json:"gold,omitempty" minimum:"0" maximum:"100000"`
	Silver int `json:"silver,omitempty" minimum:"0" maximum:"100000"`
	Bronze int `json:"bronze,omitempty" minimum:"0" maximum:"100000"`
}

// DefaultSettings holds the value of each setting that a jury leaves out.
func DefaultSettings() Settings {
	return Settings{Visibility: Private, TeamSize: 1, SubmissionsPerMinute: 20}
}

// EntryMode returns how people get in.
func (s *Settings) EntryMode() Entry {
	if s.Visibility == Public {
		return cmp.Or(s.Entry, EntryOpen)
	}
	return cmp.Or(s.Entry, EntryJury)
}

// Traits returns what the contest's rules say of themselves.
func (s *Settings) Traits() score.Traits { return score.TraitsOf(s.Rules) }

// BoardIsPrivate reports whether only the jury sees others' results.
func (s *Settings) BoardIsPrivate() bool { return score.BoardIsPrivate(s.Rules, &s.Options) }

// FeedbackLevel returns how much of a judgement its entrant sees.
func (s *Settings) FeedbackLevel() Feedback {
	if s.Traits().PassOrFail {
		return cmp.Or(s.Feedback, FeedbackVerdict)
	}
	return cmp.Or(s.Feedback, FeedbackTests)
}

// normalize puts the settings in their stored form, and refuses those that make no sense.
func (c *Contest) normalize() error {
	c.StartsAt, c.EndsAt, c.FreezesAt = stored(c.StartsAt), stored(c.EndsAt), storedIfSet(c.FreezesAt)
	c.DueAt = storedIfSet(c.DueAt)
	if c.DueAt != nil && c.EndsAt.IsZero() {
		c.EndsAt = *c.DueAt
	}
	if err := cmp.Or(
		name.CheckSlug(locale.Say("The slug"), c.Slug),
		name.RequiredLine(locale.Say("The title"), &c.Title),
		name.Prose(locale.Say("The description"), c.Description, name.MaxProse),
		name.Line(locale.Say("The entry code"), &c.EntryCode),
		c.checkStartAndEnd(),
		score.ValidateSettings(c.Scoring()),
		c.checkProctoring(),
		c.checkCoursework(),
	); err != nil {
		return err
	}
	if name.Key(c.Slug) == reservedSlug {
		return fault.Invalid("invalid_slug", "A contest cannot be called %s. Choose another slug.", c.Slug)
	}
	if c.EntryMode() == EntryCode && c.EntryCode == "" {
		c.EntryCode = name.Code(10)
	}
	switch entry, feedback := c.EntryMode(), c.FeedbackLevel(); {
	case c.Visibility != Public && c.Visibility != Private:
		return fault.Invalid("invalid_visibility", "%q is not a visibility. Use public or private.", c.Visibility)
	case entry != EntryOpen && entry != EntryCode && entry != EntryJury:
		return fault.Invalid("invalid_entry", "%q is not a way to enter. Use open, code or jury.", entry)
	case feedback != FeedbackVerdict && feedback != FeedbackTests && feedback != FeedbackFull:
		return fault.Invalid("invalid_feedback", "%q is not a level of feedback. Use verdict, tests or full.", feedback)
	case c.TeamSize < 1 || c.TeamSize > MaxTeamSize:
		return fault.Invalid("invalid_team_size", "The team size must be from 1 to %d.", MaxTeamSize)
	case c.SubmissionsPerMinute < 0 || c.SubmissionsPerMinute > MaxSubmissionsPerMinute:
		return fault.Invalid("invalid_rate", "Submissions per minute must be from 0, for no limit, to %d.", MaxSubmissionsPerMinute)
	case len(c.Languages) > MaxLanguages:
		return fault.Invalid("too_many_languages", "A contest can list at most %d languages.", MaxLanguages)
	}
	return nil
}

// reservedSlug would lose its routes to those that import contests.
const reservedSlug = "import"

// checkLanguages refuses an id that no submission could have. Those that the contest allowed before
// pass, since their worker may only be away.
func (s *Service) checkLanguages(ctx context.Context, allowed, before []string) error {
	added := slices.DeleteFunc(slices.Clone(allowed), func(id string) bool { return slices.Contains(before, id) })
	if len(added) == 0 {
		return nil
	}
	known, err := s.ask.KnownLanguages(ctx)
	if err != nil {
		return err
	}
	for _, id := range added {
		if !slices.Contains(known, id) {
			return fault.Invalid("unknown_language", "The language %q is not offered here. Use one of: %s.", id, strings.Join(known, ", "))
		}
	}
	return nil
}

func (s *Settings) checkStartAndEnd() error {
	if s.StartsAt.IsZero() || s.EndsAt.IsZero() {
		return fault.Invalid("invalid_schedule", "A contest needs a start and an end. Give starts_at and ends_at.")
	}
	return checkTimes(&s.StartsAt, &s.EndsAt)
}

// The years that a time may lie in, with room for pauses and extensions within those that JSON can spell.
const firstYear, lastYear = 1900, 9000

func checkTimes(times ...*time.Time) error {
	for _, t := range times {
		if t != nil && (t.Year() < firstYear || t.Year() > lastYear) {
			return fault.Invalid("invalid_time", "A time must lie in the years %d to %d.", firstYear, lastYear)
		}
	}
	return nil
}

// stored cuts a time to what the ledger keeps, so that the board and the server agree on it.
func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

func storedIfSet(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(stored(*t))
}
