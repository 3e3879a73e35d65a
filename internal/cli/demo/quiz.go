package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/site"
	"podium/internal/teaching/quiz"
)

// guessQuiz hands in guesses, unless the task is no quiz or has been tried.
func guessQuiz(ctx context.Context, s *site.Site, seat *contest.Seat, task tasklist.Standing, at time.Time) error {
	paper, err := s.Quizzes.Paper(ctx, seat.User, seat, task.Task, task.Problem)
	if len(paper) == 0 || task.Own.Attempts+task.Own.Pending > 0 {
		return err
	}
	guesses := quiz.Answers{}
	for _, question := range paper {
		options := []string{"break", "break", "return", "exit"}
		if len(question.Choices) > 0 {
			options = []string{question.Choices[rand.N(len(question.Choices))].ID}
		} else if question.Blanks[0].Number {
			options = []string{"10", "9.97", "3"}
		}
		guesses[question.ID] = []string{options[rand.N(len(options))]}
	}
	_, err = s.Submissions.Submit(ctx, seat, submission.Request{Task: task.Label, Files: guesses.Files(), ReceivedAt: at})
	return err
}
