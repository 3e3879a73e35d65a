package api_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"podium/internal/http/route"
	"podium/internal/http/server"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

const routesIntroduction = `# Routes

This table has every page and API route, with the three things that it declares. ~make reference~ writes it from the code, and
a test fails while the two differ, so that each change to who may call what shows in a diff. The
[security model](security.md) gives the rules behind it, and ~internal/http/route/access.go~ defines the levels of access.

| In an exam | Someone who sits one may call it | Declared with |
|---|---|---|
| closed | Never | Nothing |
| own exam | Only for that exam | Nothing |
| hand-in | Also where they are an entrant or a student, and not on the jury | ~route.HandIn~ |
| open | Always | ~route.InExams~, or ~route.Always~ to lift the exam's addresses too |

Under "Addresses", "contest" stands for the allowed addresses of the contest that the path or the submission belongs to,
and "exam" for those of the exam that the caller is sitting.

| Route | Access | In an exam | Addresses |
|---|---|---|---|
`

// The table is committed, since a test that asks each route what it declares cannot see a wrong declaration.
func TestTheReferenceOfRoutesIsCurrent(t *testing.T) {
	t.Parallel()
	routes := slices.SortedFunc(slices.Values(server.Routes(sitetest.Start(t).Site).Routes()), func(a, b route.Route) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	var table strings.Builder
	table.WriteString(strings.ReplaceAll(routesIntroduction, "~", "`"))
	for _, r := range routes {
		if r.Access.String() == "" {
			t.Errorf("the access of %s has no name", r.Path)
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", strings.TrimSpace(r.Method+" "+r.Path), r.Access, r.ExamRule(), r.NetworkRule())
	}
	testenv.KeepsPromise(t, "docs/routes.md", table.String(), func(_, _ string) []string { return nil })
}
