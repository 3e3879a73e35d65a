package spec

import (
	"reflect"
	"testing"
)

func TestAPackageThatIsReadAgainKeepsTheTestsThatItWouldMakeAlike(t *testing.T) {
	t.Parallel()
	program := func(hash string) Program { return Program{Files: []File{{Name: "a.py", Blob: Blob{Hash: hash}}}} }
	read := func() Revision {
		return Revision{
			Generators: map[string]Program{"gen": program("g"), "model": program("m")},
			Tests: []Test{
				{Name: "1", Recipe: &Recipe{Generator: "gen", Args: []string{"1"}, Solution: "model"}},
				{Name: "2", Input: Blob{Hash: "given"}, Recipe: &Recipe{Solution: "model"}},
			},
		}
	}
	made := read().Tests
	made[0].Input, made[0].Answer, made[1].Answer = Blob{Hash: "in"}, Blob{Hash: "one"}, Blob{Hash: "two"}
	if stored := read().WithMade(made); !reflect.DeepEqual(read().KeepingMadeOf(stored), stored) {
		t.Error("the same package changes the revision")
	}
	for _, c := range []struct {
		what   string
		change func(again, stored *Revision)
		unmade int
	}{
		{"an argument", func(again, _ *Revision) { again.Tests[0].Recipe.Args[0] = "2" }, 1},
		{"the generator", func(again, _ *Revision) { again.Generators["gen"] = program("other") }, 1},
		{"the solution", func(again, _ *Revision) { again.Generators["model"] = program("other") }, 2},
		{"a given input", func(again, _ *Revision) { again.Tests[1].Input.Hash = "other" }, 1},
		{"an answer in the editor", func(_, stored *Revision) { stored.Tests[0].Answer.Hash = "other" }, 1},
	} {
		again, stored := read(), read().WithMade(made)
		c.change(&again, &stored)
		if got := again.KeepingMadeOf(stored).Unmade(); got != c.unmade {
			t.Errorf("after a change of %s, %d tests are to be made, not %d", c.what, got, c.unmade)
		}
	}
}
