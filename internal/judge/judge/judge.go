// Package judge turns a job into a result: it compiles a submission, runs it on tests in the
// sandbox, checks the output and adds up the score. It knows no users, contests, queue or package
// format. Opening a Judge needs Linux; Catalog, Detect, Agrees and the other plain functions do not.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/suite"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// Config sets a Judge up.
type Config struct {
	// Dir is the judge's own folder. It may lie in a hidden one.
	Dir string
	// CacheDir holds what is slow to build, such as the precompiled header and checkers. Judges of
	// one user may share it, also across processes. The default is Dir.
	CacheDir string
	// Slots is how many jobs run at once; at least one does.
	Slots int
	// LanguagesFile optionally adds to the built-in languages, or changes them.
	LanguagesFile string
	// Environments holds the folders of dependencies that suites can ask for, by their names.
	Environments map[string]string
	// Hidden lists what programs must never see. Only what lies in a system folder, such as /usr, or
	// beside a compiler could be seen at all.
	Hidden []string
}

// Mode says how limits are enforced.
type Mode = sandbox.Mode

// Judge runs jobs. It is safe for concurrent use.
type Judge struct {
	host    *sandbox.Host
	scratch string
	cache   *diskCache
	catalog []Declared
	// languages are the installed ones; absent says why each other one is not.
	languages []*language
	absent    map[string]error
	tools     *suite.Toolbox
	// unbuildable holds the keys of optional language caches that failed to build.
	unbuildable sync.Map
	// proven holds each language that has passed its self-test, by id and fingerprint.
	proven sync.Map
	// juryTime bounds each run of a checker, and what an interactor adds to a test.
	juryTime time.Duration

	slots    slots
	lifetime context.Context
	end      context.CancelFunc
	closing  sync.Once
}

var errClosed = errors.New("the judge is closed")

// Open finds the installed languages and proves that the sandbox works. Where it does not, the
// error names the cause and the cure.
func Open(ctx context.Context, config Config) (*Judge, error) {
	declarations, err := readDeclarations(config.LanguagesFile)
	if err != nil {
		return nil, err
	}
	j := &Judge{catalog: catalogOf(declarations), absent: map[string]error{}, cache: &diskCache{}, juryTime: 20 * time.Second}
	if j.scratch, err = openPrivate(filepath.Join(config.Dir, "scratch"), scratchLifetime); err == nil {
		j.cache.dir, err = openPrivate(filepath.Join(cmp.Or(config.CacheDir, config.Dir), "built"), cacheLifetime)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the judge's folder: %w", err)
	}
	j.findLanguages(ctx, declarations)
	if err := j.openToolbox(config.Environments); err != nil {
		return nil, err
	}

	view := sandbox.Config{Hidden: slices.Concat(config.Hidden, []string{j.scratch, j.cache.dir})}
	for _, language := range j.languages {
		view.Visible = append(view.Visible, language.visible...)
	}
	if j.host, err = sandbox.Open(view); err != nil {
		return nil, err
	}
	j.lifetime, j.end = context.WithCancel(context.Background())
	j.slots.free, j.slots.recalls = make(chan *slot, max(1, config.Slots)), map[*slot]context.CancelCauseFunc{}
	for range cap(j.slots.free) {
		j.slots.free <- &slot{entrant: j.host.NewBox(), jury: j.host.NewBox()}
	}
	if err := j.proveSandbox(ctx); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Judge) findLanguages(ctx context.Context, declarations []*declaration) {
	found, reasons := make([]*language, len(declarations)), make([]error, len(declarations))
	var searches sync.WaitGroup
	for i, d := range declarations {
		searches.Go(func() { found[i], reasons[i] = findLanguage(ctx, d, j.cache) })
	}
	searches.Wait()
	for i, d := range declarations {
		if reasons[i] != nil {
			j.absent[d.ID] = reasons[i]
		} else {
			j.languages = append(j.languages, found[i])
		}
	}
}

func (j *Judge) proveSandbox(ctx context.Context) error {
	return j.withSession(ctx, j.slots.forJob, func(ctx context.Context, s *session) error {
		outcome, err := s.slot.entrant.Run(ctx, sandbox.Command{Args: []string{"/bin/sh", "-c", ":"}, Limits: j.juryLimits()})
		if err == nil && !outcome.Succeeded() {
			return fmt.Errorf("a shell does not run in the sandbox: %s", howItEnded(outcome))
		}
		return err
	})
}

// Close ends the jobs that are running, and waits until nothing of them is left.
func (j *Judge) Close() (err error) {
	j.closing.Do(func() {
		j.end()
		for range cap(j.slots.free) {
			slot := <-j.slots.free
			for _, box := range append(slot.others, slot.entrant, slot.jury) {
				err = errors.Join(err, box.Close())
			}
		}
	})
	return err
}

// Mode says how limits are enforced, and whether that is degraded.
func (j *Judge) Mode() Mode { return j.host.Mode() }

// Catalog returns every declared language.
func (j *Judge) Catalog() []Declared { return slices.Clone(j.catalog) }

// Languages returns the installed languages.
func (j *Judge) Languages() []job.Language {
	described := make([]job.Language, len(j.languages))
	for i, language := range j.languages {
		described[i] = language.describe()
	}
	return described
}

func (j *Judge) language(id string) (*language, error) {
	if at := slices.IndexFunc(j.languages, func(l *language) bool { return l.ID == id }); at >= 0 {
		return j.languages[at], nil
	}
	if reason, declared := j.absent[id]; declared {
		return nil, fault.Unavailable("language_not_installed", "The language %s is not installed on this judge: %v.", id, reason)
	}
	return nil, fault.Invalid("language_not_declared", "The judge knows no language %q. Declare it in a languages file.", id)
}

// Run judges a job whose blobs are all in the store, once a slot is free. An error is a fault of
// the judge or of the problem, never of the submission.
func (j *Judge) Run(ctx context.Context, work job.Job, blobs *blob.Dir) (result job.Result, err error) {
	if store := filepath.Dir(blobs.Path("")); j.host.Shows(store) {
		return job.Result{}, fmt.Errorf("programs could read the answers in %s, which the judge was not told to hide", store)
	}
	err = j.withSession(ctx, j.slots.forJob, func(ctx context.Context, s *session) (err error) {
		s.job, s.blobs = work, blobs
		result, err = s.judgeJob(ctx)
		return err
	})
	return result, err
}

// withSession gives use a scratch folder, and a slot in one of the two ways that slots has.
func (j *Judge) withSession(
	ctx context.Context, inSlot func(context.Context, func(context.Context, *slot) error) error, use func(context.Context, *session) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(j.lifetime, func() { cancel(errClosed) })()
	return inSlot(ctx, func(ctx context.Context, given *slot) (err error) {
		s := &session{Judge: j, slot: given}
		if s.dir, err = workdir.MakeTemp(j.scratch); err != nil {
			return fmt.Errorf("making a scratch folder: %w", err)
		}
		defer os.RemoveAll(s.dir)
		if err = use(ctx, s); err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	})
}
