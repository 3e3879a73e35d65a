package markup

import (
	"strings"
	"testing"
)

func rendered(markdown string) string { return strings.TrimSpace(string(Render(markdown, nil))) }

func TestMarksMeanWhatTheirWritersDo(t *testing.T) {
	for markdown, want := range map[string]string{
		"Tests 1~5 have n in 1~100": "Tests 1~5 have n in 1~100",
		"~~gone~~ and 1~2":          "<del>gone</del> and 1~2",
		"**输出：**答案":                 "<strong>输出：</strong>答案",
		"见**“样例”**一节":               "见<strong>“样例”</strong>一节",
		"**注意。**Then *斜体*":          "<strong>注意。</strong>Then <em>斜体</em>",
		"长 * 宽 * 高":                 "长 * 宽 * 高",
		"a_b_ and _c_":              "a_b_ and <em>c</em>",
	} {
		if got := rendered(markdown); got != "<p>"+want+"</p>" {
			t.Errorf("%s: got %s", markdown, got)
		}
	}
}

func TestALineBreakIsASpaceExceptWithinChineseAndJapanese(t *testing.T) {
	for markdown, want := range map[string]string{
		"One ends.\nNext,\n(third)":     "One ends.\nNext,\n(third)",
		"a\n**b**\nc\n`d`\ne":           "a\n<strong>b</strong>\nc\n<code>d</code>\ne",
		"第一行，\n第二行\n**第三行**\n第四行\nfour": "第一行，第二行<strong>第三行</strong>第四行\nfour",
		"한국어\n문장":                       "한국어\n문장",
	} {
		if got := rendered(markdown); got != "<p>"+want+"</p>" {
			t.Errorf("%q: got %q", markdown, got)
		}
	}
	if got := rendered("the sum of\n$a$ and"); !strings.HasPrefix(got, "<p>the sum of\n<") {
		t.Errorf("before a formula: got %q", got)
	}
}

func TestTextFromASystemWithoutFormulasKeepsItsDollars(t *testing.T) {
	const hash = "$2y$10$abc$xyz"
	for _, markdown := range []string{
		"Crack " + hash + ".", "`" + hash + "`", "    " + hash, "```\n" + hash + "\n```", "<div>\n" + hash + "\n</div>", "- **" + hash + "**",
		"<code>" + hash + "</code>", "<pre>\n" + hash + "</pre>", "| a |\n|---|\n| " + hash + " |", "https://example.org/" + hash,
		`\$2y\$10\$abc\$xyz`,
	} {
		kept := KeepDollars(markdown)
		if got := rendered(kept); !strings.Contains(got, hash) || strings.Contains(got, "math") || KeepDollars(kept) != kept {
			t.Errorf("%q became %q, and %s", markdown, kept, got)
		}
	}
}
