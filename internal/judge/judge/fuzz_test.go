package judge

import (
	"bytes"
	"testing"

	"podium/internal/model/spec"
)

func FuzzComparisons(f *testing.F) {
	f.Add([]byte("1 2.50\r\n\n"), []byte("\xef\xbb\xbf1 2.5e0"))
	f.Fuzz(func(t *testing.T, output, answer []byte) {
		for i, compare := range []func(a, b *stream) ruling{
			func(a, b *stream) ruling { return compareLines(a, b, spec.Trimmed) },
			func(a, b *stream) ruling { return compareTokens(a, b, spec.TokenOptions{}) },
			func(a, b *stream) ruling {
				return compareTokens(a, b, spec.TokenOptions{ExactSpaces: true, IgnoreCase: true})
			},
			func(a, b *stream) ruling { return compareTokens(a, b, spec.TokenOptions{AbsoluteTolerance: new(0.01)}) },
		} {
			accepts := func(a, b []byte) bool {
				return compare(streams(bytes.NewReader(a), bytes.NewReader(b))).verdict == spec.Accepted
			}
			if !accepts(answer, answer) {
				t.Errorf("comparison %d rejects the answer itself", i)
			}
			// A tolerance may read a number on one side only.
			if forward := accepts(output, answer); i < 3 && forward != accepts(answer, output) {
				t.Errorf("comparison %d depends on the order", i)
			}
		}
	})
}

func FuzzCheckerReplies(f *testing.F) {
	f.Add(42, "", "0.5", false)
	f.Add(42, "", "12", true)
	f.Add(7, "points 40 good", "", false)
	f.Add(3, "partially correct (30)", "", false)
	f.Fuzz(func(t *testing.T, status int, stderr, score string, inPoints bool) {
		left := feedback{"score_multiplier.txt": score}
		if inPoints {
			left = feedback{"score.txt": score}
		}
		for name, convention := range conventions {
			got, err := convention.interpret(reply{status, stderr, left, spec.AsPoints, spec.Point})
			if err == nil && (got.verdict == spec.Unjudged || !(0 <= got.share && got.share <= 1) || got.points != nil && *got.points < 0) {
				t.Errorf("%s gives %+v", name, got)
			}
		}
	})
}

func FuzzJava(f *testing.F) {
	f.Add([]byte("package a; /* public class No */ public final class Yes {}"))
	f.Add([]byte("\xca\xfe\xba\xbe\x00\x00\x00\x3d\x00\x03\x01\x00\x04main\x01\x00\x16([Ljava/lang/String;)V" +
		"\x00\x21\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x09\x00\x01\x00\x02\x00\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if name := publicClass(content); bytes.ContainsAny([]byte(name), "/.\x00") {
			t.Errorf("the class %q cannot name a file", name)
		}
		if hasMainMethod(content) && !bytes.Contains(content, []byte("main")) {
			t.Error("a main method was found without its name")
		}
	})
}
