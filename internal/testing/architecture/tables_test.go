package architecture

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"testing"
)

var (
	createTable = regexp.MustCompile(`CREATE TABLE (\w+)`)
	// A table is named after a keyword, or as the target of DB.InsertRows.
	tableInSQL = regexp.MustCompile(`\b(?:FROM|JOIN|INTO|UPDATE)\s+(\w+)|^["` + "`" + `](\w+) \(`)
)

func TestEachTableIsNamedByOnePackage(t *testing.T) {
	users := map[string]map[string]bool{}
	for _, migration := range texts(t, ".sql") {
		for _, match := range createTable.FindAllStringSubmatch(migration, -1) {
			users[match[1]] = map[string]bool{}
		}
	}
	for _, file := range sources(t) {
		// Restoring a backup handles every table, and the benchmark has a database of its own to compare with.
		if file.pkg() == "store/db" || file.pkg() == "cli/bench" {
			continue
		}
		each(file, func(literal *ast.BasicLit) {
			for _, match := range tableInSQL.FindAllStringSubmatch(literal.Value, -1) {
				if packages := users[match[1]+match[2]]; packages != nil && literal.Kind == token.STRING {
					packages[file.pkg()] = true
				}
			}
		})
	}
	if !users["submissions"]["core/submission"] {
		t.Fatal("the search for SQL has missed that of the submissions")
	}
	for table, packages := range users {
		if len(packages) > 1 {
			t.Errorf("the table %s is named by %v. Ask its owner, or read a view that the owner publishes",
				table, slices.Sorted(maps.Keys(packages)))
		}
	}
}

// All arguments of cmp.Or are evaluated, so a later one would go on after an earlier one has failed.
func TestNoWorkFollowsAFailure(t *testing.T) {
	for _, file := range sources(t) {
		each(file, func(call *ast.CallExpr) {
			if nameOf(call.Fun) != "cmp.Or" {
				return
			}
			for _, later := range call.Args[1:] {
				if work, ok := later.(*ast.CallExpr); ok && len(work.Args) > 0 && nameOf(work.Args[0]) == "ctx" {
					t.Errorf("%s: this runs even if what comes before it has failed. Return early instead", file.at(work))
				}
			}
		})
	}
}
