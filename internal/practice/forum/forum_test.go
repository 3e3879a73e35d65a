package forum_test

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/practice/forum"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

func TestThreadsAreListedPinnedFirstAndThenByTheirLatestPost(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		ada := s.User("ada")
		for _, title := range []string{"a", "b", "c", "d", "e"} {
			ada.Post("/forum/threads", M{"title": title, "text": "Hello."})
		}
		ada.Post("/threads/3/posts", M{"text": "Again."})
		s.Admin.Patch("/threads/1", M{"pinned": true})
		s.Admin.Patch("/threads/2", M{"pinned": true})
		s.Visitor.Get(
			"/forum/threads",
		).Expect("threads.*.title", "[b a c e d]", "threads.*.replies", "[0 0 1 0 0]", "threads.0.author.name", "ada")
		var walked string
		for after := "0"; after != ""; {
			page := s.Visitor.Get("/forum/threads?limit=1&after=" + after)
			walked, after = walked+page.Text("threads.0.title"), page.Text("next")
		}
		if walked != "baced" {
			t.Errorf("the pages hold %s", walked)
		}
	})
}

func TestAuthorsEditAndModeratorsPinLockAndHide(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		ada, bob := s.User("ada"), s.User("bob")
		ada.Post("/forum/threads", M{"title": "Question", "text": "Why?"})
		bob.Post("/threads/1/posts", M{"text": "Rude words."})

		ada.Patch("/threads/1", M{"title": "Better question"}).Expect("title", "Better question")
		ada.Patch("/posts/1", M{"text": "Why not?"})
		ada.Try("PATCH", "/threads/1", M{"pinned": true}).Refused(403, "not_moderator")
		bob.Try("PATCH", "/threads/1", M{"title": "Mine"}).Refused(403, "not_moderator")
		bob.Try("PATCH", "/posts/1", M{}).Refused(403, "not_author")
		s.Admin.Try("PATCH", "/posts/1", M{"text": "Forged."}).Refused(403, "not_author")

		for range 2 {
			ada.Post("/posts/2/reports", M{"reason": "rude"})
		}
		ada.Get("/forum/reports").Expect("reports.#", 0)
		ada.Try("DELETE", "/posts/2/reports", nil).Refused(403, "not_moderator")
		s.Admin.Get("/forum/reports").Expect("reports.*.reporter", "[ada]", "reports.0.post.text", "Rude words.", "reports.0.post.id", 2)
		s.Admin.Page("/forum/reports")
		s.Admin.Patch("/posts/2", M{"hidden": true})
		s.Admin.Get("/forum/reports").Expect("reports.#", 0)
		ada.Get("/threads/1").Expect("posts.0.text", "Why not?", "posts.1.text", "", "posts.1.edited_at", "")
		bob.Get("/threads/1").Expect("posts.1.text", "Rude words.")
		bob.Try("PATCH", "/posts/2", M{"hidden": false}).Refused(403, "not_moderator")

		s.Admin.Patch("/threads/1", M{"locked": true})
		bob.Try("POST", "/threads/1/posts", M{"text": "More."}).Refused(409, "thread_locked")
		ada.Try("PATCH", "/posts/1", M{"text": "Never mind."}).Refused(409, "thread_locked")
		s.Admin.Post("/threads/1/posts", M{"text": "Enough."})
		s.Admin.Patch("/threads/1", M{"hidden": true}).Expect("locked", true)
		ada.Try("GET", "/threads/1", nil).Refused(404, "thread_not_found")
		ada.Get("/forum/threads").Expect("threads.#", 0)
		s.Admin.Get("/forum/threads").Expect("threads.#", 1)
	})
}

func TestAPrivateProblemsBoardIsItsOwnersAlone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	owner, other := s.User("owner"), s.User("other")
	for _, staff := range []string{"owner", "other"} {
		s.Admin.Patch("/users/"+staff, M{"role": "staff"})
	}
	owner.Post("/problems/import", sitetest.Zip(t, sitetest.SumPackage()))
	owner.Post("/problems/sum/forum/threads", M{"title": "Editorial", "text": "Add them."}).Expect("board.moderates", true)
	other.Try("GET", "/threads/1", nil).Refused(404, "thread_not_found")
	other.Try("POST", "/posts/1/reports", M{"reason": "curious"}).Refused(404, "thread_not_found")
	owner.Patch("/problems/sum", M{"public": true})
	other.Get("/threads/1").Expect("board.moderates", false)
	other.Post("/posts/1/reports", M{"reason": "a spoiler"})
	other.Get("/forum/reports").Expect("reports.#", 0)
	owner.Get("/forum/reports").Expect("reports.#", 1)
	owner.Delete("/posts/1/reports")
	owner.Get("/forum/reports").Expect("reports.#", 0)
	other.Get("/forum/threads").Expect("threads.#", 0)
}

