package quizfile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

type moodleText struct {
	Format string `xml:"format,attr"`
	Text   string `xml:"text"`
	Files  []struct {
		Name    string `xml:"name,attr"`
		Content string `xml:",chardata"`
	} `xml:"file"`
}

type moodleQuestion struct {
	Type     string     `xml:"type,attr"`
	Name     string     `xml:"name>text"`
	Category string     `xml:"category>text"`
	Text     moodleText `xml:"questiontext"`
	Feedback moodleText `xml:"generalfeedback"`
	Grade    string     `xml:"defaultgrade"`
	Single   string     `xml:"single"`
	Shuffle  string     `xml:"shuffleanswers"`
	UseCase  string     `xml:"usecase"`
	Answers  []struct {
		moodleText
		Fraction  string `xml:"fraction,attr"`
		Tolerance string `xml:"tolerance"`
	} `xml:"answer"`
	Pairs []struct {
		moodleText
		Answer string `xml:"answer>text"`
	} `xml:"subquestion"`
}

var moodleRoot = regexp.MustCompile(`(?s)<quiz\s*>.*<question\s`)

// IsMoodleXML reports whether the named file is in Moodle XML.
func IsMoodleXML(t *tree.Tree, name string) bool {
	return (name == tree.Unnamed || strings.EqualFold(path.Ext(name), ".xml")) && moodleRoot.MatchString(head(t, name))
}

