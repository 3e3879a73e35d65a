package editor

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// TypedTest is a small test that is written in a form.
type TypedTest struct {
	Name    string `json:"name,omitempty" doc:"The next free number by default. A test of that name is replaced."`
	Input   string `json:"input,omitempty"`
	Answer  string `json:"answer,omitempty"`
	Sample  bool   `json:"sample,omitempty"`
	Subtask string `json:"subtask,omitempty"`
}

// WriteTest adds or replaces one test. Each text gets the final line break that programs expect.
func (e *Editor) WriteTest(ctx context.Context, typed TypedTest) error {
	if typed.Input+typed.Answer == "" {
		return fault.Invalid("invalid_test", "A test needs an input or an answer.")
	}
	var files [2]spec.File
	for i, text := range []string{typed.Input, typed.Answer} {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		var err error
		if files[i], err = e.storeText(cmp.Or(typed.Name, "test"), strings.NewReader(text)); err != nil {
			return err
		}
	}
	return e.regroup(ctx, func(revision *spec.Revision) error {
		places := placesOf(revision.Tests)
		for number := len(places) + 1; typed.Name == ""; number++ {
			if _, taken := places[strconv.Itoa(number)]; !taken {
				typed.Name = strconv.Itoa(number)
			}
		}
		if _, taken := places[strings.ToLower(typed.Name)]; taken {
			err := fault.Caution(ctx, "replaces_test", "There is already a test called %s. Its input and answer will be replaced.", typed.Name)
			if err != nil {
				return err
			}
		}
		test := placeTest(revision, places, typed.Name)
		test.Input, test.Answer, test.Sample, test.Subtask = files[0].Blob, files[1].Blob, typed.Sample, typed.Subtask
		return nil
	})
}

// placesOf returns the index of each test by its name in lower case.
func placesOf(tests []spec.Test) map[string]int {
	places := make(map[string]int, len(tests))
	for i, test := range tests {
		places[strings.ToLower(test.Name)] = i
	}
	return places
}

// placeTest returns the test of a name, which it adds if there is none.
func placeTest(revision *spec.Revision, places map[string]int, testName string) *spec.Test {
	key := strings.ToLower(testName)
	if _, known := places[key]; !known {
		places[key] = len(revision.Tests)
		revision.Tests = append(revision.Tests, spec.Test{Name: testName})
	}
	return &revision.Tests[places[key]]
}

// TestChange changes or removes several tests at once.
type TestChange struct {
	Names   []string    `json:"names"`
	Sample  *bool       `json:"sample,omitempty"`
	Subtask *string     `json:"subtask,omitempty" doc:"Empty for none."`
	Shown   *spec.Shown `json:"shown,omitempty" doc:"always, after_due, after_release or never. Empty leaves it to the subtask."`
	Points  *spec.Score `json:"points,omitempty" doc:"For each. Their subtasks are then worth what their tests add up to."`
	Remove  bool        `json:"remove,omitempty"`
}

// ChangeTests applies a change to all the tests that it names, or to none. Each must first pass check.
func (e *Editor) ChangeTests(ctx context.Context, change TestChange, check func(spec.Test) error) error {
	if len(change.Names) == 0 {
		return fault.Invalid("no_tests_chosen", "Choose some tests first.")
	}
	regroup := e.regroup
	if change.Points != nil {
		regroup = e.revise
	}
	return regroup(ctx, func(revision *spec.Revision) error {
		found := map[string]bool{}
		for _, testName := range change.Names {
			found[testName] = false
		}
		for i := range revision.Tests {
			test := &revision.Tests[i]
			if _, chosen := found[test.Name]; chosen {
				found[test.Name] = true
				if err := check(*test); err != nil {
					return err
				}
				test.Sample, test.Subtask = *cmp.Or(change.Sample, &test.Sample), *cmp.Or(change.Subtask, &test.Subtask)
				test.Shown = *cmp.Or(change.Shown, &test.Shown)
			}
		}
		if at := slices.IndexFunc(change.Names, func(testName string) bool { return !found[testName] }); at >= 0 {
			return missing(change.Names[at])
		}
		revision.Tests = slices.DeleteFunc(revision.Tests, func(test spec.Test) bool { return change.Remove && found[test.Name] })
		if change.Points != nil {
			return setPoints(revision, change, found)
		}
		return nil
	})
}

func setPoints(revision *spec.Revision, change TestChange, chosen map[string]bool) error {
	if change.Subtask != nil || change.Remove {
		return fault.Invalid("invalid_request", "Give tests their points in a change of its own.")
	}
	changed := map[string]bool{}
	for i, test := range revision.Tests {
		if chosen[test.Name] {
			revision.Tests[i].Points, changed[test.Subtask] = *change.Points, true
		}
	}
	for _, subtask := range revision.Subtasks {
		if changed[subtask.Name] && subtask.Aggregate != spec.Sum {
			return fault.Invalid("invalid_test", "The tests of %s do not share its points. Edit the subtask instead.", subtask.Name)
		} else if changed[subtask.Name] {
			revision.TotalUp(subtask.Name)
		}
	}
	return nil
}

// TestFile returns a test's input or answer, by the test's name with .in or .ans.
func (e *Editor) TestFile(ctx context.Context, fileName string) (spec.File, error) {
	revision, err := e.Revision(ctx)
	if err != nil {
		return spec.File{}, err
	}
	for _, test := range revision.Tests {
		switch fileName {
		case test.Name + ".in":
			return spec.File{Name: flatName(fileName), Blob: test.Input}, nil
		case test.Name + ".ans":
			return spec.File{Name: flatName(fileName), Blob: test.Answer}, nil
		}
	}
	return spec.File{}, missing(fileName)
}
