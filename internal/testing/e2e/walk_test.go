package e2e

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// M is a JSON object to send.
type M = sitetest.M

func TestANewcomerMovesUpTheDemoBoardInASecondWindow(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "g++")
	server := sitetest.Spawn(t, "serve", "--demo", "--data", t.TempDir(), "--listen", "127.0.0.1:0")
	url := server.URL()
	if strings.Contains(server.Log(), "will not judge") {
		testenv.Missing(t, "this host cannot judge: %s", server.Log())
	}

	player := sitetest.OpenWindow(t, url)
	player.Go("/")
	player.ClickAndLoad("a", "Demo contest")
	player.ClickAndLoad("a", "Sign up")
	player.Fill("name", "zz-newcomer", "password", "correct horse")
	player.ClickAndLoad("button", "Sign up")
	player.ClickAndLoad("button", "Enter the contest")

	watcher := sitetest.OpenWindow(t, url)
	watcher.Go("/contests/demo/board")
	watcher.See(".pill", "Live")
	const row = "[...document.querySelectorAll('.board tbody tr')].find((row) => row.textContent.includes('zz-newcomer'))"
	watcher.Wait(row)
	watcher.Eval("window.notReloaded = true")

	player.ClickAndLoad("a", "Two Piles")
	player.See(".katex, .math", "")
	player.Write(sitetest.WrongCpp)
	player.Click("button", "Submit")
	player.See("#latest-submissions", "Wrong answer")
	watcher.Wait(row + ".querySelector('.failed')")

	place := watcher.Eval(row + ".sectionRowIndex")
	player.Write(sitetest.RightCpp)
	player.Click("button", "Submit")
	player.See("#latest-submissions", "Accepted")
	watcher.Wait(
		fmt.Sprintf(
			"window.notReloaded && %[1]s.sectionRowIndex < %[2]s && %[1]s.querySelector('.solved, .first')?.textContent.includes('2 tries')", row,
			place),
	)
}

func TestTheFirstStartsLinkCreatesTheAdministratorOnce(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	server := sitetest.Spawn(t, "serve", "--slots", "0", "--data", data, "--listen", "127.0.0.1:0")
	url, code := server.URL(), server.Find(`/setup#(\S+)\n`)

	window := sitetest.OpenWindow(t, url)
	window.Go("/setup#" + code)
	window.Fill("name", "root", "password", "correct horse")
	window.ClickAndLoad("button", "Create")
	window.See("a", "New contest")

	visitor := sitetest.NewClient(t, url, "")
	visitor.Try("POST", "/setup", M{"code": code, "name": "second", "password": "correct horse"}).Refused(403, "invalid_link")
	token, _, _ := sitetest.Run(t, "admin", "token", "--data", data)
	sitetest.NewClient(t, url, strings.TrimSuffix(token, "\n")).Get("/session").Expect("name", "root", "role", "admin")
}
