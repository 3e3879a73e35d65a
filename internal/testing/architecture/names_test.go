package architecture

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func nameOf(expression ast.Expr) string { return types.ExprString(expression) }

// constantsOf returns the constants of a type in a package, as others write them, with their values.
func constantsOf(t *testing.T, files []source, pkg, typeName string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, file := range files {
		each(file, func(declared *ast.ValueSpec) {
			if file.pkg() == pkg && declared.Type != nil && nameOf(declared.Type) == typeName && len(declared.Values) == 1 {
				found[file.Name.Name+"."+declared.Names[0].Name], _ = strconv.Unquote(nameOf(declared.Values[0]))
			}
		})
	}
	if len(found) == 0 {
		t.Fatalf("%s has no constants of the type %s", pkg, typeName)
	}
	return found
}

func TestNothingSwitchesOnTheNameOfAKindOrOfRules(t *testing.T) {
	files := sources(t)
	kinds, rules := constantsOf(t, files, "model/spec", "Kind"), constantsOf(t, files, "model/event", "Rules")
	for _, file := range files {
		// Another system's format has its own words for the kinds that it knows, and must translate them.
		if file.group() == "format" {
			continue
		}
		check := func(compared ...ast.Expr) {
			named := func(one ast.Expr) bool { return kinds[nameOf(one)] != "" || rules[nameOf(one)] != "" }
			if at := slices.IndexFunc(compared, named); at >= 0 {
				t.Errorf("%s: ask for a trait, and do not compare with %s", file.at(compared[at]), nameOf(compared[at]))
			}
		}
		each(file, func(clause *ast.CaseClause) { check(clause.List...) })
		each(file, func(comparison *ast.BinaryExpr) {
			if comparison.Op == token.EQL || comparison.Op == token.NEQ {
				check(comparison.X, comparison.Y)
			}
		})
	}
}

func TestNoTemplateScriptOrStyleSwitchesOnTheNameOfAKindOrOfRules(t *testing.T) {
	files := sources(t)
	kinds, rules := constantsOf(t, files, "model/spec", "Kind"), constantsOf(t, files, "model/event", "Rules")
	anyOf := func(constants map[string]string) string {
		return "(?:" + strings.Join(slices.Sorted(maps.Values(constants)), "|") + ")"
	}
	name := `"(?:` + anyOf(kinds) + "|" + anyOf(rules) + `)"`
	for extension, pattern := range map[string]string{
		// A comparison, a choice that is written out, or an argument of a shared template.
		".html": `\b(?:eq|ne) (?:[^ (){}]+ |\([^()]*\) )*` + name + `|(?:<option value=|data-choices=|template "[^"]*" )` + name,
		".js":   `(?:[=!]==?|\bcase)\s*` + name + "|" + name + `\s*[=!]==?|"` + anyOf(rules) + `"`,
		// Kinds have names such as "output", which styles use in another sense.
		".css": `\[data-(?:kind|rules)\b|[.#]` + anyOf(rules) + `[^\w-]`,
	} {
		switches := regexp.MustCompile(pattern)
		for file, text := range texts(t, extension) {
			for _, found := range switches.FindAllString(text, -1) {
				t.Errorf("%s: ask for a trait, and do not name a kind or rules as in %s", file, found)
			}
		}
	}
}
