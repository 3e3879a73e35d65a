package spec

import "testing"

func FuzzParseScore(f *testing.F) {
	for _, seed := range []string{"0", "-12.5", "1e3", "0.000001"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		score, err := ParseScore(text)
		if err != nil {
			return
		}
		if again, err := ParseScore(score.String()); err != nil || again != score {
			t.Errorf("%q is written as %s, which reads as %s, %v", text, score, again, err)
		}
	})
}
