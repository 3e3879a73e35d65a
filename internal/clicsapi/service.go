// Package clicsapi presents contests as the CLICS Contest API 2023-06 has them: objects, a scoreboard
// and an event feed. The jury gets the truth and everyone else the public view. It only reads, and
// knows nothing of routes or of how a caller is recognised.
//
// Submissions and judgements come from a mirror, which folds the ledger and numbers the entries that
// change what a view shows. Those numbers are the feed's tokens, so they are the same on every node
// and after a restart, and count nothing that is hidden. All other objects are few: they are built
// afresh for each reading, and sent again whole to a client that resumes.
package clicsapi

import (
	"context"
	"strconv"
	"sync/atomic"

	"podium/internal/bus"
	"podium/internal/cache"
	"podium/internal/clarification"
	"podium/internal/contest"
	"podium/internal/submission"
)

// Service serves the contests of a site.
type Service struct {
	submission.Parts
	submissions *submission.Service
	messages    *clarification.Service
	mirrors     *cache.Cache[*mirror]
	// changes has a topic for each contest, which wakes its feeds on this node.
	changes bus.Bus
	// followers counts the open feeds of the public view.
	followers atomic.Int64
	// stopping is closed when Run ends.
	stopping chan struct{}
}

// New returns the API of a site.
func New(submissions *submission.Service, messages *clarification.Service) *Service {
	s := &Service{
		Parts: submissions.Parts, submissions: submissions, messages: messages,
		mirrors: cache.New[*mirror](submissions.Bus, "clics-mirrors", 16), stopping: make(chan struct{}),
	}
	s.Ledger.Watch(func(contestID, _ int64) { s.changes.Publish(key(contestID), "") })
	// A contest's title, medals and messages are not in its ledger.
	for _, topic := range []string{contest.ChangedTopic, clarification.SentTopic} {
		s.Bus.Subscribe(topic, func(contestID string) { s.changes.Publish(contestID, "") })
	}
	return s
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// Run ends every feed when ctx ends, since they would hold up a shutdown.
func (s *Service) Run(ctx context.Context) {
	<-ctx.Done()
	close(s.stopping)
}
