package markup

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/time/rate"
)

func fileURL(name string) string { return "/files/" + url.PathEscape(name) }

var renderCases = []struct{ name, markdown, want string }{
	{"inline formula", `a $x_1 * y_2 * z < 3$ b`, `<p>a <span class="math">x_1 * y_2 * z &lt; 3</span> b</p>`},
	{"parentheses", `\(a\)`, `<p><span class="math">a</span></p>`},
	{"brackets", `\[a\]`, `<p><span class="math display">a</span></p>`},
	{"lines that look like a list", "$$\na\n- b\n$$", "<p><span class=\"math display\">a\n- b</span></p>"},
	{"padded formula", `$ n $`, `<p><span class="math">n</span></p>`},
	{"formula in a quotation", "> $$\n> a\n> $$", "<blockquote>\n<p><span class=\"math display\">a</span></p>\n</blockquote>"},
	{"formula in HTML", `<p>$a &lt; b$</p>`, `<p><span class="math">a &lt; b</span></p>`},
	{"dollar in a formula", `$\$5$`, `<p><span class="math">\$5</span></p>`},
	{"prices", `$5 or $6`, `<p>$5 or $6</p>`},
	{"escaped dollars", `\$a\$`, `<p>$a$</p>`},
	{"escaped index", `a\[i\]`, `<p>a[i]</p>`},
	{"code span", "`$a` and `b$`", `<p><code>$a</code> and <code>b$</code></p>`},
	{"indented code", "    $a$", "<pre><code>$a$\n</code></pre>"},
	{"fence", "```\n$a\n```\n$b$", "<pre><code>$a\n</code></pre>\n<p><span class=\"math\">b</span></p>"},
	{
		"bar in a table's formula",
		"|a|\n|-:|\n|$|x|$|",
		"<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n" +
			"<td align=\"right\"><span class=\"math\">|x|</span></td>\n</tr>\n</tbody>\n</table>",
	},
	{"own picture", `![$x$](./a%20b.png)`, `<p><img alt="$x$" src="/files/a%20b.png"/></p>`},
	{"own file", `[t](tool.py)`, `<p><a href="/files/tool.py">t</a></p>`},
	{"file above", `[t](../x)`, `<p><a>t</a></p>`},
	{"foreign picture", `![p](https://example.com/p.png)`, `<p><a href="https://example.com/p.png" rel="nofollow noreferrer">p</a></p>`},
	{
		"foreign picture without a scheme",
		`<img src="//example.com/p">`,
		`<a href="//example.com/p" rel="nofollow noreferrer">//example.com/p</a>`,
	},
	{"script", `<script>alert(1)</script>`, ``},
	{"script link", `[a](javascript:alert(1))`, `<p>a</p>`},
	{"style and handler", `<b style="color:red" onclick="x()" class="math">a</b>`, `<p><b>a</b></p>`},
	{"end tag of the page", `</div><div>a`, `<div>a</div>`},
	{"CRLF and BOM", "\uFEFF# a\r\nb\r\n", "<h1>a</h1>\n<p>b</p>"},
}

func TestRender(t *testing.T) {
	for _, c := range renderCases {
		if got := strings.TrimSpace(string(Render(c.markdown, fileURL))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestWithoutFilesAPictureIsItsText(t *testing.T) {
	if got := Render("![map](a.png)", nil); got != "<p>map</p>\n" {
		t.Errorf("got %s", got)
	}
}

func TestCodeIsColouredByClassesAndStaysText(t *testing.T) {
	for _, got := range []string{string(Code("int a; // </pre>", "cpp")), string(Render("```c++\nint a; // </pre>\n```", nil))} {
		if !strings.Contains(got, `<span class="kt">int</span>`) || !strings.Contains(got, "&lt;/pre&gt;") || strings.Contains(got, "style=") {
			t.Errorf("got %s", got)
		}
	}
	if got := string(Code("a\nb\n", "no such language")); !strings.Contains(got, `<span class="ln">2</span>`) {
		t.Errorf("no line numbers in %s", got)
	}
	for _, id := range []string{"c", "cpp", "java", "python3", "pypy3", "go", "rust", "javascript", "kotlin"} {
		if lexerByName()[id] == nil {
			t.Errorf("%s has no lexer", id)
		}
	}
}

func TestCodePastItsBudgetIsStillShown(t *testing.T) {
	if got := new(highlighter).highlight("int <a>;", "c", blockFormatter); got != "<pre>int &lt;a&gt;;</pre>" {
		t.Errorf("got %s", got)
	}
}

func TestCodePastTheSitesAllowanceKeepsItsLinesAndLosesItsColours(t *testing.T) {
	spent := highlighter{deadline: time.Now().Add(time.Hour), allowance: rate.NewLimiter(0, 0)}
	if got := string(
		spent.highlight("int a;", "c", numberedFormatter),
	); strings.Contains(got, `"kt"`) ||
		!strings.Contains(got, `<span class="ln">1</span>`) {
		t.Errorf("got %s", got)
	}
}

func TestTextPastALimitIsPlain(t *testing.T) {
	for name, markdown := range map[string]string{
		"long":       strings.Repeat("a", MaxBytes+1),
		"quotes":     strings.Repeat(">", 1000) + "a",
		"lists":      strings.Repeat("- ", 1000) + "a",
		"tags":       strings.Repeat("<div>", 1000),
		"brackets":   strings.Repeat("[a](", 50_000),
		"table":      strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + strings.Repeat("\na", 1000),
		"references": "[a]: " + strings.Repeat("b", 100_000) + strings.Repeat("\n\n[a]", 1000),
	} {
		if got := string(Render(markdown, nil)); !strings.HasPrefix(got, "<pre>") {
			t.Errorf("%s: got %.40s", name, got)
		}
	}
}

func FuzzRenderIsInert(f *testing.F) {
	for _, c := range renderCases {
		f.Add(c.markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		document, err := html.Parse(strings.NewReader(string(Render(markdown, fileURL))))
		if err != nil {
			return
		}
		for node := range document.Descendants() {
			if node.Type == html.ElementNode && strings.Contains(" script style iframe svg object link form ", " "+node.Data+" ") {
				t.Errorf("a %s element", node.Data)
			}
			for _, a := range node.Attr {
				foreign := a.Key == "src" && (strings.HasPrefix(a.Val, "//") || !strings.ContainsAny(a.Val[:1], "/#"))
				if foreign || a.Key == "style" || strings.HasPrefix(a.Key, "on") || a.Key == "href" && strings.HasPrefix(a.Val, "javascript:") {
					t.Errorf("the attribute %s=%q", a.Key, a.Val)
				}
			}
		}
	})
}

// The time per byte should be alike for every shape.
func BenchmarkRenderLongest(b *testing.B) {
	for i, unit := range []string{"Some $x_i$ and *y*.\n\n", `\(`, "$1 ", "<a ", "<b>a</b>", "a@", "a\n", "[^a]\n\n[^a]: b\n\n",
		"```c\na\n```\n\n", "$\\$", "<p a='"} {
		markdown := strings.Repeat(unit, MaxBytes/len(unit))
		b.Run(fmt.Sprint(i), func(b *testing.B) {
			b.SetBytes(int64(len(markdown)))
			for b.Loop() {
				Render(markdown, nil)
			}
		})
	}
}
