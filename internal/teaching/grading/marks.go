package grading

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
)

// Marks is a contest as those who grade it see it: with the grades that are not released yet.
type Marks struct {
	Tasks    []Column   `json:"tasks"`
	OutOf    spec.Score `json:"out_of"`
	Rows     []Row      `json:"rows"`
	Released bool       `json:"released"`
}

// Column is a task that has opened, or that was held back after somebody had tried it.
type Column struct {
	ID         int64      `json:"-"`
	Label      string     `json:"label"`
	Title      string     `json:"title"`
	Points     spec.Score `json:"points"`
	ByHand     bool       `json:"by_hand,omitempty"`
	HandPoints spec.Score `json:"hand_points,omitempty" doc:"What graders can give on top of the judge, on the problem's own scale."`
}

// Row is one entrant's marks. One who is banned has none.
type Row struct {
	Entrant *contest.Entrant `json:"-"`
	ID      int64            `json:"entrant"`
	// User is the first member's name.
	User   string     `json:"user"`
	UserID int64      `json:"-"`
	Name   string     `json:"name"`
	Total  spec.Score `json:"total"`
	// Cells has one for each task, which is empty if it was not tried.
	Cells   []Cell  `json:"cells"`
	Group   string  `json:"group,omitempty" doc:"The name again, if the row is a group's."`
	Members []Share `json:"members,omitempty" doc:"Of a group, or the one student if they have a personal adjustment."`
}

// Cell is how one entrant stands on one task.
type Cell struct {
	Submission  int64       `json:"submission,omitempty" doc:"The one that counts or, while that is open, the last."`
	Points      spec.Score  `json:"points" doc:"After the late penalty."`
	Late        bool        `json:"late,omitempty"`
	LatePercent int         `json:"late_percent,omitempty"`
	Solved      bool        `json:"solved,omitempty"`
	Pending     bool        `json:"pending,omitempty"`
	Graded      bool        `json:"graded,omitempty"`
	HandPart    *spec.Score `json:"hand_part,omitempty" doc:"What its grade adds to the judge's score, on the problem's own scale."`

	first, solvedAt time.Time
}

// Started reports whether the entrant has submitted anything in time.
func (r Row) Started() bool {
	return slices.ContainsFunc(r.Cells, func(cell Cell) bool { return cell.Submission != 0 })
}

func worth(tasks []board.Task) (sum spec.Score) {
	for _, task := range tasks {
		sum += task.Value
	}
	return sum
}

// Marks returns the rows of a contest's entrants who are not hidden, by user name. A group, such as
// a course's section, narrows them.
func (s *Service) Marks(ctx context.Context, host *contest.Contest, group string) (*Marks, error) {
	released, err := s.Released(ctx, host.ID)
	if err != nil {
		return nil, err
	}
	grades, err := s.grades(ctx, host.ID)
	if err != nil {
		return nil, err
	}
	drafts, err := s.HeldResults(ctx, host)
	if err != nil {
		return nil, err
	}
	var (
		tasks     []board.Task
		standings map[int64]board.Marks
		graded    = map[int64]*Grade{}
		marks     = &Marks{Released: released, Tasks: []Column{}, Rows: []Row{}}
	)
	err = s.boards.Read(ctx, host.ID, func(b *board.Board) {
		for _, grade := range grades {
			graded[grade.SubmissionID] = &grade
			if result, _ := b.Result(grade.SubmissionID); !released && !result.Ignored {
				drafts = append(drafts, event.Rule(grade.At.Time, grade.SubmissionID, grade.ruling()))
			}
		}
		if len(drafts) > 0 {
			b = b.With(drafts...)
		}
		tasks, standings = b.MarkedTasks(), b.Marks()
		marks.OutOf = worth(tasks)
	})
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		column := Column{ID: task.ID, Label: task.Label, Title: task.Title, Points: task.Value}
		if placed := host.TaskByID(task.ID); placed != nil {
			target, err := s.contests.ProblemOf(ctx, placed)
			if err != nil {
				return nil, err
			}
			column.ByHand, column.HandPoints = target.Kind.Traits().DecidedBy == spec.ByPerson, placed.HandPoints
		}
		marks.Tasks = append(marks.Tasks, column)
	}
	if marks.Rows, err = s.emptyRows(ctx, host, group); err != nil {
		return nil, err
	}
	for i := range marks.Rows {
		row := &marks.Rows[i]
		row.Total, row.Cells = standings[row.ID].Total, make([]Cell, len(tasks))
		for j, task := range tasks {
			m := standings[row.ID].Tasks[task.ID]
			row.Cells[j] = cellOf(m, graded[m.Submission], marks.Tasks[j])
		}
	}
	return marks, s.addMembers(ctx, host, marks.Rows)
}

func cellOf(m board.Mark, grade *Grade, task Column) Cell {
	cell := Cell{
		Submission: m.Submission, Points: m.Points, Late: m.Late, LatePercent: m.LatePercent, Solved: m.Solved, Graded: grade != nil,
		first: m.First, solvedAt: m.SolvedAt,
	}
	cell.Pending = m.Pending || m.Submission != 0 && grade == nil && task.HandPoints > 0
	if grade != nil {
		cell.HandPart = grade.ruling().Added
	}
	return cell
}

func (s *Service) emptyRows(ctx context.Context, host *contest.Contest, group string) ([]Row, error) {
	entrants, err := s.contests.AllEntrants(ctx, host.ID)
	if err != nil {
		return nil, err
	}
	rows, ids := []Row{}, []int64{}
	for _, entrant := range entrants {
		if !entrant.Hidden && (group == "" || slices.Contains(entrant.Groups, group)) {
			rows, ids = append(rows, Row{Entrant: entrant, ID: entrant.ID, Name: entrant.Name}), append(ids, entrant.ID)
		}
	}
	members, err := s.contests.Members(ctx, ids...)
	for i := range rows {
		if own := members[rows[i].ID]; len(own) > 0 {
			rows[i].User, rows[i].UserID = own[0].Name, own[0].UserID
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.User, b.User) })
	return rows, err
}

// Ungraded returns the submissions to a task that count and have no grade, beginning after those of
// an entrant, or for 0 at the top, and going round.
func (m *Marks) Ungraded(label string, afterEntrant int64) (ids []int64) {
	column := slices.IndexFunc(m.Tasks, func(task Column) bool { return task.Label == label })
	from := 1 + slices.IndexFunc(m.Rows, func(row Row) bool { return row.ID == afterEntrant })
	for i := 0; i < len(m.Rows) && column >= 0; i++ {
		if cell := m.Rows[(from+i)%len(m.Rows)].Cells[column]; cell.Submission != 0 && !cell.Graded {
			ids = append(ids, cell.Submission)
		}
	}
	return ids
}
