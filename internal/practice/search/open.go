package search

import (
	"context"
	"net/url"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/practice/forum"
	"podium/internal/text/fault"
)

// open returns the first matches that the reader may open, with only the best post of each thread.
func (s *Service) open(ctx context.Context, query Query, matches []match, count int) (hits []*hit, err error) {
	boardOf, threads := s.forum.Boards(ctx, query.User), map[int64]bool{}
	for i := 0; i < len(matches) && len(hits) < count && err == nil; i++ {
		var opened *hit
		if m := matches[i]; m.Kind == problemKind {
			opened, err = s.openProblem(ctx, query, m.ID)
		} else if !threads[m.ThreadID] {
			threads[m.ThreadID] = true
			opened, err = s.openPost(ctx, boardOf, m)
		}
		if opened != nil {
			hits = append(hits, opened)
		}
	}
	return hits, err
}

func (s *Service) openPost(ctx context.Context, boardOf func(forum.Place) (*forum.Board, error), m match) (*hit, error) {
	board, err := boardOf(m.Place)
	if board == nil {
		return nil, err
	}
	opened := &hit{Result: Result{Kind: Post, URL: forum.PostPath(m.ThreadID, m.ID), Within: board.Title}}
	// Posts before the wanted page are only counted, so the text is read late.
	opened.texts = func() ([]string, error) {
		var row struct{ Title, Text string }
		_, err := s.db.Find(ctx, &row, "SELECT title, text FROM "+forum.ShownPostRows+" p WHERE id = ?", m.ID)
		opened.Title = row.Title
		return []string{row.Text}, err
	}
	return opened, nil
}

func (s *Service) openProblem(ctx context.Context, query Query, id int64) (*hit, error) {
	found, err := s.problems.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	opened := &hit{Result: Result{Kind: Problem, Title: found.TitleIn(query.Language), URL: "/problems/" + url.PathEscape(found.Slug)}}
	opened.texts = func() ([]string, error) {
		texts := []string{found.Statement(string(query.Language)).Markdown}
		for _, statement := range found.Statements {
			texts = append(texts, statement.Markdown)
		}
		return texts, nil
	}
	if found.VisibleTo(query.User) {
		return opened, nil
	}
	seat, task, err := s.taskOf(ctx, query, found)
	if task == nil {
		return nil, err
	}
	opened.URL, opened.Within = "/contests/"+url.PathEscape(seat.Slug)+"/tasks/"+url.PathEscape(task.Label), seat.Title
	return opened, nil
}

// taskOf returns the latest task under which the reader may open a problem, or nil.
func (s *Service) taskOf(ctx context.Context, query Query, found *problem.Problem) (*contest.Seat, *contest.Task, error) {
	hosts, err := s.contests.Using(ctx, found.ID)
	if err != nil {
		return nil, nil, err
	}
	for _, host := range hosts {
		seat, err := s.contests.Seat(ctx, host, query.User)
		if err != nil {
			return nil, nil, err
		}
		// Nobody begins an exam by searching.
		seat.Unwitting = true
		for _, task := range host.Tasks {
			if task.ProblemID != found.ID || !seat.Reads() || seat.CheckAddress(query.Address) != nil {
				continue
			}
			// The words that matched are not those of an earlier edition.
			if _, held, err := s.tasks.Open(ctx, seat, task.Label); err == nil && !held.Former {
				return seat, task, nil
			} else if err != nil && fault.As(err) == nil {
				return nil, nil, err
			}
		}
	}
	return nil, nil, nil
}
