package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/text/fault"
)

// The most that a quiz may hold.
const (
	MaxQuestions = 2000
	// MaxQuestionParts bounds a question's choices and its blanks, and a blank's options and answers.
	MaxQuestionParts = 100
	// MaxTypedBytes bounds what is typed into one blank.
	MaxTypedBytes = 1000
)

// Quiz is a list of questions with their key.
type Quiz struct {
	Results   Showing    `json:"results,omitempty" enum:"release,at_once" doc:"By default the score shows at once but in an exam, and the key after the release."`
	Questions []Question `json:"questions"`
	// Draws is by the name of a pool. All questions of any other pool are asked.
	Draws map[string]int `json:"draws,omitempty" doc:"How many questions each entrant gets from a pool."`
}

// Showing says when entrants learn how they did in a quiz.
type Showing string

// The showings.
const (
	// ScoreAtOnce is AtRelease in an exam. Elsewhere only the key waits for the release.
	ScoreAtOnce Showing = ""
	AtRelease   Showing = "release"
	AllAtOnce   Showing = "at_once"
)

// Question is answered either by choosing or by filling in blanks.
type Question struct {
	// ID is what stored answers know the question by, so an edit keeps it. So it does a choice's.
	ID   string `json:"id,omitempty" doc:"Given to a new one. Keep it in every edit."`
	Text string `json:"text" doc:"Markdown."`
	// Points weighs the question against the others that an entrant gets.
	Points      Score  `json:"points"`
	Pool        string `json:"pool,omitempty"`
	Explanation string `json:"explanation,omitempty" doc:"Markdown, shown with the key."`

	Choices []Choice `json:"choices,omitempty"`
	Shuffle bool     `json:"shuffle,omitempty"`
	// Several is empty where only one choice can be taken.
	Several Marking `json:"several,omitempty" enum:"even,whole,sum" doc:"Lets several choices be taken, and says how they are marked."`
	// PartPercent is for MarkWhole.
	PartPercent float64 `json:"part_percent,omitempty" doc:"Under whole, what some of the right choices earn without a wrong one."`

	Blanks []Blank `json:"blanks,omitempty"`
}

// Marking says what several choices earn together. A choice is right if its percentage is above 0.
type Marking string

// The markings.
const (
	// MarkEven gives the share of the right choices that are taken, less that of the wrong ones.
	MarkEven Marking = "even"
	// MarkWhole gives all for exactly the right choices.
	MarkWhole Marking = "whole"
	// MarkSum adds up the percentages.
	MarkSum Marking = "sum"
)

// Choice is one answer that is offered.
type Choice struct {
	ID      string  `json:"id,omitempty"`
	Text    string  `json:"text" doc:"Markdown."`
	Percent float64 `json:"percent,omitempty" doc:"From -100 to 100."`
}

// Blank is one field of a question.
type Blank struct {
	Label string `json:"label,omitempty" doc:"Markdown."`
	// Options make the field a list to pick from.
	Options []string `json:"options,omitempty"`
	Weight  float64  `json:"weight,omitempty" doc:"Against the question's other blanks; 1 by default."`
	Number  bool     `json:"number,omitempty"`
	// MatchCase and Wildcards are for texts.
	MatchCase bool `json:"match_case,omitempty"`
	Wildcards bool `json:"wildcards,omitempty" doc:"A * in an answer stands for any text."`
	// Answers are tried in order, and the first that fits counts.
	Answers []BlankAnswer `json:"answers"`
}

// BlankAnswer is something that may be typed into a blank, with what it earns.
type BlankAnswer struct {
	Text      string  `json:"text"`
	Tolerance float64 `json:"tolerance,omitempty"`
	Percent   float64 `json:"percent"`
}

