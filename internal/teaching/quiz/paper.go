package quiz

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Answers holds, by a question's id, the ids of the choices that are taken or the text in each blank. As a sheet
// that was handed in, it names every question that was asked.
type Answers map[string][]string

// Files returns the answers as a submission holds them.
func (a Answers) Files() []submission.File {
	text, _ := json.MarshalIndent(a, "", " ") // Strings can always be encoded.
	return submission.InMemory(job.File{Name: "answers.json", Content: text})
}

var errNoSheet = fault.Invalid("answers_expected", "A quiz takes answers to its questions, not a program or a file.")

func readSheet(files []submission.File) (sheet Answers, err error) {
	if len(files) != 1 {
		return nil, errNoSheet
	}
	text, err := files[0].Head(files[0].Size)
	if err == nil && (json.Unmarshal(text, &sheet) != nil || sheet == nil) {
		return nil, errNoSheet
	}
	return sheet, err
}

func questionsOf(revision *spec.Revision) []spec.Question {
	if revision.Quiz == nil || !revision.Kind.Traits().AsksQuestions() {
		return nil
	}
	return revision.Quiz.Questions
}

// A seed decides which questions one sitter gets, and the order of their choices.
type seed string

func seedOf(taskID, entrantID, userID int64) seed {
	if entrantID == 0 {
		return seed(fmt.Sprint("user ", userID))
	}
	return seed(fmt.Sprint("task ", taskID, " entrant ", entrantID))
}

// compare orders ids by a hash, so that the order says nothing of the setter's, and an edit of other things keeps it.
func (s seed) compare(a, b string) int {
	first, second := sha256.Sum256([]byte(string(s)+"/"+a)), sha256.Sum256([]byte(string(s)+"/"+b))
	return bytes.Compare(first[:], second[:])
}

// draw returns the sitter's questions, in the quiz's order.
func (s seed) draw(revision *spec.Revision) []spec.Question {
	pools, leftOut := map[string][]string{}, map[string]bool{}
	for _, question := range questionsOf(revision) {
		if revision.Quiz.Draws[question.Pool] > 0 {
			pools[question.Pool] = append(pools[question.Pool], question.ID)
		}
	}
	for pool, ids := range pools {
		slices.SortFunc(ids, s.compare)
		for _, id := range ids[revision.Quiz.Draws[pool]:] {
			leftOut[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(questionsOf(revision)), func(question spec.Question) bool { return leftOut[question.ID] })
}

// choices returns a question's choices in the sitter's order.
func (s seed) choices(question spec.Question) []spec.Choice {
	if !question.Shuffle {
		return question.Choices
	}
	return slices.SortedFunc(slices.Values(question.Choices), func(a, b spec.Choice) int {
		return s.compare(question.ID+"/"+a.ID, question.ID+"/"+b.ID)
	})
}

// Asked is a question without its key.
type Asked struct {
	ID      string     `json:"id"`
	Text    string     `json:"text" doc:"Markdown."`
	Points  spec.Score `json:"points" doc:"Its weight among the questions."`
	Several bool       `json:"several,omitempty" doc:"More than one choice can be taken."`
	Choices []Offered  `json:"choices,omitempty"`
	Blanks  []Field    `json:"blanks,omitempty"`
}

// Offered is a choice without its worth.
type Offered struct {
	ID   string `json:"id"`
	Text string `json:"text" doc:"Markdown."`
}

// Field is a blank without its answers.
type Field struct {
	Label   string   `json:"label,omitempty" doc:"Markdown."`
	Number  bool     `json:"number,omitempty"`
	Options []string `json:"options,omitempty" doc:"If there are any, the answer is one of them."`
}

func (s seed) ask(question spec.Question) Asked {
	asked := Asked{ID: question.ID, Text: question.Text, Points: question.Points, Several: question.Several != ""}
	for _, choice := range s.choices(question) {
		asked.Choices = append(asked.Choices, Offered{choice.ID, choice.Text})
	}
	for _, blank := range question.Blanks {
		asked.Blanks = append(asked.Blanks, Field{blank.Label, blank.Number, slices.Sorted(slices.Values(blank.Options))})
	}
	return asked
}

// fill returns the sheet of a sitter's answers, or refuses those that the questions do not take.
func fill(questions []spec.Question, answers Answers) (Answers, error) {
	sheet := Answers{}
	for _, question := range questions {
		if err := checkAnswer(question, answers[question.ID]); err != nil {
			return nil, err
		}
		sheet[question.ID] = append([]string{}, answers[question.ID]...)
	}
	for id := range answers {
		if sheet[id] == nil {
			return nil, fault.Invalid("unknown_question", "You have no question %.80q. Load the quiz again.", id)
		}
	}
	return sheet, nil
}

func checkAnswer(question spec.Question, given []string) error {
	most := max(len(question.Blanks), 1)
	if question.Several != "" {
		most = max(most, len(question.Choices))
	}
	if len(given) > most {
		return fault.Invalid("invalid_answer", "Too many answers to the question %s: the limit is %d.", question.ID, most)
	}
	for _, one := range given {
		switch {
		case len(one) > spec.MaxTypedBytes:
			return fault.TooLarge("answer_too_long", "An answer can have at most %d bytes.", spec.MaxTypedBytes)
		case strings.ContainsRune(one, 0):
			return fault.Invalid("invalid_text", "Text must be UTF-8 and cannot hold a NUL character.")
		case len(question.Choices) > 0 && !slices.ContainsFunc(question.Choices, func(choice spec.Choice) bool { return choice.ID == one }):
			return fault.Invalid("invalid_answer", "The question %s has no choice %.80q. Load the quiz again.", question.ID, one)
		}
	}
	return nil
}
