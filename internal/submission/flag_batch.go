package submission

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
)

// The ledger lets waiting writes share a commit. Flags come so fast that they share their statements
// too: those that wait for one contest are admitted and stored by a single write.
const (
	flagsPerBatch   = 128
	maxWaitingFlags = 10_000
)

// sentFlag is a checked flag on its way into the database.
type sentFlag struct {
	*Submission
	seat  *contest.Seat
	lock  Lock
	retry retry
	err   error
	done  chan struct{}
}

// flagLines has a key for each contest whose flags are being stored, and holds those behind them.
type flagLines struct {
	mu      sync.Mutex
	waiting map[int64][]*sentFlag
}

// join reports whether the flag is the first of its contest's line, and so has to start a writer.
func (l *flagLines) join(flag *sentFlag) (first bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting == nil {
		l.waiting = map[int64][]*sentFlag{}
	}
	line, running := l.waiting[flag.ContestID]
	if len(line) >= maxWaitingFlags {
		return false, fault.Unavailable("overloaded", "The server is too busy to store this. Nothing was changed; try again.")
	}
	l.waiting[flag.ContestID] = append(line, flag)
	return !running, nil
}

// take returns the next batch. With an empty one it closes the line.
func (l *flagLines) take(contestID int64) []*sentFlag {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := l.waiting[contestID]
	count := min(len(line), flagsPerBatch)
	if l.waiting[contestID] = line[count:]; count == 0 {
		delete(l.waiting, contestID)
	}
	return line[:count:count]
}

// submitFlag returns once the flag is on disk, or has been refused.
func (s *Service) submitFlag(ctx context.Context, flag *sentFlag) error {
	flag.done = make(chan struct{})
	if db.InTx(ctx) {
		s.writeFlags(ctx, []*sentFlag{flag})
		return flag.err
	}
	first, err := s.flagLines.join(flag)
	if err != nil {
		return err
	}
	if first {
		go func() {
			for batch := s.flagLines.take(flag.ContestID); len(batch) > 0; batch = s.flagLines.take(flag.ContestID) {
				s.writeFlags(context.Background(), batch)
			}
		}()
	}
	<-flag.done
	return flag.err
}

// writeFlags answers every flag of a batch.
func (s *Service) writeFlags(ctx context.Context, batch []*sentFlag) {
	err := s.Ledger.Write(ctx, batch[0].ContestID, func(ctx context.Context) ([]event.Entry, error) { return s.admitFlags(ctx, batch) })
	for _, flag := range batch {
		// Only a key that another contest's request has just used gets here, and it must not fail the rest.
		if len(batch) > 1 && s.DB.IsDuplicate(err) {
			s.writeFlags(ctx, []*sentFlag{flag})
			continue
		}
		if err != nil {
			flag.err = err
		}
		close(flag.done)
	}
}

// admitFlags is admit for a batch. It sets each refusal, stores the others and returns their entries.
func (s *Service) admitFlags(ctx context.Context, batch []*sentFlag) (entries []event.Entry, err error) {
	users := make([]int64, len(batch))
	for i, flag := range batch {
		users[i] = flag.UserID
	}
	entrants, err := s.Contests.CurrentEntrants(ctx, batch[0].ContestID, users)
	if err != nil {
		return nil, err
	}
	usedKeys, err := s.usedKeys(ctx, batch)
	if err != nil {
		return nil, err
	}
	var admitted []*sentFlag
	flush := func() error {
		stored, err := s.storeFlags(ctx, admitted)
		entries, admitted = append(entries, stored...), nil
		return err
	}
	for _, flag := range batch {
		entrant := entrants[flag.UserID]
		if flag.err = refuseFlag(entrant, usedKeys[flag.retry.key.String]); flag.err != nil {
			continue
		}
		flag.EntrantID = entrant.ID
		// Limits count stored rows, so the entrant's earlier flags of this batch are stored first.
		limited := flag.seat.SubmissionsPerMinute > 0 || flag.seat.TaskByID(flag.TaskID).Attempts > 0
		if limited && slices.ContainsFunc(admitted, func(other *sentFlag) bool { return other.EntrantID == entrant.ID }) {
			if err := flush(); err != nil {
				return nil, err
			}
		}
		if flag.err = s.checkLimits(ctx, flag.seat, flag.Submission); flag.err == nil {
			admitted, usedKeys[flag.retry.key.String] = append(admitted, flag), flag.retry.key.Valid
		} else if fault.As(flag.err) == nil {
			return nil, fmt.Errorf("admitting a flag: %w", flag.err)
		}
	}
	err = flush()
	return entries, err
}

func refuseFlag(entrant *contest.Entrant, repeated bool) error {
	switch {
	case repeated:
		return errRepeated
	case entrant == nil:
		return contest.ErrNotEntered
	}
	return entrant.RefuseIfBanned()
}

// usedKeys returns those of a batch's retry keys that are stored. A flag that is alone has nobody to
// spare a rollback, and leaves the question to the unique index.
func (s *Service) usedKeys(ctx context.Context, batch []*sentFlag) (used map[string]bool, err error) {
	var keys, found []string
	for _, flag := range batch {
		if flag.retry.key.Valid {
			keys = append(keys, flag.retry.key.String)
		}
	}
	if len(keys) > 0 && len(batch) > 1 {
		err = s.DB.Select(ctx, &found, "SELECT retry_key FROM submissions WHERE retry_key IN (?)", keys)
	}
	used = map[string]bool{}
	for _, key := range found {
		used[key] = true
	}
	return used, err
}
