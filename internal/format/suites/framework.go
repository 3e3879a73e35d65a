package suites

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/tree"
	"podium/internal/model/spec"
)

// sign is what shows that a file holds tests of a framework.
type sign struct {
	framework     spec.Framework
	name, content *regexp.Regexp
}

// signs are in the order in which they count: pytest also runs unittest's tests, and JUnit 5 those of JUnit 4.
var signs = []sign{
	{
		spec.Pytest,
		regexp.MustCompile(`\.py$`),
		regexp.MustCompile(`(?m)^(import pytest|from pytest |(async )?def test|class Test\w*(\(\)|\(object\))?:)`),
	},
	{spec.Unittest, regexp.MustCompile(`\.py$`), regexp.MustCompile(`\bTestCase\b`)},
	{spec.JUnit5, regexp.MustCompile(`\.java$`), regexp.MustCompile(`\borg\.junit\.jupiter\.`)},
	{spec.JUnit4, regexp.MustCompile(`\.java$`), regexp.MustCompile(`\b(org\.junit|junit\.framework)\.`)},
	{spec.GoTest, regexp.MustCompile(`_test\.go$`), regexp.MustCompile(`"testing"`)},
	{spec.RustTest, regexp.MustCompile(`^tests/[^/]+\.rs$`), regexp.MustCompile(`#\[test\]`)},
	{spec.NodeTest, regexp.MustCompile(`\.[cm]?js$`), regexp.MustCompile(`["']node:test["']`)},
	{
		spec.Makefile,
		regexp.MustCompile(`\.(c|cc|cpp)$`),
		regexp.MustCompile(`#\s*include\s*[<"].*\b(unity\.h|gtest\.h|gmock\.h|catch\w*\.hpp)`),
	},
}

func (s sign) isIn(t *tree.Tree, name string) bool {
	if !s.name.MatchString(name) || path.Ext(name) == ".py" && !s.framework.NamesTestFile(name) || leftovers.MatchString(name) ||
		strings.HasPrefix(name, "node_modules/") {
		return false
	}
	return mentions(t, name, s.content)
}

func mentions(t *tree.Tree, name string, pattern *regexp.Regexp) bool {
	head, err := t.Head(name, 128<<10)
	return err == nil && pattern.Match(head)
}

// frameworkOf returns the framework of which some of the files hold tests, or "".
func frameworkOf(t *tree.Tree, names []string) spec.Framework {
	hasMakefile := slices.ContainsFunc(t.List(""), func(name string) bool { return strings.EqualFold(name, "makefile") })
	for _, s := range signs {
		if (s.framework != spec.Makefile || hasMakefile) && slices.ContainsFunc(names, func(name string) bool { return s.isIn(t, name) }) {
			return s.framework
		}
	}
	return ""
}

func holdsTests(t *tree.Tree, name string) bool {
	return slices.ContainsFunc(signs, func(s sign) bool { return s.isIn(t, name) })
}
