package grading

import (
	"context"
	"math/big"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/teaching/course"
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
	members, err := s.courses.Members(ctx, taught.ID)
	if err != nil {
		return nil, err
	}
	homework, err := s.courses.Homework(ctx, taught)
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
			cell := BookCell{Started: row.Started()}
			for _, task := range row.Cells {
				cell.Late, cell.Pending = cell.Late || task.Late, cell.Pending || task.Pending
			}
			for _, share := range row.shares() {
				cell.Points, cell.Cheated = share.Total, share.Cheated
				cells[share.UserID] = cell
			}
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
