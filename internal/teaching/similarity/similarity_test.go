package similarity

import (
	"slices"
	"strings"
	"testing"
)

const (
	gcd = `int gcd(int a, int b) {
  while (b != 0) { int rest = a % b; a = b; b = rest; }
  return a < 0 ? -a : a;
}
`
	sieve = `void sieve(int limit) {
  for (int i = 2; i * i <= limit; i++)
    if (!crossed[i]) for (int j = i * i; j <= limit; j += i) crossed[j] = true;
}
`
	search = `int search(int wanted, int low, int high) {
  if (low >= high) return -1;
  int middle = low + (high - low) / 2;
  return values[middle] == wanted ? middle : search(wanted, middle + 1, high);
}
`
)

func score(language, starter, first, second string) float64 {
	index := NewIndex(Source{language, starter})
	index.Add(Source{language, first})
	index.Add(Source{language, second})
	if pairs := index.Pairs(1); len(pairs) > 0 {
		return pairs[0].Score
	}
	return 0
}

func TestDisguisesChangeLittleAndStarterCodeCountsForNothing(t *testing.T) {
	const program = gcd + sieve + search
	const python = "def count(words):\n  seen = {}\n  for word in words:\n    seen[word] = seen.get(word, 0) + 1\n" +
		"  best = max(seen, key=lambda w: (seen[w], -len(w)))\n  return best, seen[best] * 100 // len(words)\n"
	const essay = "二分查找每一步都把区间缩小一半，所以比较次数不超过对数。The loop keeps the answer between both ends, and so it must be found when they meet at last."
	for _, c := range []struct {
		name, language, starter, first, second string
		least, most                            float64
	}{
		{"renamed", "c", "", program, strings.NewReplacer("rest", "r", "limit", "上限", "middle", "m", "int ", "long long ").Replace(program), 1,
			1},
		{"commented", "c", "", program, strings.NewReplacer(";", "; /* a; b */\n", "{", "{ // opens\n").Replace(program), 1, 1},
		{"reordered", "c", "", program, search + gcd + sieve, 1, 1},
		{"reordered in a class", "java", "", "class A {" + program + "}", "public class B {" + sieve + search + gcd + "}", 1, 1},
		{"unrelated", "c", "", gcd + sieve, search, 0, 0},
		{"only the starter is shared", "c", gcd, gcd + sieve, gcd + search, 0, 0.1},
		{"the same without a starter", "c", "", gcd + sieve, gcd + search, 0.25, 0.6},
		{"a line is no evidence", "c", "", "int main() { scanf(s, &a, &b); printf(s, a + b); }",
			"int main() { scanf(s, &a, &b); printf(s, a + b); }", 0, 0.6},
		{"Python", "python3", "", python, "import os\n'''Mine.'''\n" + strings.NewReplacer("seen", "d", ":\n", ":  # next\n").Replace(python), 1,
			1},
		{"prose", "", "", essay, strings.ToUpper(essay), 1, 1},
	} {
		if got := score(c.language, c.starter, c.first, c.second); got < c.least-1e-9 || got > c.most {
			t.Errorf("%s: %.2f, want %.2f to %.2f", c.name, got, c.least, c.most)
		}
	}
}

func TestSharedLinesAreThoseOfTheCopiedFunction(t *testing.T) {
	got := NewIndex().SharedLines(Source{"c", gcd + "/* two\nlines */\n" + sieve}, Source{"c", sieve + search})
	if !slices.Equal(got, []int{7, 8, 9}) {
		t.Errorf("got the lines %v", got)
	}
}

func FuzzTokenize(f *testing.F) {
	for _, language := range []string{"c", "python3", "pascal", "lua", ""} {
		f.Add(language, gcd+"'''x\n\"\\\xff --[[ (* { 名字 import a")
	}
	f.Fuzz(func(t *testing.T, language, text string) {
		source, line := Source{language, text}, int32(1)
		for _, token := range tokenize(source) {
			if token.line < line || int(token.line) > 1+strings.Count(text, "\n") {
				t.Fatalf("a token on line %d follows one on line %d", token.line, line)
			}
			line = token.line
		}
		if got := score(language, text, text, text); got != 0 {
			t.Fatalf("the starter code scores %f", got)
		}
	})
}
