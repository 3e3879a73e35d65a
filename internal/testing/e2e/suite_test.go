package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/site"
	"podium/internal/testing/sitetest"
)

const (
	shopTests = `import unittest, shop
class Shop(unittest.TestCase):
    def test_one(self): self.assertEqual(shop.price(1), 2)
    def test_two(self): self.assertEqual(shop.price(2), 4)
`
	rightShop, halfShop = "def price(count): return 2 * count\n", "def price(count): return 2\n"
)

func awaitReady(t *testing.T, teacher *sitetest.Client, problem string) {
	sitetest.Eventually(t, "the list of tests", func() bool { return teacher.Get(problem+"/judging").At("unfinished") == nil })
}

func TestASuiteGoesFromATeachersFolderToTheGradeBook(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada", "bob")
	class.Homework("h", M{})
	teacher, ada, bob := class.Teacher, class.Students[0], class.Students[1]
	folder := sitetest.Files(map[string]string{"test_shop.py": shopTests, "solution/shop.py": rightShop, "starter/shop.py": "# Yours\n"})
	problem := "/problems/" + teacher.Post("/problems/import", sitetest.Zip(t, folder)).Text("problems.0.slug")
	teacher.Post("/contests/h/tasks", M{"problem": filepath.Base(problem), "label": "A"})

	// What is handed in before the list is fixed waits for it.
	early := bob.Post("/contests/h/submissions", M{"task": "A", "source": rightShop}).Int("id")
	s.StartJudge(1)
	bob.Await(early).Expect("verdict", "AC", "score", 100, "tests.*.name", []string{"test_shop.Shop.test_one", "test_shop.Shop.test_two"})
	bob.Try(
		"POST",
		"/contests/h/submissions",
		M{"task": "A", "files": []M{{"name": "store.py", "source": rightShop}}},
	).Refused(
		422,
		"file_missing",
	)

	teacher.Patch(problem+"/tests", M{"names": []string{"test_shop.Shop.test_one"}, "points": 30})
	teacher.Patch(problem+"/tests", M{"names": []string{"test_shop.Shop.test_two"}, "shown": "after_release"})
	teacher.Post(problem+"/subtasks", M{"name": "later", "points": 0, "aggregate": "sum"})
	teacher.Patch(problem+"/tests", M{"names": []string{"test_shop.Shop.test_two"}, "subtask": "later"})
	teacher.Get(problem+"/judging").Expect("revision.subtasks.*.points", []int{30, 50})
	// A new file keeps the points and the moments that were set.
	teacher.Post(problem+"/suite/files?name=test_shop.py", sitetest.Upload{Content: []byte(shopTests + "# Mended\r\n")})
	awaitReady(t, teacher, problem)

	zipped := sitetest.Zip(t, sitetest.Files(map[string]string{"hw/shop.py": halfShop, "hw/test_shop.py": "", "hw/conftest.py": "x"}))
	path := filepath.Join(t.TempDir(), "hw.zip")
	s.Must(os.WriteFile(path, zipped.Content, 0o600))
	window := ada.Window()
	window.Go("/contests/h/tasks/A")
	window.Wait(`document.querySelector("[name=source]").value === "# Yours\n"`)
	window.Choose("[name=files]", path)
	window.Click("button", "Submit")
	window.See(".receipt", "30")
	id := ada.Get("/contests/h/submissions").Int("submissions.0.id")
	ada.Await(id).Expect("tests.*.name", []string{"test_shop.Shop.test_one"}, "hidden_tests", 1, "score", 30)
	teacher.Put("/contests/h/grades/release", M{})
	window.Go(fmt.Sprint("/submissions/", id))
	window.Click("summary", "test_two")
	window.See("pre", "2 != 4")
	teacher.Get("/contests/h/board?view=jury").Expect("rows.*.name", []string{"bob", "ada"}, "rows.1.score", 30)
}

func TestASuiteWithoutASolutionWaitsForItsTeacherAndItsEnvironment(t *testing.T) {
	t.Parallel()
	libraries := t.TempDir()
	s := sitetest.Start(t, func(config *site.Config) { config.Environments = map[string]string{"course": libraries} })
	s.Must(os.Chmod(libraries, 0o755))
	s.Must(os.WriteFile(filepath.Join(libraries, "rates.py"), []byte("RATE = 2\n"), 0o644))
	s.StartJudge(1)
	s.Contest("c", M{"rules": "ioi"})
	s.Admin.Post("/problems/blank", M{"slug": "shop", "title": "Shop", "kind": "suite"})
	s.Admin.Post("/contests/c/tasks", M{"problem": "shop", "label": "A"})
	s.Admin.Post("/problems/shop/suite/files?name=tests.zip",
		sitetest.Zip(t, sitetest.Files(map[string]string{"hw/test_shop.py": "import rates\n" + shopTests})))
	s.Admin.Patch("/problems/shop/suite", M{"framework": "unittest", "required": []string{"shop.py"}, "environment": "other"})
	s.Admin.Put("/problems/shop/solutions", M{"name": "mine.py", "expected": "accepted", "source": halfShop})

	window := s.Admin.Window()
	window.Go("/problems/shop/suite")
	window.See("#trials", "Missing: environment:other")
	if found := s.Admin.Get("/contests/c/checklist"); !strings.Contains(string(found.Body), "environment:other") {
		t.Errorf("the checklist does not name the environment: %s", found.Body)
	}
	window.Fill("environment", "course")
	window.Click("#suite-settings button", "Save")
	window.Click("button", "Use these 2 tests")
	window.See("#trials", "The suite has 2 tests, worth 100 points.")
	player := s.Entrant("c", "ada")
	player.Await(player.Post("/contests/c/submissions", M{"task": "A", "source": halfShop}).Int("id")).Expect("verdict", "WA", "score", 50)
}
