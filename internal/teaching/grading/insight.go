package grading

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
)

const (
	progressSteps = 60
	shownTests    = 15
	// resultsAtOnce bounds the judgements in memory, each of which may hold many tests' output.
	resultsAtOnce = 100
)

// Insight is how a class is doing in one contest.
type Insight struct {
	Entrants int        `json:"entrants"`
	OutOf    spec.Score `json:"out_of"`
	// Mean, Median and Distribution are of those who have started.
	Mean         spec.Score   `json:"mean"`
	Median       spec.Score   `json:"median"`
	Distribution [10]int      `json:"distribution" doc:"Those who have started, in each tenth of the full score."`
	Progress     []Progress   `json:"progress"`
	FailedTests  []FailedTest `json:"failed_tests"`
	NotStarted   []Row        `json:"not_started"`
}

// Progress is how many entrants had come how far at one time.
type Progress struct {
	At       time.Time `json:"at"`
	Started  int       `json:"started"`
	Finished int       `json:"finished" doc:"Those with the full score on every task that the judge scores."`
}

// FailedTest counts the entrants who failed one test.
type FailedTest struct {
	Task    string `json:"task"`
	Test    string `json:"test"`
	AtFirst int    `json:"at_first" doc:"In their first submission."`
	Still   int    `json:"still" doc:"In the one that counts."`
}

// Insight sums a contest up, for everyone or for one group.
func (s *Service) Insight(ctx context.Context, seat *contest.Seat, group string) (*Insight, error) {
	host := seat.Contest
	marks, err := s.Marks(ctx, host, group)
	if err != nil {
		return nil, err
	}
	insight := &Insight{Entrants: len(marks.Rows), OutOf: marks.OutOf, NotStarted: []Row{}, Progress: progressOf(host, marks)}
	var totals []spec.Score
	for _, row := range marks.Rows {
		if !row.Started() {
			insight.NotStarted = append(insight.NotStarted, row)
			continue
		}
		totals, insight.Mean = append(totals, row.Total), insight.Mean+row.Total
		insight.Distribution[min(9, max(0, 10*row.Total/max(marks.OutOf, 1)))]++
	}
	slices.Sort(totals)
	if len(totals) > 0 {
		const tenth = spec.Point / 10
		insight.Mean = (insight.Mean/spec.Score(len(totals)) + tenth/2) / tenth * tenth
		insight.Median = (totals[(len(totals)-1)/2] + totals[len(totals)/2]) / 2
	}
	if insight.FailedTests, err = s.failedTests(ctx, host, marks); err != nil {
		return nil, err
	}
	return insight, s.numberBorrowedTests(ctx, seat, insight.FailedTests)
}

// numberBorrowedTests calls a test by its number where its name, which may describe it, is not the caller's to know.
func (s *Service) numberBorrowedTests(ctx context.Context, seat *contest.Seat, failed []FailedTest) error {
	for i, failure := range failed {
		failed[i].Test = "#?"
		task := seat.Task(failure.Task)
		if task == nil {
			continue
		}
		placed, err := s.contests.ProblemOf(ctx, task)
		if err != nil {
			return err
		}
		revision, err := s.problems.Revision(ctx, placed.RevisionID)
		if err != nil {
			return err
		}
		if seat.Entrusted(task, placed) {
			failed[i].Test = failure.Test
		} else if at := slices.IndexFunc(revision.Tests, func(test spec.Test) bool { return test.Name == failure.Test }); at >= 0 {
			failed[i].Test = "#" + strconv.Itoa(at+1)
		}
	}
	return nil
}

// milestones returns when an entrant first submitted and when they finished. Either may be zero.
func milestones(tasks []Column, row Row) (started, finished time.Time) {
	unfinished := false
	for i, cell := range row.Cells {
		if cell.Submission != 0 && (started.IsZero() || cell.first.Before(started)) {
			started = cell.first
		}
		if !tasks[i].ByHand {
			unfinished = unfinished || cell.solvedAt.IsZero()
			if cell.solvedAt.After(finished) {
				finished = cell.solvedAt
			}
		}
	}
	if unfinished {
		finished = time.Time{}
	}
	return started, finished
}

func progressOf(host *contest.Contest, marks *Marks) []Progress {
	var starts, finishes []time.Time
	for _, row := range marks.Rows {
		started, finished := milestones(marks.Tasks, row)
		starts, finishes = append(starts, started), append(finishes, finished)
	}
	// An extension may reach past the end.
	until := slices.MaxFunc(slices.Concat(starts, finishes, []time.Time{host.EndsAt}), time.Time.Compare)
	if now := time.Now(); now.Before(until) {
		until = now
	}
	by := func(times []time.Time, at time.Time) (count int) {
		for _, t := range times {
			if !t.IsZero() && !t.After(at) {
				count++
			}
		}
		return count
	}
	points := []Progress{}
	for left := progressSteps; left >= 0 && until.After(host.StartsAt); left-- {
		at := until.Add(-until.Sub(host.StartsAt) / progressSteps * time.Duration(left)).UTC()
		points = append(points, Progress{at, by(starts, at), by(finishes, at)})
	}
	return points
}

func (s *Service) failedTests(ctx context.Context, host *contest.Contest, marks *Marks) ([]FailedTest, error) {
	submissions, err := s.submissions.WithFiles(ctx, host.ID)
	if err != nil {
		return nil, err
	}
	counted, labels := map[[2]int64]int64{}, map[int64]string{}
	for _, row := range marks.Rows {
		for i, cell := range row.Cells {
			counted[[2]int64{row.ID, marks.Tasks[i].ID}], labels[marks.Tasks[i].ID] = cell.Submission, marks.Tasks[i].Label
		}
	}
	type sample struct {
		id             int64
		generation     int32
		task           string
		first, counted bool
	}
	var samples []sample
	tried := map[[2]int64]bool{}
	for _, one := range submissions {
		cell := [2]int64{one.EntrantID, one.TaskID}
		if counted[cell] == 0 || one.JudgedVerdict == spec.Unjudged || one.JudgedVerdict == spec.CompileError {
			continue
		}
		if one.JudgedVerdict != spec.Accepted && (!tried[cell] || counted[cell] == one.ID) {
			samples = append(samples, sample{one.ID, one.Generation, labels[one.TaskID], !tried[cell], counted[cell] == one.ID})
		}
		tried[cell] = true
	}
	failures := map[[2]string]FailedTest{}
	for chunk := range slices.Chunk(samples, resultsAtOnce) {
		generations := map[int64]int32{}
		for _, one := range chunk {
			generations[one.id] = one.generation
		}
		results, err := s.queue.Results(ctx, generations)
		if err != nil {
			return nil, err
		}
		for _, one := range chunk {
			for _, test := range results[one.id].Tests {
				if test.Verdict == spec.Accepted {
					continue
				}
				failure := failures[[2]string{one.task, test.Name}]
				failure.Task, failure.Test = one.task, test.Name
				if one.first {
					failure.AtFirst++
				}
				if one.counted {
					failure.Still++
				}
				failures[[2]string{one.task, test.Name}] = failure
			}
		}
	}
	worst := slices.SortedFunc(maps.Values(failures), func(a, b FailedTest) int {
		return cmp.Or(b.AtFirst-a.AtFirst, b.Still-a.Still, cmp.Compare(a.Task, b.Task), cmp.Compare(a.Test, b.Test))
	})
	return append([]FailedTest{}, worst[:min(len(worst), shownTests)]...), nil
}
