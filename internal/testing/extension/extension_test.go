package extension

import (
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

type M = sitetest.M

// start runs a site with the contest "toy", whose task A is the problem "word".
func start(t *testing.T) *sitetest.Site {
	t.Helper()
	s := sitetest.Start(t)
	// This is the one line that a real kind adds to site.connect.
	s.Submissions.DecideWith(vowels, decideVowels)
	s.Admin.Post("/problems/blank", M{"title": "Word", "kind": vowels}).Expect("slug", "word", "kind", vowels, "ready", true)
	s.Contest("toy", M{"rules": "one-shot"})
	s.Admin.Post("/contests/toy/tasks", M{"problem": "word", "label": "A"})
	return s
}

func answer(entrant *sitetest.Client, text string) sitetest.Reply {
	return entrant.Post("/contests/toy/submissions", M{"task": "A", "source": text})
}

func TestANewKindAndNewRulesWorkThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := start(t)
	ada, bob := s.Entrant("toy", "ada"), s.Entrant("toy", "bob")

	answer(ada, "banana bread").Expect("status", "done", "verdict", "WA", "score", 40)
	answer(ada, "education").Expect("verdict", "AC", "score", 100)
	answer(bob, "audio").Expect("score", 80)
	ada.Try("POST", "/contests/toy/submissions", M{"task": "A", "source": strings.Repeat("a", 2000)}).Refused(413, "source_too_large")

	expectBoard := func() {
		t.Helper()
		s.Visitor.Get("/contests/toy/board").Expect("rules", "one-shot", "rows.*.name", "[bob ada]", "rows.*.score", "[80 40]")
	}
	expectBoard()
	s.Admin.Post("/contests/toy/rebuild", nil).Expect("differences.#", 0)

	// A rejudge is for workers, and must leave alone what the request has decided.
	s.Admin.Try("POST", "/contests/toy/rejudges", M{}).Refused(422, "nothing_to_rejudge")

	s.Admin.Patch("/problems/word", M{"public": true, "source_kb": 2})
	s.Admin.Post("/problems/word/submissions", M{"source": "sequoia"}).Expect("verdict", "AC")

	s.Restart()
	expectBoard()
}

func TestANewKindAndNewRulesShowOnThePages(t *testing.T) {
	t.Parallel()
	s := start(t)
	ada := s.Entrant("toy", "ada")
	sent := answer(ada, "banana bread").Text("id")
	s.Admin.Patch("/problems/word", M{"public": true})

	const kindOffer, rulesOffer = "Vowel hunt: a word with all five</option>", "One shot: the first submission counts</option>"
	for _, page := range []struct {
		reader           *sitetest.Client
		path, has, lacks string
	}{
		{s.Admin, "/library", `<option value="vowels">` + kindOffer, ""},
		{s.Admin, "/new/contest", `<option value="one-shot">` + rulesOffer, ""},
		{s.Admin, "/start", rulesOffer, ""},
		{s.Admin, "/problems/word/edit", `<option value="vowels" selected>`, `name="time_ms"`},
		{s.Admin, "/problems/word/edit", `name="source_kb"`, "Kattis package"},
		{s.Admin, "/problems/word/text", `href="/problems/word/revisions"`, `href="/problems/word/tests"`},
		{s.Admin, "/problems/word/revisions", "In use", ""},
		{s.Admin, "/contests/toy/jury", "On the board", ""},
		{s.Admin, "/contests/toy/jury/settings", `<option value="one-shot" selected>`, "penalty_minutes"},
		{s.Admin, "/contests/toy/jury/tasks", `href="/problems/word/edit"`, "Not ready"},
		{s.Admin, "/contests/toy/jury/checklist", "Before the contest", "To mend"},
		{s.Admin, "/contests/toy/jury/submissions", "Wrong answer", ""},
		{s.Admin, "/contests/toy/jury/grading/" + sent, "banana bread", ""},
		{s.Admin, "/submissions/" + sent, "banana bread", "Rejudge this submission"},
		{ada, "/", ">ONE<", ""},
		{ada, "/archive", "Vowel hunt", ""},
		{ada, "/contests/toy", "Only your first submission counts.", ""},
		{ada, "/contests/toy/tasks/A", "<b>Vowel hunt</b>", "Run on the samples"},
		{ada, "/contests/toy/tasks/A", "Type your answer", "Memory"},
		{ada, "/submissions/" + sent, "<b>40</b>", ""},
		{ada, "/contests/toy/board", `<td class="total">40</td>`, "Penalty"},
	} {
		html := page.reader.Page(page.path)
		if !strings.Contains(html, page.has) {
			t.Errorf("%s lacks %s", page.path, page.has)
		}
		if page.lacks != "" && strings.Contains(html, page.lacks) {
			t.Errorf("%s has %s", page.path, page.lacks)
		}
	}
}

func TestANewKindIsAnsweredInTheBrowserAndItsBoardFollowsTheRules(t *testing.T) {
	t.Parallel()
	s := start(t)
	bob, w := s.Entrant("toy", "bob"), s.Entrant("toy", "ada").Window()

	// The board is opened under other rules, so that only its script can know how to draw the new ones.
	s.Admin.Patch("/contests/toy", M{"rules": "icpc"})
	w.Go("/contests/toy/board")
	w.See("[data-when=live]", "Live")
	w.See("[data-table] th.minor", "Penalty")
	s.Admin.Patch("/contests/toy", M{"rules": "one-shot"})
	w.See("[data-table] th.total", "Score")
	answer(bob, "audio")
	w.See("[data-table] tbody tr:first-child .total", "80")

	w.Go("/contests/toy/tasks/A")
	w.Fill("source", "banana bread")
	w.Click("form.editor button.primary", "Submit")
	w.See("#latest-submissions", "40")
}
