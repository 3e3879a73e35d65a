package reference

import (
	"context"
	"reflect"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
)

// SolutionRuns is a reference solution with its latest run on each worker, the newest first.
type SolutionRuns struct {
	Path     string `json:"path"`
	Expected string `json:"expected"`
	Skipped  string `json:"skipped,omitempty" doc:"Why it cannot be run."`
	Runs     []Run  `json:"runs"`
}

// Run is one run of a reference solution.
type Run struct {
	Submission int64  `json:"submission"`
	Language   string `json:"language,omitempty"`
	Worker     int64  `json:"worker,omitempty" doc:"Absent while it waits for any."`
	// The rest is zero until it has been judged.
	Verdict      spec.Verdict `json:"verdict,omitempty"`
	Score        spec.Score   `json:"score"`
	TimeMS       int64        `json:"time_ms"`
	MemoryKB     int64        `json:"memory_kb"`
	OK           bool         `json:"ok" doc:"It did as the jury expects."`
	Disagreement string       `json:"disagreement,omitempty"`
	Stale        bool         `json:"stale,omitempty" doc:"The problem's judging has changed since."`
}

// On returns the solution's latest run on a worker, or nil.
func (r SolutionRuns) On(workerID int64) *Run {
	if at := slices.IndexFunc(r.Runs, func(run Run) bool { return run.Worker == workerID }); at >= 0 {
		return &r.Runs[at]
	}
	return nil
}

// storedRun is a stored run of the setter's own.
type storedRun struct {
	ID       int64  `db:"id"`
	Text     string `db:"text"`
	Language string `db:"language"`
	WorkerID int64  `db:"worker_id"`
}

// latestRuns returns, by text, the latest run on each worker, the newest first.
func (s *Service) latestRuns(ctx context.Context, problemID int64) (map[string][]storedRun, error) {
	var runs []storedRun
	err := s.db.Select(ctx, &runs, `SELECT s.id, s.text, s.language, COALESCE(g.worker_id, j.pinned_to, 0) AS worker_id
		FROM `+submission.OffBoardRows+` s LEFT JOIN `+queue.JudgementRows+` g ON g.submission_id = s.id
		LEFT JOIN `+queue.JobRows+` j ON j.submission_id = s.id
		WHERE s.problem_id = ? AND s.purpose = ? ORDER BY s.id DESC`, problemID, string(submission.ForReference))
	latest := map[string][]storedRun{}
	for _, run := range runs {
		if !slices.ContainsFunc(latest[run.Text], func(newer storedRun) bool { return newer.WorkerID == run.WorkerID }) {
			latest[run.Text] = append(latest[run.Text], run)
		}
	}
	return latest, err
}

// SolutionTable returns how each of a problem's reference solutions has fared.
func (s *Service) SolutionTable(ctx context.Context, target *problem.Problem) ([]SolutionRuns, error) {
	table := make([]SolutionRuns, len(target.Solutions))
	if len(table) == 0 {
		return table, nil
	}
	latest, err := s.latestRuns(ctx, target.ID)
	if err != nil {
		return nil, err
	}
	for i, solution := range target.Solutions {
		table[i] = SolutionRuns{Path: solution.Path, Expected: solution.Expected, Skipped: solution.Skipped, Runs: []Run{}}
		for _, stored := range latest[solution.Path] {
			run, err := s.describeRun(ctx, target, solution, stored)
			if err != nil {
				return nil, err
			}
			table[i].Runs = append(table[i].Runs, run)
		}
	}
	return table, nil
}

func (s *Service) describeRun(ctx context.Context, target *problem.Problem, solution spec.Solution, stored storedRun) (Run, error) {
	run := Run{Submission: stored.ID, Language: stored.Language, Worker: stored.WorkerID}
	judgement, err := s.queue.Judgement(ctx, stored.ID, 1)
	if judgement == nil {
		return run, err
	}
	revision, err := s.problems.Revision(ctx, judgement.RevisionID)
	if err != nil {
		return run, err
	}
	result := judgement.Result.V
	run.Verdict, run.Score, run.TimeMS, run.MemoryKB = judge.ShownVerdict(solution, result), result.Score, result.TimeMS, result.MemoryKB
	run.Disagreement = judgement.Failure
	if run.Disagreement == "" {
		run.Disagreement = judge.Disagreement(*revision, solution, result)
	}
	run.OK = run.Disagreement == ""
	if judgement.RevisionID == target.RevisionID {
		return run, nil
	}
	current, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return run, err
	}
	// The run from which the time limit was derived holds for as long as it is within the limit.
	then := *revision
	if then.Limits.TimeMS == 0 && run.TimeMS <= current.Limits.TimeMS {
		then.Limits.TimeMS = current.Limits.TimeMS
	}
	// So does the one that has fixed a suite's list.
	if len(result.Found) > 0 && !current.AwaitsList() {
		then = judge.WithList(then, result)
	}
	run.Stale = !reflect.DeepEqual(then, *current)
	return run, nil
}

// TaskSolutions is the SolutionTable of a task's problem.
type TaskSolutions struct {
	Task      string         `json:"task"`
	Title     string         `json:"title"`
	Problem   string         `json:"problem,omitempty" doc:"The slug, if the caller may change the problem."`
	TimeMS    int64          `json:"time_ms" doc:"The time limit."`
	Solutions []SolutionRuns `json:"solutions"`
}

// ContestSolutions returns the SolutionTable of each task that is solved by code.
func (s *Service) ContestSolutions(ctx context.Context, seat *contest.Seat) ([]TaskSolutions, error) {
	tasks := []TaskSolutions{}
	for _, task := range seat.Tasks {
		target, err := s.problems.ByID(ctx, task.ProblemID)
		if err != nil {
			return nil, err
		}
		if target.Kind.Traits().Sends == spec.SendsFlag || holdsFormer(task, target) {
			continue
		}
		revision, err := s.problems.Revision(ctx, target.RevisionID)
		if err != nil {
			return nil, err
		}
		table, err := s.SolutionTable(ctx, target)
		if err != nil {
			return nil, err
		}
		if !seat.Entrusted(task, target) {
			for _, solution := range table {
				for i := range solution.Runs {
					solution.Runs[i].Disagreement = ""
				}
			}
		}
		shown := TaskSolutions{Task: task.Label, Title: target.Title, TimeMS: revision.Limits.TimeMS, Solutions: table}
		if target.EditableBy(seat.User) {
			shown.Problem = target.Slug
		}
		tasks = append(tasks, shown)
	}
	return tasks, nil
}
