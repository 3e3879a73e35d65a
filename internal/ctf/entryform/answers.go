package entryform

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Values holds a text or true for each field that is answered, under the field's Key.
type Values map[string]any

// UnmarshalJSON drops what says nothing, so that two spellings of the same answers are equal.
func (v *Values) UnmarshalJSON(text []byte) error {
	var sent map[string]any
	err := json.Unmarshal(text, &sent)
	*v = tidy(sent)
	return err
}

func tidy(sent map[string]any) Values {
	values := Values{}
	for field, value := range sent {
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		if value != nil && value != "" && value != false {
			values[field] = value
		}
	}
	return values
}

// Answers is the part of a form that one caller fills in.
type Answers struct {
	Division string `json:"division,omitempty" doc:"A division's name."`
	Fields   Values `json:"fields,omitempty" doc:"A text, or true for a ticked box, under each field's id."`
}

// Text returns the answer to a field, which for a ticked box is "yes".
func (a Answers) Text(field Field) string {
	text, _ := a.Fields[field.Key()].(string)
	if a.Fields[field.Key()] == true {
		return "yes"
	}
	return text
}

// Owner says whose answers some are: an entrant's or one user's. The other id is 0.
type Owner struct {
	EntrantID int64 `db:"entrant_id"`
	UserID    int64 `db:"user_id"`
}

// Sheet is a form, cut down to what one caller fills in for one entrant, with their answers.
type Sheet struct {
	Form
	Answers Answers
}

// For returns what is asked of someone who answers for an entrant, for themselves, or for both.
func (f Form) For(entrant, member bool) Form {
	if !entrant {
		f.Divisions = nil
	}
	f.Fields = slices.DeleteFunc(slices.Clone(f.Fields), func(field Field) bool {
		return field.EachMember && !member || !field.EachMember && !entrant
	})
	return f
}

// Incomplete reports whether something that is required is missing, as when the host has added it since.
func (s Sheet) Incomplete() bool { return s.check(s.Answers, true) != nil }

// check refuses answers that do not fit the form. The jury may leave out what is required of others.
func (f Form) check(answers Answers, whole bool) error {
	chosen := slices.ContainsFunc(f.Divisions, func(division Division) bool { return division.is(answers.Division) })
	if !chosen && (answers.Division != "" || whole && len(f.Divisions) > 0) {
		names := make([]string, len(f.Divisions))
		for i, division := range f.Divisions {
			names[i] = division.Name
		}
		if len(names) == 0 {
			return fault.Invalid("invalid_division", "There is no division for you to choose here.")
		}
		return fault.Invalid("invalid_division", "Choose one of the divisions: %s.", strings.Join(names, ", "))
	}
	for _, given := range slices.Sorted(maps.Keys(answers.Fields)) {
		if !slices.ContainsFunc(f.Fields, func(field Field) bool { return field.Key() == given }) {
			return fault.Invalid("unknown_field", "The entry form has no field %.20s for you. Load the page again.", given)
		}
	}
	for _, field := range f.Fields {
		if err := field.check(answers.Fields[field.Key()], whole); err != nil {
			return err
		}
	}
	return nil
}

func (f Field) check(value any, whole bool) error {
	text, isText := value.(string)
	switch {
	case value == nil && f.Required && whole:
		return fault.Invalid("field_required", "The organisers need your answer to “%s”.", f.Label)
	case value == nil, f.Checkbox && value == true:
		return nil
	case f.Checkbox || !isText || len(f.Choices) > 0 && !slices.Contains(f.Choices, text):
		return fault.Invalid("invalid_answer", "That is not an answer that “%s” takes.", f.Label)
	}
	return name.Prose(locale.Say("An answer"), text, MaxAnswer)
}

// TakeAnswers stores what someone has filled in on entering, or refuses their entry.
func (s *Service) TakeAnswers(ctx context.Context, entered enrolment.Entered) error {
	form, err := s.Form(ctx, entered.Seat.ID)
	if err != nil {
		return err
	}
	asked, answers := form.For(entered.Invitation == "", true), Answers{entered.Division, tidy(entered.Fields)}
	if err := asked.check(answers, !entered.Seat.Observes()); err != nil {
		return err
	}
	return s.store(ctx, entered.Edit, entered.Entrant, entered.Seat.User.ID, asked, answers)
}

func (s *Service) store(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, userID int64, asked Form, answers Answers) error {
	byOwner := map[Owner]Values{}
	for _, field := range asked.Fields {
		owner := Owner{EntrantID: entrant.ID}
		if field.EachMember {
			owner = Owner{UserID: userID}
		}
		if byOwner[owner] == nil {
			byOwner[owner] = Values{}
		}
		byOwner[owner][field.Key()] = answers.Fields[field.Key()]
	}
	if err := s.Put(ctx, e.ID, byOwner); err != nil || name.Key(asked.DivisionOf(entrant)) == name.Key(answers.Division) {
		return err
	}
	for _, division := range asked.Divisions {
		entrant.Groups = slices.DeleteFunc(entrant.Groups, division.is)
		if division.is(answers.Division) {
			entrant.Groups = append(entrant.Groups, division.Name)
		}
	}
	return e.SaveEntrant(ctx, entrant)
}

