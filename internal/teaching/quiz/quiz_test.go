package quiz_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/teaching/quiz"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const (
	task = "/contests/hw/tasks/A"
	gift = "\ufeff// Saved on Windows\r\n$CATEGORY: $course$/top/Basics\r\n\r\n" +
		"::capital::The capital of France?{=Paris#Yes ~Lyon ~Nice ####Since 987.}\r\n\r\n" +
		"Even numbers{~%50%2 ~%50%4 ~%-100%5}\r\n\r\n" +
		"1 \\= 2{F}\r\n\r\n" +
		"The keyword {=break =%50%return} leaves a loop.\r\n\r\n" +
		"Pi?{#3.14:0.01}\r\n\r\n" +
		"::story::Tell a story.{}\r\n"
)

// setQuiz sets homework whose task A is imported from a file, and returns the path of its problem.
func setQuiz(s *sitetest.Site, settings M, file string) (*sitetest.Class, string) {
	class := s.Class("cs", "ada", "bob")
	class.Homework("hw", settings)
	imported := class.Teacher.Post("/contests/hw/tasks/import", sitetest.Upload{Type: "text/plain", Content: []byte(file)})
	return class, "/problems/" + imported.Expect("problems.0.kind", "quiz").Text("problems.0.slug")
}

// answers turns, for each question in order, texts between bars into what is sent.
func answers(student *sitetest.Client, texts ...string) quiz.Answers {
	var paper struct{ Questions []quiz.Asked }
	student.Get(task).Into(&paper)
	all := quiz.Answers{}
	for i, text := range texts {
		question := paper.Questions[i]
		for one := range strings.SplitSeq(text, "|") {
			for _, choice := range question.Choices {
				if choice.Text == one {
					one = choice.ID
					break
				}
			}
			all[question.ID] = append(all[question.ID], one)
		}
	}
	return all
}

func handIn(student *sitetest.Client, texts ...string) sitetest.Reply {
	return student.Post("/contests/hw/submissions", M{"task": "A", "answers": answers(student, texts...)})
}

func edit(class *sitetest.Class, problem string, change func(quiz M, questions []any)) {
	var whole M
	class.Teacher.Get(problem + "/questions").Into(&whole)
	change(whole, whole["questions"].([]any))
	class.Teacher.Put(problem+"/questions", whole)
	class.Teacher.Try("PUT", problem+"/questions", whole).Refused(409, "changed_meanwhile")
}

func acceptStop(_ M, questions []any) {
	questions[3].(map[string]any)["blanks"] = []M{{"answers": []M{{"text": "stop", "percent": 100}}}}
}

func expectNoKey(t *testing.T, student *sitetest.Client, id string) {
	t.Helper()
	for _, path := range []string{task, "/submissions/" + id} {
		for _, text := range []string{student.Page(path), student.Page("/api/v1" + path), student.Page("/api/v1" + path + "/answers")} {
			if strings.Contains(text, "Since 987") || strings.Contains(text, "3.14") || strings.Contains(text, `"percent"`) {
				t.Errorf("%s shows the key", path)
			}
		}
	}
}

func TestAQuizIsMarkedAndACorrectedKeyRegrades(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		class, problem := setQuiz(s, nil, gift)
		ada, bob := class.Students[0], class.Students[1]
		handIn(ada, "Paris", "2|4", "False", " Break", "3,15").Expect("verdict", "AC", "score", 100)
		id := handIn(bob, "Lyon", "2", "False", "stop").Expect("verdict", "WA", "score", 30).Text("id")
		expectNoKey(t, bob, id)
		bob.Try("POST", "/contests/hw/submissions", M{"task": "A", "answers": M{"none": []string{"x"}}}).Refused(422, "unknown_question")
		bob.Try("POST", "/contests/hw/submissions", M{"task": "A", "answers": answers(bob, "Paris|Lyon")}).Refused(422, "invalid_answer")
		bob.Try("POST", "/contests/hw/submissions", M{"task": "A", "source": "print(1)"}).Refused(422, "answers_expected")

		edit(class, problem, acceptStop)
		bob.Get("/submissions/"+id).Expect("score", 50)
		class.Teacher.Get("/contests/hw/grades").Expect("rows.*.total", "[80 50]")
		class.Teacher.Post("/contests/hw/rebuild", nil).Expect("differences.#", 0)
		class.Assistant.Get(task+"/statistics").Expect("entrants", 2, "questions.*.mean_percent", "[50 75 100 50 50]",
			"questions.0.answers.*.count", "[1 1 0]", "questions.4.skipped", 1)
		class.Teacher.Delete("/courses/cs?force=true")
	})
}

