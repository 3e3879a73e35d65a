// Package clicsapi presents contests as the CLICS Contest API 2023-06 has them: objects, a scoreboard
// and an event feed. The jury gets the truth and everyone else the public view. It hands what
// teams send to its owners, and knows nothing of routes or of how a caller is recognised.
//
// Submissions and judgements come from a mirror, which folds the ledger and numbers the entries that
// change what a view shows. Those numbers are the feed's tokens, so they are the same on every node
// and after a restart, and count nothing that is hidden. All other objects are few: they are listed
// afresh for each reading, and sent again whole to a client that resumes.
package clicsapi

import (
	"context"
	"strconv"
	"sync/atomic"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/hall/clarification"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
)

// Service serves the contests of a site.
type Service struct {
	ledger         *ledger.Ledger
	problems       *problem.Service
	contests       *contest.Service
	queue          *queue.Service
	submissions    *submission.Service
	clarifications *clarification.Service

	mirrors *cache.Cache[*mirror]
	// changes has a topic for each contest, which wakes its feeds on this node.
	changes bus.Bus
	// followers counts the open feeds of the public view.
	followers atomic.Int64
	// stopping is closed when Run ends.
	stopping chan struct{}
}

// New returns the API of a site. Its feeds follow a contest for as long as Wake is told of its changes.
func New(
	messages *bus.Bus, ledgers *ledger.Ledger, problems *problem.Service, contests *contest.Service, jobs *queue.Service,
	submissions *submission.Service, clarifications *clarification.Service,
) *Service {
	return &Service{
		ledger:         ledgers,
		problems:       problems,
		contests:       contests,
		queue:          jobs,
		submissions:    submissions,
		clarifications: clarifications,
		mirrors:        cache.New[*mirror](messages, "clics-mirrors", 16),
		stopping:       make(chan struct{}),
	}
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// Run ends every feed when ctx ends, since they would hold up a shutdown.
func (s *Service) Run(ctx context.Context) {
	<-ctx.Done()
	close(s.stopping)
}

// Wake has the feeds of a contest look for what has changed. It does not block.
func (s *Service) Wake(contestID int64) { s.changes.Publish(key(contestID), "") }
