package submission

import (
	"context"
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
	Verdict  spec.Verdict `json:"verdict"`
	Score    spec.Score   `json:"score,omitempty"`
	TimeMS   int64        `json:"time_ms"`
	MemoryKB int64        `json:"memory_kb"`
	Message  string       `json:"message,omitempty" doc:"What the checker wrote for the entrant."`

	// The rest is for a failed sample, and with full feedback for any failed test.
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
	if seen.withheld || submission.JudgedVerdict == spec.Unjudged {
		return detail, nil
	}
	judgement, err := s.queue.Judgement(ctx, id, submission.Generation)
	if judgement == nil {
		return detail, err
	}
	if seen.jury {
		detail.Jury.JudgedAt, detail.Jury.Worker = judgement.JudgedAt.Time, judgement.Worker
	}
	if seen.secrets() {
		detail.Jury.Failure = judgement.Failure
	}
	detail.CompilerMessage = judgement.Result.V.CompilerMessage
	if seen.feedback == contest.FeedbackVerdict || len(judgement.Result.V.Tests) == 0 {
		return detail, nil
	}
	revision, err := s.problems.Revision(ctx, judgement.RevisionID)
	if err != nil {
		return detail, err
	}
	for i, got := range judgement.Result.V.Subtasks[:min(len(judgement.Result.V.Subtasks), len(revision.Subtasks))] {
		detail.Subtasks = append(detail.Subtasks, SubtaskView{Name: revision.Subtasks[i].Name, Score: got, Points: revision.Subtasks[i].Points})
	}
	detail.Tests, err = s.testViews(revision, judgement.Result.V.Tests, seen)
	return detail, err
}

func (s *Service) testViews(revision *spec.Revision, results []job.TestResult, seen visibility) (views []TestView, err error) {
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
		if full {
			view.Name = test.Name
		}
		if seen.secrets() {
			view.JuryMessage = result.JuryMessage
		}
		public := test.Sample && !revision.Kind.Traits().Interacts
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
	files, err := s.Files(ctx, id)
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
