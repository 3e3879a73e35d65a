package plain

import (
	"path"
	"strings"

	"podium/internal/blob"
	"podium/internal/format/tree"
	"podium/internal/spec"
)

// ReadTests stores the tests among loose files and in the zips beside them, and returns the names of
// the other files. A test may lack its input or its answer, which the problem may already have.
func ReadTests(from *tree.Tree, into *blob.Dir) (tests []spec.Test, ignored []string, err error) {
	tests, others, err := readLoose(from, into)
	for _, name := range others {
		if err != nil || !strings.EqualFold(path.Ext(name), ".zip") {
			ignored = append(ignored, name)
			continue
		}
		err = from.VisitZip(name, func(packed *tree.Tree) error {
			more, others, err := readLoose(unwrapped(packed), into)
			tests, ignored = append(tests, more...), append(ignored, others...)
			return err
		})
	}
	return tests, ignored, err
}

func readLoose(from *tree.Tree, into *blob.Dir) ([]spec.Test, []string, error) {
	pairs, others, err := loosePairs(from, from.Files(""))
	store := func(name string) (stored spec.Blob) {
		if name == "" || err != nil {
			return stored
		}
		content, openErr := from.Open(name)
		if err = openErr; err == nil {
			defer content.Close()
			stored, err = into.Put(content)
		}
		return stored
	}
	tests := make([]spec.Test, len(pairs))
	for i, pair := range pairs {
		tests[i] = spec.Test{Name: pair.Name, Input: store(pair.Input), Answer: store(pair.Answer), Sample: samplePattern.MatchString(pair.Name)}
	}
	return tests, others, err
}

// unwrapped goes into the folders that only wrap another.
func unwrapped(from *tree.Tree) *tree.Tree {
	for names := from.List(""); len(names) == 1 && from.IsDir(names[0]); names = from.List("") {
		from = from.Sub(names[0])
	}
	return from
}
