package textfile

import (
	"strings"
	"testing"
	"testing/iotest"

	"podium/internal/store/blob"
)

func TestTextComesInAsUTF8WithLFAndAllElseAsItIs(t *testing.T) {
	t.Parallel()
	store, err := blob.OpenScratch(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		saved, want string
		foreign     bool
	}{
		{"和 1\n2", "和 1\n2", false},
		{"", "", false},
		{"1\r\n\r\n2\r\r\n", "1\n\n2\n", false},
		{"1\r2\r", "1\n2\n", false},
		{"a\r\rb\r\n", "a\r\rb\n", false},
		{"\ufeff和\n", "和\n", false},
		{"\xff\xfe\x8c\x54\r\x00\n\x00", "和\n", false},
		{"\xfe\xff\x54\x8c\x00\n", "和\n", false},
		{"\xba\xcd\r\n", "\xba\xcd\n", true},
		{"1\xe5\x92", "1\xe5\x92", true},
		{"1\x00\r\x00\n\x00", "1\x00\r\x00\n\x00", true},
		{"\x89\x01\r\n", "\x89\x01\r\n", true},
		{"\xff\xfe\x00\x001\x00\x00\x00", "\xff\xfe\x00\x001\x00\x00\x00", true},
	} {
		for _, keep := range []bool{false, true} {
			if keep {
				c.want, c.foreign = c.saved, false
			}
			intake := Intake{Into: store, KeepBytes: keep}
			stored, err := intake.Test("7.ans", iotest.OneByteReader(strings.NewReader(c.saved)))
			got, _ := store.Read(stored.Hash)
			if named := strings.Contains(strings.Join(intake.Warnings(), " "), "7.ans"); err != nil || string(got) != c.want ||
				named != c.foreign || (intake.Converted == 1) != (c.want != c.saved) {
				t.Errorf("%q gives %q, %q and %v", c.saved, got, intake.Warnings(), err)
			}
		}
	}
}
