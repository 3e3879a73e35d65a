package grading_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

func grade(by *sitetest.Client, contest string, id int64, score float64) {
	by.T.Helper()
	by.Put(fmt.Sprintf("/contests/%s/submissions/%d/grade", contest, id), M{"score": score, "remark": "Noted."})
}

func TestAGradeCountsOnceReleasedAndSurvivesARejudge(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada")
		c.Homework("h", nil, "A")
		c.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 20})
		ada := c.Students[0]
		ada.Submit("h", "A")
		s.Judge(spec.Accepted)
		ada.Submit("h", "A")
		s.Judge(spec.Accepted)
		ada.Post("/contests/h/submissions", M{"task": "B", "source": "Because."}).Expect("by_hand", true, "status", "pending")

		grade(c.Assistant, "h", 2, 62.5)
		c.Assistant.Post("/contests/h/submissions/2/comments", M{"line": 2, "text": "Check what scanf returns."})
		c.Assistant.Try("POST", "/contests/h/submissions/2/comments", M{"line": 9, "text": "x"}).Refused(422, "invalid_line")
		c.Assistant.Try("PUT", "/contests/h/submissions/3/grade", M{"score": 21}).Refused(422, "invalid_score")
		c.Assistant.Get("/contests/h/grades").Expect("rows.0.total", 62.5, "rows.0.cells.1.pending", true)
		ada.Get("/submissions/2/feedback").Expect("grade", "", "comments.#", 0)
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 100)

		c.Teacher.Put("/contests/h/grades/release", M{})
		ada.Get("/submissions/2/feedback").Expect("grade.score", 62.5, "grade.by", "c-assistant", "comments.0.line", 2)
		rejudge := c.Teacher.Post("/contests/h/rejudges", M{"reason": "new tests"}).Text("id")
		s.Judge(spec.WrongAnswer)
		s.Judge(spec.WrongAnswer)
		c.Teacher.Post("/rejudges/"+rejudge+"/apply", M{})
		grade(c.Teacher, "h", 3, 15)
		ada.Get("/submissions/2").Expect("score", 62.5, "graded", true)
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 77.5, "homework.0.out_of", 120)

		c.Teacher.Delete("/contests/h/submissions/2/grade")
		ada.Get("/submissions/2").Expect("score", 0, "verdict", "WA")
		c.Teacher.Delete("/contests/h/grades/release")
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 0)
		c.Teacher.Get(c.Path+"/grades").Expect("rows.0.cells.0.points", 15, "rows.0.total", 12.5)
	})
}

func TestARulingDoesNotUndoAGrade(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	c.Students[0].Submit("h", "A")
	c.Judge(spec.Accepted)
	grade(c.Teacher, "h", 1, 40)
	c.Teacher.Put("/contests/h/grades/release", M{})
	const ruling = "/contests/h/submissions/1/ruling"
	c.Teacher.Try("PUT", ruling, M{"verdict": "AC", "reason": "by eye"}).Refused(409, "already_graded")
	c.Teacher.Put(ruling, M{"ignored": true, "reason": "copied?"})
	c.Teacher.Get(c.Path+"/grades").Expect("rows.0.total", 0)
	c.Teacher.Put(ruling, M{"reason": "it was not"})
	c.Teacher.Get(c.Path+"/grades").Expect("rows.0.total", 40)
}

func TestAWrittenQuestionKeepsItsKind(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c")
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/questions", M{"title": "Why"})
	c.Teacher.Try("PATCH", "/problems/why", M{"kind": "batch"}).Refused(422, "invalid_kind")
}

