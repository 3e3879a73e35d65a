package markup

import (
	"cmp"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"golang.org/x/time/rate"
)

const (
	// highlightBudget is how long one call may spend on colours; what remains then has none.
	// Lexers backtrack, so the length of a source does not bound their time.
	highlightBudget = time.Second
	// maxCodeLines is as many lines as get numbers, which make the HTML of an empty line 80 bytes.
	maxCodeLines = 20_000
)

var (
	blockFormatter    = chromahtml.New(chromahtml.WithClasses(true))
	numberedFormatter = chromahtml.New(chromahtml.WithClasses(true), chromahtml.WithLineNumbers(true))
)

// lexerByName spares lexers.Get, which tries every file pattern on a name that it does not know.
var lexerByName = sync.OnceValue(func() map[string]chroma.Lexer {
	byName := map[string]chroma.Lexer{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, name := range append([]string{lexer.Config().Name}, lexer.Config().Aliases...) {
			byName[strings.ToLower(name)] = lexer
		}
	}
	for name, meant := range map[string]string{"pypy": "python", "pypy3": "python", "cc": "cpp", "kt": "kotlin", "pascal": "objectpascal"} {
		byName[name] = byName[meant]
	}
	return byName
})

// Code returns source code with line numbers, coloured by chroma's CSS classes. The language is one
// of Podium's ids or a usual name; an unknown one gives no colours.
func Code(source, languageName string) template.HTML {
	return newHighlighter().highlight(normalise(source), languageName, numberedFormatter)
}

// siteAllowance holds the milliseconds that all calls together may spend on colours: a quarter of the
// time, and five seconds at once. Otherwise a page of slow posts would cost a budget for each, at
// every visit, on a machine that also judges.
var siteAllowance = rate.NewLimiter(250, 5000)

type highlighter struct {
	deadline  time.Time
	allowance *rate.Limiter
	// hurried is set once some code has gone without colours for lack of time.
	hurried bool
}

func newHighlighter() *highlighter {
	return &highlighter{deadline: time.Now().Add(highlightBudget), allowance: siteAllowance}
}

func (h *highlighter) highlight(source, language string, formatter *chromahtml.Formatter) template.HTML {
	defer func() { h.hurried = h.hurried || time.Now().After(h.deadline) }()
	if strings.Count(source, "\n") > maxCodeLines || time.Now().After(h.deadline) {
		return plain(source)
	}
	language = strings.ToLower(language)
	// An operator's "cpp20" is C++.
	lexer := cmp.Or(lexerByName()[language], lexerByName()[strings.TrimRight(language, "0123456789")], lexerByName()["text"])
	if h.allowance.Tokens() <= 0 {
		lexer, h.hurried = lexerByName()["text"], true
	}
	defer func(began time.Time) {
		h.allowance.ReserveN(time.Now(), int(min(time.Since(began), highlightBudget).Milliseconds()))
	}(time.Now())
	next, err := lexer.Tokenise(nil, source)
	if err != nil {
		return plain(source)
	}
	var tokens []chroma.Token
	done := 0
	for token := next(); token != chroma.EOF && time.Now().Before(h.deadline); token = next() {
		tokens, done = append(tokens, token), done+len(token.Value)
	}
	if done < len(source) {
		tokens = append(tokens, chroma.Token{Type: chroma.Text, Value: source[done:]})
	}
	var out strings.Builder
	if formatter.Format(&out, noColours, chroma.Literator(tokens...)) != nil {
		return plain(source)
	}
	return template.HTML(out.String())
}

// noColours leaves colours to the style sheet. The library's own styles would all be parsed at each start.
var noColours = chroma.MustNewStyle("none", chroma.StyleEntries{})
