package submission

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"podium/internal/db"
	"podium/internal/job"
	"podium/internal/memo"
)

// atHand keeps what one step of a job wrote until the next step wants it, which is usually on the same
// node and within seconds. None of it can change, and whatever is missing is read from the database.
type atHand struct {
	// files is by submission, and leased by the lease's secret.
	files  *memo.Memo[[]job.File]
	leased *memo.Memo[queued]
}

const (
	jobsAtHand  = 1000
	bytesAtHand = 16 << 10
)

func newAtHand() atHand {
	limits := memo.Limits{Size: jobsAtHand, Idle: 10 * time.Minute}
	return atHand{memo.New[[]job.File](limits), memo.New[queued](limits)}
}

func (s *Service) keepFiles(ctx context.Context, id int64, files []job.File) {
	if len(files) == 1 && len(files[0].Content) <= bytesAtHand {
		db.AfterCommit(ctx, func() { s.atHand.files.Get(strconv.FormatInt(id, 10), func() []job.File { return files }) })
	}
}

// takeFiles is Files for a job that is being leased. The caller may change what it gets.
func (s *Service) takeFiles(ctx context.Context, id int64) ([]job.File, error) {
	key := strconv.FormatInt(id, 10)
	defer s.atHand.files.Forget(key)
	files, err := s.atHand.files.Load(ctx, key, func(ctx context.Context) ([]job.File, error) { return s.Files(ctx, id) })
	return append([]job.File(nil), files...), err
}

func (s *Service) keepLeased(ticket job.Ticket, held queued) {
	s.atHand.leased.Get(ticket.Lease, func() queued { return held })
}

// takeLeased returns the job that a ticket was issued for. It does not say that the lease still
// holds: only a write that names the lease can.
func (s *Service) takeLeased(ctx context.Context, ticket job.Ticket) (queued, error) {
	defer s.atHand.leased.Forget(ticket.Lease)
	held, err := s.atHand.leased.Load(ctx, ticket.Lease, func(ctx context.Context) (held queued, _ error) {
		if found, err := s.DB.Find(ctx, &held, selectQueued+"WHERE j.id = ? AND j.lease = ? AND j.lease <> ''", ticket.Job, ticket.Lease); !found {
			return held, cmp.Or(err, errLeaseLost)
		}
		return held, nil
	})
	if err == nil && held.ID != ticket.Job {
		return held, errLeaseLost
	}
	return held, err
}
