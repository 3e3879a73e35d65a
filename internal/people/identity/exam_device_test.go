package identity_test

import (
	"strings"
	"sync"
	"testing"

	"podium/internal/testing/sitetest"
)

func TestAnExamStaysOnItsFirstDeviceUntilTheTeacherReleasesIt(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("exam", M{"exam": true, "one_device": true, "visibility": "private", "entry": "open"}, "A")
		s.Admin.Post("/users", M{"name": "ada", "password": password})
		const task = "/contests/exam/tasks/A"
		laptop, phone := signIn(s, "ada"), signIn(s, "ada")
		laptop.Post("/contests/exam/entrants", M{})
		phone.Get("/contests/exam/tasks")
		device := cookieOf(laptop.Get(task), "podium_device")
		laptop.Submit("exam", "A")
		for _, other := range []*sitetest.Client{phone, s.As("ada")} {
			other.Try("GET", task, nil).Refused(403, "other_device")
			other.Try("GET", "/submissions/1", nil).Refused(403, "other_device")
			other.Try("DELETE", "/contests/exam/devices/ada", nil).Refused(403, "not_jury")
		}
		again := cookieOf(s.Visitor.Post("/session", M{"name": "ada", "password": password}), "podium_session")
		s.Visitor.With("Cookie", again+"; "+device).Get(task)

		s.Admin.Get("/contests/exam/devices").Expect("devices.*.name", "[ada]", "devices.0.refused_address", "127.0.0.1")
		if !strings.Contains(s.Admin.Page("/contests/exam/jury"), "refused on a second device") {
			t.Error("the desk does not show the refusal")
		}
		s.Admin.Delete("/contests/exam/devices/ada")
		var both sync.WaitGroup
		statuses := make([]int, 2)
		for i, browser := range []*sitetest.Client{phone, laptop} {
			both.Go(func() { statuses[i] = browser.Try("GET", task, nil).Status })
		}
		both.Wait()
		if min(statuses[0], statuses[1]) != 200 || max(statuses[0], statuses[1]) != 403 {
			t.Errorf("two devices at once got %v", statuses)
		}
		phone.Try("POST", "/contests/exam/finish", M{})
		laptop.Try("POST", "/contests/exam/finish", M{})
		phone.Get("/submissions/1")
		laptop.Get("/submissions/1")
		s.Admin.Delete("/contests/exam")
	})
}

func TestStartingATimerTiesTheDevice(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("exam", M{"timer_minutes": 30, "one_device": true}, "A")
	s.Admin.Post("/users", M{"name": "ada", "password": password})
	laptop, phone := signIn(s, "ada"), signIn(s, "ada")
	phone.Post("/contests/exam/entrants", M{})
	laptop.Post("/contests/exam/timer", M{})
	phone.Try("GET", "/contests/exam/tasks/A", nil).Refused(403, "other_device")
	laptop.Get("/contests/exam/tasks/A")
}
