package submission

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
)

// Detail is a View with as much of the judgement as the caller may see.
type Detail struct {
	View
	CompilerMessage string        `json:"compiler_message,omitempty"`
	Subtasks        []SubtaskView `json:"subtasks,omitempty"`
	Tests           []TestView    `json:"tests,omitempty"`
	HiddenTests     int           `json:"hidden_tests,omitempty" doc:"How many tests are left out of the list."`
	// Jury is nil for all but the jury.
	Jury *JuryView `json:"jury,omitempty"`
}

// SubtaskView is what one subtask gave.
type SubtaskView struct {
	Name   string     `json:"name"`
	Score  spec.Score `json:"score"`
	Points spec.Score `json:"points"`
}

// TestView is the outcome of one test. Its texts are the starts of the real ones.
type TestView struct {
	Number int `json:"number"`
	// Name is for those who see the test itself, since it may describe it.
	Name     string       `json:"name,omitempty"`
	Sample   bool         `json:"sample,omitempty"`
	Subtask  string       `json:"subtask,omitempty"`
	Shown    spec.Shown   `json:"shown,omitempty" doc:"always, after_due, after_release or never, if the setter has said."`
	Verdict  spec.Verdict `json:"verdict"`
	Score    spec.Score   `json:"score,omitempty"`
	Points   *spec.Score  `json:"points,omitempty" doc:"What a test of a suite is worth."`
	TimeMS   int64        `json:"time_ms"`
	MemoryKB int64        `json:"memory_kb"`
	Message  string       `json:"message,omitempty" doc:"What the checker wrote for the entrant."`

	// The rest is for a failed test that is a sample or says when it is shown, and with full feedback for any failed test.
	Input       string `json:"input,omitempty"`
	Output      string `json:"output,omitempty"`
	Answer      string `json:"answer,omitempty"`
	Errors      string `json:"errors,omitempty"`
	JuryMessage string `json:"jury_message,omitempty"`
}

// JuryView is what only the jury learns of a submission.
type JuryView struct {
	Address       string       `json:"address,omitempty"`
	JudgedVerdict spec.Verdict `json:"judged_verdict,omitempty"`
	JudgedAt      time.Time    `json:"judged_at,omitzero"`
	Worker        string       `json:"worker,omitempty"`
	Generation    int32        `json:"generation,omitempty" doc:"Numbers the judgement. A rejudge raises it."`
	Failure       string       `json:"failure,omitempty" doc:"Why the verdict is SE."`
}

// TestsWithTexts bounds how many failed tests come with their files, which are read for each view.
const TestsWithTexts = 20

// Detail returns a submission and its judgement as the user may see them.
func (s *Service) Detail(ctx context.Context, user *account.User, id int64) (detail Detail, err error) {
	submission, err := s.ByID(ctx, id)
	if err != nil {
		return detail, err
	}
	seen, err := s.visibilityFor(ctx, user, submission)
	if err != nil {
		return detail, err
	}
	if detail.View, err = s.view(ctx, user, submission, seen); err != nil {
		return detail, err
	}
	if seen.jury {
		detail.Jury = &JuryView{Address: submission.Address, JudgedVerdict: submission.JudgedVerdict}
	}
	if seen.withheld || (submission.JudgedVerdict == spec.Unjudged && !seen.jury) {
		return detail, nil
	}
	judgement, err := s.queue.Judgement(ctx, id, submission.Generation)
	if judgement == nil {
		return detail, err
	}
	if seen.jury {
		detail.Jury.JudgedAt, detail.Jury.Worker = judgement.JudgedAt.Time, judgement.Worker
		detail.Jury.JudgedVerdict, detail.Jury.Generation = cmp.Or(submission.JudgedVerdict, judgement.Result.V.Verdict), judgement.Generation
	}
	if seen.secrets() {
		detail.Jury.Failure = judgement.Failure
	}
	detail.CompilerMessage = judgement.Result.V.CompilerMessage
	if seen.feedback == contest.FeedbackVerdict || len(judgement.Result.V.Tests) == 0 {
		return detail, nil
	}
	target, err := s.problemFor(ctx, user, submission)
	if err != nil {
		return detail, err
	}
	shown, err := s.showingOf(ctx, target, judgement.RevisionID)
	if err != nil {
		return detail, err
	}
	result, hidden := judgement.Result.V, map[string]bool{}
	if !seen.jury {
		stage := seen.stage()
		result.Tests = slices.DeleteFunc(result.Tests, func(test job.TestResult) bool { return !shown.tests[test.Name].At(stage) })
		hidden = shown.hiddenSubtasks(stage)
		for _, test := range shown.revision.Tests {
			if !shown.tests[test.Name].At(stage) {
				detail.HiddenTests++
			}
		}
	}
	for i, subtask := range shown.revision.Subtasks[:min(len(result.Subtasks), len(shown.revision.Subtasks))] {
		if !hidden[subtask.Name] {
			detail.Subtasks = append(detail.Subtasks, SubtaskView{Name: subtask.Name, Score: result.Subtasks[i], Points: subtask.Points})
		}
	}
	entrusted := seen.seat != nil && seen.seat.Entrusted(seen.seat.TaskByID(submission.TaskID), target)
	detail.Tests, err = s.testViews(shown, result.Tests, seen, entrusted)
	return detail, err
}

