package judge

import (
	"flag"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"podium/internal/model/spec"
)

func streams(output, answer io.Reader) (*stream, *stream) {
	a, b := newStream(), newStream()
	a.reset(output)
	b.reset(answer)
	return a, b
}

// bareLines returns a text's lines without their ends.
func bareLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func sameLines(output, answer string, reduce func(string) string) bool {
	reduced := func(text string) (all string) {
		for _, line := range bareLines(text) {
			all += reduce(line) + "\n"
		}
		return strings.TrimRight(all, "\n")
	}
	return reduced(output) == reduced(answer)
}

// sameVerbatim lets the output go on in blanks after the answer's last line.
func sameVerbatim(output, answer string) bool {
	got, want := bareLines(output), bareLines(answer)
	shared := min(len(got), len(want))
	return slices.Equal(got[:shared], want[:shared]) && strings.TrimSpace(strings.Join(got[shared:], ""))+strings.Join(want[shared:], "") == ""
}

func TestComparisonsAgreeWithTheirDefinitions(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	text := rapid.StringOfN(rapid.RuneFrom([]rune("aA \t\r\n\n")), 0, 10, -1)
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			// A shared start and end make near misses likely.
			start, end := text.Draw(t, "start"), text.Draw(t, "end")
			output, answer := start+text.Draw(t, "output")+end, start+text.Draw(t, "answer")+end
			open := func() (*stream, *stream) {
				return streams(iotest.OneByteReader(strings.NewReader(output)), iotest.HalfReader(strings.NewReader(answer)))
			}
			tokens := func(options spec.TokenOptions) ruling {
				a, b := open()
				return compareTokens(a, b, options)
			}
			lines := func(spacing spec.Spacing) ruling {
				a, b := open()
				return compareLines(a, b, spacing)
			}
			words := func(line string) string { return strings.Join(strings.Fields(line), " ") }
			sorted := func(text string) []string { return slices.Sorted(strings.FieldsSeq(text)) }
			for name, c := range map[string]struct {
				got  ruling
				want bool
			}{
				"lines":     {lines(spec.Trimmed), sameLines(output, answer, strings.TrimSpace)},
				"indented":  {lines(spec.Indented), sameLines(output, answer, func(line string) string { return strings.TrimRight(line, " \t\r") })},
				"words":     {lines(spec.Words), sameLines(output, answer, words)},
				"verbatim":  {lines(spec.Verbatim), sameVerbatim(output, answer)},
				"strict":    {lines(spec.Strict), slices.Equal(bareLines(output), bareLines(answer))},
				"any order": {tokens(spec.TokenOptions{AnyOrder: true}), slices.Equal(sorted(output), sorted(answer))},
				"tokens":    {tokens(spec.TokenOptions{}), slices.Equal(strings.Fields(output), strings.Fields(answer))},
				"exact":     {tokens(spec.TokenOptions{ExactSpaces: true, IgnoreCase: true}), strings.EqualFold(output, answer)},
			} {
				if (c.got.verdict == spec.Accepted) != c.want {
					t.Fatalf("%s: %q against %q gives %+v", name, output, answer, c.got)
				}
			}
		}
	})
}

func TestTokensCompareByValueOnlyWithATolerance(t *testing.T) {
	absolute, relative := spec.TokenOptions{AbsoluteTolerance: new(0.01)}, spec.TokenOptions{RelativeTolerance: new(0.01)}
	long := strings.Repeat("7", 3*tokenPiece)
	for _, c := range []struct {
		output, answer string
		options        spec.TokenOptions
		accepted       bool
	}{
		{"1.0", "1", spec.TokenOptions{}, false},
		{"1.005 yes", "1 yes", absolute, true},
		{"1e2", "100", absolute, true},
		{"100.5", "100", absolute, false},
		{"100.5", "100", relative, true},
		{"0.001", "0", relative, false},
		{"nan", "1", absolute, false},
		{"inf", "1e308", relative, false},
		{"0x1", "1", absolute, false},
		{"nan", "nan", absolute, true},
		{"1 2", "1", absolute, false},
		{"", "0", absolute, false},
		{"É", "é", spec.TokenOptions{IgnoreCase: true}, false},
		{"[", "{", spec.TokenOptions{IgnoreCase: true}, false},
		{"1\n", "\ufeff1\r\n", spec.TokenOptions{}, true},
		{long + " 1", long + "\n1", absolute, true},
		{long + "1", long + " 1", absolute, false},
		{long + "1", long + "1.0", absolute, false},
	} {
		output, answer := streams(strings.NewReader(c.output), strings.NewReader(c.answer))
		if got := compareTokens(output, answer, c.options); (got.verdict == spec.Accepted) != c.accepted {
			t.Errorf("%.20q against %.20q gives %+v", c.output, c.answer, got)
		}
	}
}

func TestADifferenceIsQuotedWithItsLine(t *testing.T) {
	for output, want := range map[string]string{
		"a\n17 45\r\n": `Line 2 differs: expected "17 42" and found "17 45".`,
		"a\n17  42":    `Line 2 differs: expected "17 42" and found "17  42".`,
		"a":            `Line 2 differs: expected "17 42" and found nothing.`,
	} {
		a, b := streams(strings.NewReader(output), strings.NewReader("a\n17 42\n"))
		if got := compareLines(a, b, spec.Trimmed).juryMessage; got != want {
			t.Errorf("%q gives: %s", output, got)
		}
	}
}

type endless byte

func (e endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = byte(e)
	}
	return len(into), nil
}

func TestComparingOneHugeLineTakesLittleMemory(t *testing.T) {
	huge := func() io.Reader { return io.LimitReader(endless('x'), 200<<20) }
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	output, answer := streams(huge(), huge())
	byLine := compareLines(output, answer, spec.Trimmed)
	output, answer = streams(io.MultiReader(huge(), strings.NewReader("y")), huge())
	byToken := compareTokens(output, answer, spec.TokenOptions{})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; byLine.verdict != spec.Accepted || byToken.verdict != spec.WrongAnswer ||
		allocated > 2<<20 {
		t.Errorf("got %s and %s in %d bytes", byLine.verdict, byToken.verdict, allocated)
	}
}
