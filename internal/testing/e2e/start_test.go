package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestEachWayInTakesAFileAndEndsAtALink(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	saved := func(name string, content []byte) string {
		path := filepath.Join(t.TempDir(), name)
		s.Must(os.WriteFile(path, content, 0o644))
		return path
	}
	zipped := func(files fs.FS) string { return saved("upload.zip", sitetest.Zip(t, files).Content) }
	w := s.Admin.Window()
	w.Go("/start")
	drop := func(way, path, title string) {
		w.Choose(way+" input[type=file]", path)
		w.Eval(`document.querySelector("` + way + ` [name=title]").value = "` + title + `"`)
		w.Click(way+" button.primary", "Create")
	}

	drop("#way-course", saved("class.csv", []byte("username,name\nada,Ada\nno spaces!,Bob\n")), "Algorithms")
	w.See("#way-course .form-error", "no spaces!")
	s.Admin.Get("/courses").Expect("courses.#", 0)
	drop("#way-course", saved("class.csv", []byte("\ufeffStudent ID;Full name\r\n007;Ada\r\n008;Bob\r\n")), "Algorithms")
	w.See("#way-course [data-link]", s.URL+"/courses/algorithms")
	s.Admin.Get("/courses/algorithms/members").Expect("members.#", 3)

	// The real challenges are all marked as hidden.
	drop("#way-ctf", zipped(os.DirFS(testenv.Shared(t, "challenges/csictf2020"))), "Spring")
	w.See("#way-ctf [data-link]", s.URL+"/contests/spring")
	s.Admin.Patch("/contests/spring", M{"starts_at": "2020-01-01T00:00:00Z"})
	s.Visitor.Get("/contests/spring/tasks").Expect("tasks.#", 58)

	w.Go("/start")
	drop("#way-ctf", zipped(os.DirFS(testenv.Shared(t, "challenges/tcp1p2023"))), "Autumn")
	w.See("#way-ctf p.notice.warn", "Left out:")

	drop("#way-contest", zipped(sitetest.SumPackage()), "Spring")
	w.See("#way-contest [data-link]", s.URL+"/contests/spring-2")
	w.ClickAndLoad("#way-contest a", "See the checklist")
	w.See(".finding", "It has no accepted solution")
	s.Admin.Post("/contests/spring-2/challenges", M{"title": "Later", "label": "B", "flags": []M{{"value": "f"}}})
	s.Admin.Get("/contests/spring-2/tasks").Expect("tasks.*.label", "[A B]")
}
