package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"podium/internal/hall/printing"
	"podium/internal/http/route"
	"podium/internal/http/server"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// visit is a page as one caller sees it.
type visit struct {
	caller *sitetest.Client
	path   string
}

var (
	notAPage = regexp.MustCompile(
		`^/(api|static|pictures|ctfd|files|help/files)/|` +
			`^/(healthz|readyz|metrics|sign-in/saml/metadata|lti/(login|jwks|register))$|/grading/next$|^/team/`)
	forCTFs    = regexp.MustCompile(`/(challenges?|flags|webhooks|tasks/new|entry-form|write-ups)$|/pages|\}/entrants/`)
	forShadows = regexp.MustCompile(`/(shadow|verification|organizations)$`)
	forCourses = regexp.MustCompile(`/(grading|insight|similarity|rubrics|regrades|quizzes)`)
)

// everyPage returns a visit to each page of the route table, by the least caller with something to see there.
func (f *furnished) everyPage(routes []route.Route) (visits []visit) {
	for _, r := range routes {
		if r.Method != http.MethodGet || notAPage.MatchString(r.Path) {
			continue
		}
		contest, problem := "icpc", "piles"
		switch {
		case forShadows.MatchString(r.Path):
			contest = "shadow"
		case forCTFs.MatchString(r.Path):
			contest, problem = "ctf", "riddle"
		case forCourses.MatchString(r.Path):
			contest = "h"
		case strings.HasSuffix(r.Path, "/questions"):
			problem = "quiz"
		case strings.HasSuffix(r.Path, "/suite"):
			problem = "suite"
		case strings.HasSuffix(r.Path, "/virtual"):
			contest = "over"
		}
		values := map[string]string{
			"contest": contest, "problem": problem, "course": "cs", "page": "rules", "topic": "judging",
			"label": "A", "name": f.player.Name, "user": f.player.Name,
			"id": f.submission[contest], "first": f.submission["h"], "second": f.copied,
		}
		for list, id := range map[string]string{"/entrants/": f.entrant[contest], "/threads/": f.thread, "/rejudges/": f.batch,
			"/archive/training/": f.lists["/archive/training"], "}/training/": f.lists["/courses/cs/training"],
		} {
			if strings.Contains(r.Path, list) {
				values["id"] = id
			}
		}
		path := fill(r.Path, values, "unknown")
		caller := f.Admin
		if f.player.Fetch(http.MethodGet, path, nil).Status == http.StatusOK {
			caller = f.player
		} else {
			f.Admin.Page(path)
		}
		visits = append(visits, visit{caller, path})
	}
	return visits
}

// otherStates returns the pages that look quite different to another caller, under other rules, empty or refused.
func (f *furnished) otherStates() (visits []visit) {
	for caller, paths := range map[*sitetest.Client][]string{
		f.Visitor: {"/sign-in", "/contests/icpc", "/no-such-page"},
		f.player: {
			"/contests/ctf", "/contests/ctf/board", "/contests/ctf/challenges?task=riddle", "/contests/ctf/tasks/other", "/contests/over/board",
			"/contests/h", "/contests/empty", "/submissions/" + f.submission["h"], "/search?q=annual", "/admin",
			"/contests/h/tasks/B", "/contests/ctf/team",
		},
		f.Admin: {
			"/submissions/" + f.submission["icpc"], "/submissions/" + f.submission["ctf"], "/contests/icpc/clarifications",
			"/contests/ctf/jury/tasks",
			"/contests/ctf/jury/settings", "/contests/h/jury/settings", "/contests/over/jury/results", "/contests/empty/jury",
			"/contests/empty/board", "/contests/shadow/jury", "/contests/shadow/board", "/submissions/" + f.submission["shadow"],
			"/forum/reports", "/threads/" + f.thread, "/submissions/" + f.submission["quiz"],
		},
	} {
		for _, path := range paths {
			visits = append(visits, visit{caller, path})
		}
	}
	return visits
}

// findFaults gives a line for each serious finding of axe-core, and for what is wider than its room.
// Closed dialogs are opened one by one. The dark theme differs only in its colours, and the slow
// rule "region" is never serious.
const findFaults = `(async () => {
	const faults = [];
	const inspect = async (part, name, options = { rules: { region: { enabled: false } } }) => {
		if (part.scrollWidth > part.clientWidth) faults.push(name + " overflows to " + part.scrollWidth + " pixels");
		const { violations } = await axe.run(part, { preload: false, resultTypes: ["violations"], ...options });
		for (const { id, impact, nodes } of violations) {
			if (impact === "serious" || impact === "critical") faults.push(name + " breaks " + id + " at " + nodes[0].html.slice(0, 200));
		}
	};
	const page = document.documentElement;
	page.dataset.theme = "light";
	await inspect(page, "the page");
	page.dataset.theme = "dark";
	await inspect(page, "the dark page", { runOnly: ["color-contrast"] });
	for (const dialog of document.querySelectorAll("dialog[id]:not([open])")) {
		dialog.showModal();
		await inspect(dialog, "the dialog " + dialog.id);
		dialog.close();
	}
	return faults.join("\n");
})()`

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile(filepath.Join(testenv.Root(), "node_modules/axe-core/axe.min.js"))
	if err != nil {
		testenv.Missing(t, "axe-core comes with npm ci: %v", err)
	}
	f := furnish(sitetest.Start(t, func(config *site.Config) { config.PrintCommand = printing.Command{Words: []string{"cat"}} }))
	visits := append(f.everyPage(server.Routes(f.Site.Site).Routes()), f.otherStates()...)

	const windows = 2
	for first := range windows {
		t.Run(fmt.Sprint("window ", first), func(t *testing.T) {
			t.Parallel()
			w := sitetest.OpenWindow(t, f.URL)
			w.Resize(390)
			w.Go("/readyz")
			for i := first; i < len(visits); i += windows {
				v := visits[i]
				w.Eval(fmt.Sprintf(`document.cookie = "podium_session=%s; path=/"`, v.caller.Token))
				w.Go(v.path)
				w.Wait(fmt.Sprintf("location.pathname + location.search === %q", v.path))
				w.Eval(string(axe) + "; true")
				if faults := w.Eval(findFaults); faults != "" {
					t.Errorf("%s:\n%s", v.path, faults)
				}
			}
		})
	}
}