func TestAnExamHoldsScoresUntilTheReleaseAndTheKeyUntilTheEnd(t *testing.T) {
	t.Parallel()
	class, problem := setQuiz(sitetest.Start(t), M{"exam": true, "open_board": true}, gift)
	ada := class.Students[0]
	id := handIn(ada, "Paris", "2|4", "False", "stop").Expect("held", true, "withheld", true, "score", "").Text("id")
	edit(class, problem, acceptStop)
	ada.Get("/submissions/"+id).Expect("score", "")
	ada.Get("/contests/hw/board").Expect("rows.*.score", "[0 0]")
	class.Teacher.Get("/contests/hw/grades").Expect("rows.*.total", "[80 0]")
	class.Teacher.Post("/contests/hw/rebuild", nil).Expect("differences.#", 0)

	class.Teacher.Put("/contests/hw/grades/release", M{})
	ada.Get("/submissions/"+id).Expect("score", 80)
	expectNoKey(t, ada, id)
	class.Teacher.Patch("/contests/hw", M{"due_at": time.Now(), "ends_at": time.Now().Add(time.Millisecond)})
	sitetest.Eventually(t, "the key shows", func() bool { return strings.Contains(ada.Page("/submissions/"+id), "Since 987") })
	class.Teacher.Delete("/contests/hw/grades/release")
	expectNoKey(t, ada, id)
	ada.Try("POST", "/contests/hw/submissions", M{"task": "A", "practice": true, "answers": M{}}).Refused(409, "results_held")
}

func TestSavedAnswersAreHandedInWhenTheTimeEnds(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		class, _ := setQuiz(s, nil, gift)
		ada := class.Students[0]
		given := answers(ada, "Paris", "4")
		for id, answer := range given {
			ada.Put(task+"/answers/"+id, M{"given": answer})
		}
		class.Students[1].Get(task+"/answers").Expect("open", false)
		ada.Get(task+"/answers").Expect("open", true)
		end := time.Now()
		class.Teacher.Patch("/contests/hw", M{"due_at": end, "ends_at": end})
		s.Restart()
		sitetest.Eventually(t, "the draft is handed in", func() bool { return ada.Get("/contests/hw/submissions").Int("submissions.#") == 1 })
		ada.Get("/contests/hw/submissions").Expect("submissions.0.score", 30, "submissions.0.expired", false)
		for id := range given {
			ada.Try("PUT", task+"/answers/"+id, M{"given": []string{}}).Refused(409, "time_over")
		}
	})
}

func TestEachStudentKeepsTheirOwnDraw(t *testing.T) {
	t.Parallel()
	file := "$CATEGORY: sums\n\n"
	for i := range 30 {
		file += fmt.Sprintf("Sum %d{=right ~a ~b ~c}\n\n", i)
	}
	class, problem := setQuiz(sitetest.Start(t), nil, file)
	edit(class, problem, func(whole M, _ []any) { whole["draws"] = M{"sums": 4} })
	ada, bob := class.Students[0], class.Students[1]
	paper := ada.Get(task).Expect("questions.#", 4)
	if ada.Get(task).Text("questions") != paper.Text("questions") || bob.Get(task).Text("questions.*.id") == paper.Text("questions.*.id") {
		t.Error("the draw is not the student's own")
	}
	if paper.Text("questions.*.choices.0.text") == "[right right right right]" {
		t.Error("the choices are not shuffled")
	}
	id := handIn(ada, "right", "right", "right").Expect("score", 75).Text("id")
	edit(class, problem, func(whole M, _ []any) { whole["draws"] = M{"sums": 20} })
	ada.Get("/submissions/"+id).Expect("score", 75)
}

