package latex

import (
	"strings"
	"testing"
)

var files = Files{
	Text: func(name string) (string, bool) {
		text, found := map[string]string{"part.tex": `\def\N{9}more`, "self.tex": `\input{self}\input{self}`, "s.in": "1\n\n\n2\n",
			"s.ans": "3"}[name]
		return text, found
	},
	Picture: func(name string) string { return map[string]string{"a": "a b.png", "b": "b.pdf"}[name] },
}

var cases = []struct{ source, want, warning string }{
	{source: "a\nb\n\n\n  c % gone\n d", want: "a b\n\nc d"},
	{source: "a % gone\n\nb", want: "a\n\nb"},
	{source: "``a'' -- b --- c's~d", want: "“a” – b — c’s\u00A0d"},
	{source: `Str{\"o}m \v{c} \'\i{} \aa{} \c c`, want: "Ström č í å ç"},
	{source: `50\% \$1 a\_b * <x> [a](b)`, want: `50% \$1 a\_b \* \<x\> [a]&#40;b)`},
	{source: "a\n\n1. b\n\n- c", want: "a\n\n1\\. b\n\n\\- c"},
	{source: `\section*{Input} a\\b`, want: "## Input\n\na<br>b"},
	{source: `\textbf{a}, {\em b c} \emph{d.}e \texttt{--x\_y} \verb|%$|`, want: "**a**, *b c* <em>d.</em>e `--x_y` `%$`"},
	{source: `\texttt{? $i$}`, want: "<tt>? $i$</tt>"},
	{source: "$a\n+ b$ \\(c\\) $\\mbox{if $x$}$ \\[d\\]", want: "$a + b$ $c$ \\(\\text{if $x$}\\)\n\n$$d$$"},
	{source: `\begin{align*}a &= b\label{x}\\ c\end{align*}`, want: `$$\begin{aligned}a &= b\\ c\end{aligned}$$`},
	{source: `\newcommand{\max}{10^9}\newcommand\pair[2][x]{(#1,#2)}$n\le\max$ \pair{y} \pair[a]{b}`, want: `$n\le10^9$ (x,y) (a,b)`},
	{source: `\input{part} \N`, want: "more 9"},
	{source: `\ifplastex a\else b\fi\iffalse c\fi`, want: "a"},
	{source: `\begin{enumerate}\item a\begin{itemize}\item[b] c\end{itemize}\item d\end{enumerate}`, want: "1. a\n\n   - **b** c\n2. d"},
	{
		source: `\begin{tabular}{|l|l|}\hline \multicolumn{2}{c}{a}\\ \hline $b$ & c\&d \\\hline\end{tabular}`,
		want:   "| a |  |\n|---|---|\n| $b$ | c\\&d |",
	},
	{source: "\\begin{verbatim}\n% {\n\n\n\\x\n\\end{verbatim}", want: "```\n% {\n\n\n\\x\n```"},
	{source: `\displaysample{s}`, want: "```\n1\n\n\n2\n```\n\n```\n3\n```"},
	{source: `\begin{quote}a\par b\end{quote}`, want: "> a\n> \n> b"},
	{source: `\href{http://a.example/%20(b)}{c}\footnote{d}`, want: "[c](http://a.example/%20%28b%29)[^1]\n\n[^1]: d"},
	{
		source: `\illustration{.4}{a}{By me}b`,
		want:   "<img src=\"a%20b.png\" alt=\"\" width=\"40%\" align=\"right\">\n\nb\n\n<small>By me</small>",
	},
	{
		source: `See \ref{f}.\begin{figure}[h]\centering\includegraphics[width=2in]{a}\caption{Map}\label{f}\end{figure}`,
		want:   "See 1.\n\n<img src=\"a%20b.png\" alt=\"\" width=\"192\">\n\n*Map*",
	},
	{source: `\includegraphics{b}`, want: `<a href="b.pdf">b.pdf</a>`, warning: "cannot show b.pdf"},
	{source: `\includegraphics{c}`, warning: "picture c is missing"},
	{source: `\strange{kept}`, want: "kept", warning: `\strange`},
	{source: `\begin{tikzpicture}\draw;\end{tikzpicture}`, warning: "tikzpicture"},
	{source: `\def\a{\a\a}\a`, warning: "too far"},
	{source: `\input{self}`, warning: "too far"},
	{source: strings.Repeat("{", 10_000), warning: "too far"},
}

func TestConvert(t *testing.T) {
	for _, c := range cases {
		got := Convert(c.source, files)
		warnings := strings.Join(got.Warnings, "\n")
		if got.Markdown != c.want+"\n" || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%.80s:\n got %q %q\nwant %q %q", c.source, got.Markdown, warnings, c.want, c.warning)
		}
	}
}

func TestTheTitleIsPlainText(t *testing.T) {
	if got := Convert(`\problemname{Gwen's A\&B \texttt{x\_y} \emph{z}}`, files).Title; got != "Gwen’s A&B x_y z" {
		t.Errorf("got %q", got)
	}
}

func FuzzConvert(f *testing.F) {
	for _, c := range cases {
		if c.warning != "too far" {
			f.Add(c.source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := Convert(source, files).Markdown; len(got) > 4*maxWork || strings.Contains(got, codeLine) {
			t.Errorf("%d bytes: %.80q", len(got), got)
		}
	})
}
