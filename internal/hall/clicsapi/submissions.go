package clicsapi

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/model/job"
	"podium/internal/standings/board"
)

// batchSize bounds the ids in one query, and so the whole results that are in memory at once.
const batchSize = 200

// notification is one line of a feed, but for its token. Data is nil for a deletion, and ID for a singleton or a whole
// collection.
type notification struct {
	Type string  `json:"type"`
	ID   *string `json:"id"`
	Data any     `json:"data"`
}

func notify(kind string, object Object, deleted bool) notification {
	if deleted {
		return notification{Type: kind, ID: new(object.objectID())}
	}
	return notification{Type: kind, ID: new(object.objectID()), Data: object}
}

// eachChange visits the notifications of each change that is numbered above since, and says whether it is the last of its
// number. The jury's have runs if they are wanted.
func (r *reading) eachChange(ctx context.Context, since int64, withRuns bool, visit func(*change, bool, []notification) error) error {
	var (
		batch []*change
		last  []bool
	)
	flush := func() error {
		results, err := r.resultsOf(ctx, batch, withRuns)
		if err != nil {
			return err
		}
		for i, c := range batch {
			var notifications []notification
			if c.isJudgement && since != beginning {
				if notifications, err = r.supersede(ctx, c, withRuns); err != nil {
					return err
				}
			}
			if c.isJudgement {
				notifications = append(notifications, r.judgement(c, results[c.id])...)
			} else {
				notifications = append(notifications, notify("submissions", r.submission(c), c.deleted()))
			}
			if err := visit(c, last[i], notifications); err != nil {
				return err
			}
		}
		batch, last = batch[:0], last[:0]
		return ctx.Err()
	}
	for c, isLast := range r.changesSince(since) {
		batch, last = append(batch, c), append(last, isLast)
		if len(batch) < batchSize {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}

// supersede returns the deletions of a submission's earlier judgements and their runs. Some clients would
// otherwise go on showing the first verdict that they got.
func (r *reading) supersede(ctx context.Context, c *change, withRuns bool) (deletions []notification, _ error) {
	for _, generation := range c.superseded {
		earlier := &change{isJudgement: true, arrival: c.arrival, shown: shown{listing: c.listing, judgedAs: generation}}
		results, err := r.resultsOf(ctx, []*change{earlier}, withRuns)
		if err != nil {
			return nil, err
		}
		deletions = append(deletions, r.judgement(earlier, results[c.id])...)
	}
	return deletions, nil
}

func (r *reading) resultsOf(ctx context.Context, batch []*change, wanted bool) (map[int64]job.Result, error) {
	if !wanted || r.view == board.Public || len(batch) == 0 {
		return nil, nil
	}
	generations := map[int64]int32{}
	for _, c := range batch {
		if c.isJudgement {
			generations[c.id] = c.judgedAs
		}
	}
	return r.queue.Results(ctx, generations)
}

func (r *reading) submission(c *change) submissionObject {
	object := submissionObject{
		identity: identity{key(c.id)}, LanguageID: c.language, ProblemID: c.listing.problem, TeamID: teamID(r.teamIDs, c.entrant),
		Time: instant{c.receivedAt}, ContestTime: span(c.listing.contestTime), Files: []fileReference{},
	}
	if r.view == board.Jury {
		href := fmt.Sprintf("contests/%s/submissions/%d/files", r.seat.Slug, c.id)
		object.Files = append(object.Files, fileReference{Href: href, Filename: "files.zip", Mime: "application/zip"})
	}
	return object
}

// judgement returns a judgement and then its runs, or their deletions the other way round.
func (r *reading) judgement(c *change, result job.Result) []notification {
	object := judgementObject{
		identity:         identity{fmt.Sprintf("%d-%d", c.id, c.judgedAs)},
		SubmissionID:     key(c.id),
		TypeID:           judgementTypes[c.verdict.Verdict].id,
		StartTime:        instant{c.receivedAt},
		StartContestTime: span(c.listing.contestTime),
		EndTime:          instant{c.verdict.at},
		EndContestTime:   span(c.verdict.contestTime),
	}
	if r.rules.Traits().Points {
		object.Score = &c.verdict.score
	}
	if len(result.Tests) > 0 {
		object.MaxRunTime = new(seconds(result.TimeMS))
	}
	notifications := []notification{notify("judgements", object, c.deleted())}
	for i, test := range result.Tests {
		run := runObject{
			identity{fmt.Sprintf("%s-%d", object.ID, i+1)}, object.ID, i + 1, judgementTypes[test.Verdict].id,
			object.EndTime, object.EndContestTime, seconds(test.TimeMS),
		}
		notifications = append(notifications, notify("runs", run, c.deleted()))
	}
	if c.deleted() {
		slices.Reverse(notifications)
	}
	return notifications
}

// Files returns what writes a submission's files as a zip. The caller has checked that the seat is the jury's.
func (s *Service) Files(ctx context.Context, seat *contest.Seat, id int64) (write func(io.Writer) error, _ error) {
	if stored, err := s.submissions.ByID(ctx, id); err != nil {
		return nil, err
	} else if stored.ContestID != seat.ID {
		return nil, errNoObject("submissions", key(id))
	}
	files, err := s.submissions.Source(ctx, seat.User, id)
	return func(to io.Writer) error {
		archive := zip.NewWriter(to)
		for _, file := range files {
			entry, err := archive.Create(file.Name)
			if err != nil {
				return err
			}
			if err := file.CopyTo(entry); err != nil {
				return err
			}
		}
		return archive.Close()
	}, err
}
