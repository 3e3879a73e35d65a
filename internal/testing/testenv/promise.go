package testenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// KeepsPromise holds a committed reference, by its path in the repository, against what the code now
// gives. breaks lists what a program written against the one would miss in the other. Under make
// reference the file is rewritten, but only if nothing breaks.
func KeepsPromise(t testing.TB, name, current string, breaks func(promised, current string) []string) {
	t.Helper()
	path := filepath.Join(Root(), filepath.FromSlash(name))
	committed, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if err == nil {
		if broken := breaks(string(committed), current); len(broken) > 0 {
			slices.Sort(broken)
			t.Fatalf(
				"programs written against %s would break:\n  %s\nKeep the old beside the new. "+
					"Only if none of that was ever released, delete the file and run: make reference",
				name, strings.Join(slices.Compact(broken), "\n  "))
		}
	}
	if os.Getenv("WRITE_REFERENCE") != "" {
		if err := os.WriteFile(path, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(committed) != current {
		t.Fatalf("%s is out of date. Run: make reference", name)
	}
}
