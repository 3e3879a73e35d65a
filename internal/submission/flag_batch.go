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

// admitFlags is admitOne for a batch. It sets each refusal, stores the others and returns their entries.
func (s *Service) admitFlags(ctx context.Context, batch []*sentFlag) (entries []event.Entry, err error) {
	for len(batch) > 0 {
		var admitted []*sentFlag
		if admitted, batch, err = s.admitSome(ctx, batch); err != nil {
			return nil, err
		}
		stored, err := s.storeFlags(ctx, admitted)
		if err != nil {
			return nil, err
		}
		entries = append(entries, stored...)
	}
	return entries, nil
}

// admitSome admits at most one flag of each entrant, and leaves its others for later: limits and retry
// keys are checked against stored rows.
func (s *Service) admitSome(ctx context.Context, batch []*sentFlag) (admitted, later []*sentFlag, _ error) {
	var users []int64
	var keys, usedKeys []string
	for _, flag := range batch {
		if users = append(users, flag.UserID); flag.retry.key.Valid {
			keys = append(keys, flag.retry.key.String)
		}
	}
	senders, err := s.senders(ctx, batch[0].seat.Contest, users, keys)
	if err != nil {
		return nil, nil, err
	}
	taken := map[int64]bool{}
	for _, flag := range batch {
		from := senders[flag.UserID]
		if from != nil && from.KeyUsed && usedKeys == nil {
			if err := s.DB.Select(ctx, &usedKeys, "SELECT retry_key FROM submissions WHERE retry_key IN (?)", keys); err != nil {
				return nil, nil, err
			}
		}
		if slices.Contains(usedKeys, flag.retry.key.String) {
			flag.err = errRepeated
		} else if from != nil && taken[from.EntrantID] {
			later = append(later, flag)
		} else if _, flag.err = s.admit(ctx, flag.seat, from, flag.Submission); flag.err == nil {
			admitted, taken[from.EntrantID] = append(admitted, flag), true
		} else if fault.As(flag.err) == nil {
			return nil, nil, fmt.Errorf("admitting a flag: %w", flag.err)
		}
	}
	return admitted, later, nil
}