// testViews opens a test that waits for a moment only in a contest that is entrusted with the problem: anyone can borrow a
// public one, and pass its due time.
func (s *Service) testViews(shown showing, results []job.TestResult, seen visibility, entrusted bool) (views []TestView, err error) {
	revision := shown.revision
	places := make(map[string]int, len(revision.Tests))
	for i, test := range revision.Tests {
		places[test.Name] = i
	}
	full, textsLeft := seen.feedback == contest.FeedbackFull, TestsWithTexts
	for _, result := range results {
		place, known := places[result.Name]
		if !known {
			continue
		}
		test := revision.Tests[place]
		view := TestView{
			Number: place + 1, Sample: test.Sample, Subtask: test.Subtask, Verdict: result.Verdict, Score: result.Score,
			TimeMS: result.TimeMS, MemoryKB: result.MemoryKB, Message: result.EntrantMessage,
		}
		view.Shown = shown.tests[test.Name]
		opened := view.Shown == spec.ShownAlways || view.Shown != spec.ShownAsUsual && entrusted
		if revision.Suite != nil {
			view.Name, view.Points, view.Output = test.Name, &test.Points, result.Output
			if len(revision.Subtasks) == 1 {
				view.Subtask = ""
			}
			if seen.secrets() && result.JuryMessage != result.EntrantMessage {
				view.Message = result.JuryMessage
			}
			views = append(views, view)
			continue
		}
		if full || opened {
			view.Name = test.Name
		}
		if seen.secrets() {
			view.JuryMessage = result.JuryMessage
		}
		public := (test.Sample || opened) && !revision.Kind.Traits().Interacts
		if result.Verdict != spec.Accepted && (full || public) && textsLeft > 0 {
			textsLeft--
			view.Output, view.Errors = result.Output, result.Errors
			if view.Input, err = s.problems.Excerpt(test.Input, job.ExcerptBytes); err != nil {
				return nil, err
			}
			if view.Answer, err = s.problems.Excerpt(test.Answer, job.ExcerptBytes); err != nil {
				return nil, err
			}
		}
		views = append(views, view)
	}
	return views, nil
}

// Source returns the files of a submission that the user may see. An unnamed one gets its
// language's usual name.
func (s *Service) Source(ctx context.Context, user *account.User, id int64) ([]File, error) {
	submission, err := s.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	if _, err := s.visibilityFor(ctx, user, submission); err != nil {
		return nil, err
	}
	return s.namedFiles(ctx, submission)
}

func (s *Service) namedFiles(ctx context.Context, submission *Submission) ([]File, error) {
	files, err := s.Files(ctx, submission.ID)
	if len(files) == 1 && files[0].Name == "" {
		files[0].Name = "submission.txt"
		for _, language := range s.queue.Catalog() {
			if language.ID == submission.Language {
				files[0].Name = language.File
			}
		}
	}
	return files, err
}
