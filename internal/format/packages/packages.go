// Package packages reads problems from the packages of other judges, and writes them as Kattis
// packages. It finds the problems in a folder or zip and hands each to the subpackage of its
// format. It knows no database and runs no program.
package packages

import (
	"io"
	"io/fs"
	"slices"

	"podium/internal/format/cms"
	"podium/internal/format/draft"
	"podium/internal/format/fps"
	"podium/internal/format/hydro"
	"podium/internal/format/kattis"
	"podium/internal/format/plain"
	"podium/internal/format/polygon"
	"podium/internal/format/quizfile"
	"podium/internal/format/suites"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// A reader takes the folders in which detect finds its format.
type reader struct {
	detect func(*tree.Tree) bool
	read   func(*tree.Tree, *blob.Dir) (spec.Package, error)
}

// MaxProblems bounds the problems of one import.
const MaxProblems = 5000

// readers are tried in this order. Hydro and Polygon come first, since they ask for more.
var readers = []reader{
	{hydro.Detect, hydro.Read},
	{polygon.Detect, polygon.Read},
	{kattis.Detect, kattis.Read},
	{cms.IsItalian, cms.ReadItalian},
	{cms.IsTPS, cms.ReadTPS},
	{cms.IsPublished, cms.ReadPublished},
	{suites.IsExercism, suites.ReadExercism},
	{suites.HasSettings, suites.ReadFolder},
	{suites.IsGradescope, suites.ReadGradescope},
}

// ReadProblems reads every problem in a folder or a zip, and streams its files into the store.
// If one problem is broken, it returns none; files that it had stored by then stay behind.
func ReadProblems(path string, options tree.Options, into *blob.Dir) (problems []spec.Package, err error) {
	err = tree.Visit(path, options, func(t *tree.Tree) error {
		problems, err = ReadTree(t, into)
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
	return ReadTree(t.Sub(name), into)
}

// WriteKattis writes a problem as a zip in a version of the Kattis format, from which ReadProblems gets
// the same revision again. The warnings name what other judges will not get.
func WriteKattis(w io.Writer, p spec.Package, from *blob.Dir, version kattis.Version) (warnings []string, err error) {
	return kattis.Write(w, p, from, version)
}

// finder gathers the problems of one import.
type finder struct {
	into        *blob.Dir
	problems    []spec.Package
	unsupported []error
}

// ReadTree is ReadProblems for a tree that is open.
func ReadTree(t *tree.Tree, into *blob.Dir) ([]spec.Package, error) {
	f := &finder{into: into}
	if err := f.search(t); err != nil {
		return nil, err
	}
	// Zips and loose tests count only where there is no package, since the repository of a contest
	// also keeps copies of its samples.
	if f.count() == 0 {
		if err := f.addIfLoose(t); err != nil {
			return nil, err
		}
	}
	if f.count() == 0 {
		if err := f.searchTexts(t); err != nil {
			return nil, err
		}
	}
	if f.count() == 0 {
		if err := f.searchZips(t); err != nil {
			return nil, err
		}
	}
	switch {
	case len(f.problems) > 0:
		for _, reason := range f.unsupported {
			f.problems[0].Warnings = append(f.problems[0].Warnings, locale.Say("Left out of this import: %s", fault.As(reason)).String())
		}
		return f.problems, nil
	case len(f.unsupported) > 0:
		return nil, f.unsupported[0]
	}
	return nil, fault.Invalid("unknown_format",
		"No problem was found. "+
			"Give a folder or zip with a Kattis, Polygon or Hydro package, an FPS file, unit tests, or .in files with their .out or .ans files.",
	)
}

func (f *finder) search(t *tree.Tree) error {
	for _, format := range readers {
		if format.detect(t) {
			return f.add(format.read(t, f.into))
		}
	}
	before, names := f.count(), t.List("")
	taken, list, err := f.searchListed(t)
	if err != nil {
		return err
	}
	listed := len(f.problems)
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(taken, name) })
	slices.SortStableFunc(names, plain.CompareNatural)
	for _, name := range names {
		if t.IsDir(name) {
			if err := f.search(t.Sub(name)); err != nil {
				return err
			}
		} else if fps.Detect(t, name) {
			for problem, err := range fps.Read(t, name, f.into) {
				if err := f.add(problem, err); err != nil {
					return err
				}
			}
		} else if err := f.addIfQuiz(t, name); err != nil {
			return err
		}
	}
	if list != "" {
		markUnlisted(f.problems[listed:], list)
	}
	if refusal := refuseForeign(t); refusal != nil && f.count() == before {
		return f.add(spec.Package{}, refusal)
	}
	return nil
}

// addIfLoose takes a folder that has tests, and no file that marks a format.
func (f *finder) addIfLoose(t *tree.Tree) error {
	switch {
	case suites.IsFolder(t):
		return f.add(suites.ReadFolder(t, f.into))
	case plain.Detect(t):
		return f.add(plain.Read(t, f.into))
	}
	return nil
}

func (f *finder) addIfQuiz(t *tree.Tree, name string) error {
	switch {
	case quizfile.IsMoodleXML(t, name):
		return f.add(quizfile.ReadMoodleXML(t, name, f.into))
	case quizfile.IsGIFT(name):
		return f.add(quizfile.ReadGIFT(t, name, f.into))
	}
	return nil
}

// searchTexts finds GIFT by its content alone, which a test's data could have too.
func (f *finder) searchTexts(t *tree.Tree) error {
	for _, name := range t.Files("") {
		if !quizfile.ReadsLikeGIFT(t, name) {
			continue
		}
		if err := f.add(quizfile.ReadGIFT(t, name, f.into)); err != nil {
			return err
		}
	}
	return nil
}

// searchZips looks into zips, but not into zips within those.
func (f *finder) searchZips(t *tree.Tree) error {
	for _, name := range t.Files("") {
		if !tree.IsArchive(name) {
			continue
		}
		err := t.VisitZip(name, func(inner *tree.Tree) error {
			before := f.count()
			if err := f.search(inner); err != nil || f.count() > before {
				return err
			}
			return f.addIfLoose(inner)
		})
		// A RAR by its right name keeps no zip beside it from coming in.
		if err != nil && !tree.IsZip(name) {
			f.unsupported = append(f.unsupported, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) count() int { return len(f.problems) + len(f.unsupported) }

func (f *finder) add(problem spec.Package, err error) error {
	switch {
	case f.count() >= MaxProblems:
		return fault.TooLarge("too_many_problems", "The import holds more than the limit of %d problems. Split it.", MaxProblems)
	case err == nil:
		f.problems = append(f.problems, problem)
	case fault.Code(err) == draft.UnsupportedCode:
		f.unsupported = append(f.unsupported, err)
	default:
		return err
	}
	return nil
}
