package course

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// RosterOptions says how a roster is read and what is done with it.
type RosterOptions struct {
	sheet.Options
	RosterChoices
}

// RosterChoices says what is done with a roster.
type RosterChoices struct {
	Preview       bool `query:"preview" doc:"Says what would change, and changes nothing."`
	RemoveMissing bool `query:"remove_missing" doc:"Takes out the students whom the roster does not have."`
}

// RosterChange is what a roster does to one student.
type RosterChange struct {
	Line        int    `json:"line,omitempty"`
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	Section     string `json:"section,omitempty"`
	Email       string `json:"email,omitempty"`
	Action      string `json:"action" enum:"create,add,change,missing,remove" doc:"create makes an account, and add takes one that exists."`
	Was         string `json:"was,omitempty" doc:"What the account or the member was called before."`
	Shared      bool   `json:"shared,omitempty" doc:"Somebody else's list made the account that is added, so they may know its password."`
	Tied        bool   `json:"tied,omitempty" doc:"The account, which a file made, becomes that of the person in the learning platform."`
}

// RosterOutcome is what importing a roster did, or would do.
type RosterOutcome struct {
	Added     int             `json:"added" doc:"New students."`
	Changed   int             `json:"changed"`
	Unchanged int             `json:"unchanged"`
	Removed   int             `json:"removed"`
	Changes   []RosterChange  `json:"changes"`
	Columns   []sheet.Heading `json:"columns" doc:"What each column of the file was taken for."`
}

// errPreview rolls back an import that was made only to see what it does.
var errPreview = errors.New("only a preview")

// ImportRoster makes students of a table's rows, all or none, with an account without a password
// for each who has none. What a row leaves empty stays, so importing twice changes nothing.
func (s *Service) ImportRoster(ctx context.Context, seat *Seat, file io.Reader, options RosterOptions) (RosterOutcome, error) {
	students, headings, err := readRoster(file, options.Options)
	if err != nil {
		return RosterOutcome{}, err
	}
	outcome, err := s.ApplyRoster(ctx, seat, options.RosterChoices, func(context.Context) ([]RosterChange, error) { return students, nil })
	outcome.Columns = headings
	return outcome, err
}

// ApplyRoster is ImportRoster for students from anywhere. It calls list under the course's lock, and a preview undoes what
// that has stored.
func (s *Service) ApplyRoster(
	ctx context.Context, seat *Seat, options RosterChoices, list func(context.Context) ([]RosterChange, error),
) (outcome RosterOutcome, err error) {
	err = s.change(ctx, seat.ID, func(ctx context.Context, course *Course) error {
		students, err := list(ctx)
		if err != nil {
			return err
		}
		members, err := s.Members(ctx, course.ID)
		if err != nil {
			return err
		}
		work := &rostering{Service: s, seat: seat, RosterOutcome: RosterOutcome{Changes: []RosterChange{}, Columns: []sheet.Heading{}}}
		if err := work.run(ctx, students, members, options.RemoveMissing); err != nil {
			return err
		}
		outcome = work.RosterOutcome
		if options.Preview {
			return errPreview
		}
		if err := s.place(ctx, course, seat.User, work.placements); err != nil || len(work.placements) == 0 {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{Code: "roster_imported", Description: locale.Say(
			"Imported a roster into the course %s: %s added, %s changed, %s removed.", course.Slug, outcome.Added, outcome.Changed,
			outcome.Removed)})
	})
	if errors.Is(err, errPreview) {
		err = nil
	}
	return outcome, err
}

// blame puts a row's line before a refusal.
func blame(line int, err error) error {
	refusal := fault.As(err)
	if refusal == nil {
		return err
	}
	return fault.Invalid(refusal.Code, "Line %d: %s Nothing was changed.", line, refusal)
}

// rostering is one import, under the course's lock.
type rostering struct {
	*Service
	RosterOutcome
	seat       *Seat
	placements []placement
}

