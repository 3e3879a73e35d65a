package plain

import (
	"cmp"
	"slices"
	"strings"

	"podium/internal/format/textfile"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// ReadTests stores the tests among loose files and in the zips beside them, and returns the names of
// the other files. A test may lack its input or its answer, which the problem may already have. A
// folder that wraps a zip's files is left out of their names, unless it is named after a subtask.
func ReadTests(
	from *tree.Tree, into *textfile.Intake, subtasks []spec.Subtask,
) (tests []spec.Test, ignored []string, err error) {
	tests, others, err := readLoose(from, into)
	for _, name := range others {
		// Another archive is refused by name only if nothing else could have been meant.
		if err != nil || !tree.IsArchive(name) || !tree.IsZip(name) && (len(tests) > 0 || slices.ContainsFunc(others, tree.IsZip)) {
			ignored = append(ignored, name)
			continue
		}
		err = from.VisitZip(name, func(packed *tree.Tree) error {
			more, others, err := readLoose(unwrapped(packed, subtasks...), into)
			tests, ignored = append(tests, more...), append(ignored, others...)
			return err
		})
	}
	if err == nil {
		tests, err = joinSides(tests)
	}
	return tests, ignored, err
}

// joinSides makes one test of an input and an answer that came in different zips.
func joinSides(parts []spec.Test) (tests []spec.Test, err error) {
	places := map[string]int{}
	for _, part := range parts {
		at, known := places[strings.ToLower(part.Name)]
		if !known {
			places[strings.ToLower(part.Name)], tests = len(tests), append(tests, part)
			continue
		}
		test := &tests[at]
		if test.Input.Hash != "" && part.Input.Hash != "" || test.Answer.Hash != "" && part.Answer.Hash != "" {
			return nil, fault.Invalid("ambiguous_test",
				"The test %s is in this upload twice. Rename one, or put each in a folder that is named after its subtask.", part.Name)
		}
		test.Input, test.Answer = cmp.Or(test.Input, part.Input), cmp.Or(test.Answer, part.Answer)
	}
	return tests, nil
}

func readLoose(from *tree.Tree, into *textfile.Intake) ([]spec.Test, []string, error) {
	pairs, others, err := loosePairs(from, from.Files(""))
	store := func(name string) (stored spec.Blob) {
		if name == "" || err != nil {
			return stored
		}
		content, openErr := from.Open(name)
		if err = openErr; err == nil {
			defer content.Close()
			stored, err = into.Test(from.Path(name), content)
		}
		return stored
	}
	tests := make([]spec.Test, len(pairs))
	for i, pair := range pairs {
		tests[i] = spec.Test{Name: pair.Name, Input: store(pair.Input), Answer: store(pair.Answer), Sample: samplePattern.MatchString(pair.Name)}
	}
	return tests, others, err
}

// unwrapped goes into the folders that only wrap another, but not into that of a subtask.
func unwrapped(from *tree.Tree, subtasks ...spec.Subtask) *tree.Tree {
	for names := from.List(""); len(names) == 1 && from.IsDir(names[0]); names = from.List("") {
		if slices.ContainsFunc(subtasks, func(subtask spec.Subtask) bool { return strings.EqualFold(subtask.Name, names[0]) }) {
			break
		}
		from = from.Sub(names[0])
	}
	return from
}
