// Package archive is where public problems are solved outside contests: their list, the status list,
// statistics, profiles and the site's ranking. It tells only of the submissions in its own table,
// which a contest's join once its results are public and final, so it has no hidden result to leak.
// It never reads a source or a test.
package archive

import (
	"cmp"
	"context"

	"podium/internal/account"
	"podium/internal/cache"
	"podium/internal/contest"
	"podium/internal/problem"
	"podium/internal/submission"
)

// Service is the archive of a site.
type Service struct {
	submission.Parts
	submissions *submission.Service
	cards       *cache.Cache[[]card]
}

// New returns the archive, and has it told of all that it follows.
func New(submissions *submission.Service) *Service {
	s := &Service{Parts: submissions.Parts, submissions: submissions, cards: cache.New[[]card](submissions.Bus, "archive-cards", 2)}
	submissions.OnArchived, submissions.OnVerdict = s.followNew, s.followVerdict
	s.Problems.OnSave = append(s.Problems.OnSave, s.followProblem)
	s.Contests.OnChangeAfterEnd = s.followContest
	return s
}

// admit refuses one who sits an exam.
func (s *Service) admit(ctx context.Context, user *account.User) error {
	return s.Contests.RefuseIfSitting(ctx, user, 0)
}

// Open returns a problem that the user may read outside any contest now.
func (s *Service) Open(ctx context.Context, user *account.User, slug string) (*problem.Problem, error) {
	target, err := s.Problems.Open(ctx, user, slug)
	if err == nil && !target.EditableBy(user) {
		err = s.admit(ctx, user)
	}
	return target, err
}

// Submit stores a submission to a problem that Open has returned.
func (s *Service) Submit(ctx context.Context, user *account.User, target *problem.Problem, request submission.Request) (submission.View, error) {
	stored, err := s.submissions.SubmitToProblem(ctx, user, target, request, func() error { return s.submissions.RefuseIfClosed(ctx, user, target.ID) })
	if err != nil {
		return submission.View{}, err
	}
	return s.submissions.View(ctx, user, stored)
}

// Run tries a program on a problem that Open has returned.
func (s *Service) Run(ctx context.Context, user *account.User, target *problem.Problem, request submission.RunRequest) (submission.RunView, error) {
	if err := s.submissions.RefuseIfClosed(ctx, user, target.ID); err != nil {
		return submission.RunView{}, err
	}
	return s.submissions.StartRun(ctx, user, target, nil, request)
}

// Person is what everyone may know of a user.
type Person struct {
	Name        string `json:"name" db:"name"`
	DisplayName string `json:"display_name,omitempty" db:"display_name"`
	// Avatar is the hash of a picture, or empty.
	Avatar string `json:"avatar,omitempty" db:"avatar" doc:"The picture is at /pictures/ and this."`
}

// PersonColumns fills a Person from the table users under the name u.
const PersonColumns = "u.name, u.display_name, u.avatar"

// Shown returns the name that others see.
func (p Person) Shown() string { return cmp.Or(p.DisplayName, p.Name) }

// AvatarPath returns where the site serves the picture, or "".
func (p Person) AvatarPath() string { return contest.AvatarPath(p.Avatar) }

// Initial returns the letter that stands in for a picture.
func (p Person) Initial() string { return string([]rune(p.Shown())[:1]) }
