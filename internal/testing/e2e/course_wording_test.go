package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"podium/internal/http/server"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

var (
	contestWords = regexp.MustCompile(
		`(?i)\b(contest|entrant|jury|juror|teams?\b|teammate|player|clarification|virtual|balloon|resolver|projector|CLICS|medal)` +
			`|赛|选手|裁判|队[伍名长员友]|气球|滚榜`)
	inACourse = regexp.MustCompile(`^/(courses/\{course\}|contests/\{contest\}|submissions/|rejudges/|threads/)`)
)

// readable returns the text of a page, its dialogs and its questions, without the top bar, which is the whole site's.
func readable(node *html.Node) (texts []string) {
	if node.Type == html.TextNode {
		return []string{node.Data}
	}
	for _, attribute := range node.Attr {
		if attribute.Key == "hidden" || attribute.Val == "top-bar" {
			return nil
		} else if slices.Contains([]string{"title", "placeholder", "aria-label", "data-confirm", "data-done"}, attribute.Key) {
			texts = append(texts, attribute.Val)
		}
	}
	for child := range node.ChildNodes() {
		texts = append(texts, readable(child)...)
	}
	return texts
}

// busyHomework sets homework in which the first student has handed in and asked, and returns what its addresses need.
func busyHomework(class *sitetest.Class, slug string, settings M) (ids map[string]string) {
	class.Homework(slug, settings, "A")
	path, student := "/contests/"+slug, class.Students[0]
	own, copied := fmt.Sprint(student.Submit(slug, "A")), fmt.Sprint(class.Students[1].Submit(slug, "A"))
	class.Judge(spec.Accepted)
	class.Judge(spec.WrongAnswer)
	question := student.Post(path+"/clarifications", M{"task": "A", "text": "Why?"}).Text("id")
	class.Teacher.Post(path+"/clarifications/"+question+"/answers", M{"text": "Because."})
	batch := class.Teacher.Post(path+"/rejudges", M{"verdict": "WA", "reason": "To be sure."}).Text("id")
	class.Judge(spec.Accepted)
	return map[string]string{
		"contest": slug, "id": own, "first": own, "second": copied,
		"/rejudges/": batch, "/entrants/": class.Teacher.Get(path + "/entrants").Text("entrants.0.id"),
	}
}

func TestACoursesPagesNeverSpeakOfContests(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada", "bob")
	student := class.Students[0]
	thread := student.Post(class.Path+"/forum/threads", M{"title": "Hello", "text": "Hello."}).Text("id")
	list := class.Teacher.Post(class.Path+"/training", M{"title": "Loops"}).Text("id")
	routes, reported := server.Routes(s.Site).Routes(), map[string]bool{}

	readAll := func(values map[string]string) {
		values["course"], values["label"], values["/threads/"], values["/training/"] = "cs", "A", thread, list
		opened := 0
		for _, r := range routes {
			if r.Method != http.MethodGet || !inACourse.MatchString(r.Path) {
				continue
			}
			path := r.Path
			for under, id := range values {
				path = strings.Replace(path, under+"{id}", under+id, 1)
			}
			path = fill(path, values, "unknown")
			for _, reader := range []*sitetest.Client{student, class.Assistant, class.Teacher} {
				for _, language := range []string{"en", "zh-CN"} {
					reply := reader.With("Accept-Language", language).Fetch(http.MethodGet, path, nil)
					page, err := html.Parse(bytes.NewReader(reply.Body))
					s.Must(err)
					if reply.Status == http.StatusOK {
						opened++
					} else if !bytes.Contains(reply.Body, []byte(`data-catalogue="`+language+`-x-`)) && reader != class.Teacher {
						continue // What a reader may not know of is refused in the site's own words.
					}
					for _, text := range readable(page) {
						if contestWords.MatchString(text) && !reported[text] {
							reported[text] = true
							t.Errorf("%s, as %s: %q", path, reader.Name, strings.TrimSpace(text))
						}
					}
				}
			}
		}
		if opened < 100 {
			t.Errorf("only %d pages of %s opened", opened, values["contest"])
		}
	}

	homework := busyHomework(class, "week", nil)
	class.Teacher.Patch("/contests/week", M{"due_at": time.Now(), "ends_at": time.Now()})
	class.Teacher.Put("/contests/week/grades/release", M{})
	readAll(homework)
	readAll(busyHomework(class, "final", M{"exam": true, "starts_at": time.Now().Add(-time.Hour)}))

	student.Try(http.MethodPost, "/contests/final/pause", M{"reason": "x"}).Expect("detail", "Only the course's staff can do that.")
	class.Teacher.Try(http.MethodPost, "/contests/final/resume", M{"reason": "x"}).Expect("detail", "The exam is not paused.")
	s.User("stranger").Try(http.MethodGet, "/contests/week", nil).Expect("detail", "There is no contest called week, or it is private.")
}

func TestAStudentsPageLeavesToTheCourseWhatItDecides(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada")
	class.Homework("week", nil, "A")
	page := class.Teacher.Page("/contests/week/jury/entrants/" + class.Teacher.Get("/contests/week/entrants").Text("entrants.0.id"))
	for _, offered := range []string{"Mark as cheating", `name="starts_at"`, "/help/teaching#the-staffs-pages"} {
		expectText(t, page, offered)
	}
	for _, withheld := range []string{"/passwords", "/members/", "Remove this student", `name="name"`, `name="groups"`} {
		if strings.Contains(page, withheld) {
			t.Errorf("the page has %s", withheld)
		}
	}
}
