package worker

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"podium/internal/model/job"
)

// proofs remembers the self-tests of a worker's languages.
type proofs struct {
	mu     sync.Mutex
	passed []string
	// failed holds the cause by language id.
	failed map[string]string
}

// prove runs a language's self-test unless it has passed before, and reports whether it works. The
// test waits until the language is needed: proving them all at the start would take minutes on a
// new machine, for which submissions would wait.
func (w *Worker) prove(ctx context.Context, id string, selfTest func(context.Context, string) error) bool {
	p := &w.proofs
	p.mu.Lock()
	passed := slices.Contains(p.passed, id)
	p.mu.Unlock()
	if passed || id == "" {
		return true
	}
	failure := selfTest(ctx, id)
	if ctx.Err() != nil {
		return false
	}
	p.mu.Lock()
	if failure != nil {
		if p.failed[id] == "" {
			slog.Error("this worker takes no jobs in a language until it passes its self-test", "language", id, "cause", failure)
		}
		p.failed[id] = failure.Error()
	} else {
		delete(p.failed, id)
		if !slices.Contains(p.passed, id) {
			p.passed = append(p.passed, id)
		}
	}
	p.mu.Unlock()
	// If this report is lost, the next regular one says the same.
	_ = w.Report(ctx)
	return failure == nil
}

// proveWhenIdle is prove for a language that no job waits for. On a busy worker it gives up, until the next round.
func (w *Worker) proveWhenIdle(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, 2*prepareInterval)
	defer cancel()
	w.prove(ctx, id, w.Judge.SelfTestWhenIdle)
}

// describeLanguages fills in the installed languages that have not failed, and the self-tests.
func (w *Worker) describeLanguages(report *job.Report) {
	p := &w.proofs
	p.mu.Lock()
	defer p.mu.Unlock()
	report.Languages = slices.DeleteFunc(w.Judge.Languages(), func(language job.Language) bool { return p.failed[language.ID] != "" })
	report.Proven, report.Broken = slices.Clone(p.passed), maps.Clone(p.failed)
}
