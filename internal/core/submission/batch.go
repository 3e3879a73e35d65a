package submission

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"podium/internal/model/event"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// The ledger lets waiting writes share a commit. Flags come so fast that they share their statements
// too: those that wait for one contest are admitted and stored by a single write.
const (
	flagsPerBatch   = 128
	maxWaitingFlags = 10_000
)

// sentFlag is a checked flag on its way into the database.
type sentFlag struct {
	*draft
	err  error
	done chan struct{}
}

// waitingFlags has a key for each contest whose flags are being stored, and holds those behind them.
type waitingFlags struct {
	mu      sync.Mutex
	waiting map[int64][]*sentFlag
}

// join reports whether the flag is the first of its contest's line, and so has to start a writer.
func (l *waitingFlags) join(flag *sentFlag) (first bool, err error) {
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
func (l *waitingFlags) take(contestID int64) []*sentFlag {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := l.waiting[contestID]
	count := min(len(line), flagsPerBatch)
	l.waiting[contestID] = line[count:]
	if count == 0 {
		delete(l.waiting, contestID)
	}
	return line[:count:count]
}

// storeInBatch returns once the flag is on disk, or has been refused.
func (s *Service) storeInBatch(ctx context.Context, d *draft) error {
	flag := &sentFlag{draft: d, done: make(chan struct{})}
	if db.InTx(ctx) {
		s.writeFlags(ctx, []*sentFlag{flag})
		return flag.err
	}
	first, err := s.waitingFlags.join(flag)
	if err != nil {
		return err
	}
	if first {
		go func() {
			for batch := s.waitingFlags.take(flag.ContestID); len(batch) > 0; batch = s.waitingFlags.take(flag.ContestID) {
				s.writeFlags(context.Background(), batch)
			}
		}()
	}
	<-flag.done
	return flag.err
}

// writeFlags answers every flag of a batch.
func (s *Service) writeFlags(ctx context.Context, batch []*sentFlag) {
	err := s.ledger.Write(ctx, batch[0].ContestID, func(ctx context.Context) ([]event.Entry, error) { return s.admitFlags(ctx, batch) })
	for _, flag := range batch {
		// Only a key that another contest's request has just used gets here, and it must not fail the rest.
		if len(batch) > 1 && s.db.IsDuplicate(err) {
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
		var admitted []*draft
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
func (s *Service) admitSome(ctx context.Context, batch []*sentFlag) (admitted []*draft, later []*sentFlag, _ error) {
	var users []int64
	var keys, usedKeys []string
	for _, flag := range batch {
		users = append(users, flag.UserID)
		if flag.retry.key.Valid {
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
			if err := s.db.Select(ctx, &usedKeys, "SELECT retry_key FROM submissions WHERE retry_key IN (?)", keys); err != nil {
				return nil, nil, err
			}
		}
		if slices.Contains(usedKeys, flag.retry.key.String) {
			flag.err = errRepeated
			continue
		}
		if from != nil && taken[from.EntrantID] {
			later = append(later, flag)
			continue
		}
		_, flag.err = s.admit(ctx, flag.draft, from)
		if flag.err == nil {
			admitted = append(admitted, flag.draft)
			taken[from.EntrantID] = true
		} else if fault.As(flag.err) == nil {
			return nil, nil, fmt.Errorf("admitting a flag: %w", flag.err)
		}
	}
	return admitted, later, nil
}

// storeFlags stores admitted flags of one contest under its ledger lock, and returns their entries.
func (s *Service) storeFlags(ctx context.Context, flags []*draft) (entries []event.Entry, err error) {
	if err := s.insertFlags(ctx, flags); err != nil {
		return nil, err
	}
	for _, flag := range flags {
		if err := flag.tellDecider(ctx); err != nil {
			return nil, err
		}
		entries = append(entries, flag.entries()...)
	}
	return entries, nil
}

// insertFlags gives flags their rows and ids.
func (s *Service) insertFlags(ctx context.Context, flags []*draft) error {
	switch len(flags) {
	case 0:
		return nil
	case 1:
		return s.insert(ctx, flags[0].Submission, nil, flags[0].retry)
	}
	rows := make([][]any, len(flags))
	for i, flag := range flags {
		rows[i] = flag.row(flag.retry)
	}
	if err := s.db.InsertRows(ctx, submissionColumns, rows); err != nil {
		return err
	}
	// Ids rise in the order of the rows, and under the lock nobody else adds one that has an entrant.
	var ids []int64
	err := s.db.Select(ctx, &ids,
		"SELECT id FROM submissions WHERE contest_id = ? AND "+db.Unindexed("entrant_id")+" <> 0 ORDER BY id DESC LIMIT ?", flags[0].ContestID,
		len(flags))
	for i, id := range ids {
		flags[len(flags)-1-i].ID = id
	}
	return err
}