func (w *rostering) run(ctx context.Context, students []RosterChange, members []Member, removeMissing bool) error {
	listed := map[string]bool{}
	for _, student := range students {
		listed[name.Key(student.Name)] = true
	}
	present, unpadded := map[string]Member{}, map[string]string{}
	sections := name.Spellings{}
	for _, member := range members {
		sections.Of(member.Section)
		memberKey := name.Key(member.Name)
		present[memberKey] = member
		if !listed[memberKey] {
			unpadded[strings.TrimLeft(memberKey, "0")] = member.Name
		}
	}
	for _, student := range students {
		student.Section = sections.Of(student.Section)
		member := present[name.Key(student.Name)]
		if padded := unpadded[name.Key(student.Name)]; padded != "" && member.Role == "" {
			return blame(student.Line, fault.Invalid("lost_zeros",
				"%s looks like the member %s without the leading zeros, which spreadsheets drop. Format that column as text.", student.Name, padded))
		}
		if err := w.admit(ctx, student, member); err != nil {
			return blame(student.Line, err)
		}
	}
	for _, member := range members {
		if member.Role != Student || listed[name.Key(member.Name)] {
			continue
		}
		change := RosterChange{Name: member.Name, DisplayName: member.DisplayName, Section: member.Section, Action: "missing"}
		if removeMissing {
			change.Action, w.Removed = "remove", w.Removed+1
			w.placements = append(w.placements, placement{user: &account.User{ID: member.UserID, Name: member.Name}})
		}
		w.Changes = append(w.Changes, change)
	}
	return nil
}

// admit notes what one row does. An account that this roster did not make is never changed: it may be anyone's.
func (w *rostering) admit(ctx context.Context, student RosterChange, member Member) (err error) {
	user := &account.User{ID: member.UserID, Name: member.Name}
	if member.Role != "" {
		student.DisplayName, student.Section = cmp.Or(student.DisplayName, member.DisplayName), cmp.Or(student.Section, member.Section)
		corrected, err := w.correctEmail(ctx, member, student.Email)
		if err != nil {
			return err
		}
		if student.DisplayName == member.DisplayName && student.Section == member.Section && !corrected && !student.Tied {
			w.Unchanged++
			return nil
		}
		student.Action, student.Was, w.Changed = "change", strings.TrimSuffix(member.DisplayName+", "+member.Section, ", "), w.Changed+1
		if corrected && member.Email != "" {
			student.Was += ", " + member.Email
		}
	} else {
		if user, err = w.accounts.ByName(ctx, student.Name); err == nil {
			student.Action, student.Was = "add", user.Shown()
			student.Shared, err = w.accounts.MayBeShared(ctx, user, w.seat.User)
		} else if fault.Is(err, fault.KindNotFound) {
			student.Action = "create"
			user, err = w.accounts.Create(ctx, account.NewUser{
				Name: student.Name, DisplayName: student.DisplayName, Email: student.Email, Origin: origin(w.seat.ID), By: w.seat.User,
			})
		}
		if err != nil {
			return err
		}
		student.DisplayName, w.Added = cmp.Or(student.DisplayName, user.Shown()), w.Added+1
	}
	w.Changes = append(w.Changes, student)
	w.placements = append(w.placements,
		placement{user, Member{Role: cmp.Or(member.Role, Student), DisplayName: student.DisplayName, Section: student.Section}})
	return nil
}

// correctEmail mends the address of an account that the roster made, and that is still the teacher's to keep.
func (w *rostering) correctEmail(ctx context.Context, member Member, email string) (corrected bool, _ error) {
	if !member.Listed || !member.NoPassword || email == "" || strings.EqualFold(email, member.Email) {
		return false, nil
	}
	user, err := w.accounts.ByID(ctx, member.UserID)
	if err != nil {
		return false, err
	}
	err = w.accounts.CorrectListedEmail(ctx, account.Custody{Keeper: w.seat.User, User: user}, origin(w.seat.ID), email)
	if fault.Is(err, fault.KindForbidden) {
		return false, nil
	}
	return err == nil, err
}
