package quizfile

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// While a question is taken apart, each escaped character is one from Unicode's private use.
var (
	hideEscapes = strings.NewReplacer(`\\`, "\ue000", `\:`, "\ue001", `\#`, "\ue002", `\=`, "\ue003", `\{`, "\ue004", `\}`, "\ue005",
		`\~`, "\ue006", `\n`, "\ue007")
	showEscapes = strings.NewReplacer("\ue000", `\`, "\ue001", ":", "\ue002", "#", "\ue003", "=", "\ue004", "{", "\ue005", "}",
		"\ue006", "~", "\ue007", "\n")

	giftAnswers = regexp.MustCompile(`\{\s*(?:[=~][^{}]+|#\s*[-=.\d][^{}]*|(?:T|F|TRUE|FALSE)\s*(?:#[^{}]*)?)\}`)
	lineBreak   = regexp.MustCompile(`\r\n?|\n`)
	giftTitle   = regexp.MustCompile(`(?s)^::(.*?)::`)
	giftFormat  = regexp.MustCompile(`^\s*\[(html|moodle|plain|markdown)\]`)
	giftEntry   = regexp.MustCompile(`([=~])\s*(?:%(-?[\d.]+)%)?([^=~]*)`)
)

// IsGIFT reports whether the named file says by its name that it is in GIFT.
func IsGIFT(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".txt"), ".gift")
}

// ReadsLikeGIFT reports whether the named file is a text with a question in GIFT, as Moodle saves one.
func ReadsLikeGIFT(t *tree.Tree, name string) bool {
	return (name == tree.Unnamed || strings.EqualFold(path.Ext(name), ".txt")) && giftAnswers.MatchString(hideEscapes.Replace(head(t, name)))
}

func head(t *tree.Tree, name string) string {
	start, _ := t.Head(name, 64<<10) // What cannot be read is in no format.
	start, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), start)
	return string(start)
}

// ReadGIFT reads the named file.
func ReadGIFT(from *tree.Tree, name string, into *blob.Dir) (spec.Package, error) {
	r := newReader(from, name, into)
	var block []string
	for number, line := range lineBreak.Split(r.Text(name)+"\n\n", -1) {
		trimmed := strings.TrimSpace(line)
		category, isCategory := strings.CutPrefix(trimmed, "$CATEGORY:")
		switch {
		case strings.HasPrefix(trimmed, "//"):
		case isCategory:
			r.enterCategory(category)
		case trimmed != "":
			block = append(block, line)
		case len(block) > 0:
			if !r.readGIFTQuestion(hideEscapes.Replace(strings.TrimSpace(strings.Join(block, "\n")))) {
				r.Fail(fault.Invalid("invalid_gift",
					"In %s, the question that ends at line %d needs one pair of braces. Put an empty line between questions, and none within one.",
					from.Path(name), number))
			}
			block = nil
		}
	}
	return r.finish()
}

// readGIFTQuestion reports whether the question's braces are in order.
func (r *reader) readGIFTQuestion(source string) bool {
	var title, format string
	if match := giftTitle.FindStringSubmatch(source); match != nil {
		title, source = match[1], source[len(match[0]):]
	}
	if match := giftFormat.FindStringSubmatch(source); match != nil {
		format = match[1]
	}
	text := func(text string) string {
		own := format
		if match := giftFormat.FindStringSubmatch(text); match != nil {
			own, text = match[1], text[len(match[0]):]
		}
		return r.markdown(own, showEscapes.Replace(text), nil)
	}
	before, rest, opens := strings.Cut(source, "{")
	answers, after, closes := strings.Cut(rest, "}")
	if !opens {
		r.describe(text(source))
		return !strings.Contains(source, "}")
	}
	if !closes || giftAnswers.MatchString(after) {
		return false
	}
	called := plainText(showEscapes.Replace(cmp.Or(title, giftFormat.ReplaceAllString(before, ""), after)))
	if strings.TrimSpace(after) != "" {
		before += "＿＿＿" + after
	}
	answers, explanation, _ := strings.Cut(answers, "####")
	question := spec.Question{Text: text(before), Points: spec.Point, Explanation: text(explanation)}
	answers = strings.TrimSpace(answers)
	if answers == "" {
		r.leaveOut(called, "essay")
		return true
	}
	readGIFTAnswers(&question, answers, text)
	r.add(called, question)
	return true
}

// entry is one answer of GIFT or of an embedded question, without its feedback.
type entry struct {
	text    string
	percent float64
}

func giftEntries(answers string) (entries []entry) {
	if !strings.HasPrefix(answers, "=") && !strings.HasPrefix(answers, "~") {
		answers = "=" + answers
	}
	for _, match := range giftEntry.FindAllStringSubmatch(answers, -1) {
		percent, isWeighed := spec.ParseNumber(match[2])
		if !isWeighed && match[1] == "=" {
			percent = 100
		}
		text, _, _ := strings.Cut(match[3], "#")
		entries = append(entries, entry{strings.TrimSpace(text), percent})
	}
	return entries
}

func readGIFTAnswers(question *spec.Question, answers string, markdown func(string) string) {
	word, _, _ := strings.Cut(answers, "#")
	word = strings.ToUpper(strings.TrimSpace(word))
	switch {
	case answers[0] == '#':
		blank := spec.Blank{Number: true}
		for _, one := range giftEntries(strings.TrimSpace(answers[1:])) {
			addNumber(&blank, showEscapes.Replace(one.text), one.percent)
		}
		question.Blanks = []spec.Blank{blank}
	case strings.Contains(answers, "~"):
		question.Shuffle = true
		for _, one := range giftEntries(answers) {
			question.Choices = append(question.Choices, spec.Choice{Text: markdown(one.text), Percent: one.percent})
		}
		if !slices.ContainsFunc(question.Choices, func(choice spec.Choice) bool { return choice.Percent == 100 }) {
			question.Several = spec.MarkSum
		}
	case slices.Contains([]string{"T", "TRUE", "F", "FALSE"}, word):
		question.Choices = trueOrFalse(word[0] == 'T')
	case strings.Contains(answers, "->") && strings.Count(answers, "=") > 1:
		var labels, matches []string
		for _, one := range giftEntries(answers) {
			label, match, _ := strings.Cut(one.text, "->")
			labels, matches = append(labels, markdown(label)), append(matches, strings.TrimSpace(showEscapes.Replace(match)))
		}
		question.Blanks = matching(labels, matches)
	default:
		blank := spec.Blank{Wildcards: true}
		for _, one := range giftEntries(answers) {
			blank.Answers = append(blank.Answers, spec.BlankAnswer{Text: showEscapes.Replace(one.text), Percent: one.percent})
		}
		question.Blanks = []spec.Blank{blank}
	}
}
