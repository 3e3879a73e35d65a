package grading

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"podium/internal/account"
	"podium/internal/board"
	"podium/internal/contest"
	"podium/internal/course"
	"podium/internal/format/sheet"
	"podium/internal/locale"
	"podium/internal/score"
	"podium/internal/spec"
)

// Book is a course's grade book. It has the homework that has opened, with unreleased grades.
type Book struct {
	Homework []BookColumn `json:"homework"`
	Rows     []BookRow    `json:"rows"`
}

// BookColumn is one homework or exam.
type BookColumn struct {
	Slug   string     `json:"slug"`
	Title  string     `json:"title"`
	OutOf  spec.Score `json:"out_of"`
	Weight spec.Score `json:"weight"`
}

// BookRow is one student.
type BookRow struct {
	course.Member
	Cells []BookCell `json:"cells"`
	Total spec.Score `json:"total" doc:"The weighted percentage, to two places."`
}

// BookCell is one student's result in one homework.
type BookCell struct {
	Points  spec.Score `json:"points"`
	Started bool       `json:"started"`
	Late    bool       `json:"late,omitempty"`
	Pending bool       `json:"pending,omitempty" doc:"Something waits for the judge or for a grade."`
	Cheated bool       `json:"cheated,omitempty"`
}

// weightedTotal adds up shares exactly, so that only the result is rounded.
type weightedTotal struct{ earned, weights big.Rat }

func (t *weightedTotal) add(points, outOf, weight spec.Score) {
	if outOf > 0 {
		w := big.NewRat(int64(weight), 1)
		t.weights.Add(&t.weights, w)
		t.earned.Add(&t.earned, w.Mul(w, big.NewRat(100*int64(points), int64(outOf))))
	}
}

func (t *weightedTotal) percent() spec.Score {
	if t.weights.Sign() == 0 {
		return 0
	}
	// FloatString rounds halves away from zero. It fails to parse only past a billion percent.
	percent, _ := spec.ParseScore(new(big.Rat).Quo(&t.earned, &t.weights).FloatString(2))
	return percent
}

// Book returns the grade book of a course, or of one section.
func (s *Service) Book(ctx context.Context, taught *course.Course, section string) (*Book, error) {
	members, err := s.Courses.Members(ctx, taught.ID)
	if err != nil {
		return nil, err
	}
	homework, err := s.Courses.Homework(ctx, taught)
	if err != nil {
		return nil, err
	}
	book := &Book{Homework: []BookColumn{}, Rows: []BookRow{}}
	for _, member := range members {
		if member.Role == course.Student && (section == "" || member.Section == section) {
			book.Rows = append(book.Rows, BookRow{Member: member, Cells: []BookCell{}})
		}
	}
	totals := make([]weightedTotal, len(book.Rows))
	for _, host := range homework {
		if host.Phase() == score.Upcoming {
			continue
		}
		marks, err := s.Marks(ctx, host, "")
		if err != nil {
			return nil, err
		}
		book.Homework = append(book.Homework, BookColumn{host.Slug, host.Title, marks.OutOf, host.Weighs()})
		cells := map[int64]BookCell{}
		for _, row := range marks.Rows {
			cell := BookCell{Points: row.Total, Started: row.Started(), Cheated: row.Entrant.Cheated}
			for _, task := range row.Cells {
				cell.Late, cell.Pending = cell.Late || task.Late, cell.Pending || task.Pending
			}
			cells[row.UserID] = cell
		}
		for i := range book.Rows {
			row := &book.Rows[i]
			row.Cells = append(row.Cells, cells[row.UserID])
			totals[i].add(cells[row.UserID].Points, marks.OutOf, host.Weighs())
		}
	}
	for i := range book.Rows {
		book.Rows[i].Total = totals[i].percent()
	}
	return book, nil
}

// Table lays the book out for a spreadsheet.
func (b *Book) Table(language locale.Language) sheet.Table {
	table := sheet.Table{Header: []string{language.Text("User name"), language.Text("Name"), language.Text("Class section")}}
	for _, column := range b.Homework {
		table.Header = append(table.Header, language.Text("%s (out of %s, weight %s)", column.Title, column.OutOf, column.Weight))
	}
	table.Header = append(table.Header, language.Text("Total (%%)"))
	for _, row := range b.Rows {
		cells := []any{row.Name, row.DisplayName, row.Section}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Points)
		}
		table.Rows = append(table.Rows, append(cells, row.Total))
	}
	return table
}

