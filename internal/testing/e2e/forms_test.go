package e2e

import (
	_ "embed"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"podium/internal/hall/printing"
	"podium/internal/http/server"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
)

//go:embed testdata/every-form.js
var tryEveryForm string

var formRoute = regexp.MustCompile(`data-api="[^"]+"`)

func become(w *sitetest.Window, user *sitetest.Client, path string) {
	w.Eval(fmt.Sprintf(`document.cookie = "podium_session=%s; path=/"`, user.Token))
	w.Go(path)
	w.Wait("window.notReloaded = true")
}

func TestNoFormUndoesNewerWorkOrActsTwice(t *testing.T) {
	t.Parallel()
	f := furnish(sitetest.Start(t, func(config *site.Config) { config.PrintCommand = printing.Command{Words: []string{"cat"}} }))
	w := f.Admin.Window()
	seen, edits := map[string]bool{}, []string{}
	// A submission with a grade takes no ruling, so one without comes first.
	ungraded := []visit{{f.Admin, "/submissions/" + f.submission["icpc"]}}
	for _, v := range slices.Concat(ungraded, f.everyPage(server.Routes(f.Site.Site).Routes()), f.otherStates()) {
		// The administrator has every form of a page, but for those of an entrant and an author.
		for _, caller := range []*sitetest.Client{v.caller, f.Admin} {
			known := len(seen)
			for _, route := range formRoute.FindAllString(string(caller.Fetch(http.MethodGet, v.path, nil).Body), -1) {
				seen[route] = true
			}
			if len(seen) == known {
				continue
			}
			become(w, caller, v.path)
			for line := range strings.Lines(w.Eval(tryEveryForm)) {
				if route, ok := strings.CutPrefix(strings.TrimSpace(line), "edits "); ok {
					edits = append(edits, route)
				} else {
					t.Errorf("%s: %s", v.path, line)
				}
			}
		}
	}
	for _, route := range []string{"/contests", "/contests/tasks", "/problems/challenge", "/contests/submissions//grade"} {
		if !slices.Contains(edits, "PATCH "+route) {
			t.Errorf("%s is not among the forms that were tried: %q", route, edits)
		}
	}
	t.Logf("%d forms edit stored values", len(edits))
}

func TestAPatchIsRefusedWhereAStoredValueIsNotTheExpectedOne(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"rules": "ioi", "title": "Old"}, "A")
		const path = "/contests/c"
		freeze := time.Now().Add(time.Minute).Truncate(time.Second)
		asRead := M{"freezes_at": nil, "description": "", "languages": []string{}, "entry": "open"}
		s.Admin.Patch(path, M{"freezes_at": freeze, "expected": asRead})
		s.Admin.Try("PATCH", path, M{"title": "New", "freezes_at": nil, "expected": M{"title": "Old", "freezes_at": nil}}).
			Refused(409, "changed_meanwhile").Expect("stored.freezes_at", freeze.UTC().Format(time.RFC3339), "stored.title", "")
		s.Admin.Get(path).Expect("title", "Old")
		s.Admin.Patch(path, M{"freezes_at": nil, "expected": M{"freezes_at": freeze.In(time.FixedZone("", 3600))}})
		s.Admin.Try("PATCH", path, M{"expected": M{"titel": "Old"}}).Refused(422, "invalid_request")
		s.Admin.Try("PATCH", path, M{"expected": M{"title": 1}}).Refused(422, "invalid_request")

		// Of graders who were given the same submission, one is first.
		graded := fmt.Sprint("/submissions/", s.Entrant("c", "ada").Submit("c", "A"))
		statuses := make([]int, 4)
		var graders sync.WaitGroup
		for score := range statuses {
			graders.Go(func() {
				statuses[score] = s.Admin.Try("PATCH", path+graded+"/grade", M{"score": score, "expected": M{"score": nil}}).Status
			})
		}
		graders.Wait()
		s.Admin.Get(graded+"/feedback").Expect("grade.score", slices.Index(statuses, 200))
		if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 409, 409, 409}) {
			t.Errorf("the graders got %v", statuses)
		}
	})
}

func TestAQuestionThatIsSentAgainIsStoredOnce(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		const path = "/contests/c/clarifications"
		ada := s.Entrant("c", "ada").With("Idempotency-Key", "k")
		ada.Try("POST", path, M{"task": "Z", "text": "Why?"}).Refused(404, "task_not_found")
		replies := make([]sitetest.Reply, 3)
		var sends sync.WaitGroup
		for i := range replies {
			sends.Go(func() { replies[i] = ada.Try("POST", path, M{"text": "Why?"}) })
		}
		sends.Wait()
		for _, reply := range replies {
			reply.OK().Expect("id", replies[0].Int("id"), "text", "Why?")
		}
		ada.Try("POST", path, M{"text": "How?"}).Refused(422, "idempotency_key_reused")
		s.Entrant("c", "bob").With("Idempotency-Key", "k").Post(path, M{"text": "Why?"})
		s.Admin.Get(path).Expect("clarifications.#", 2)
	})
}

const asksBeforeLeaving = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"

