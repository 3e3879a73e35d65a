package locale

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"go.yaml.in/yaml/v4"

	"podium/internal/text/fault"
)

// formatArgument says which argument of each call is a format that people may read.
var formatArgument = map[string]int{
	"fault.Invalid": 1, "fault.SignedOut": 1, "fault.Forbidden": 1, "fault.NotFound": 1, "fault.Conflict": 1, "fault.TooLarge": 1,
	"fault.Unavailable": 1, "fault.TooFast": 2, "fault.HeldUp": 2, "fault.Caution": 2, "locale.Say": 0, "language.Text": 0,
	"d.Warn": 0, "p.Warn": 0, "r.Warn": 0, "it.Warn": 0, "b.warn": 0, "c.warn": 0, "i.warn": 0, "r.warn": 0, "w.warn": 0,
	"fault.OfferToReplace": 2,
}

const quoted = `("(?:[^"\\]|\\.)*")`

var (
	inTemplate = regexp.MustCompile(`[{(]-?\s*t ` + quoted)
	inScript   = regexp.MustCompile(`\bt\(\s*` + quoted)
	verb       = regexp.MustCompile(`%(?:\[(\d+)\])?([-+#0-9.]*[a-zA-Z%])`)
)

// sourcePhrases returns where each phrase is asked for, and every string literal of the Go source.
func sourcePhrases(t *testing.T) (asked map[string]string, literals map[string]bool) {
	asked, literals = map[string]string{}, map[string]bool{}
	note := func(path, literal string) {
		text, err := strconv.Unquote(literal)
		if err != nil {
			t.Errorf("%s: %s: %v", path, literal, err)
		}
		asked[text] = path
	}
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "vendor") ||
			strings.Contains(path, "testdata") {
			return err
		}
		pattern := map[string]*regexp.Regexp{".html": inTemplate, ".js": inScript}[filepath.Ext(path)]
		if pattern != nil {
			text, err := os.ReadFile(path)
			for _, match := range pattern.FindAllStringSubmatch(string(text), -1) {
				note(path, match[len(match)-1])
			}
			return err
		}
		if filepath.Ext(path) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		ast.Inspect(file, func(node ast.Node) bool {
			if text, ok := literalText(node); ok {
				literals[text] = true
			} else if call, ok := node.(*ast.CallExpr); ok {
				if index, ok := formatArgument[calleeName(call.Fun)]; ok && index < len(call.Args) {
					if text, ok := literalText(call.Args[index]); ok {
						asked[text] = path
					}
				}
			}
			return true
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return asked, literals
}

// literalText returns a string literal, which may be a sum of several.
func literalText(node ast.Node) (text string, ok bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil && node.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftOK := literalText(node.X)
		right, rightOK := literalText(node.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}

func calleeName(callee ast.Expr) string {
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		return fmt.Sprint(selector.X, ".", selector.Sel)
	}
	return fmt.Sprint(callee)
}

// verbsOf returns the verb that each argument is printed with.
func verbsOf(format string) map[int]string {
	verbs, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			next, _ = strconv.Atoi(match[1])
		}
		if match[2] != "%" {
			verbs[next] = strings.Replace(match[2], "q", "s", 1)
			next++
		}
	}
	return verbs
}

func TestEachLanguageHasEveryPhraseOnceWithTheSameArguments(t *testing.T) {
	asked, literals := sourcePhrases(t)
	for _, spoken := range Languages() {
		home := map[string]string{}
		names, _ := fs.Glob(files, "languages/"+string(spoken)+"/*.yaml")
		for _, name := range names {
			var part map[string]Translation
			text, _ := files.ReadFile(name)
			if err := yaml.Unmarshal(text, &part); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for english, translation := range part {
				if home[english] != "" {
					t.Errorf("doubled in %s and %s: %q", home[english], name, english)
				}
				home[english] = name
				if asked[english] == "" && !literals[english] {
					t.Errorf("unused in %s: %q", name, english)
				}
				for _, format := range append(slices.Collect(maps.Values(translation.Forms)), translation.Other) {
					if !maps.Equal(verbsOf(english), verbsOf(format)) {
						t.Errorf("other arguments in %s: %q", name, english)
					}
				}
			}
		}
		var missing []string
		for english, path := range asked {
			if spoken != English && home[english] == "" && strings.ContainsFunc(verb.ReplaceAllString(english, ""), unicode.IsLetter) {
				missing = append(missing, fmt.Sprintf("missing in %s for %s: %q", spoken, path, english))
			}
		}
		slices.Sort(missing)
		if len(missing) > 0 {
			t.Error("\n" + strings.Join(missing, "\n"))
		}
	}
}

func TestALanguageIsOneFolderAndHasItsOwnPlurals(t *testing.T) {
	withPolish := func(tries string) (*catalogue, error) {
		return readCatalogue(fstest.MapFS{
			"languages/en/name.txt":   {Data: []byte("EN")},
			"languages/pl/name.txt":   {Data: []byte("Polski\n")},
			"languages/pl/board.yaml": {Data: []byte(`"%s has %d tries": ` + tries)},
		})
	}
	all, err := withPolish(`{one: "%s: %d próba", few: "%s: %d próby", other: "%s: %d prób"}`)
	if err != nil {
		t.Fatal(err)
	}
	polish := all.match("fr, pl-PL;q=0.8")
	if all.names[polish] != "Polski" || all.match("fr") != English {
		t.Errorf("matched %q and %q", polish, all.match("fr"))
	}
	for count, want := range map[int64]string{1: "A: 1 próba", 3: "A: 3 próby", 5: "A: 5 prób", 12: "A: 12 prób", 22: "A: 22 próby"} {
		if got := all.text(polish, "%s has %d tries", []any{"A", count}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, broken := range []string{`{one: "%s %d"}`, `{several: "%s %d", other: "%s %d"}`} {
		if _, err := withPolish(broken); err == nil {
			t.Errorf("%s was taken", broken)
		}
	}
	if got := English.Text("%d tries", 1) + ", " + English.Text("%d tries", 0); got != "1 try, 0 tries" {
		t.Errorf("got %q", got)
	}
}

func TestArgumentsThatArePhrasesAreTranslatedToo(t *testing.T) {
	refusal := fault.As(fault.Invalid("missing_field", "%s cannot be empty.", Say("The title")))
	if got := Match("", "fr, zh-CN;q=0.8").Refusal(refusal); got != "标题不能为空。" {
		t.Errorf("got %q", got)
	}
	if got := Match("en", "zh-CN").Refusal(refusal); got != "The title cannot be empty." || refusal.Error() != got {
		t.Errorf("got %q and %q", got, refusal.Error())
	}
}