// ParseNumber reads a number as people type it, with a decimal point or comma.
func ParseNumber(text string) (number float64, ok bool) {
	number, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-", " ", "").Replace(strings.TrimSpace(text)), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// GiveIDs names the questions and choices that have no id. An id follows from the text and not from the place,
// which would tell the right choice of a shuffled question.
func (q *Quiz) GiveIDs() {
	questions := map[string]bool{}
	for _, question := range q.Questions {
		questions[question.ID] = true
	}
	for i := range q.Questions {
		question, choices := &q.Questions[i], map[string]bool{}
		giveID(&question.ID, question.Text, questions)
		for _, choice := range question.Choices {
			choices[choice.ID] = true
		}
		for j := range question.Choices {
			giveID(&question.Choices[j].ID, question.Choices[j].Text, choices)
		}
	}
}

func giveID(id *string, text string, taken map[string]bool) {
	for sum := sha256.Sum256([]byte(text)); *id == ""; sum = sha256.Sum256(sum[:]) {
		if free := hex.EncodeToString(sum[:4]); !taken[free] {
			*id, taken[free] = free, true
		}
	}
}

var quizID = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`)

// validate passes a nil quiz, which is only unfinished. Its refusals never quote the key.
func (q *Quiz) validate() error {
	switch {
	case q == nil:
		return nil
	case len(q.Questions) > MaxQuestions:
		return fault.TooLarge("too_many_questions", "A quiz can have at most %d questions.", MaxQuestions)
	case !slices.Contains([]Showing{ScoreAtOnce, AtRelease, AllAtOnce}, q.Results):
		return fault.Invalid("invalid_quiz", "%q is not a time at which results show. Use release or at_once.", string(q.Results))
	}
	ids, pools := map[string]bool{}, map[string]int{}
	for i, question := range q.Questions {
		if err := cmp.Or(claimID(question.ID, ids), question.Validate()); err != nil {
			return fault.Invalid("invalid_question", "Question %d: %s", i+1, fault.As(err))
		}
		pools[question.Pool]++
	}
	for pool, count := range q.Draws {
		if pool == "" || count < 1 || count > pools[pool] {
			return fault.Invalid("invalid_quiz", "The pool %q has %d questions, so %d cannot be drawn from it.", pool, pools[pool], count)
		}
	}
	return nil
}

func claimID(id string, taken map[string]bool) error {
	if taken[id] || !quizID.MatchString(id) {
		return fault.Invalid("invalid_question", "The id %q is used twice, or is not made of letters, digits and dashes.", id)
	}
	taken[id] = true
	return nil
}

var (
	errNoKey        = fault.Invalid("invalid_question", "No answer is marked as right.")
	errPercent      = fault.Invalid("invalid_question", "A percentage is not from -100 to 100, or a weight or tolerance is negative.")
	errTooManyParts = fault.Invalid("invalid_question", "It can have at most %d choices, blanks or answers.", MaxQuestionParts)
)

func within(value, least, most float64) bool { return value >= least && value <= most }

// Validate refuses a question that cannot be marked. Its own id is the quiz's business.
func (q Question) Validate() error {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return fault.Invalid("invalid_question", "It has no text.")
	case q.Points < 0 || q.Points > MaxScore:
		return fault.Invalid("invalid_score", "The score must be from 0 to %s.", MaxScore)
	case (len(q.Choices) == 0) == (len(q.Blanks) == 0) || !slices.Contains([]Marking{"", MarkEven, MarkWhole, MarkSum}, q.Several):
		return fault.Invalid("invalid_question", "It needs either choices or blanks.")
	case len(q.Choices)+len(q.Blanks) > MaxQuestionParts:
		return errTooManyParts
	case !within(q.PartPercent, 0, 100):
		return errPercent
	case len(q.Choices) > 0 && !slices.ContainsFunc(q.Choices, func(choice Choice) bool { return choice.Percent > 0 }):
		return errNoKey
	}
	ids := map[string]bool{}
	for _, choice := range q.Choices {
		if strings.TrimSpace(choice.Text) == "" {
			return fault.Invalid("invalid_question", "A choice or an answer is empty.")
		}
		if !within(choice.Percent, -100, 100) {
			return errPercent
		}
		if err := claimID(choice.ID, ids); choice.ID != "" && err != nil {
			return err
		}
	}
	for _, blank := range q.Blanks {
		if err := blank.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (b Blank) validate() error {
	if max(len(b.Answers), len(b.Options)) > MaxQuestionParts {
		return errTooManyParts
	}
	if !slices.ContainsFunc(b.Answers, func(answer BlankAnswer) bool { return answer.Percent > 0 }) {
		return errNoKey
	}
	for _, answer := range b.Answers {
		switch _, isNumber := ParseNumber(answer.Text); {
		case strings.TrimSpace(answer.Text) == "":
			return fault.Invalid("invalid_question", "A choice or an answer is empty.")
		case len(answer.Text) > MaxTypedBytes:
			return fault.Invalid("invalid_question", "An answer can have at most %d bytes.", MaxTypedBytes)
		case !within(answer.Percent, -100, 100) || !within(answer.Tolerance, 0, math.MaxFloat64) || !within(b.Weight, 0, 1e6):
			return errPercent
		case b.Number && !isNumber:
			return fault.Invalid("invalid_question", "An answer that should be a number is none.")
		case len(b.Options) > 0 && !slices.Contains(b.Options, answer.Text):
			return fault.Invalid("invalid_question", "An answer is not among the options of its blank.")
		}
	}
	return nil
}
