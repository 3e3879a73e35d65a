package clarification_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/hall/clarification"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const path = "/contests/c/clarifications"

func answers(question int64) string { return fmt.Sprint(path, "/", question, "/answers") }

func TestAnAnswerIsPrivateUntilTheJuryPublishesItWithoutTheAsker(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
		jury, own, rival := s.Admin.Socket("/contests/c/notices"), ada.Socket("/contests/c/notices"), bob.Socket("/contests/c/notices")
		question := ada.Post(path, M{"task": "A", "text": "Is <b>n</b> positive?"}).Int("id")
		jury.Until("notice clarifications")
		own.Until("notice clarifications")
		s.Admin.Get(path+"?waiting=true").Expect("clarifications.*.entrant", []int64{ada.Entrant})
		s.Admin.Get(path+"/latest").Expect("message.id", question)
		bob.Try("POST", answers(question), M{"text": "Sure."}).Refused(403, "not_jury")

		s.Admin.Post(answers(question), M{"text": "Only for you."})
		ada.Get(path).Expect("clarifications.0.answers.*.text", "[Only for you.]", "clarifications.0.waiting", "")
		bob.Get(path).Expect("clarifications.#", 0)
		bob.Get(path+"/latest").Expect("message", "")
		s.Admin.Get(path+"?waiting=true").Expect("clarifications.#", 0)

		s.Admin.Post(answers(question), M{"text": "Yes.", "everyone": true})
		rival.Until("notice clarifications")
		for _, reader := range []*sitetest.Client{bob, s.Visitor} {
			reader.Get(
				path+"?task=a",
			).Expect("clarifications.0.answers.*.text", "[Yes.]", "clarifications.0.entrant", "", "clarifications.0.task", "A")
			if page := reader.Page(path); strings.Contains(page, ">ada<") || !strings.Contains(page, "Is &lt;b&gt;n&lt;/b&gt; positive?") {
				t.Errorf("the page names the asker, or does not show the question as text:\n%s", page)
			}
		}
	})
}

func TestAnAnnouncementWaitsForItsTaskAndMayGoToOneEntrant(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	s.Admin.Patch("/contests/c/tasks/A", M{"releases_at": time.Now().Add(time.Hour)})
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	s.Admin.Post("/contests/c/announcements", M{"task": "A", "text": "n is at most 9."})
	s.Admin.Post("/contests/c/announcements", M{"entrant": ada.Entrant, "text": "Quiet, please."})
	ada.Get(path).Expect("clarifications.*.text", "[Quiet, please.]")
	bob.Get(path).Expect("clarifications.#", 0)
	bob.Try("POST", path, M{"task": "A", "text": "?"}).Refused(404, "task_not_found")

	s.Admin.Patch("/contests/c/tasks/A", M{"releases_at": nil})
	bob.Get(path).Expect("clarifications.*.text", "[n is at most 9.]")
}

func TestQuestionsAreBoundedAndOnlyEntrantsAsk(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Contest("other", nil)
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	s.User("eve").Try("POST", path, M{"text": "?"}).Refused(403, "not_entered")
	bob.Try("POST", path, M{"text": " \n"}).Refused(422, "missing_field")
	bob.Try("POST", path, M{"text": strings.Repeat("?", clarification.MaxText+1)}).Refused(422, "too_long")
	s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", bob.Entrant), M{"banned": true, "reason": "Phone"})
	bob.Try("POST", path, M{"text": "?"}).Refused(403, "banned")

	var last int64
	for range clarification.MaxWaiting {
		last = ada.Post(path, M{"text": "?"}).Int("id")
	}
	if reply := ada.Try("POST", path, M{"text": "?"}); reply.Status != 429 && reply.Text("code") != "too_many_waiting" {
		t.Errorf("one question too many got %d %s", reply.Status, reply.Body)
	}
	next := ada.Get(path+"?limit=15").Expect("clarifications.0.id", last).Text("next")
	ada.Get(path+"?after="+next).Expect("clarifications.#", clarification.MaxWaiting-15)
	s.Admin.Try("POST", fmt.Sprint("/contests/other/clarifications/", last, "/answers"), M{"text": "No."}).Refused(404, "question_not_found")
}

func TestAnAnnouncementAboutATaskReachesThoseWhoseTimerRuns(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"timer_minutes": 60}, "A")
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	ada.Post("/contests/c/timer", M{})
	sitting := ada.Socket("/contests/c/notices")
	s.Admin.Post("/contests/c/announcements", M{"task": "A", "text": "n is at most 9."})
	sitting.Until("notice clarifications")
	bob.Get(path).Expect("clarifications.#", 0)
}

func TestAnOpenPageIsToldOfAnAnnouncementThatAppearsWithItsTask(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		s.Admin.Patch("/contests/c/tasks/A", M{"held": true})
		s.Admin.Post("/contests/c/announcements", M{"task": "A", "text": "n is at most 9."})
		s.Admin.Post("/contests/c/announcements", M{"text": "Welcome."})
		ada := s.Entrant("c", "ada")
		ada.Get(path+"/latest").Expect("message.text", "Welcome.", "count", 1)
		window := ada.Window()
		window.Go(path)
		window.Wait(`Object.keys(localStorage).some((key) => key.startsWith("read "))`)
		window.Go("/contests/c")
		window.Wait(`!document.querySelector(".tabs .marked")`)

		s.Admin.Patch("/contests/c/tasks/A", M{"held": false})
		ada.Get(path+"/latest").Expect("message.text", "Welcome.", "count", 2)
		window.See(".tabs .marked", "Clarifications")
	})
}