// ReadMoodleXML reads the named file.
func ReadMoodleXML(from *tree.Tree, name string, into *blob.Dir) (spec.Package, error) {
	content, err := from.Read(name, MaxFileBytes)
	if err != nil {
		return spec.Package{}, err
	}
	var file struct {
		Questions []moodleQuestion `xml:"question"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	if err := decoder.Decode(&file); err != nil {
		return spec.Package{}, fault.Invalid("invalid_xml", "%s is damaged: %s.", from.Path(name), err.Error())
	}
	r := newReader(from, name, into)
	for _, question := range file.Questions {
		r.readMoodleQuestion(question)
	}
	return r.finish()
}

// moodleMarkdown publishes a text's files, and converts it.
func (r *reader) moodleMarkdown(text moodleText) string {
	pictures := map[string]string{}
	for _, file := range text.Files {
		name := r.AttachBase64(file.Name, file.Content)
		pictures["@@PLUGINFILE@@/"+file.Name], pictures["@@PLUGINFILE@@/"+url.PathEscape(file.Name)] = name, name
	}
	return r.markdown(cmp.Or(text.Format, "html"), text.Text, pictures)
}

func isOff(setting string) bool {
	setting = strings.TrimSpace(setting)
	return setting == "0" || setting == "false"
}

func (r *reader) readMoodleQuestion(from moodleQuestion) {
	called := strings.TrimSpace(from.Name)
	// Attachments are public, so the files of an explanation stay out.
	question := spec.Question{Points: spec.Point, Explanation: r.markdown(cmp.Or(from.Feedback.Format, "html"), from.Feedback.Text, nil)}
	switch from.Type {
	case "category":
		r.enterCategory(from.Category)
		return
	case "description":
		r.describe(r.moodleMarkdown(from.Text))
		return
	case "multichoice", "truefalse", "shortanswer", "numerical":
		r.readMoodleAnswers(&question, from)
	case "matching", "match":
		var labels, matches []string
		for _, pair := range from.Pairs {
			labels, matches = append(labels, r.moodleMarkdown(pair.moodleText)), append(matches, strings.TrimSpace(pair.Answer))
		}
		question.Blanks = matching(labels, matches)
	case "cloze", "multianswer":
		var unknown string
		if from.Text.Text, unknown = readEmbedded(&question, from.Text.Text); unknown != "" {
			r.leaveOut(called, unknown)
			return
		}
	default:
		r.leaveOut(called, from.Type)
		return
	}
	if grade, isGiven := spec.ParseNumber(from.Grade); isGiven {
		question.Points = spec.RoundScore(grade)
	}
	question.Text = r.moodleMarkdown(from.Text)
	r.add(called, question)
}

func (r *reader) readMoodleAnswers(question *spec.Question, from moodleQuestion) {
	blank := spec.Blank{Number: from.Type == "numerical", Wildcards: from.Type == "shortanswer"}
	blank.MatchCase = strings.TrimSpace(from.UseCase) == "1"
	for i, answer := range from.Answers {
		percent, _ := spec.ParseNumber(answer.Fraction)
		text := strings.TrimSpace(answer.Text)
		switch from.Type {
		case "multichoice":
			question.Choices = append(question.Choices, spec.Choice{Text: r.moodleMarkdown(answer.moodleText), Percent: percent})
			question.Shuffle = !isOff(from.Shuffle)
			if isOff(from.Single) {
				question.Several = spec.MarkSum
			}
		case "truefalse":
			// Old files have the words in their own language, and true first.
			if percent > 0 {
				question.Choices = trueOrFalse(strings.EqualFold(text, "true") || i == 0 && !strings.EqualFold(text, "false"))
			}
		case "numerical":
			addNumber(&blank, text+":"+answer.Tolerance, percent)
		default:
			blank.Answers = append(blank.Answers, spec.BlankAnswer{Text: text, Percent: percent})
		}
	}
	if len(blank.Answers) > 0 {
		question.Blanks = []spec.Blank{blank}
	}
}

var (
	embedded      = regexp.MustCompile(`\{(\d*):([A-Z_]+):((?:\\.|[^\\}])*)\}`)
	embeddedEntry = regexp.MustCompile(`(?s)^\s*(?:(=)|%(-?[\d.]+)%)?([^#]*)`)
	hideEmbedded  = strings.NewReplacer(`\#`, "\ue002", `\}`, "\ue005", `\~`, "\ue006", `\/`, "/", `\"`, `"`)
)

// readEmbedded makes a blank of each {1:TYPE:…} in a text, and returns the text with their numbers in their place.
// It names a type that no blank can stand for.
func readEmbedded(question *spec.Question, text string) (numbered, unknown string) {
	question.Points = 0
	numbered = embedded.ReplaceAllStringFunc(text, func(source string) string {
		match := embedded.FindStringSubmatch(source)
		weight, _ := spec.ParseNumber(cmp.Or(match[1], "1"))
		blank, isList := spec.Blank{Weight: weight}, strings.HasPrefix(match[2], "MULTICHOICE") || strings.HasPrefix(match[2], "MC")
		switch match[2] {
		case "NUMERICAL", "NM":
			blank.Number = true
		case "SHORTANSWER", "SA", "MW", "SHORTANSWER_C", "SAC", "MWC":
			blank.Wildcards, blank.MatchCase = true, strings.HasSuffix(match[2], "C")
		default:
			if !isList {
				unknown = match[2]
			}
		}
		addEmbeddedAnswers(&blank, match[3], isList)
		question.Blanks, question.Points = append(question.Blanks, blank), question.Points+spec.RoundScore(weight)
		return fmt.Sprintf("＿(%d)＿", len(question.Blanks))
	})
	return numbered, unknown
}

func addEmbeddedAnswers(blank *spec.Blank, answers string, isList bool) {
	for part := range strings.SplitSeq(hideEmbedded.Replace(html.UnescapeString(answers)), "~") {
		match := embeddedEntry.FindStringSubmatch(part)
		text := strings.TrimSpace(showEscapes.Replace(match[3]))
		percent, _ := spec.ParseNumber(match[2])
		if match[1] != "" {
			percent = 100
		}
		switch {
		case text == "":
		case blank.Number:
			addNumber(blank, text, percent)
		case isList:
			blank.Options = append(blank.Options, text)
			fallthrough
		default:
			blank.Answers = append(blank.Answers, spec.BlankAnswer{Text: text, Percent: percent})
		}
	}
}