func TestTypedWorkOutlastsOtherSavesAndAnEndedSession(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/users", M{"name": "eve", "password": "long enough", "role": "admin"})
	s.Admin.Post("/problems/blank", M{"title": "P", "kind": "interactive"})
	s.Admin.Put("/problems/p/tests", M{"name": "1", "input": "the secret", "sample": true})
	s.Admin.Post("/problems", M{"slug": "riddle", "title": "Riddle", "kind": "flag", "flags": []M{{"value": "one"}}})
	w := s.Admin.Window()
	holds := func(name, value string) {
		t.Helper()
		w.Wait(fmt.Sprintf("window.notReloaded && document.querySelector('[name=%s]').value === %q", name, value))
	}

	become(w, s.Admin, "/problems/riddle/challenge")
	w.Wait("!" + asksBeforeLeaving)
	w.Fill("description", "Typed.")
	s.Admin.Patch("/problems/riddle/challenge", M{"flags": []M{{"value": "corrected"}}})
	w.Choose(".drop input", saved(t, "notes.txt", []byte("x")))
	w.See("td a", "notes.txt")
	holds("description", "Typed.")
	w.Wait(asksBeforeLeaving + " && document.querySelector('[data-key=value]').value === 'corrected'")

	w.Eval(`document.cookie = "podium_session=ended; path=/"; document.body.dataset.user = "eve"`)
	w.Click("button", "Save")
	w.Fill("password", "long enough")
	w.ClickAndLoad("button", "Go on")
	w.Wait("!" + asksBeforeLeaving)
	s.Admin.Get("/problems/riddle/challenge").Expect("description", "Typed.", "flags.0.value", "corrected")

	w.Go("/problems/p/edit")
	w.Fill("kind", "batch")
	w.Click("button", "Save")
	w.See(".consequence", "samples will become secret")
	w.ClickAndLoad("button", "Go on")
	s.Admin.Get("/problems/p").Expect("kind", "batch", "samples", "")

	s.Admin.Put("/problems/p/checker", M{"convention": "testlib", "name": "check.py", "source": "exit(0)\r\n"})
	w.Go("/problems/p/programs")
	w.Wait("window.notReloaded = true")
	w.Eval("document.querySelector('[name=source]').value = 'exit(1)'")
	w.Click(".chips a", "Python")
	w.See(".chips [aria-current]", "Python")
	w.Eval("document.querySelector('[name=starter]').value = 'pass'")
	w.ClickAndLoad("#harness button", "Save")
	holds("source", "exit(1)")
	// The page has the source with other line ends than the stored ones, which is no conflict.
	w.ClickAndLoad("#checker button", "Save")
	s.Admin.Get("/problems/p/judging").Expect("revision.harness.python3.starter", "pass", "revision.checker.program.files.0.size", 7)
	w.Fill("convention", "tokens")
	w.Click("#checker button", "Save")
	w.See(".consequence", "program and its files will be removed")
	w.Click("button", "Cancel")
	s.Admin.Get("/problems/p/judging").Expect("revision.checker.convention", "testlib")
	w.Fill("convention", "testlib")

	w.ClickAndLoad(".tabs a", "Tests")
	w.Click("button", "Type a test")
	w.Fill("name", "1", "input", "2")
	w.Press(kb.Escape)
	w.Click("button", "Type a test")
	w.Click("button", "Save")
	w.See(".consequence", "already a test called 1")
	w.ClickAndLoad("button", "Go on")
	w.See("td a", "2")
	for _, name := range []string{"n, m ≤ 10", "all"} {
		w.Click("button", "Add a subtask")
		w.Fill("name", name, "points", "50")
		w.Eval("document.querySelector('#new-subtask [name=requires]')?.click()")
		w.ClickAndLoad("button", "Save")
	}
	s.Admin.Get("/problems/p/judging").Expect("revision.subtasks.1.requires.0", "n, m ≤ 10")
}

