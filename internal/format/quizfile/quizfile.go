// Package quizfile reads the files in which Moodle exchanges questions, GIFT and Moodle XML. One file is one quiz,
// and each of its categories a pool.
package quizfile

import (
	"cmp"
	"html"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// MaxFileBytes bounds a Moodle XML file, which holds its pictures.
const MaxFileBytes = 64 << 20

type reader struct {
	*draft.Draft
	pool string
	// lead is the text of descriptions, which goes before the next question.
	lead string
}

func newReader(from *tree.Tree, name string, into *blob.Dir) *reader {
	r := &reader{Draft: draft.New(from, into)}
	r.StartQuiz()
	if name != tree.Unnamed {
		r.Title = strings.TrimSuffix(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".gift")
	}
	return r
}

// enterCategory takes a path such as $course$/top/Loops.
func (r *reader) enterCategory(category string) {
	r.pool = strings.TrimSpace(category[strings.LastIndex(category, "/")+1:])
}

func (r *reader) describe(text string) { r.lead += text + "\n\n" }

// add leaves a question that cannot be marked out, with a warning that calls it by its name.
func (r *reader) add(called string, question spec.Question) {
	question.Text = cmp.Or(question.Text, called)
	if refusal := fault.As(question.Validate()); refusal != nil {
		r.Warn("The question %.60q is left out: %s", called, refusal)
		return
	}
	question.Text, question.Pool, r.lead = r.lead+question.Text, r.pool, ""
	r.Revision.Quiz.Questions = append(r.Revision.Quiz.Questions, question)
}

func (r *reader) leaveOut(called, kind string) {
	r.Warn("The question %.60q is left out, since a quiz cannot mark the type %s.", called, kind)
}

func (r *reader) finish() (spec.Package, error) {
	if questions := r.Revision.Quiz.Questions; len(questions) > 0 && r.lead != "" {
		questions[len(questions)-1].Text += "\n\n" + strings.TrimSpace(r.lead)
	}
	r.Title = cmp.Or(r.Title, r.Tree.Name, r.pool, "Quiz")
	r.Slug = r.Title
	r.Revision.Quiz.GiveIDs()
	return r.Finish()
}

var (
	punctuation = regexp.MustCompile("[\\\\`*_<>\\[\\]$#&|~]|^[-+]")
	// onlyWords matches HTML that is one run of text which Markdown would leave as it is.
	onlyWords = regexp.MustCompile("^(?:<p[^>]*>)?([^\\\\`*_<>\\[\\]$#|~\n]*?)(?:<br ?/?>)?(?:</p>)?$")
	formulas  = strings.NewReplacer(`\(`, "$", `\)`, "$", `\[`, "$$", `\]`, "$$")
	// formatted matches what shows that a text in Moodle's own format is meant to be more than plain.
	formatted = regexp.MustCompile("(?i)[`$]|\\\\[(\\[]|</\\w+>|<(br|hr|img)\\b")
	// misread matches what Markdown would swallow in a plain text about code.
	misread = regexp.MustCompile(`[*\\]|\b_+|_+\b|<\b|^[#>]|^[-+]$`)
	anyTag  = regexp.MustCompile(`</?[A-Za-z][^<>]*>`)
)

// markdown converts a text in one of Moodle's formats.
func (r *reader) markdown(format, text string, pictures map[string]string) string {
	text = strings.TrimSpace(text)
	switch format {
	case "plain", "plain_text":
		return strings.ReplaceAll(punctuation.ReplaceAllString(text, `\$0`), "\n", "  \n")
	case "html":
		if words := onlyWords.FindStringSubmatch(text); words != nil {
			return strings.TrimSpace(words[1])
		}
		return strings.TrimSpace(r.HTML(formulas.Replace(text), pictures))
	}
	if format != "markdown" && !formatted.MatchString(text) {
		return misread.ReplaceAllStringFunc(text, func(marks string) string { return punctuation.ReplaceAllString(marks, `\$0`) })
	}
	for address, name := range pictures {
		text = strings.ReplaceAll(text, address, name)
	}
	return formulas.Replace(text)
}

func plainText(text string) string {
	return strings.TrimSpace(html.UnescapeString(anyTag.ReplaceAllString(text, "")))
}

func trueOrFalse(truth bool) []spec.Choice {
	choices := []spec.Choice{{ID: "true", Text: "True"}, {ID: "false", Text: "False", Percent: 100}}
	if truth {
		choices[0].Percent, choices[1].Percent = 100, 0
	}
	return choices
}

// matching turns pairs into blanks that each offer every answer. A pair without a label only adds to those.
func matching(labels, answers []string) (blanks []spec.Blank) {
	options := slices.Compact(slices.Sorted(slices.Values(answers)))
	for i, label := range labels {
		if label != "" {
			blanks = append(blanks, spec.Blank{Label: label, Options: options, Answers: []spec.BlankAnswer{{Text: answers[i], Percent: 100}}})
		}
	}
	return blanks
}

// addNumber adds an answer written as 3.14, 3.14:0.01 or 3..4. Moodle's * stands for any other number, and is dropped.
func addNumber(blank *spec.Blank, text string, percent float64) {
	answer := spec.BlankAnswer{Text: strings.TrimSpace(text), Percent: percent}
	if from, to, isRange := strings.Cut(text, ".."); isRange {
		low, lowOK := spec.ParseNumber(from)
		if high, highOK := spec.ParseNumber(to); lowOK && highOK {
			answer.Text, answer.Tolerance = strconv.FormatFloat((low+high)/2, 'g', -1, 64), (high-low)/2
		}
	} else if value, margin, found := strings.Cut(text, ":"); found {
		if tolerance, ok := spec.ParseNumber(cmp.Or(strings.TrimSpace(margin), "0")); ok {
			answer.Text, answer.Tolerance = strings.TrimSpace(value), tolerance
		}
	}
	if answer.Text != "*" && answer.Text != "" {
		blank.Answers = append(blank.Answers, answer)
	}
}
