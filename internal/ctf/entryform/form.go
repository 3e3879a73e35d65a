// Package entryform owns what a host asks of those who enter a contest: a division, and fields of the host's own. A division
// is a group that entrants choose for themselves, so its board is that group's. It knows nothing of boards.
package entryform

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/people/audit"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Limits of a form. An answer's is in characters.
const (
	MaxDivisions = 50
	MaxFields    = 50
	MaxChoices   = 300
	MaxAnswer    = 2000
)

// Form is what entrants are asked.
type Form struct {
	Divisions []Division `json:"divisions,omitempty" doc:"If there are any, each entrant chooses one."`
	Fields    []Field    `json:"fields,omitempty"`
}

// Division is a part of the field that has a board of its own.
type Division struct {
	ID   int64  `json:"id,omitempty" doc:"Left out or negative for a new one. Renaming one takes its entrants along."`
	Name string `json:"name"`
	Help string `json:"help,omitempty" doc:"Who it is for."`
}

// Field is one of the host's questions.
type Field struct {
	ID         int64    `json:"id,omitempty" doc:"Left out or negative for a new one."`
	Label      string   `json:"label"`
	Help       string   `json:"help,omitempty"`
	Checkbox   bool     `json:"checkbox,omitempty" doc:"The answer is true or false. Otherwise it is a text."`
	Choices    []string `json:"choices,omitempty" doc:"If there are any, the text must be one of them."`
	Required   bool     `json:"required,omitempty" doc:"For a checkbox: it must be ticked."`
	EachMember bool     `json:"each_member,omitempty" doc:"Every member of a team answers for themselves."`
}

// Key is what the field's answer is kept under.
func (f Field) Key() string { return strconv.FormatInt(f.ID, 10) }

// IsEmpty reports whether the form asks nothing.
func (f Form) IsEmpty() bool { return len(f.Divisions)+len(f.Fields) == 0 }

// DivisionOf returns the name of an entrant's division, or "".
func (f Form) DivisionOf(entrant *contest.Entrant) string {
	for _, division := range f.Divisions {
		if slices.ContainsFunc(entrant.Groups, division.is) {
			return division.Name
		}
	}
	return ""
}

func (d Division) is(group string) bool { return name.Key(d.Name) == name.Key(group) }

// stored is a form's document. Its ids are never used again, or a new field would show the answers to a removed one.
type stored struct {
	Form
	LastID int64 `json:"last_id"`
}

func (s *stored) number(id *int64, taken map[int64]bool) {
	if *id <= 0 || *id > s.LastID || taken[*id] {
		s.LastID++
		*id = s.LastID
	}
	taken[*id] = true
}

func (s *stored) normalize() error {
	if len(s.Divisions) > MaxDivisions || len(s.Fields) > MaxFields {
		return fault.TooLarge("form_too_large", "An entry form can have at most %d divisions and %d fields.", MaxDivisions, MaxFields)
	}
	taken := map[int64]bool{}
	for i := range s.Divisions {
		division := &s.Divisions[i]
		err := cmp.Or(name.RequiredLine(locale.Say("A division's name"), &division.Name),
			name.Prose(locale.Say("The explanation"), division.Help, MaxAnswer))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(s.Divisions[:i], func(other Division) bool { return other.is(division.Name) }) {
			return fault.Invalid("division_repeated", "There are two divisions called %s. Rename one.", division.Name)
		}
		s.number(&division.ID, taken)
	}
	for i := range s.Fields {
		if err := s.Fields[i].normalize(); err != nil {
			return err
		}
		s.number(&s.Fields[i].ID, taken)
	}
	return nil
}

func (f *Field) normalize() error {
	err := cmp.Or(name.RequiredLine(locale.Say("A field's question"), &f.Label), name.Prose(locale.Say("The explanation"), f.Help, MaxAnswer))
	switch {
	case err != nil:
		return err
	case len(f.Choices) > MaxChoices:
		return fault.TooLarge("form_too_large", "The field %s has more than the limit of %d choices.", f.Label, MaxChoices)
	case f.Checkbox && len(f.Choices) > 0:
		return fault.Invalid("invalid_field", "The field %s is a box to tick, so it cannot have choices.", f.Label)
	}
	for i := range f.Choices {
		err = cmp.Or(err, name.RequiredLine(locale.Say("A choice"), &f.Choices[i]))
	}
	return err
}

// Service holds the entry forms of a site, and their answers.
type Service struct {
	db        *db.DB
	contests  *contest.Service
	enrolment *enrolment.Service
	forms     *setting.Store[stored]
}

// New returns the entry forms in a database.
func New(database *db.DB, messages *bus.Bus, contests *contest.Service, entrants *enrolment.Service) *Service {
	return &Service{database, contests, entrants, setting.New[stored](database, messages, "entry-form")}
}

func key(contestID int64) string { return strconv.FormatInt(contestID, 10) }

// Form returns a contest's form, usually without a query. It must not be changed.
func (s *Service) Form(ctx context.Context, contestID int64) (Form, error) {
	document, err := s.forms.Get(ctx, key(contestID))
	return document.Form, err
}

// Update stores what a judge does to the form. The entrants of a division that is removed stay in its group.
func (s *Service) Update(ctx context.Context, seat *contest.Seat, apply func(*Form) error) (form Form, err error) {
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		var before Form
		document, err := s.forms.Update(ctx, key(e.ID), func(document *stored) error {
			before = Form{slices.Clone(document.Divisions), slices.Clone(document.Fields)}
			if err := apply(&document.Form); err != nil {
				return err
			}
			return document.normalize()
		})
		if err != nil {
			return err
		}
		form = document.Form
		e.Record("entry_form_changed", "", audit.WithChanges(locale.Say("Changed the entry form."), before, form))
		return s.followNames(ctx, e, before, form)
	})
	return form, err
}

// followNames gives each entrant's group the name that its division has now.
func (s *Service) followNames(ctx context.Context, e *contest.Edit, before, now Form) error {
	names := map[string]string{}
	for _, division := range now.Divisions {
		names[name.Key(division.Name)] = division.Name
	}
	for _, old := range before.Divisions {
		if i := slices.IndexFunc(now.Divisions, func(division Division) bool { return division.ID == old.ID }); i >= 0 {
			names[name.Key(old.Name)] = now.Divisions[i].Name
		}
	}
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	for i := 0; i < len(entrants) && err == nil; i++ {
		groups := slices.Clone(entrants[i].Groups)
		for place, group := range groups {
			entrants[i].Groups[place] = cmp.Or(names[name.Key(group)], group)
		}
		if !slices.Equal(groups, entrants[i].Groups) {
			err = e.SaveEntrant(ctx, entrants[i])
		}
	}
	return err
}

// ForgetContest deletes the form and the answers of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.forms.Delete(ctx, key(gone.ID)); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM entry_answers WHERE contest_id = ?", gone.ID)
}
