package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

// Verified is what became of one of a package's solutions.
type Verified struct {
	Solution spec.Solution
	Language string
	Result   job.Result
	// Skipped says why the solution was not run, if so.
	Skipped string
	// Fault is set if the judge or the problem failed. Result's verdict is then SystemError.
	Fault  error
	Agrees bool
	// Note says how the solution disagreed in a language that was tried before this one.
	Note string
}

// Verify judges a package's solutions, and calls progress, one call at a time, as each is done. It
// returns them in the package's order, with the time limit, which it derives if none is stored.
func (j *Judge) Verify(
	ctx context.Context, pkg spec.Package, blobs *blob.Dir, progress func(Verified),
) (all []Verified, timeMS int64, err error) {
	v := newVerification(j, pkg, blobs, progress)
	if v.revision.Limits.TimeMS == 0 {
		// The accepted solutions need no second run: the limit is above their times.
		if v.revision.Limits.TimeMS, err = v.calibrate(ctx); err != nil {
			v.revision.Limits.TimeMS = FallbackTimeMS
		}
	}
	v.list(ctx)
	v.runAll(ctx, func(spec.Solution) bool { return true })
	return v.results, v.revision.Limits.TimeMS, ctx.Err()
}

// Validate runs a package's validators on its inputs.
func (j *Judge) Validate(ctx context.Context, pkg spec.Package, blobs *blob.Dir) (job.Result, error) {
	if len(pkg.Validators) == 0 {
		return job.Result{}, nil
	}
	return j.Run(ctx, job.Job{Revision: pkg.Revision, Validators: pkg.Validators}, blobs)
}

// FallbackTimeMS is the time limit where none is stored and none can be derived, as in DOMjudge.
const FallbackTimeMS = 10_000

var errNoCalibration = errors.New("no accepted solution passes")

// TimeLimit returns a package's time limit: the stored one, or one derived from its accepted
// solutions and then cached, or FallbackTimeMS if none of them passes.
func (j *Judge) TimeLimit(ctx context.Context, pkg spec.Package, blobs *blob.Dir) (int64, error) {
	if pkg.Revision.Limits.TimeMS > 0 {
		return pkg.Revision.Limits.TimeMS, nil
	}
	key := cacheKey("time limit", pkg.Revision, pkg.Solutions, pkg.TimeRule, j.Languages())
	text, err := j.cache.text(ctx, key, func() (string, error) {
		timeMS, err := newVerification(j, pkg, blobs, func(Verified) {}).calibrate(ctx)
		return strconv.FormatInt(timeMS, 10), err
	})
	if errors.Is(err, errNoCalibration) {
		return FallbackTimeMS, nil
	}
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(text, 10, 64)
}

// Listed returns a package's revision. If that is a suite, it has the tests of the first accepted solution that passes
// them all, which are cached. Where none does, each job will report its own.
func (j *Judge) Listed(ctx context.Context, pkg spec.Package, blobs *blob.Dir) (spec.Revision, error) {
	if !pkg.Revision.AwaitsList() {
		return pkg.Revision, nil
	}
	text, err := j.cache.text(ctx, cacheKey("list", pkg.Revision, pkg.Solutions, j.Languages(), j.Equipment()), func() (string, error) {
		v := newVerification(j, pkg, blobs, func(Verified) {})
		v.list(ctx)
		if v.revision.AwaitsList() {
			return "", errNoCalibration
		}
		encoded, err := json.Marshal(v.revision)
		return string(encoded), err
	})
	if errors.Is(err, errNoCalibration) {
		slog.Warn("no accepted solution passes all tests, so those that this one reports are taken for the list", "problem", pkg.Slug)
		return pkg.Revision, ctx.Err()
	}
	var listed spec.Revision
	if err == nil {
		err = json.Unmarshal([]byte(text), &listed)
	}
	return listed, err
}

type verification struct {
	judge    *Judge
	pkg      spec.Package
	revision spec.Revision
	blobs    *blob.Dir
	progress func(Verified)
	results  []Verified
	started  []bool
}

