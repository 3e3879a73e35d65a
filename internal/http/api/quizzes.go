package api

import (
	"podium/internal/authoring/editor"
	"podium/internal/core/submission"
	"podium/internal/http/route"
	"podium/internal/teaching/quiz"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /problems/{problem}/questions", route.ProblemEditor, "Read a quiz with its key", a.readQuestions)
		handleBody(a, "PUT /problems/{problem}/questions", route.ProblemEditor, "Replace a quiz's questions and key, and regrade it",
			a.setQuestions)
		handle(a, "GET /contests/{contest}/tasks/{label}/answers", route.Participant, "Read one's saved answers to a quiz", a.readDraft)
		handleBody(a, "PUT /contests/{contest}/tasks/{label}/answers/{question}", route.Participant|route.HandIn,
			"Save an answer, which is handed in when one's time ends", func(c *route.Call, body givenBody) (nothing, error) {
				return nothing{}, a.Quizzes.Save(c, c.Seat, c.Path("label"), c.Path("question"), body.Given, c.ReceivedAt())
			})
		handle(a, "GET /contests/{contest}/tasks/{label}/statistics", route.Observer, "Count the answers to each question of a quiz",
			func(c *route.Call, _ *nothing) (*quiz.Statistics, error) {
				return a.Quizzes.Statistics(c, c.Seat, c.Path("label"))
			})
		handle(a, "GET /submissions/{id}/answers", route.Submitter, "Read a handed-in quiz, with the key once that is shown", a.reviewQuiz)
	})
}

type givenBody struct {
	Given []string `json:"given" doc:"The ids of the choices that are taken, or the text in each blank."`
}

// Sheet is the part of a request that holds the answers to a quiz.
type Sheet struct {
	Answers quiz.Answers `json:"answers,omitempty" doc:"In place of code, for a quiz: by question, the ids of choices or the text in each blank."`
}

// addTo puts the answers, if there are any, among a request's files.
func (s Sheet) addTo(request *submission.Request) {
	if s.Answers != nil {
		request.Files = append(request.Files, s.Answers.Files()...)
	}
}

func (a *api) readQuestions(c *route.Call, _ *nothing) (editor.Questions, error) {
	e, err := a.Editors.Edit(c.User, c.Problem)
	if err != nil {
		return editor.Questions{}, err
	}
	return e.Questions(c)
}

func (a *api) setQuestions(c *route.Call, body editor.Questions) (editor.Questions, error) {
	e, err := a.Editors.Edit(c.User, c.Problem)
	if err == nil {
		err = e.SetQuestions(c, body)
	}
	if err != nil {
		return editor.Questions{}, err
	}
	return e.Questions(c)
}

func (a *api) readDraft(c *route.Call, _ *nothing) (quiz.Draft, error) {
	task, _, err := a.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return quiz.Draft{}, err
	}
	return a.Quizzes.Draft(c, c.Seat, task)
}

func (a *api) reviewQuiz(c *route.Call, _ *nothing) (*quiz.Review, error) {
	review, err := a.Quizzes.Review(c, c.User, c.ID("id"))
	if review == nil && err == nil {
		err = fault.Conflict("not_quiz", "This problem is not a quiz.")
	}
	return review, err
}