func TestACoursesBoardIsItsMembersAloneAndItsStaffModerate(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		teacher, rival, student := s.User("teacher"), s.User("rival"), s.User("student")
		for _, staff := range []*sitetest.Client{teacher, rival} {
			s.Admin.Patch("/users/"+staff.Name, M{"role": "staff"})
			staff.Post("/courses", M{"slug": staff.Name, "title": "Algorithms"})
		}
		teacher.Put("/courses/teacher/members/student", M{"role": "student"})
		student.Post("/courses/teacher/forum/threads", M{"title": "Deadline", "text": "When is it?"}).Expect("board.moderates", false)
		teacher.Post("/threads/1/posts", M{"text": "On Friday."})
		student.Post("/posts/2/reports", M{"reason": "too soon"})
		teacher.Get("/forum/reports").Expect("reports.#", 1)
		student.Get("/search?q=friday").Expect("results.*.within", "[Algorithms]")
		student.Page("/courses/teacher/forum")
		student.Page("/threads/1")
		for _, stranger := range []*sitetest.Client{rival, s.Visitor} {
			stranger.Try("GET", "/threads/1", nil).Refused(404, "thread_not_found")
			stranger.Get("/search?q=friday").Expect("results.#", 0)
		}
		rival.Get("/forum/reports").Expect("reports.#", 0)
		teacher.Delete("/courses/teacher/members/student")
		student.Get("/notifications").Expect("notifications.#", 0)
	})
}

func TestFollowersAreToldOfRepliesUntilTheyReadThem(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		ada, bob, eve := s.User("ada"), s.User("bob"), s.User("eve")
		ada.Post("/forum/threads", M{"title": "Question", "text": "Why?"})
		expect := func(user *sitetest.Client, unread string) {
			t.Helper()
			user.Get("/notifications").Expect("notifications.*.unread", unread)
			if rings := strings.Contains(user.Page("/notifications"), `id="bell"`); rings != (unread != "[]") {
				t.Errorf("with %s unread, the bell of %s shows: %t", unread, user.Name, rings)
			}
		}
		expect(ada, "[]")
		bob.Post("/threads/1/posts", M{"text": "Because."})
		eve.Put("/threads/1/following", M{"following": true})
		bob.Post("/threads/1/posts", M{"text": "And so on."})
		expect(ada, "[2]")
		expect(eve, "[1]")
		expect(bob, "[]")
		ada.Post("/posts/2/read", M{})
		ada.Post("/posts/1/read", M{})
		expect(ada, "[1]")
		eve.Put("/threads/1/following", M{"following": false})
		expect(eve, "[]")
		s.Admin.Patch("/posts/3", M{"hidden": true})
		expect(ada, "[]")
	})
}

func TestPostsHaveLimitsAndStayText(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := s.User("ada")
	ada.Try("POST", "/forum/threads", M{"title": " ", "text": "x"}).Refused(422, "missing_field")
	ada.Try("POST", "/forum/threads", M{"title": "x", "text": strings.Repeat("长", forum.MaxPost+1)}).Refused(422, "too_long")
	ada.Try("POST", "/forum/threads", M{"title": "x", "text": "a\x00b"}).Refused(422, "invalid_text")
	ada.Get("/forum/threads").Expect("threads.#", 0)
	id := ada.Post("/forum/threads", M{"title": "<b>bold</b>", "text": `"><script>alert(1)</script>`}).Text("id")
	if page := ada.Page("/threads/" + id); strings.Contains(page, "<script>alert") || strings.Contains(page, "<b>bold") {
		t.Error("what was written became markup")
	}
	var last sitetest.Reply
	for range 40 {
		if last = ada.Try("POST", "/threads/"+id+"/posts", M{"text": "More."}); last.Status != 200 {
			break
		}
	}
	last.Refused(429, "too_many_posts")
}

func TestAPostsAddressLeadsToItsPage(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/forum/threads", M{"title": "Long", "text": "First."})
	for range 61 {
		s.Admin.Post("/threads/1/posts", M{"text": "More."})
	}
	for _, id := range []int{1, 30, 31, 60, 61, 62} {
		if !strings.Contains(s.Visitor.Page(fmt.Sprint("/threads/1?post=", id)), fmt.Sprintf(`id="post-%d"`, id)) {
			t.Errorf("post %d is not on its page", id)
		}
	}
}

func TestAThreadIsWrittenAnsweredAndModeratedInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	w := s.Admin.Window()
	w.Go("/forum")
	w.Click("button", "New thread")
	w.Fill("title", "Sums", "text", "Is **this** $a+b$?")
	w.Click("button", "Preview")
	w.See(".prose strong", "this")
	w.ClickAndLoad("button", "Start the thread")
	s.User("ada").Post("/threads/1/posts", M{"text": "It is."})

	w.Go("/forum")
	w.ClickAndLoad("#bell", "1")
	w.ClickAndLoad("main a", "1 new reply")
	w.See(".post .pill", "Unread")
	w.Wait("document.getElementById('bell').hidden")
	w.Fill("text", "Thnaks.")
	w.ClickAndLoad("button.primary", "Reply")
	w.Click("#post-3 button", "Edit")
	w.Fill("text", "Thanks.")
	w.ClickAndLoad("button", "Save")
	w.See("#post-3 .prose", "Thanks.")
	for _, step := range []string{"Pin", "Lock the thread", "Unpin", "Stop following"} {
		w.ClickAndLoad("button", step)
	}
	s.Admin.Get("/threads/1").Expect("pinned", false, "locked", true, "following", false)
}
