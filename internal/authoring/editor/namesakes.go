package editor

import (
	"context"
	"path"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// flatName is a test's name as that of a file, which can have no folders.
func flatName(testName string) string { return strings.ReplaceAll(testName, "/", "_") }

// asNamesakes gives each uploaded test the name of the present one that it stands for, although a download
// or a file chooser has lost its folders: 2 and secret_2 both stand for secret/2. It reports whether any does.
func asNamesakes(present, uploaded []spec.Test) (renamed []spec.Test, found bool, err error) {
	places, byFlatName, byLastPart := placesOf(present), map[string]string{}, map[string][]spec.Test{}
	for _, test := range present {
		key := strings.ToLower(test.Name)
		byFlatName[flatName(key)] = test.Name
		byLastPart[path.Base(key)] = append(byLastPart[path.Base(key)], test)
	}
	renamed = slices.Clone(uploaded)
	for i, sent := range uploaded {
		key := strings.ToLower(sent.Name)
		if _, exact := places[key]; exact {
			continue
		}
		// A file that is not named like a sample means a secret test, if there is one of its name.
		namesakes := slices.DeleteFunc(slices.Clone(byLastPart[key]), func(test spec.Test) bool { return test.Sample })
		if len(namesakes) == 0 {
			namesakes = byLastPart[key]
		}
		switch {
		case byFlatName[flatName(key)] != "":
			renamed[i].Name, found = byFlatName[flatName(key)], true
		case len(namesakes) == 1:
			renamed[i].Name, found = namesakes[0].Name, true
		case len(namesakes) > 1:
			return nil, true, fault.Invalid("ambiguous_test", "%s could be the test %s or %s. Name its files like %s.ans.", sent.Name,
				namesakes[0].Name, namesakes[1].Name, flatName(namesakes[0].Name))
		}
	}
	return renamed, found, nil
}

// placeUpload returns the uploaded tests under the names that they are to have, once it has tried them on a
// copy of the revision. A caller who wants cautions first hears of what would be replaced.
func placeUpload(ctx context.Context, current *spec.Revision, uploaded []spec.Test, to Destination, empty spec.Blob) ([]spec.Test, error) {
	rehearse := func(tests []spec.Test) (changes locale.Phrase, replaced int, err error) {
		rehearsal := *current
		rehearsal.Tests = slices.Clone(current.Tests)
		added, err := mergeTests(&rehearsal, tests, to.Subtask, empty)
		lines := problem.TestChanges(current.Tests, rehearsal.Tests)
		return locale.Lines(lines), len(lines) - added, err
	}
	renamed, found, ambiguity := asNamesakes(current.Tests, uploaded)
	if to.Replace && ambiguity != nil {
		return nil, ambiguity
	} else if to.Replace {
		_, _, err := rehearse(renamed)
		return renamed, err
	}
	if changes, _, err := rehearse(renamed); found && ambiguity == nil && err == nil {
		err = fault.OfferToReplace(ctx, "test_exists", "These files are named like tests that the problem has. Replacing changes this:\n%s",
			changes)
		if err != nil {
			return nil, err
		}
	}
	changes, replaced, err := rehearse(uploaded)
	switch {
	case err != nil && ambiguity != nil:
		return nil, ambiguity
	case err != nil && found:
		return nil, fault.Invalid("missing_file", "%s To change the test of the same name in a folder, send it with replace=true.",
			locale.Phrase{Format: fault.As(err).Format, Args: fault.As(err).Args})
	case err == nil && replaced > 0:
		err = fault.Caution(ctx, "replaces_test", "This replaces files of tests that the problem has:\n%s", changes)
	}
	return uploaded, err
}
