package command

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podium/internal/format/packages"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// localJudgeFlags are shared by the commands that judge with no server.
type localJudgeFlags struct {
	Languages   string            `help:"A YAML file that adds languages or changes the built-in ones." type:"path" placeholder:"FILE"`
	Environment map[string]string `help:"A folder of dependencies for test suites, such as a virtualenv or jars. One called default serves the suites that name none." placeholder:"NAME=DIR"`
	Cache       string            `help:"Where to keep compiled checkers and headers. The default is the user's cache folder." type:"path" placeholder:"DIR"`
}

// localJudge is a judge with a scratch folder of its own.
type localJudge struct {
	*judge.Judge
	dir   string
	blobs *blob.Dir
}

func (f localJudgeFlags) openJudge(ctx context.Context, slots int, hidden ...string) (*localJudge, error) {
	dir, err := os.MkdirTemp("", "podium-")
	if err != nil {
		return nil, err
	}
	local := &localJudge{dir: dir}
	config := judge.Config{Dir: dir, CacheDir: f.Cache, Slots: slots, LanguagesFile: f.Languages, Hidden: append(hidden, dir)}
	config.Environments = f.Environment
	// A user with no home of their own goes without a lasting cache.
	if home, err := os.UserCacheDir(); f.Cache == "" && err == nil && ownFolder(filepath.Join(home, "podium")) {
		config.CacheDir = filepath.Join(home, "podium")
	}
	if local.blobs, err = blob.OpenScratch(filepath.Join(dir, "blobs")); err == nil {
		local.Judge, err = judge.Open(ctx, config)
	}
	if err != nil {
		local.close()
		return nil, err
	}
	return local, nil
}

func ownFolder(dir string) bool { return os.MkdirAll(dir, 0o700) == nil && os.Chmod(dir, 0o700) == nil }

func (l *localJudge) close() {
	if l.Judge != nil {
		if err := l.Close(); err != nil {
			slog.Warn("closing the judge", "error", err)
		}
	}
	if err := os.RemoveAll(l.dir); err != nil {
		slog.Warn("removing the scratch folder", "error", err)
	}
}

// generate makes the tests that a package lacks.
func (l *localJudge) generate(ctx context.Context, pkg *spec.Package) (err error) {
	left := pkg.Revision.Unmade()
	if left == 0 {
		return nil
	}
	shown := startProgress("making the tests of "+pkg.Slug, int64(left), asCount)
	defer shown.end()
	pkg.Revision, err = l.Generate(ctx, pkg.Revision, l.blobs, func(now int) {
		shown.add(int64(left - now))
		left = now
	})
	return err
}

// packageFlags are shared by the commands that read a package.
type packageFlags struct {
	Problem string `help:"Which problem to take from a package that holds several." placeholder:"SLUG"`
	Testlib string `help:"A copy of testlib.h, for checkers whose package has none." type:"existingfile" placeholder:"FILE"`
	testFlags
	localJudgeFlags
}

// open returns a judge, and the problems that the flags choose from a package.
func (f packageFlags) open(ctx context.Context, path string, slots int, hidden ...string) (*localJudge, []spec.Package, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, nil, fmt.Errorf("reading the package: %w", err)
	}
	local, err := f.openJudge(ctx, slots, append(hidden, path)...)
	if err != nil {
		return nil, nil, err
	}
	packages, err := f.read(path, local.blobs)
	if err != nil {
		local.close()
		return nil, nil, err
	}
	if mode := local.Mode(); mode.Degraded {
		slog.Warn("memory is only sampled", "advice", mode.Advice)
	}
	return local, packages, nil
}

func (f packageFlags) read(path string, blobs *blob.Dir) ([]spec.Package, error) {
	packages, err := packages.ReadProblems(path, f.options(), blobs)
	if err != nil {
		return nil, err
	}
	if f.Problem != "" {
		at := slices.IndexFunc(packages, func(pkg spec.Package) bool { return strings.EqualFold(pkg.Slug, f.Problem) })
		if at < 0 {
			return nil, fault.NotFound("problem_not_in_package", "%s holds no problem %q. It holds: %s.", path, f.Problem, slugsOf(packages))
		}
		packages = packages[at : at+1]
	}
	for _, pkg := range packages {
		for _, warning := range pkg.Warnings {
			slog.Warn(warning, "problem", pkg.Slug)
		}
	}
	if f.Testlib == "" {
		return packages, nil
	}
	file, err := os.Open(f.Testlib)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := blobs.Put(file)
	for i := 0; err == nil && i < len(packages); i++ {
		packages[i].Revision, err = judge.WithTestlib(packages[i].Revision, header, blobs)
		if err == nil {
			packages[i].Validators, err = judge.ValidatorsWithTestlib(packages[i].Validators, header, blobs)
		}
	}
	return packages, err
}

func slugsOf(packages []spec.Package) string {
	slugs := make([]string, len(packages))
	for i, pkg := range packages {
		slugs[i] = oneLine(pkg.Slug)
	}
	return strings.Join(slugs, ", ")
}