func TestMoodleXMLAndHydroAreMarkedAsTheirFilesSay(t *testing.T) {
	t.Parallel()
	class, _ := setQuiz(sitetest.Start(t), nil, `<?xml version="1.0"?><quiz>
		<question type="multichoice"><questiontext format="html"><text><![CDATA[<p>Pick</p>]]></text></questiontext>
			<defaultgrade>2.0</defaultgrade><single>true</single>
			<answer fraction="100"><text><![CDATA[<p>this</p>]]></text></answer><answer fraction="0"><text>that</text></answer></question>
		<question type="cloze"><questiontext><text>{1:SA:=cat~%50%dog#No} {2:NM:=2:0.5} {1:MC:no~=yes}</text></questiontext></question>
		<question type="matching"><questiontext><text>Match</text></questiontext><defaultgrade>4</defaultgrade>
			<subquestion><text>a</text><answer><text>1</text></answer></subquestion>
			<subquestion><text>b</text><answer><text>2</text></answer></subquestion></question>
		<question type="essay"><name><text>Story</text></name></question></quiz>`)
	ada := class.Students[0]
	handIn(ada, "this", "dog|2.5|yes", "1|1").Expect("score", 75)

	class.Teacher.Post("/contests/hw/tasks/import", sitetest.Zip(t, sitetest.Files(map[string]string{
		"problem.yaml": "title: Basics",
		"problem_zh.md": "1+1 = {{ input(1) }}\n\nPick\n{{ select(2) }}\n- x\n- y\n\nPick more\n\n{{ multiselect(3) }}\n\n- p\n- q\n- r\n\n" +
			"```\nf({{ input(4-1) }})\ng({{ dropdown(4-2)[u, v] }})\n```\n\n| a | {{ input(5) }} |\n|-|-|\n| b | {{ input(6) }} |\n",
		"testdata/config.yaml": "type: objective\nanswers: {'1': [2, 10], '2': [B, 20], '3': [[A, B], 25], 4-1: {n: 38, m: 5}, 4-2: [v, 5], " +
			"5: [x, 1], 6: [y, 1]}",
	})))
	ada.Get("/contests/hw/tasks/B").Expect("questions.*.id", "[1 2 3 4-1 4-2 5 6]", "questions.2.choices.*.text", "[p q r]",
		"questions.6.text", "**(6)**")
	sheet := quiz.Answers{"1": {"2"}, "2": {"B"}, "3": {"A"}, "4-1": {"m"}, "4-2": {"B"}}
	ada.Post("/contests/hw/submissions", M{"task": "B", "answers": sheet}).Expect("score", 52)

	broken := sitetest.Upload{Type: "text/plain", Content: []byte("One{T}\nTwo{F}\n")}
	class.Teacher.Try("POST", "/problems/import", broken).Refused(422, "invalid_gift")
}

func TestAQuizIsWrittenAndAnsweredInTheBrowser(t *testing.T) {
	t.Parallel()
	class := sitetest.Start(t).Class("cs", "ada")
	class.Homework("hw", nil)
	class.Teacher.Post("/problems/blank", M{"title": "Short", "kind": "quiz"}).Expect("ready", false)
	class.Teacher.Post("/contests/hw/tasks", M{"problem": "short"})
	w := class.Teacher.Window()
	w.Go("/problems/short/questions")
	w.Click("button", "+ Short text")
	w.Eval(`document.querySelectorAll("[name=text]").forEach((f, i) => {
		f.value = ["Say it", "hello"][i]; f.dispatchEvent(new Event("input")) })`)
	w.Click("button.primary", "Save")
	w.See("#toasts", "Saved.")

	w = class.Students[0].Window()
	w.Go(task)
	w.Fill("q-"+class.Students[0].Get(task).Text("questions.0.id"), "Hello")
	w.See("[data-state]", "Saved.")
	w.Go(task)
	w.Click("form.quiz button.primary", "Hand in")
	w.See("#latest-submissions", "100")
}