func TestSubmittingIsOneActAndAnOpenPageFollows(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"rules": "ioi"}, "A")
	s.Admin.Post("/contests/c/questions", M{"title": "Essay", "points": 10})
	ada := s.Entrant("c", "ada")
	entrant := "/contests/c/entrants/" + ada.Get("/contests/c").Text("entrant")
	w := ada.Window()
	w.Resize(390)

	become(w, ada, "/contests/c/tasks/A")
	w.Write(sitetest.RightCpp)
	w.Click("button", "Submit")
	w.See(".receipt", "Sent as #1In the queue")
	w.Click("button", "Submit")
	w.See(".receipt", "already sent")
	s.Record(job.Result{Verdict: spec.WrongAnswer, Score: 40 * spec.Point})
	w.See(".receipt", "Wrong answerScore: 40")
	ada.Get("/contests/c/submissions").Expect("submissions.#", 1)
	w.Click("button", "Send it again")
	w.See(".receipt", "Sent as #2")

	end := w.Eval("document.querySelector('.countdown').dataset.until")
	s.Admin.Put("/contests/c/extensions/ada", M{"minutes": 10})
	w.Wait(fmt.Sprintf("Date.parse(document.querySelector('.countdown').dataset.until) - Date.parse(%q) === 600000", end))
	s.Admin.Patch(entrant, M{"banned": true, "reason": "Copied."})
	w.See(".banner", "Copied.")
	s.Admin.Patch(entrant, M{"banned": false})
	w.Wait("!document.querySelector('.banner')")
	s.Admin.Patch("/contests/c/tasks/A", M{"withdrawn": "void", "reason": "Broken."})
	w.See("#refusal", "There is no task A")
	s.Admin.Patch("/contests/c/tasks/A", M{"withdrawn": nil})
	w.Wait("!document.querySelector('#refusal') && window.notReloaded && document.querySelector('[name=source]').value.includes('main')")

	w.Go("/contests/c/tasks/B")
	w.Fill("source", "See the picture.")
	w.Choose("[name=files]", saved(t, "proof.png", []byte("png")))
	w.Click("button", "Submit")
	w.See(".receipt", "Handed in")
	ada.Get("/submissions/3/files").Expect("files.0.name", "answer.txt", "files.1.name", "proof.png")

	s.Contest("ctf", M{"rules": "ctf", "team_size": 2})
	s.Admin.Post("/contests/ctf/challenges", M{
		"slug": "riddle", "label": "r", "title": "Riddle", "flags": []M{{"value": "right"}}, "attempts": 5,
		"points": M{"curve": "linear", "initial": 500, "minimum": 100, "decay": 10},
	})
	bob := s.User("bob")
	s.Admin.Post("/contests/ctf/registrations", M{"members": []string{"ada", "bob"}, "name": "Pair"})
	become(w, ada, "/contests/ctf/tasks/r")
	bob.Post("/contests/ctf/submissions", M{"task": "r", "flag": "wrong"})
	w.See("#flag-state", "4 of 5")
	s.Admin.Patch("/problems/riddle/challenge", M{"description": "Mended.", "hints": []M{{"title": "Late help", "markdown": "Look."}}})
	w.See(".prose", "Mended.")
	w.See(".hint", "Late help")
	for _, name := range []string{"cyd", "dan"} {
		s.Entrant("ctf", name).Post("/contests/ctf/submissions", M{"task": "r", "flag": "right"})
	}
	w.See("[data-value]", "490")

	become(w, ada, "/contests/ctf/challenges")
	w.Click(".tile", "Riddle")
	w.See(".prose", "Mended.")
	w.Eval("history.back()")
	w.Wait("window.notReloaded && !document.querySelector('dialog[open]')")

	become(w, ada, "/contests/ctf/board")
	w.See(".bloods", "cyd")
	s.Admin.Patch("/users/cyd", M{"display_name": "Renamed"})
	w.See(".bloods", "Renamed")
}

func TestTheEditorKeepsAnEarlyLanguageAndShowsNoOutputOfAnInteractiveRun(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	s.Admin.Patch("/problems/sum", M{"kind": "interactive"})
	s.Admin.Put("/problems/sum/interactor", M{"convention": "kattis", "name": "talk.py", "source": "exit(42)"})
	s.Admin.Put("/problems/sum/tests", M{"name": "shown", "input": "1 2", "sample": true})
	w := s.Entrant("c", "ada").Window()
	w.Go("/contests/c/tasks/A")
	w.Write(sitetest.RightCpp)
	w.Click("button", "Run on the samples")
	s.Record(job.Result{Verdict: spec.WrongAnswer, Tests: []job.TestResult{{Verdict: spec.WrongAnswer, EntrantMessage: "Too high."}}})
	w.See("[data-outcome] figure", "Too high.")
	w.Wait("!document.querySelector('[data-module=run] [data-outcome]').textContent.includes('Output')")

	// The form comes anew from the server, and a language is chosen before its script starts.
	kept := w.Eval(`(async () => {
		localStorage.clear();
		localStorage.setItem("language", "cpp");
		const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
		const form = document.importNode(page.querySelector(".editor"), true);
		document.querySelector(".editor").replaceWith(form);
		form.elements.language.value = "python3";
		const script = await import(new URL("submit.js", document.querySelector("script[src$='main.js']").src));
		await script.default(form);
		return form.elements.language.value + " " + localStorage.getItem("language");
	})()`)
	if kept != "python3 python3" {
		t.Errorf("the form and the browser's store have %s", kept)
	}
}

func TestASlipKeepsItsSeatAndAddressOnOneLine(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"title": "Northwestern Europe Regional Programming Contest"})
	w := s.Admin.Window()
	w.Resize(718)
	w.Go("/contests/c/jury/entrants")
	w.ClickAndLoad("a", "Import a list")
	w.Choose("input[type=file]", saved(t, "teams.csv", []byte("team,username,seat\nRed,red,A12\nBlue,blue,A13\n")))
	w.Click("button:enabled", "Import")
	w.See(".slip", "Blue")
	lines := w.Eval(`[".slip header b", ".slip dd"].map((selector) => {
		const text = new Range();
		text.selectNodeContents(document.querySelector(selector));
		return text.getClientRects().length;
	})`)
	if lines != "[1 1]" {
		t.Errorf("the seat and the address take %s lines", lines)
	}
}
