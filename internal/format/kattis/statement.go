package kattis

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
)

var (
	statementName = regexp.MustCompile(`^problem(?:\.([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*))?\.(md|tex|pdf|html|txt)$`)
	sampleMarker  = regexp.MustCompile(`\{\{(nextsample|remainingsamples)\}\}`)
)

func (r *reader) readStatements() {
	r.readShownSamples()
	// DOMjudge keeps the statement at the root.
	for _, folder := range []string{"statement", "problem_statement", ""} {
		for _, name := range r.Tree.List(folder) {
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
	for _, name := range r.Tree.Files(folder) {
		if linksTo(text, name) {
			r.Attach(name, r.Blob(path.Join(folder, name)))
		}
	}
}

// linksTo reports whether Markdown or HTML has a link to, or a picture of, the named file.
func linksTo(text, name string) bool {
	return slices.ContainsFunc([]string{name, (&url.URL{Path: name}).EscapedPath()}, func(spelling string) bool {
		return strings.Contains(text, spelling) &&
			regexp.MustCompile(`(\]\(\s*<?|\]:\s*<?|(src|href)=["']?)(\./)?`+regexp.QuoteMeta(spelling)+`([\s)>"'#?]|$)`).MatchString(text)
	})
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
		if shown++; len(r.shownSamples) < draft.MaxTextBytes {
			r.shownSamples += fmt.Sprintf("\n## Sample %d\n\n%s", shown, body)
		}
	}
	for i := range r.Revision.Tests {
		test := &r.Revision.Tests[i]
		if base := "data/" + test.Name; shown > 0 && r.has("interactive") || r.Tree.IsFile(base+".in.statement") || r.Tree.IsFile(base+".ans.statement") {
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
