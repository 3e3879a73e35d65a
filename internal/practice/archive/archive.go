// Package archive is where public problems are solved outside contests: their list, the status list,
// statistics, profiles and the site's ranking. It tells only of the submissions in its own table,
// which a contest's join once its results are public and final, so it has no hidden result to leak.
// It never reads a source or a test.
package archive

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/core/testrun"
	"podium/internal/people/account"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
)

// Service is the archive of a site.
type Service struct {
	db          *db.DB
	accounts    *account.Service
	problems    *problem.Service
	contests    *contest.Service
	submissions *submission.Service
	runs        *testrun.Service

	cards       *cache.Cache[[]card]
	judgeErrors *cache.Cache[[]JudgeErrors]
}

// New returns the archive. It is right for as long as its Follow methods are told of every change.
func New(
	database *db.DB, messages *bus.Bus, accounts *account.Service, problems *problem.Service, contests *contest.Service,
	submissions *submission.Service, runs *testrun.Service,
) *Service {
	return &Service{
		db:          database,
		accounts:    accounts,
		problems:    problems,
		contests:    contests,
		submissions: submissions,
		runs:        runs,
		cards:       cache.New[[]card](messages, "archive-cards", 2),
		judgeErrors: cache.New[[]JudgeErrors](messages, "archive-errors", 2),
	}
}

// Submit stores a submission to a problem that the user may read.
func (s *Service) Submit(
	ctx context.Context, user *account.User, target *problem.Problem, request submission.Request,
) (submission.View, error) {
	stored, err := s.submissions.SubmitToProblem(ctx, user, target, request)
	if err != nil {
		return submission.View{}, err
	}
	return s.submissions.View(ctx, user, stored)
}

// Run tries a program on a problem that the user may read.
func (s *Service) Run(ctx context.Context, user *account.User, target *problem.Problem, request testrun.Request) (testrun.View, error) {
	if err := s.contests.RefuseIfClosed(ctx, user, target.ID); err != nil {
		return testrun.View{}, err
	}
	return s.runs.Start(ctx, user, target, nil, request)
}

// Person is what everyone may know of a user.
type Person struct {
	Name        string `json:"name" db:"name"`
	DisplayName string `json:"display_name,omitempty" db:"display_name"`
	// Avatar is the hash of a picture, or empty.
	Avatar string `json:"avatar,omitempty" db:"avatar" doc:"The picture is at /pictures/ and this."`
	Role   string `json:"role,omitempty" db:"role" doc:"member, staff or admin. On a course's board it is student, assistant, teacher or admin."`
}

// PersonColumns fills a Person from account.UserRows under the name u.
const PersonColumns = "u.name, u.display_name, u.avatar, u.role"

// Shown returns the name that others see.
func (p Person) Shown() string { return cmp.Or(p.DisplayName, p.Name) }

// AvatarPath returns where the site serves the picture, or "".
func (p Person) AvatarPath() string { return contest.AvatarPath(p.Avatar) }

// Initial returns the letter that stands in for a picture.
func (p Person) Initial() string { return string([]rune(p.Shown())[:1]) }