// Put replaces answers, unchecked, in the caller's transaction.
func (s *Service) Put(ctx context.Context, contestID int64, answers map[Owner]Values) error {
	var rows [][]any
	for owner, values := range answers {
		const remove = "DELETE FROM entry_answers WHERE contest_id = ? AND entrant_id = ? AND user_id = ?"
		if err := s.db.Exec(ctx, remove, contestID, owner.EntrantID, owner.UserID); err != nil {
			return err
		}
		rows = append(rows, []any{contestID, owner.EntrantID, owner.UserID, db.AsJSON(tidy(values))})
	}
	return s.db.InsertRows(ctx, "entry_answers (contest_id, entrant_id, user_id, answers)", rows)
}

func (s *Service) load(ctx context.Context, contestID int64, condition string, args ...any) (map[Owner]Values, error) {
	var rows []struct {
		Owner
		Answers db.JSON[Values] `db:"answers"`
	}
	err := s.db.Select(ctx, &rows, "SELECT entrant_id, user_id, answers FROM entry_answers WHERE contest_id = ? "+condition,
		append([]any{contestID}, args...)...)
	answers := make(map[Owner]Values, len(rows))
	for _, row := range rows {
		answers[row.Owner] = row.Answers.V
	}
	return answers, err
}

// Sheet returns what the caller fills in for an entrant: as its captain or a judge the entrant's part, and as a member their own.
func (s *Service) Sheet(ctx context.Context, seat *contest.Seat, entrantID int64) (Sheet, error) {
	if entrantID != seat.EntrantID() && !seat.Judges() {
		return Sheet{}, contest.EntrantNotFound(entrantID)
	}
	entrant, err := s.contests.Entrant(ctx, seat.ID, entrantID)
	if err != nil {
		return Sheet{}, err
	}
	form, err := s.Form(ctx, seat.ID)
	if err != nil || form.IsEmpty() {
		return Sheet{}, err
	}
	members, err := s.contests.Members(ctx, entrantID)
	if err != nil {
		return Sheet{}, err
	}
	isMember := slices.ContainsFunc(members[entrantID], func(member contest.Member) bool { return seat.User.Is(member.UserID) })
	sheet := Sheet{Form: form.For(seat.Judges() || seat.Captains(members[entrantID]), isMember)}
	known, err := s.load(ctx, seat.ID, "AND entrant_id IN (?, 0) AND user_id IN (?, 0)", entrantID, seat.User.ID)
	sheet.Answers = Answers{sheet.DivisionOf(entrant), sheet.pick(known[Owner{EntrantID: entrantID}], known[Owner{UserID: seat.User.ID}])}
	return sheet, err
}

// pick returns the answers to the form's fields, out of an entrant's and a member's.
func (f Form) pick(entrant, member Values) Values {
	values := Values{}
	for _, field := range f.Fields {
		values[field.Key()] = entrant[field.Key()]
		if field.EachMember {
			values[field.Key()] = member[field.Key()]
		}
	}
	return tidy(values)
}

// Answer stores what the caller does to their Sheet. An entrant keeps its division once its time has begun, since it could
// otherwise move to wherever it would win.
func (s *Service) Answer(
	ctx context.Context, seat *contest.Seat, entrantID int64, apply func(*Answers) error,
) (answers Answers, err error) {
	err = s.enrolment.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, _ []contest.Member) error {
			sheet, err := s.Sheet(ctx, seat, entrantID)
			if err != nil {
				return err
			}
			answers = sheet.Answers
			if err := apply(&answers); err != nil {
				return err
			}
			if err := sheet.check(answers, !seat.Judges()); err != nil {
				return err
			}
			phase := e.Clock(entrant).Phase(e.Now)
			isFixed := phase == score.Ended || phase != score.Upcoming && sheet.Answers.Division != ""
			if isFixed && !seat.Judges() && name.Key(sheet.Answers.Division) != name.Key(answers.Division) {
				return fault.Conflict("division_fixed", "The contest has begun, so only the jury can move you to another division.")
			}
			if seat.Judges() {
				e.Record("answers_changed", "", locale.Say("Changed the entry form's answers of %s.", entrant.Name))
			} else if err := entrant.RefuseIfBanned(); err != nil {
				return err
			}
			return s.store(ctx, e, entrant, seat.User.ID, sheet.Form, answers)
		})
	return answers, err
}
