package architecture

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
	"testing"
)

var features = []string{"practice", "teaching", "ctf", "hall", "authoring"}

func TestOnlyTheTopGroupsJoinFeatures(t *testing.T) {
	imported := map[string]map[string]bool{}
	for _, file := range sources(t) {
		if slices.Contains([]string{"cli", "http", "site", "transfer"}, file.group()) {
			continue
		}
		if imported[file.pkg()] == nil {
			imported[file.pkg()] = map[string]bool{}
		}
		for _, one := range file.Imports {
			group, _, _ := strings.Cut(strings.TrimPrefix(one.Path.Value, `"podium/internal/`), "/")
			if group != file.group() && slices.Contains(features, group) {
				imported[file.pkg()][group] = true
			}
		}
	}
	for pkg, groups := range imported {
		if len(groups) > 1 {
			t.Errorf("%s imports the features %v. Have the site hand it what it needs of them", pkg, slices.Sorted(maps.Keys(groups)))
		}
	}
}

// An if may declare what it tests, or set variables from one call whose error it tests.
func TestNoIfDoesOtherWorkOnTheSide(t *testing.T) {
	for _, file := range sources(t) {
		each(file, func(statement *ast.IfStmt) {
			assignment, assigns := statement.Init.(*ast.AssignStmt)
			if statement.Init == nil || assigns && assignment.Tok == token.DEFINE {
				return
			}
			if assigns && assignment.Tok == token.ASSIGN && len(assignment.Rhs) == 1 && testsOutcome(assignment, statement.Cond) {
				return
			}
			t.Errorf("%s: give the statement before the semicolon a line of its own", file.at(statement))
		})
	}
}

// testsOutcome reports whether a condition looks at the last value of a call, which is its error or its ok.
func testsOutcome(assignment *ast.AssignStmt, condition ast.Expr) bool {
	last := nameOf(assignment.Lhs[len(assignment.Lhs)-1])
	if len(assignment.Lhs) == 1 && !strings.HasSuffix(strings.ToLower(last), "err") {
		return false
	}
	for node := range ast.Preorder(condition) {
		if expression, ok := node.(ast.Expr); ok && nameOf(expression) == last {
			return true
		}
	}
	return false
}
