package blob

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestTheCopiesUsedLongestAgoGoButNoneInUse(t *testing.T) {
	dir, err := OpenScratch(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir.copies = &copies{root: dir.root, limit: 1000}
	var hashes []string
	put := func(age time.Duration) {
		stored, err := dir.Put(strings.NewReader(fmt.Sprintf("%300d", len(hashes))))
		if err != nil || os.Chtimes(dir.Path(stored.Hash), time.Time{}, time.Now().Add(-age)) != nil {
			t.Fatal(err)
		}
		hashes = append(hashes, stored.Hash)
	}
	kept := func() (marks string) {
		for _, hash := range hashes {
			_, err := os.Stat(dir.Path(hash))
			marks += map[bool]string{true: "+", false: "-"}[err == nil]
		}
		return marks
	}
	for _, hours := range []time.Duration{5, 4, 3} {
		put(hours * time.Hour)
	}
	dir.Has(hashes[0])
	put(0)
	first := kept()
	put(0)
	put(0)
	if got := first + " " + kept(); got != "+-++ +--+++" {
		t.Errorf("the copies are %s", got)
	}
}