// Table lays the marks out for a spreadsheet.
func (m *Marks) Table(language locale.Language) sheet.Table {
	table := sheet.Table{Header: []string{language.Text("User name"), language.Text("Name"), language.Text("Class section")}}
	for _, task := range m.Tasks {
		table.Header = append(table.Header, fmt.Sprintf("%s (%s)", task.Label, task.Points))
	}
	table.Header = append(table.Header, language.Text("Total"))
	for _, row := range m.Rows {
		cells := []any{row.User, row.Name, strings.Join(row.Entrant.Groups, ", ")}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Points)
		}
		table.Rows = append(table.Rows, append(cells, row.Total))
	}
	return table
}

// Assignment is one homework as it stands for one member of its course.
type Assignment struct {
	Course   string      `json:"course" doc:"The course's title."`
	Slug     string      `json:"slug"`
	Title    string      `json:"title"`
	Exam     bool        `json:"exam,omitempty"`
	Weight   spec.Score  `json:"weight"`
	Phase    score.Phase `json:"phase"`
	StartsAt time.Time   `json:"starts_at"`
	// DueAt and EndsAt are the caller's own, and zero while a pause holds them off.
	DueAt    time.Time `json:"due_at,omitzero"`
	EndsAt   time.Time `json:"ends_at,omitzero"`
	Overdue  bool      `json:"overdue,omitempty" doc:"The late period has begun."`
	Extended bool      `json:"extended,omitempty"`

	Points spec.Score `json:"points" doc:"What the caller has earned, with released grades only."`
	OutOf  spec.Score `json:"out_of"`
	Tasks  int        `json:"tasks"`
	Tried  int        `json:"tried" doc:"The tasks that the caller has submitted to."`
}

func momentOf(micros int64) time.Time {
	if micros == score.Never {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

// Assignments returns a course's homework as it stands for the caller, and their weighted total so far.
func (s *Service) Assignments(ctx context.Context, member *course.Seat) ([]Assignment, spec.Score, error) {
	all, err := s.assignments(ctx, member, true)
	var total weightedTotal
	for _, one := range all {
		total.add(one.Points, one.OutOf, one.Weight)
	}
	return all, total.percent(), err
}

// Due returns what has not ended in the courses of which the user is a student, the soonest first.
func (s *Service) Due(ctx context.Context, user *account.User) (due []Assignment, err error) {
	seats, err := s.Courses.Of(ctx, user)
	for _, member := range seats {
		if member.Role != course.Student {
			continue
		}
		open, err := s.assignments(ctx, member, false)
		if err != nil {
			return nil, err
		}
		due = append(due, open...)
	}
	slices.SortStableFunc(due, func(a, b Assignment) int { return a.DueAt.Compare(b.DueAt) })
	return due, err
}

func (s *Service) assignments(ctx context.Context, member *course.Seat, withEnded bool) (all []Assignment, err error) {
	homework, err := s.Courses.Homework(ctx, member.Course)
	for _, host := range homework {
		seat, err := s.Contests.Seat(ctx, host, member.User)
		if err != nil {
			return nil, err
		}
		one := scheduleOf(seat)
		if one.Phase == score.Ended && !withEnded {
			continue
		}
		one.Course = member.Title
		if err := s.Boards.Read(ctx, host.ID, func(b *board.Board) {
			var tasks []board.Task
			tasks, one.OutOf = opened(b.Tasks(board.Public))
			row, _ := b.OwnRow(seat.EntrantID())
			one.Tasks, one.Tried = len(tasks), len(row.Cells)
			// As in the grade book.
			if own := cmp.Or(seat.Entrant, &contest.Entrant{}); !own.Banned && !own.Hidden {
				one.Points = row.Score
			}
		}); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, err
}

func scheduleOf(seat *contest.Seat) Assignment {
	clock, now := seat.Clock(seat.Entrant), time.Now()
	return Assignment{
		Slug: seat.Slug, Title: seat.Title, Exam: seat.Exam, Weight: seat.Weighs(), Phase: clock.Phase(now),
		StartsAt: momentOf(clock.Start), DueAt: momentOf(clock.Deadline()), EndsAt: momentOf(clock.End),
		Overdue: clock.Late(now) && clock.InTime(now), Extended: seat.Entrant != nil && seat.Entrant.ExtraMinutes > 0,
	}
}