func TestTheBookWeighsWhatHasOpenedAndExportsNoFormula(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "007", "008")
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,name,section\n007,=1+1,Monday\n008,张三,Friday\n"))
	c.Homework("one", M{"title": "@one"}, "A", "B", "C")
	c.Homework("two", M{"weight": 2}, "A")
	c.Homework("future", M{"starts_at": time.Now().Add(time.Minute), "weight": 50}, "A")
	for i, contest := range []string{"one", "two"} {
		c.Students[i].Submit(contest, "A")
		c.Judge(spec.Accepted)
	}

	// A third of one part in three is 11.11%, and all of two parts 66.67%.
	const want = "\uFEFFUser name,Name,Class section,\"'@one (out of 300, weight 1)\",\"two (out of 100, weight 2)\",Total (%)," +
		"State of @one,State of two,Cheating\r\n" +
		"007,'=1+1,Monday,100,0,11.11,,Not handed in,\r\n008,张三,Friday,0,100,66.67,Not handed in,,\r\n"
	if got := string(c.Assistant.Get(c.Path + "/grades/export").Body); got != want {
		t.Errorf("got\n%s", got)
	}
	book, err := excelize.OpenReader(bytes.NewReader(c.Assistant.Get(c.Path + "/grades/export?format=xlsx&group=Monday").Body))
	c.Must(err)
	rows, err := book.GetRows("Sheet1")
	c.Must(err)
	formula, _ := book.GetCellFormula("Sheet1", "B2")
	if formula != "" || fmt.Sprint(rows[1:]) != "[[007 =1+1 Monday 100 0 11.11  Not handed in]]" {
		t.Errorf("got %q with the formula %q", rows, formula)
	}
}

func TestTheZipHoldsTheSourcesThatCountOrAll(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Teacher.Put(c.Path+"/members/ada", M{"display_name": "../Ada L"})
	c.Homework("h", nil, "A")
	for _, verdict := range []spec.Verdict{spec.Accepted, spec.WrongAnswer} {
		c.Students[0].Submit("h", "A")
		c.Judge(verdict)
	}
	for query, want := range map[string][]string{"": {"ada__Ada_L-1/A/1/main.cpp"},
		"?all=true": {"ada__Ada_L-1/A/1/main.cpp", "ada__Ada_L-1/A/2/main.cpp"}} {
		packed := c.Assistant.Get("/contests/h/sources" + query).Body
		archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		c.Must(err)
		got, _ := fs.Glob(archive, "*/*/*/*")
		if source, _ := fs.ReadFile(archive, want[0]); !slices.Equal(got, want) || string(source) != sitetest.RightCpp {
			t.Errorf("%q gives %q", query, got)
		}
	}
}

func TestInsightCountsScoresFailedTestsAndWhoHasNotStarted(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada", "bob", "cy")
		c.Homework("h", nil, "A")
		for _, student := range c.Students[:2] {
			student.Submit("h", "A")
			s.Record(job.Result{Verdict: spec.WrongAnswer, Score: 35 * spec.Point,
				Tests: []job.TestResult{{Name: "sample/1", Verdict: spec.Accepted}, {Name: "secret/1", Verdict: spec.WrongAnswer}}})
		}
		c.Students[0].Submit("h", "A")
		s.Judge(spec.Accepted)
		c.Assistant.Get("/contests/h/insight").Expect("distribution", "[0 0 0 1 0 0 0 0 0 1]", "mean", 67.5, "not_started.*.user", "[cy]",
			"failed_tests.*.test", "[secret/1]", "failed_tests.0.at_first", 2, "failed_tests.0.still", 1,
			"progress.0.started", 0, "progress.60.started", 2, "progress.60.finished", 1)
	})
}

func TestASourceThatIsNotUnicodeIsShownOnlyInTheChosenEncoding(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	c.Students[0].Post("/contests/h/submissions",
		M{"task": "A", "language": "cpp", "files": []M{{"name": "a.cpp", "base64": []byte("// \xd5\xc5\xc8\xfd\n")}}})
	if page := c.Assistant.Page("/contests/h/jury/grading/1"); !strings.Contains(page, "not Unicode") || strings.Contains(page, "张三") {
		t.Error("the page guesses the encoding")
	}
	if !strings.Contains(c.Assistant.Page("/contests/h/jury/grading/1?charset=GB18030"), "张三") {
		t.Error("the page does not decode the file")
	}
}
