package hydro

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var (
	questionMark = regexp.MustCompile(`\{\{\s*(input|textarea|select|multiselect|dropdown)\((\d+(?:-\d+)?)\)(?:\[([^\]]*)\])?\s*\}\}`)
	listItem     = regexp.MustCompile(`^ {0,3}[-*+]\s+(.*)`)
)

// key is one entry of answers: [answer or answers, score], or a score for each answer.
type key struct{ scores map[string]float64 }

func (k *key) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) != 2 {
		return node.Decode(&k.scores)
	}
	var (
		answers draft.Strings
		score   float64
	)
	if err := node.Content[0].Decode(&answers); err != nil {
		return err
	}
	err := node.Content[1].Decode(&score)
	k.scores = map[string]float64{}
	for _, answer := range answers {
		k.scores[answer] = score
	}
	return err
}

// readObjective cuts the statement into questions. Each ends with the line that has its mark, or with the table or block
// of code that has it, and the list after that holds its choices. What follows the last stays the statement.
func (r *reader) readObjective() {
	r.StartQuiz()
	if len(r.Statements) == 0 {
		return
	}
	if len(r.Statements) > 1 {
		r.Warn("Only the questions in the language %s are read.", r.Statements[0].Language)
	}
	var (
		text   string
		inCode bool
	)
	for lines := strings.Split(r.Statements[0].Markdown, "\n"); len(lines) > 0; {
		line := lines[0]
		text, lines = text+line+"\n", lines[1:]
		fence := strings.HasPrefix(strings.TrimSpace(line), "```")
		inCode = inCode != fence
		inTable := isTableRow(line) && len(lines) > 0 && isTableRow(lines[0])
		if inCode || inTable || !fence && !isTableRow(line) && !questionMark.MatchString(line) {
			continue
		}
		marks := questionMark.FindAllStringSubmatch(text, -1)
		for _, mark := range marks {
			var options []string
			if strings.HasSuffix(mark[1], "select") {
				options, lines = cutList(lines)
			} else if mark[1] == "dropdown" {
				options = strings.Split(mark[3], ",")
			}
			r.addQuestion(mark, questionText(text, mark[2], len(marks) > 1), options)
			text = ""
		}
	}
	r.Statements = r.Statements[:1]
	r.Statements[0].Markdown = strings.TrimSpace(text)
	if r.Statements[0].Markdown == "" {
		r.Statements = nil
	}
}

func isTableRow(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "|") }

// questionText shows where the answers go. Of several marks in one text, the first has the text, and the rest their number.
func questionText(text, id string, several bool) string {
	text = strings.TrimSpace(questionMark.ReplaceAllStringFunc(text, func(source string) string {
		if mark := questionMark.FindStringSubmatch(source); several {
			return "＿(" + mark[2] + ")＿"
		} else if !strings.HasSuffix(mark[1], "select") {
			return "＿＿＿"
		}
		return ""
	}))
	if several || text == "" {
		text = strings.TrimSpace(text + "\n\n**(" + id + ")**")
	}
	return text
}

// cutList returns the items of the list with which lines begin, and the lines after it.
func cutList(lines []string) (items, rest []string) {
	for i, line := range lines {
		switch item := listItem.FindStringSubmatch(line); {
		case item != nil:
			items = append(items, item[1])
		case len(items) > 0 && (line == "" || strings.HasPrefix(line, "  ")):
			items[len(items)-1] += "\n" + strings.TrimPrefix(line, "  ")
		case strings.TrimSpace(line) != "":
			return items, lines[i:]
		}
	}
	return items, nil
}

func (r *reader) addQuestion(mark []string, text string, options []string) {
	answers := r.config.Answers[mark[2]]
	var most float64
	for _, score := range answers.scores {
		most = max(most, score)
	}
	percent := func(answer string) float64 { return 100 * answers.scores[answer] / max(most, 1e-9) }
	question := spec.Question{ID: mark[2], Text: text, Points: spec.RoundScore(most)}
	for i, option := range options {
		choice := spec.Choice{ID: string(rune('A' + i)), Text: strings.TrimSpace(option)}
		choice.Percent = percent(choice.ID)
		if mark[1] == "dropdown" {
			choice.Percent = percent(choice.Text)
		}
		question.Choices = append(question.Choices, choice)
	}
	if mark[1] == "multiselect" && most > 0 {
		question.Several, question.PartPercent = spec.MarkWhole, 100*math.Floor(most/2)/most
	}
	if mark[1] == "input" || mark[1] == "textarea" {
		blank := spec.Blank{MatchCase: true}
		for _, answer := range slices.Sorted(maps.Keys(answers.scores)) {
			blank.Answers = append(blank.Answers, spec.BlankAnswer{Text: answer, Percent: percent(answer)})
		}
		question.Blanks = []spec.Blank{blank}
	}
	if refusal := fault.As(question.Validate()); refusal != nil {
		r.Warn("The question %.60q is left out: %s", question.ID, refusal)
		return
	}
	r.Revision.Quiz.Questions = append(r.Revision.Quiz.Questions, question)
}
