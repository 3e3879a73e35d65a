package grading_test

import (
	"testing"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestAStudentAsksForARegradeOnceAndOnlyOfTheirOwnMark(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada", "bob")
		c.Homework("h", nil, "A")
		ada, bob, why := c.Students[0], c.Students[1], M{"text": "Test 2 is wrong."}
		const first, second = "/contests/h/submissions/1/regrade", "/contests/h/submissions/2/regrade"
		ada.Submit("h", "A")
		ada.Try("POST", first, why).Refused(409, "nothing_to_regrade")
		s.Judge(spec.WrongAnswer)
		ada.Submit("h", "A")
		s.Judge(spec.WrongAnswer)
		bob.Try("POST", first, why).Refused(404, "submission_not_found")
		ada.Post(first, why)
		ada.Try("POST", second, why).Refused(409, "regrade_asked")
		bob.Try("GET", "/contests/h/regrades", nil).Refused(403, "not_jury")
		c.Assistant.Get("/contests/h/regrades").Expect("regrades.#", 1, "regrades.0.name", "ada", "regrades.0.task", "A")

		c.Assistant.Post(first+"/answer", M{"text": "It is right."})
		c.Teacher.Try("POST", first+"/answer", M{"text": "So it is."}).Refused(409, "no_open_regrade")
		ada.Get("/submissions/1/feedback").Expect("regrade.answer", "It is right.")
		ada.Try("POST", first, why).Refused(409, "regrade_asked")
		ada.Post(second, why)
		c.Teacher.Get("/contests/h/regrades?answered=true").Expect("regrades.#", 1, "regrades.0.submission", 1)
		c.Teacher.Delete(c.Path)
	})
}

func TestARegradeIsAskedForAndAnsweredInTheBrowser(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	ada := c.Students[0]
	ada.Submit("h", "A")
	c.Judge(spec.WrongAnswer)
	window := ada.Window()
	window.Go("/submissions/1")
	window.Click("summary", "Ask for a regrade")
	window.Fill("text", "Test <2> is wrong.")
	window.Click("button", "Send the request")
	window.See("#regrade", "not been answered yet")

	window.Eval("document.cookie = 'podium_session=" + c.Assistant.Token + "; path=/'")
	window.Go("/contests/h/jury/grading")
	window.ClickAndLoad(".notice a", "wait for an answer: 1")
	window.See("#regrade-1", "Test <2> is wrong.")
	window.Fill("text", "It is right.")
	window.Click("button", "Send the answer")
	window.See(".empty", "No such requests")
	ada.Get("/submissions/1/feedback").Expect("regrade.answer", "It is right.")
}
