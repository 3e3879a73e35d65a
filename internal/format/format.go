// Package format reads problems from the packages of other judges, and writes them as Kattis
// packages. It finds the problems in a folder or zip and hands each to the subpackage of its
// format. It knows no database and runs no program.
package format

import (
	"io/fs"

	"podium/internal/blob"
	"podium/internal/fault"
	"podium/internal/format/draft"
	"podium/internal/format/kattis"
	"podium/internal/format/tree"
	"podium/internal/spec"
)

// A reader takes the folders in which detect finds its format.
type reader struct {
	detect func(*tree.Tree) bool
	read   func(*tree.Tree, *blob.Dir) (spec.Package, error)
}

var readers = []reader{
	{kattis.Detect, kattis.Read},
}

// ReadProblems reads every problem in a folder or a zip, and streams its files into the store.
// If one problem is broken, it returns none; files that it had stored by then stay behind.
func ReadProblems(path string, into *blob.Dir) (problems []spec.Package, err error) {
	err = tree.Visit(path, func(t *tree.Tree) error {
		problems, err = readTree(t, into)
		return err
	})
	return problems, err
}

// ReadProblemsFS is ReadProblems for the folder of that name in a file system; "." is all of it.
func ReadProblemsFS(fsys fs.FS, name string, into *blob.Dir) ([]spec.Package, error) {
	t, err := tree.FromFS(fsys, "")
	if err != nil {
		return nil, err
	}
	if !t.IsDir(name) {
		return nil, fault.NotFound("package_not_found", "There is no folder or file at %s.", name)
	}
	if name != "." {
		t = t.Sub(name)
	}
	return readTree(t, into)
}

// finder gathers the problems of one import.
type finder struct {
	into        *blob.Dir
	problems    []spec.Package
	unsupported []error
}

func readTree(t *tree.Tree, into *blob.Dir) ([]spec.Package, error) {
	f := &finder{into: into}
	if err := f.search(t); err != nil {
		return nil, err
	}
	switch {
	case len(f.problems) > 0:
		for _, reason := range f.unsupported {
			f.problems[0].Warnings = append(f.problems[0].Warnings, "Left out of this import: "+reason.Error())
		}
		return f.problems, nil
	case len(f.unsupported) > 0:
		return nil, f.unsupported[0]
	}
	return nil, fault.Invalid("unknown_format", "No problem was found. Give a folder or zip with a Kattis, Polygon or Hydro package, an FPS file, or .in files with their .out or .ans files.")
}

func (f *finder) search(t *tree.Tree) error {
	for _, format := range readers {
		if format.detect(t) {
			return f.add(format.read(t, f.into))
		}
	}
	for _, name := range t.List("") {
		if t.IsDir(name) {
			if err := f.search(t.Sub(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) add(problem spec.Package, err error) error {
	switch {
	case err == nil:
		f.problems = append(f.problems, problem)
	case fault.Code(err) == draft.UnsupportedCode:
		f.unsupported = append(f.unsupported, err)
	default:
		return err
	}
	return nil
}
