package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func saved(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// setTime types a time in the browser's zone. It has seconds, so that the test need not wait a minute.
func setTime(w *sitetest.Window, field string, at time.Time) {
	w.Wait(fmt.Sprintf("document.querySelector('[name=%s]').step = 1", field))
	w.Fill(field, at.Format("2006-01-02T15:04:05"))
}

// moveToNow has the jury move the freeze or the end to the next whole second, and waits for that.
func moveToNow(jury *sitetest.Window, fields ...string) {
	at := time.Now().Add(time.Second).Truncate(time.Second)
	jury.Go("/contests/spring-cup/jury/settings")
	for _, field := range fields {
		setTime(jury, field, at)
	}
	jury.ClickAndLoad("button", "Save")
	time.Sleep(time.Until(at))
}

func send(team *sitetest.Window, task, source, verdict string) {
	team.Go("/contests/spring-cup/tasks/" + task)
	team.Write(source)
	team.Click("button", "Submit")
	team.See("#latest-submissions", verdict)
}

func TestAContestIsRunFromCreationToCeremonyInPagesAlone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.StartJudge(1)
	const base = "/contests/spring-cup"

	jury := s.Admin.Window()
	jury.Go("/")
	jury.ClickAndLoad("a", "New contest")
	jury.Fill("title", "Spring Cup", "visibility", "public", "entry", "jury", "team_size", "3")
	setTime(jury, "starts_at", time.Now().Add(-30*time.Minute))
	jury.ClickAndLoad("button", "Create")
	pack := saved(t, "sum.zip", sitetest.Zip(t, sitetest.SumPackage()).Content)
	for _, label := range []string{"A", "B"} {
		jury.Choose("form[data-api$='/tasks/import'] input", pack)
		if label == "B" {
			jury.Click("button", "Add as new")
		}
		jury.Wait(fmt.Sprintf("document.querySelector(\"a[href$='/tasks/%s']\")", label))
	}

	jury.Go(base + "/jury/entrants")
	jury.ClickAndLoad("a", "Import a list")
	jury.Choose("input[type=file]", saved(t, "teams.csv", []byte("Team;Username;Seat\r\nRed;red;A1\r\nBlue;blue;A2\r\nCopycats;cats;A3\r\n")))
	jury.Click("button:enabled", "Import")
	jury.See(".slip", "Copycats")
	signIn := func(slip int, name string) *sitetest.Window {
		team := sitetest.OpenWindow(t, s.URL)
		team.Go("/sign-in")
		team.Fill("name", name, "password",
			jury.Eval(fmt.Sprintf("document.querySelectorAll('.slip')[%d].querySelector('dd:last-child').textContent", slip)))
		team.ClickAndLoad("button", "Sign in")
		return team
	}
	red, blue := signIn(0, "red"), signIn(1, "blue")

	jury.Go(base + "/clarifications")
	blue.Go(base + "/clarifications")
	blue.Fill("task", "A", "text", "Can a be negative?")
	blue.Click("button", "Send the message")
	jury.Click("button", "Answer this")
	jury.Fill("text", "It cannot.")
	jury.Click("button", "Send the message")
	blue.See(".answer", "It cannot.")

	jury.Go(base + "/jury/balloons")
	send(red, "A", sitetest.RightCpp, "Accepted")
	jury.See(".balloon", "A1")
	jury.Click("button", "Hand out")
	jury.See("h2", "Handed out")

	red.Go(base + "/board")
	red.See(".board", "Copycats")
	jury.Go(base + "/jury/entrants")
	jury.ClickAndLoad("a", "Copycats")
	jury.Click("button", "Ban")
	jury.Fill("reason", "Not eligible")
	jury.ClickAndLoad("button", "Ban")
	red.Wait("!document.querySelector('[data-table]').textContent.includes('Copycats')")
	red.See("#board-pages", "2 entrants")

	moveToNow(jury, "freezes_at")
	send(blue, "A", sitetest.WrongCpp, "Wrong answer")
	send(blue, "A", sitetest.RightCpp, "Accepted")
	send(blue, "B", sitetest.RightCpp, "Accepted")
	const leader = "document.querySelector('[data-table] tbody tr').textContent.includes(%q)"
	red.Wait(fmt.Sprintf(leader, "Red") + " && document.querySelectorAll('[data-table] td.pending').length === 2")

	moveToNow(jury, "ends_at")
	jury.Go(base + "/jury/results")
	jury.Click("button:enabled", "Finalize")
	jury.ClickAndLoad(".confirm button", "Finalize")
	jury.ClickAndLoad("button", "Open the resolver")
	jury.Wait(fmt.Sprintf(leader, "Red"))
	jury.Press("nn")
	jury.See("[data-award]", "Champion")
	jury.See("[data-award]", "Blue")
	red.Wait(fmt.Sprintf(leader, "Red"))

	jury.ClickAndLoad("a", "Close")
	jury.Click("button", "Unfreeze")
	jury.ClickAndLoad("button", "Unfreeze")
	red.Wait(fmt.Sprintf(leader, "Blue"))
	jury.Eval(
		"fetch([...document.links].find((link) => link.textContent === 'CSV')).then((reply) => reply.text()).then((text) => window.sheet = " +
			"text), true",
	)
	jury.Wait("window.sheet")
	if sheet := strings.Split(strings.TrimSpace(jury.Eval("window.sheet")),
		"\n"); len(sheet) != 3 || !strings.HasPrefix(sheet[1], "1,2,Blue,,2,") ||
		!strings.HasPrefix(sheet[2], "2,1,Red,,1,") {
		t.Errorf("the export is %q", sheet)
	}

	red.Go(base)
	red.ClickAndLoad("a", "Virtual run")
	red.ClickAndLoad("button", "Start now")
	send(red, "B", sitetest.RightCpp, "Accepted")
	red.Go(base + "/virtual")
	red.See(".stats div:nth-child(2)", "1")
	s.Visitor.Get(base+"/board").Expect("final", true, "rows.*.name", "[Blue Red]", "rows.*.solved", "[2 1]")
}