func newVerification(j *Judge, pkg spec.Package, blobs *blob.Dir, progress func(Verified)) *verification {
	count := len(pkg.Solutions)
	return &verification{
		judge: j, pkg: pkg, revision: pkg.Revision, blobs: blobs, progress: progress,
		results: make([]Verified, count), started: make([]bool, count),
	}
}

func (v *verification) calibrate(ctx context.Context) (int64, error) {
	v.revision.Limits.TimeMS = spec.CalibrationTimeMS
	v.runAll(ctx, spec.Solution.MustPass)
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	var times []int64
	for _, verified := range v.results {
		if verified.Agrees {
			times = append(times, verified.Result.TimeMS)
		}
	}
	if len(times) == 0 || v.pkg.TimeRule.StepMS <= 0 {
		slog.Warn("no time limit is stored, and no accepted solution passes to derive one from", "problem", v.pkg.Slug, "using_ms",
			FallbackTimeMS)
		return 0, errNoCalibration
	}
	return v.pkg.TimeRule.Limit(slices.Max(times)), nil
}

// list fixes the tests of a suite, if an accepted solution passes them.
func (v *verification) list(ctx context.Context) {
	if !v.revision.AwaitsList() {
		return
	}
	v.runAll(ctx, spec.Solution.MustPass)
	if at := slices.IndexFunc(v.results, func(verified Verified) bool { return verified.Agrees }); at >= 0 {
		v.revision = WithList(v.revision, v.results[at].Result)
	}
}

// runAll runs the chosen solutions that have not been run, in as many slots as there are.
func (v *verification) runAll(ctx context.Context, chosen func(spec.Solution) bool) {
	var running sync.WaitGroup
	var reporting sync.Mutex
	turns := make(chan struct{}, cap(v.judge.slots.free))
	for i, solution := range v.pkg.Solutions {
		if v.started[i] || !chosen(solution) || ctx.Err() != nil {
			continue
		}
		v.started[i] = true
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			v.results[i] = v.run(ctx, solution)
			reporting.Lock()
			defer reporting.Unlock()
			if ctx.Err() == nil {
				v.progress(v.results[i])
			}
		})
	}
	running.Wait()
}

func (v *verification) run(ctx context.Context, solution spec.Solution) Verified {
	if solution.Skipped != "" {
		return Verified{Solution: solution, Skipped: solution.Skipped}
	}
	work, err := SolutionJob(v.revision, solution, v.blobs)
	if err != nil {
		return Verified{Solution: solution, Result: job.Result{Verdict: spec.SystemError}, Fault: err}
	}
	if err := v.judge.Lacks(v.revision); err != nil {
		return Verified{Solution: solution, Skipped: err.Error()}
	}
	if !v.revision.Kind.Traits().TakesProgram() {
		return v.try(ctx, solution, work)
	}
	languages := SolutionLanguages(v.judge.catalog, v.judge.Languages(), work, v.pkg.Revision.Limits.TimeMS == 0)
	if len(languages) == 0 {
		_, reason := v.judge.languageOf(work.Language, work.Files)
		return Verified{Solution: solution, Skipped: reason.Error()}
	}
	work.Language = languages[0]
	first := v.try(ctx, solution, work)
	if first.Agrees || first.Fault != nil {
		return first
	}
	for _, work.Language = range languages[1:] {
		if other := v.try(ctx, solution, work); other.Agrees {
			other.Note = fmt.Sprintf("As %s: %s", first.Language, Disagreement(v.revision, solution, first.Result))
			return other
		}
	}
	return first
}

func (v *verification) try(ctx context.Context, solution spec.Solution, work job.Job) Verified {
	verified := Verified{Solution: solution, Language: work.Language}
	if verified.Result, verified.Fault = v.judge.Run(ctx, work, v.blobs); verified.Fault != nil {
		verified.Result.Verdict = spec.SystemError
		return verified
	}
	verified.Agrees = Agrees(v.revision, solution, verified.Result)
	return verified
}
