package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"podium/internal/authoring/editor"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/store/db"
)

// archiveFolders names the archive's problems, from difficulty 1 up. It has its own, since those of a running contest are closed there.
var archiveFolders = []string{"boats", "bells", "stall", "kites"}

func init() { acts = append(acts, practiceArchive) }

func practiceArchive(ctx context.Context, s *site.Site, host *account.User) (func(context.Context) error, error) {
	users, err := simulatedUsers(ctx, s)
	if err != nil {
		return nil, err
	}
	problems, err := publicProblemsOf(ctx, s, host)
	if err == nil && len(problems) == 0 {
		if problems, err = publishProblems(ctx, s, host); err == nil {
			err = startThreads(ctx, s, host, users, problems[0])
		}
	}
	return func(ctx context.Context) error {
		// Easier problems and the first users come up more often, so that the ranking spreads out.
		return practise(ctx, s, users[min(rand.N(len(users)), rand.N(len(users)))], problems[rand.N(1+rand.N(len(problems)))])
	}, err
}

func publicProblemsOf(ctx context.Context, s *site.Site, host *account.User) (public []*problem.Problem, err error) {
	own, _, err := s.Problems.Editable(ctx, host, "", db.Page{Limit: db.MaxPageSize})
	for _, summary := range own {
		if summary.Public {
			public = append([]*problem.Problem{summary}, public...)
		}
	}
	return public, err
}

func publishProblems(ctx context.Context, s *site.Site, host *account.User) (public []*problem.Problem, err error) {
	for i, folder := range archiveFolders {
		imported, err := importExample(ctx, s, host, nil, "archive/"+folder)
		if err != nil {
			return nil, err
		}
		published, err := s.Editors.Configure(ctx, host, imported[0], func(settings *editor.Settings) error {
			settings.Public, settings.Difficulty = true, i+1
			return nil
		})
		if err != nil {
			return nil, err
		}
		public = append(public, published)
	}
	return public, nil
}

// practise sends one of a problem's own solutions, right or wrong, when the judge has nothing else to do.
func practise(ctx context.Context, s *site.Site, user *account.User, chosen *problem.Problem) error {
	if backlog, err := s.Queue.Backlog(ctx); err != nil || backlog.Jobs > 0 {
		return err
	}
	target, err := s.Problems.ByID(ctx, chosen.ID)
	if err != nil || !target.Public || len(target.Solutions) == 0 {
		return err
	}
	work, err := judge.SolutionJob(spec.Revision{}, target.Solutions[rand.N(len(target.Solutions))], s.Blobs)
	if err != nil {
		return err
	}
	_, err = s.Archive.Submit(ctx, user, target, submission.Request{
		Language: judge.Detect(s.Queue.Catalog(), work.Files), Files: submission.InMemory(work.Files...), ReceivedAt: time.Now(),
	})
	return err
}
