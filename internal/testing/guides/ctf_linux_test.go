package guides

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/testing/testenv/podman"
)

// lendBusybox gives the engine the image that the example builds on, made of the host's own busybox, since tests pull nothing.
func lendBusybox(t *testing.T, engine *podman.Engine) {
	image := filepath.Join(t.TempDir(), "busybox.tar")
	pack := exec.Command("sh", "-ec", `mkdir bin; cp "$0" bin; ln -s busybox bin/sh; ln -s busybox bin/httpd; tar -cf "$1" bin`,
		testenv.Tool(t, "busybox"), image)
	pack.Dir, pack.Stderr = t.TempDir(), os.Stderr
	if err := pack.Run(); err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Try("import", image, "docker.io/library/busybox:1.37"); err != nil {
		t.Fatal(err)
	}
}

func (g *guide) visit(address string) string {
	g.Helper()
	reply, err := http.Get(address)
	if err != nil {
		g.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return strings.TrimSpace(string(body))
}

func (r *reader) sendFlag(flag string) {
	r.Helper()
	r.window.Fill("flag", flag)
	r.press("Submit")
	r.window.See("#flag-state .good", "")
}

func TestTheFirstCTF(t *testing.T) {
	t.Parallel()
	sitetest.Binary(t)
	engine := podman.Enter(t)
	if engine == nil {
		return
	}
	lendBusybox(t, engine)
	follow(t, "first-ctf", func(g *guide) {
		jury := g.newWindow()
		jury.window.Go(g.setUp)
		jury.fill("Password", password)
		jury.open("Create")
		jury.download("challenges.zip", "live-challenge.zip")
		jury.open("Contests")
		jury.getStarted("A capture-the-flag contest", "Drop a zip of challenges", "challenges.zip", "Autumn CTF", "Create the CTF")
		jury.open("See the checklist")
		jury.window.Wait("document.querySelectorAll('.finding').length === 2")
		jury.picture("ctf-checklist", 420)

		jury.open("Tasks")
		jury.choose("Drop a zip of challenge.yml folders here, or choose it", "live-challenge.zip")
		jury.window.See("#jury-tasks", "Back Room")
		jury.open("Services")
		jury.see("Ready")
		jury.open("Desk")
		jury.confirm("Start now")

		player := g.newWindow()
		player.window.Go("/")
		player.openNamed("Autumn CTF")
		player.open("Sign up")
		player.fill("User name", "player1")
		player.fill("Password", password)
		player.open("Sign up")
		player.fill("Team name", "Red Team")
		player.open("Enter the contest")
		player.open("Challenges")
		player.window.Click(".tile", "Welcome")
		player.sendFlag("podium{hello_flag}")
		player.window.Press(kb.Escape)
		player.window.See(".tile.solved", "Welcome")
		player.picture("ctf-challenges", 640)

		player.window.Click(".tile", "Back Room")
		player.press("Start")
		player.do("a", player.label("Open it"), "window.address = e.href")
		player.picture("ctf-instance", 640)
		address := player.window.Eval("address")
		if robots := g.visit(address + "robots.txt"); !strings.Contains(robots, "/back-room.txt") {
			g.Errorf("robots.txt says %q", robots)
		}
		player.sendFlag(g.visit(address + "back-room.txt"))
		player.window.Press(kb.Escape)
		jury.open("Services")
		jury.window.See("#services", "Red Team")
		jury.picture("ctf-services", 520)

		jury.open("Tasks")
		jury.confirm("Release now")
		player.window.See(".tile", "Second Wave")
		jury.open("Desk")
		jury.confirm("End now")
		jury.open("Board")
		jury.window.See(".board tbody tr:first-child", "1000")
		sitetest.Eventually(g, "the instance's end", func() bool {
			running, err := engine.Try("ps", "--quiet", "--filter", "label=podium.site")
			return err == nil && running == ""
		})
	}, "--slots", "0", "--containers", engine.URL)
}
