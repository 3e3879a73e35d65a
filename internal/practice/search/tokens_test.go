package search

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAQueryBecomesStemsAndPairsOfCharacters(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		"Sorting the GRAPHS": "sort the graph", "最短路": "最短 短路", "图": "图", "用BFS求最短": "用 bfs 求最 最短", "树，图": "树 图",
		"Ｃ＋＋ c++ C# a+b": "c c++ c# a b", "Straße café": "strass café", "100% _ ' OR": "100 or", "?!": "", "a\xffb": "a b",
	} {
		if got := strings.Join(termsOf(query), " "); got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}

func TestAnExcerptMarksTheMatchesAroundTheFirst(t *testing.T) {
	t.Parallel()
	var got string
	for _, piece := range excerpt(termsOf("最短路 graph"), "No match.", strings.Repeat("word ", 50)+"求**最短路**，in `Graphs`.") {
		if piece.Match {
			piece.Text = "[" + piece.Text + "]"
		}
		got += piece.Text
	}
	if want := "…" + strings.Repeat("word ", 7) + "求[最短路]，in [Graphs]."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"Shortest paths in C++", "用BFS求最短路。", "ﷺ İ ǅ \u0301 \u3164", "a\xff\x00b", strings.Repeat("ß", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		previous := 0
		for token := range tokens(text) {
			storable := token.term != "" && utf8.ValidString(token.term) && !strings.ContainsRune(token.term, 0) &&
				utf8.RuneCountInString(token.term) <= maxWord
			if !storable || token.term != strings.TrimSpace(token.term) || token.start < previous || token.end <= token.start ||
				token.end > len(text) {
				t.Fatalf("%q gives %+v", text, token)
			}
			previous = token.start
		}
		terms, weights := termsOf(text), weigh("", text)
		for _, term := range terms {
			if weights[term] <= 0 && len(weights) < maxTerms {
				t.Fatalf("%q is not found by its own term %q", text, term)
			}
		}
		length := 0
		for _, piece := range excerpt(terms, text) {
			length += utf8.RuneCountInString(piece.Text)
		}
		if length > excerptLength+1 {
			t.Fatalf("the excerpt of %q has %d characters", text, length)
		}
	})
}
