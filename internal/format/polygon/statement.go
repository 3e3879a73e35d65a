package polygon

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
)

var languageTags = map[string]string{
	"arabic": "ar", "armenian": "hy", "azerbaijani": "az", "belarusian": "be", "bulgarian": "bg", "chinese": "zh", "croatian": "hr",
	"czech": "cs", "dutch": "nl", "english": "en", "estonian": "et", "finnish": "fi", "french": "fr", "georgian": "ka", "german": "de",
	"greek": "el", "hebrew": "he", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "italian": "it", "japanese": "ja",
	"kazakh": "kk", "korean": "ko", "kyrgyz": "ky", "latvian": "lv", "lithuanian": "lt", "mongolian": "mn", "persian": "fa",
	"polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru", "serbian": "sr", "slovak": "sk", "spanish": "es",
	"swedish": "sv", "tajik": "tg", "thai": "th", "turkish": "tr", "ukrainian": "uk", "uzbek": "uz", "vietnamese": "vi",
}

var chineseHeadings = strings.NewReplacer(
	"\n## Input\n", "\n## 输入格式\n", "\n## Output\n", "\n## 输出格式\n", "\n## Interaction\n", "\n## 交互方式\n",
	"\n## Scoring\n", "\n## 评分方式\n", "\n## Note\n", "\n## 说明\n", "\n## Notes\n", "\n## 说明\n",
)

func (r *reader) readStatements() {
	titles := map[string]string{}
	for _, name := range r.problem.Names {
		titles[name.Language] = name.Value
		r.Title = cmp.Or(titles["english"], r.Title, name.Value)
	}
	ownSamples := false
	for _, stated := range r.problem.Statements {
		if stated.Type == "text/html" {
			// Polygon made it from the LaTeX.
			continue
		}
		if !r.Tree.IsFile(stated.Path) {
			r.Warn("The statement %s is missing.", stated.Path)
			continue
		}
		statement := r.Statement(cmp.Or(languageTags[stated.Language], "x-"+stated.Language))
		statement.Title = titles[stated.Language]
		if stated.Type == "application/pdf" {
			statement.PDF = new(r.Blob(stated.Path))
			continue
		}
		// Polygon also takes three dollar signs around an inline formula.
		statement.Markdown = r.LaTeX(stated.Path, strings.ReplaceAll(r.Text(stated.Path), "$$$", "$")).Markdown
		if statement.Language == "zh" {
			statement.Markdown = chineseHeadings.Replace(statement.Markdown)
		}
		if samples, differ := r.shownSamples(path.Dir(stated.Path)); differ {
			statement.Markdown, ownSamples = statement.Markdown+samples, true
		}
	}
	for i := range r.Revision.Tests {
		// The input of an interactive test is the interactor's secret.
		if ownSamples || r.Revision.Interactor != nil {
			r.Revision.Tests[i].Sample = false
		}
	}
}

// shownSamples returns Markdown for a statement's examples, and whether the setter wrote them by
// hand rather than taking the tests.
func (r *reader) shownSamples(folder string) (markdown string, differ bool) {
	differ = r.Revision.Interactor != nil
	number := 0
	for _, test := range r.Revision.Tests {
		name := path.Join(folder, fmt.Sprintf("example.%02d", number+1))
		if !test.Sample || !r.Tree.IsFile(name) || !r.Tree.IsFile(name+".a") || len(markdown) > draft.MaxTextBytes {
			continue
		}
		number++
		input, output := r.Text(name), r.Text(name+".a")
		differ = differ || !r.isSameText(input, test.Input) || !r.isSameText(output, test.Answer)
		markdown += fmt.Sprintf("\n## Sample %d\n\n%s", number, draft.SamplePair(input, output))
	}
	return markdown, differ
}

func (r *reader) isSameText(text string, stored spec.Blob) bool {
	return stored.Size <= draft.MaxTextBytes && slices.Equal(strings.Fields(text), strings.Fields(string(r.Stored(stored))))
}
