package kattis

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
)

var (
	statementName = regexp.MustCompile(`^problem(?:\.([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*))?\.(md|tex|pdf|html|txt)$`)
	linkTarget    = regexp.MustCompile(`\][(:]\s*(?:<([^>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))|(?:src|href)=(?:"([^"]+)"|'([^']+)'|([^\s>]+))`)
	sampleMarker  = regexp.MustCompile(`\{\{(nextsample|remainingsamples)\}\}`)
)

func (r *reader) readStatements() {
	r.readShownSamples()
	// DOMjudge keeps the statement at the root.
	for _, folder := range []string{"statement", "problem_statement", ""} {
		for _, name := range r.Tree.List(folder) {
			// A page there is made from the statement, if there is one.
			if folder == "" && path.Ext(name) == ".html" && len(r.Statements) > 0 {
				continue
			}
			if match := statementName.FindStringSubmatch(name); match != nil {
				r.readStatement(path.Join(folder, name), strings.ReplaceAll(cmp.Or(match[1], "en"), "_", "-"))
			}
		}
	}
	for i := range r.Statements {
		statement := &r.Statements[i]
		statement.Title = cmp.Or(r.config.Name[statement.Language], statement.Title)
		if statement.Markdown != "" {
			statement.Markdown = strings.TrimSpace(statement.Markdown) + "\n" + r.shownSamples
		}
	}
}

// readEditorial also looks beside the statement, where BAPCtools kept it before the format had a folder for it.
func (r *reader) readEditorial() {
	r.KeepEditorial("solution", r.Tree.Files("solution")...)
	for _, name := range r.Tree.List("problem_statement") {
		if strings.HasPrefix(name, "solution.") {
			r.KeepEditorial("problem_statement", name)
		}
	}
}

func (r *reader) readStatement(name, language string) {
	statement := r.Statement(language)
	if path.Ext(name) == ".pdf" {
		statement.PDF = new(r.Blob(name))
		return
	}
	if statement.Markdown != "" {
		return
	}
	text := r.expand(name, r.Text(name))
	switch path.Ext(name) {
	case ".md":
		statement.Markdown = sampleMarker.ReplaceAllString(text, "")
		r.attachMentioned(path.Dir(name), text)
	case ".tex":
		converted := r.LaTeX(name, text)
		statement.Title, statement.Markdown = converted.Title, converted.Markdown
	case ".html":
		statement.Markdown = r.HTML(text, nil)
		r.attachMentioned(path.Dir(name), text)
	case ".txt":
		statement.Markdown = draft.Fence(text)
	}
}

// attachMentioned publishes the files that a statement links to. The folder may also hold drafts
// and editorials, so the rest stays out.
func (r *reader) attachMentioned(folder, text string) {
	if folder == "." {
		return
	}
	for _, name := range linkedFiles(text) {
		if r.Tree.IsFile(path.Join(folder, name)) {
			r.Attach(name, r.Blob(path.Join(folder, name)))
		}
	}
}

// linkedFiles returns the relative names in the links and pictures of Markdown or HTML.
func linkedFiles(text string) []string {
	var files []string
	for _, match := range linkTarget.FindAllStringSubmatch(text, -1) {
		address, err := url.Parse(html.UnescapeString(strings.Join(match[1:], "")))
		if err == nil && address.Scheme == "" && spec.ValidFileName(path.Clean(address.Path)) {
			files = append(files, path.Clean(address.Path))
		}
	}
	return files
}

// readShownSamples writes out the samples whose shown form is not their test's files, and keeps
// those files from being shown: the input of an interactive test is the interactor's secret.
func (r *reader) readShownSamples() {
	shown := 0
	for _, name := range r.Tree.Files("data/sample") {
		var body string
		if base, found := strings.CutSuffix("data/sample/"+name, ".in.statement"); found {
			body = r.shownPair(base)
		} else if base, found = strings.CutSuffix(base, ".ans.statement"); found && !r.Tree.IsFile(base+".in.statement") {
			body = r.shownPair(base)
		} else if path.Ext(name) == ".interaction" {
			body = draft.Interaction(r.Text("data/sample/" + name))
		} else {
			continue
		}
		shown++
		if len(r.shownSamples) < draft.MaxTextBytes {
			r.shownSamples += fmt.Sprintf("\n## Sample %d\n\n%s", shown, body)
		}
	}
	for i := range r.Revision.Tests {
		test := &r.Revision.Tests[i]
		if base := "data/" + test.Name; shown > 0 && (r.has("interactive") || r.has("multi-pass")) || r.Tree.IsFile(base+".in.statement") ||
			r.Tree.IsFile(base+".ans.statement") {
			test.Sample = false
		}
	}
}

func (r *reader) shownPair(base string) string {
	var texts [2]string
	for i, name := range []string{base + ".in", base + ".ans"} {
		if r.Tree.IsFile(name + ".statement") {
			texts[i] = r.Text(name + ".statement")
		} else if r.Tree.IsFile(name) && !r.has("interactive") {
			texts[i] = r.Text(name)
		}
	}
	return draft.SamplePair(texts[0], texts[1])
}
