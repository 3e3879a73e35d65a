package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/suite"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// listingTime is the least that a test gets while the list is being fixed, since the limit may have to grow to fit it.
const listingTime = time.Minute

// testSuite runs all of a teacher's tests while it prepares, and then only looks each one up.
type testSuite struct{ marks *suiteMarks }

func (k *testSuite) dependsOnName() bool { return true }

func (k *testSuite) run(_ context.Context, _ *session, test testCase) (attempt, error) {
	return k.marks.of(test.Test), nil
}

func (k *testSuite) prepare(ctx context.Context, s *session) error {
	revision := s.job.Revision
	if err := cmp.Or(revision.Suite.Incomplete(), s.Lacks(revision)); err != nil {
		return err
	}
	work, err := s.suiteWork()
	if err != nil {
		return err
	}
	bench := suite.Bench{Box: s.slot.entrant, Tools: s.tools, Cached: s.cachedForSuite, Hasten: s.hasten}
	if bench.Dir, err = workdir.MakeTemp(s.dir); err != nil {
		return err
	}
	result, err := suite.Run(ctx, bench, work)
	if failure, broken := errors.AsType[*suite.BuildError](err); broken {
		return &compileError{excerpt([]byte(failure.Message), compilerMessageBytes)}
	} else if err != nil {
		return err
	}
	k.marks, s.compilerMessage, s.job.EveryTest = newSuiteMarks(result), excerpt([]byte(result.Warnings), compilerMessageBytes), true
	if !revision.Suite.Listed {
		s.found = k.marks.found()
		s.job.Revision = revision.WithList(s.found)
	}
	if len(s.job.Revision.Tests) == 0 {
		// A run that reports nothing has not passed.
		s.job.Revision.Tests = []spec.Test{{Name: "tests"}}
	}
	k.marks.fit(s.job.Revision.Tests)
	return nil
}

func (s *session) suiteWork() (work suite.Work, err error) {
	revision := s.job.Revision
	names := make([]string, len(s.job.Files))
	for i, file := range s.job.Files {
		names[i] = file.Name
	}
	placing, err := revision.Suite.PlaceLoosely(names)
	if err != nil {
		return work, &compileError{err.Error()}
	}
	for _, place := range placing.Paths() {
		work.HandIn = append(work.HandIn, job.File{Name: place, Content: s.job.Files[placing[place]].Content})
		// Compilers refuse a byte order mark, or take it for a letter.
		if own := &work.HandIn[len(work.HandIn)-1]; Detect(s.catalog, []job.File{*own}) != "" {
			own.Content = bytes.TrimPrefix(own.Content, byteOrderMark)
		}
	}
	if err := cmp.Or(checkSize(work.HandIn, revision.Limits.SourceKB), checkNames(work.HandIn)); err != nil {
		return work, err
	}
	cpu := time.Duration(revision.Limits.TimeMS) * time.Millisecond
	if !revision.Suite.Listed {
		cpu = max(cpu, listingTime)
	}
	work.SuiteSettings = revision.Suite.SuiteSettings
	work.Limits = sandbox.Limits{
		CPU:    cpu,
		Wall:   2*cpu + time.Second,
		Memory: revision.Limits.MemoryKB << 10,
		Output: revision.Limits.OutputKB << 10,
	}
	work.Project, err = readFiles(s.blobs, revision.Suite.Files)
	return work, err
}

func (s *session) cachedForSuite(ctx context.Context, languageID string, key any, build func(string) error) (string, error) {
	l, err := s.language(languageID)
	if err != nil {
		return "", err
	}
	return s.cache.folder(ctx, cacheKey("suite", l.fingerprint(), l.version, key), build)
}

func (s *session) hasten(ctx context.Context, languageID string, command *sandbox.Command) error {
	l, err := s.language(languageID)
	if err != nil {
		return err
	}
	return s.attachCache(ctx, build{language: l}, command)
}

func (j *Judge) openToolbox(environments map[string]string) (err error) {
	programs := map[string]string{}
	var bins []string
	for _, l := range j.languages {
		if len(l.paths) > 0 {
			programs[l.ID], bins = l.paths[0], append(bins, l.bins...)
		}
	}
	// The system's folder comes last, so that it hides no language's own program.
	j.tools, err = suite.NewToolbox(programs, slices.DeleteFunc(bins, func(dir string) bool { return dir == "/usr/bin" }), environments)
	return err
}

// Equipment returns the abilities that this judge has from what is installed beside it.
func (j *Judge) Equipment() []string { return j.tools.Abilities() }

// Lacks refuses a revision that needs a tool or an environment that is not here.
func (j *Judge) Lacks(revision spec.Revision) error {
	if revision.Suite == nil {
		return nil
	}
	if lacking := (job.Report{Abilities: j.Equipment()}).Lacks(revision.Suite.Equipment()); len(lacking) > 0 {
		return fault.Unavailable("not_equipped", "The tests need what this judge does not have: %s.", strings.Join(lacking, ", "))
	}
	return nil
}

// WithList returns a suite's revision with the tests that a run of it has found, and a time limit that they fit into
// three times over.
func WithList(revision spec.Revision, result job.Result) spec.Revision {
	revision = revision.WithList(result.Found)
	needed := spec.TimeRule{Multiplier: 3, StepMS: 1000}.Limit(result.TimeMS)
	revision.Limits.TimeMS = min(max(revision.Limits.TimeMS, needed), spec.MaxTimeMS)
	return revision
}
