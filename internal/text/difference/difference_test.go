package difference

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawn writes each row as its two lines, with what is marked in brackets.
func drawn(table Table) string {
	side := func(line *Line) (text string) {
		if line == nil {
			return "-"
		}
		for _, piece := range line.Pieces {
			text += fmt.Sprintf(map[bool]string{false: "%s", true: "[%s]"}[piece.Marked], piece.Text)
		}
		return text
	}
	var rows []string
	for _, row := range table.Rows {
		switch {
		case row.Skipped > 0:
			rows = append(rows, fmt.Sprint("…", row.Skipped))
		case row.Differs:
			rows = append(rows, side(row.Left)+"≠"+side(row.Right))
		default:
			rows = append(rows, side(row.Left))
		}
	}
	return strings.Join(rows, "|")
}

func TestOnlyWhatDiffersIsMarked(t *testing.T) {
	t.Parallel()
	for want, table := range map[string]Table{
		"a|[int] x;≠[long] x;|b":   OfSources("a\r\nint x;\r\nb\r\n", "a\nlong x;\nb"),
		"1|2|3|…4|8|9|10|-≠11":     OfSources("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n"),
		"debug≠-|1  2 |3":          OfOutputs("debug\n1  2 \n3\n\n", "1 2\n3"),
		"[YES]≠[NO]|[NO]≠[YES]|NO": OfOutputs("YES\nNO\nNO", "NO\nYES\nNO"),
		"-≠7":                      OfOutputs("", "7\n"),
		"[\uFFFD] 1≠[é] 1":         OfOutputs("\xff 1", "é 1"),
	} {
		if got := drawn(table); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATableAccountsForEveryLineOfBothTexts(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "a b", "c;"}), 0, 400)
		texts := [2][]string{text.Draw(t, "left"), text.Draw(t, "right")}
		var at [2]int
		for _, row := range OfSources(strings.Join(texts[0], "\n"), strings.Join(texts[1], "\n")).Rows {
			var shown [2]string
			for i, line := range []*Line{row.Left, row.Right} {
				at[i] += row.Skipped
				if line == nil {
					continue
				}
				for _, piece := range line.Pieces {
					shown[i] += piece.Text
				}
				if line.Number != at[i]+1 || shown[i] != texts[i][at[i]] {
					t.Fatalf("line %d is shown as line %d, %q", at[i]+1, line.Number, shown[i])
				}
				at[i]++
			}
			if !row.Differs && shown[0] != shown[1] {
				t.Fatalf("%q and %q are shown as equal", shown[0], shown[1])
			}
		}
		if at != [2]int{len(texts[0]), len(texts[1])} {
			t.Fatalf("the table has %v lines", at)
		}
	})
}

func TestALongTableIsCutAndStillCounted(t *testing.T) {
	t.Parallel()
	table := OfSources(strings.Repeat("a\n", 5000), strings.Repeat("b\n", 6000))
	if len(table.Rows) != MaxRows || !table.Cut || table.Removed != 5000 || table.Added != 6000 {
		t.Errorf("got %d rows, -%d +%d, cut: %t", len(table.Rows), table.Removed, table.Added, table.Cut)
	}
}

// The texts are as large as two submissions that are compared can be, and differ throughout.
func BenchmarkUnrelatedTexts(b *testing.B) {
	for name, line := range map[string][2]string{"short lines": {"a\n", "b\n"}, "long lines": {
		strings.Repeat("a;", 127) + "\n", strings.Repeat("b,", 127) + "\n",
	}} {
		left, right := strings.Repeat(line[0], 256<<10/len(line[0])), strings.Repeat(line[1], 256<<10/len(line[1]))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				OfSources(left, right)
			}
		})
	}
}
