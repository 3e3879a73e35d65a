package spec

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/text/fault"
)

func TestOnlyTheFilesThatAreAskedForFindAPlace(t *testing.T) {
	suite := &Suite{
		SuiteSettings: SuiteSettings{Required: []string{"src/shop.py"}, Optional: []string{"notes.txt", "*.py"}},
		Files:         []File{{Name: "src/shop.py"}, {Name: "helper.py"}, {Name: "test_shop.py"}},
	}
	for sent, want := range map[string]string{
		"":                                      "map[src/shop.py:0]",
		"SHOP.PY":                               "map[src/shop.py:0]",
		"hw/src/shop.py hw/lib/tax.py hw/a.pdf": "map[lib/tax.py:1 src/shop.py:0]",
		"old/copy/shop.py shop.py Notes.txt":    "map[notes.txt:2 old/copy/shop.py:0 src/shop.py:1]",
		"shop.py helper.py test_shop.py conftest.py x/conftest.py a_test.py .venv/b.py helper.py/c.py": "map[src/shop.py:0]",
		"a/shop.py b/shop.py": "ambiguous_file",
		"store.py":            "file_missing",
	} {
		placing, err := suite.Place(strings.Split(sent, " "))
		got := fmt.Sprint(map[string]int(placing))
		if err != nil {
			got = fault.Code(err)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", sent, got, want)
		}
	}
	if placing, _ := suite.PlaceLoosely([]string{"example.py"}); fmt.Sprint(placing) != "map[src/shop.py:0]" {
		t.Errorf("a teacher's example went to %v", placing)
	}
}

func TestANewListKeepsWhatTheTeacherHasSet(t *testing.T) {
	describe := func(r Revision) (text string) {
		for _, test := range r.Tests {
			text += fmt.Sprintf("%s:%s:%s:%s ", test.Name, test.Subtask, test.Points, test.Shown)
		}
		return text + r.MaxScore().String()
	}
	expect := func(r Revision, want string) {
		t.Helper()
		if got := describe(r); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	first := Revision{Suite: &Suite{}}.WithList([]Test{{Name: "a"}, {Name: "b"}, {Name: "c"}})
	expect(first, "a:all:33.3333: b:all:33.3333: c:all:33.3334: 100")
	first.Subtasks = append(first.Subtasks, Subtask{Name: "late", Aggregate: Sum, Points: 7 * Point})
	first.Tests[2] = Test{Name: "c", Subtask: "late", Points: 7 * Point, Shown: ShownNever}
	expect(first.WithList([]Test{{Name: "b"}, {Name: "c"}}), "b:all:100: c:late:7:never 107")
	expect(
		first.WithList([]Test{{Name: "a", Points: 2 * Point}, {Name: "d", Points: Point, Shown: ShownAfterDue}}),
		"a:all:2: d:all:1:after_due 3",
	)
	expect(first, "a:all:33.3333: b:all:33.3333: c:late:7:never 107")
}
