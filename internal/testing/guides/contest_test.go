package guides

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// signInAs signs in with a team's slip.
func (r *reader) signInAs(team string) {
	r.Helper()
	slips, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(r.read("passwords.csv"), "\ufeff"))).ReadAll()
	if err != nil {
		r.Fatal(err)
	}
	slip := slips[slices.IndexFunc(slips, func(row []string) bool { return slices.Contains(row, team) })]
	r.window.Go("/")
	r.open("Sign in")
	r.fill("User name", slip[slices.Index(slips[0], "username")])
	r.fill("Password", slip[slices.Index(slips[0], "password")])
	r.within("main").open("Sign in")
}

func (r *reader) signOut() {
	r.Helper()
	r.window.Click("header .dropdown summary", "")
	r.open("Sign out")
}

func (r *reader) solve(label, file string) {
	r.Helper()
	r.window.Go("/")
	r.openNamed("Spring Cup")
	r.window.ClickAndLoad("main a[href$='/tasks/"+label+"']", "")
	r.choose("Choose files", file)
	r.press("Submit")
	r.within(".receipt").see("Accepted")
}

func TestTheFirstContest(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	testenv.Tool(t, "g++")
	follow(t, "first-contest", func(g *guide) {
		jury := g.administrator("problems.zip", "teams.csv", "sum.py", "stairs.py")
		jury.open("Contests")
		jury.getStarted("A programming contest", "Drop a zip of problems", "problems.zip", "Spring Cup", "Create the contest")
		jury.open("See the checklist")
		// Each task has a wait of its own, since all the solutions together can outlast one on a busy machine.
		for left := 4; left >= 0; left-- {
			jury.window.Wait(fmt.Sprintf("document.querySelectorAll('.finding .info').length <= %d", left))
		}
		jury.see("Ready to run")
		jury.picture("contest-checklist", 400)

		jury.open("Entrants")
		jury.open("Import a list")
		jury.choose("Drop a list here, or choose one", "teams.csv")
		jury.press("Import")
		jury.press("Save as CSV")
		jury.see("Print the slips")
		jury.picture("contest-slips", 560)

		jury.open("Jury")
		jury.within("main").open("Settings")
		jury.fill("Gold medals", "1")
		jury.open("Save")
		jury.open("Desk")
		jury.confirm("Start now")
		jury.see("Freeze now")
		jury.picture("contest-desk", 520)

		team := g.newWindow()
		team.signInAs("Off by One")
		team.solve("A", "sum.py")
		team.picture("contest-task", 600)

		jury.confirm("Freeze now")
		team.signOut()
		team.signInAs("Null Pointers")
		team.solve("A", "sum.py")
		team.solve("C", "stairs.py")
		team.signOut()
		team.openNamed("Spring Cup")
		team.open("Board")
		team.window.See(".board tbody tr:first-child", "Off by One")
		team.window.Wait("document.querySelectorAll('.board .pending').length === 2")
		team.picture("contest-frozen", 460)

		jury.confirm("End now")
		jury.open("Results")
		jury.open("Open the resolver")
		sitetest.Eventually(g, "the gold medal", func() bool {
			jury.window.Press(kb.ArrowRight)
			return jury.window.Eval("document.querySelector('[data-award]').textContent.includes('Null Pointers')") == "true"
		})
		jury.picture("contest-resolver", 560)
		jury.open("Close")
		jury.confirm("Finalize")
		jury.confirm("Unfreeze")
		jury.press("Excel")
		g.saved("*.xlsx")
		team.window.See(".board tbody tr:first-child", "Null Pointers")
	})
}
