// Package bench measures whether a machine will carry a contest. It starts servers and workers of its
// own binary on loopback, drives them through their real routes, checks the answers, and sets each
// figure against a bare program that does only the unavoidable. It knows Podium only from outside.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// Options says what to measure.
type Options struct {
	// Only names the measurements to make; all of them if it is empty.
	Only []string
	// Quick uses a tenth of every size and few repeats, and so gives no verdicts.
	Quick bool
	// DatabaseURL is an empty database to use in place of SQLite.
	DatabaseURL string
	// Containers is the socket of a Docker or Podman on this machine. Without one, instances are not measured.
	Containers string
	Progress   io.Writer
}

// Verdict says how a row stands against its target.
type Verdict string

// A row without a target, or one that cannot be judged on this machine, has no verdict.
const (
	Met    Verdict = "met"
	Missed Verdict = "missed"
)

// Row is one result.
type Row struct {
	Name string `json:"name"`
	What string `json:"what"`
	// Podium and Baseline are in the Unit, and each the median of its repeats. Ratio is the median of
	// the repeats' ratios.
	Unit     string  `json:"unit"`
	Podium   float64 `json:"podium"`
	Baseline float64 `json:"baseline,omitempty"`
	Ratio    float64 `json:"ratio,omitempty"`
	Target   string  `json:"target,omitempty"`
	Verdict  Verdict `json:"verdict,omitempty"`
	Note     string  `json:"note,omitempty"`
}

func (r Row) judged(target string, met bool) Row {
	r.Target, r.Verdict = target, Missed
	if met {
		r.Verdict = Met
	}
	return r
}

func (r Row) atLeast(times float64) Row {
	return r.judged(fmt.Sprintf("at least %g times", times), r.Ratio >= times)
}

func (r Row) atMost(times float64) Row {
	return r.judged(fmt.Sprintf("at most %g times", times), r.Ratio <= times)
}

func (r Row) noting(format string, args ...any) Row {
	r.Note = fmt.Sprintf(format, args...)
	return r
}

type measurement struct {
	name string
	run  func(*run)
	// anyDatabase is set for those that share one contest, and so can share one given database.
	anyDatabase bool
}

var measurements = []measurement{
	{"idle", (*run).measureIdle, true},
	{"reads", (*run).measureReads, true},
	{"sockets", func(r *run) { r.measureSockets(r.usualContest(), "sockets", 20) }, true},
	{"flags", (*run).measureFlags, true},
	{"pages", (*run).measurePages, true},
	{"feeds", (*run).measureFeeds, true},
	{"tiles", (*run).measureTiles, true},
	{"hall", (*run).measureHall, true},
	{"start", (*run).measureStart, true},
	{"crowd", (*run).measureCrowd, false},
	{"statements", (*run).measureStatements, false},
	{"judging", (*run).measureJudging, false},
	{"slots", (*run).measureSlots, false},
	{"self-tests", (*run).measureSelfTests, false},
	{"workers", (*run).measureWorkers, false},
	{"hand-ins", (*run).measureHandIns, false},
	{"suite", (*run).measureSuite, false},
	{"event-feed", (*run).measureEventFeed, false},
	{"similarity", (*run).measureSimilarity, false},
	{"accounts", (*run).measureAccounts, false},
	{needsEngine, (*run).measureInstances, false},
	{"scaling", (*run).measureScaling, false},
}

// run is one call of Run.
type run struct {
	Options
	ctx     context.Context
	scratch string
	// current names the measurement under way.
	current string
	rows    []Row
	// children holds every process that has been started.
	children []*process
	usual    *ctf
}

// failure carries an error out of a measurement, whose every step can fail and none can go on.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// attempt returns the error with which a step was ended by check.
func attempt(step func()) (err error) {
	defer func() {
		cause := recover()
		if failed, ok := cause.(failure); ok {
			err = failed.error
		} else if cause != nil {
			panic(cause)
		}
	}()
	step()
	return nil
}

// Run makes the measurements. After an error it still returns the rows that were finished.
func Run(ctx context.Context, options Options) (rows []Row, err error) {
	chosen, err := choose(options)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, ctx: ctx}
	if r.scratch, err = os.MkdirTemp("", "podium-bench-"); err != nil {
		return nil, err
	}
	defer func() {
		for _, child := range slices.Backward(r.children) {
			child.stop()
		}
		err = errors.Join(err, os.RemoveAll(r.scratch))
	}()
	for i, m := range chosen {
		r.current = fmt.Sprintf("[%d/%d] %s", i+1, len(chosen), m.name)
		if !m.anyDatabase && r.usual != nil {
			r.usual.stop()
		}
		if err := attempt(func() { m.run(r) }); err != nil {
			return r.rows, fmt.Errorf("measuring %s: %w", m.name, err)
		}
	}
	return r.rows, nil
}

func choose(options Options) (chosen []measurement, _ error) {
	var names []string
	for _, m := range measurements {
		if (m.anyDatabase || options.DatabaseURL == "") && (m.name != needsEngine || options.Containers != "") {
			names = append(names, m.name)
			if len(options.Only) == 0 || slices.Contains(options.Only, m.name) {
				chosen = append(chosen, m)
			}
		}
	}
	for _, name := range options.Only {
		if !slices.Contains(names, name) {
			return nil, fault.Invalid("unknown_measurement", "%q cannot be measured here. Use any of: %s.", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

func (r *run) say(format string, args ...any) {
	fmt.Fprintf(r.Progress, "%s: %s\n", r.current, fmt.Sprintf(format, args...))
}

func (r *run) report(rows ...Row) {
	for _, row := range rows {
		if r.Quick {
			row.Verdict = ""
		}
		r.rows = append(r.rows, row)
	}
}

// sized returns a count, or a tenth of it in a quick run.
func (r *run) sized(count int) int {
	if r.Quick {
		return max(1, count/10)
	}
	return count
}
