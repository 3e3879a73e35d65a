package kattis

import (
	"archive/zip"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"mime"
	"path"
	"slices"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/markup"
)

// maxInlineBytes bounds the pictures that a statement's page holds in itself.
const maxInlineBytes = 16 << 20

// writeLegacy writes only what the importers of DOMjudge 8.3 and 9.0 both read. They take no list as a
// type, no file of a group, and only the words "custom" and "custom interactive" for a validator.
func (w *writer) writeLegacy() {
	revision := w.Revision
	validation, flags := "custom", w.validatorArgs(revision.Tests[0])
	if slices.ContainsFunc(revision.Tests, func(test spec.Test) bool { return !slices.Equal(w.validatorArgs(test), flags) }) {
		w.warn("The tests are checked with different arguments. DOMjudge gives all of them those of the first.")
	}
	switch {
	case revision.Interactor != nil:
		// DOMjudge gives an interactor no arguments, so its script holds them.
		validation, flags = "custom interactive", nil
	case w.usesDefaultValidator():
		validation = "default"
	}
	limits := w.sizeLimits()
	if revision.Limits.TimeMS == 0 {
		limits["time_multiplier"] = cmp.Or(w.TimeRule.Multiplier, 5)
		w.warn("The time limit has not been derived yet, so DOMjudge takes 10 seconds.")
	}
	w.yaml(configFile, struct {
		Name       string
		Source     string `yaml:",omitempty"`
		Keywords   string `yaml:",omitempty"`
		Validation string
		Flags      string `yaml:"validator_flags,omitempty"`
		Limits     map[string]any
	}{w.Title, w.Source, strings.Join(w.Tags, " "), validation, strings.Join(flags, " "), limits})

	if len(revision.Subtasks) > 0 {
		w.warn("DOMjudge gets no subtasks: a submission passes only if it passes every test.")
	}
	for i, test := range revision.Tests {
		folder := "data/secret/"
		if test.Sample && revision.Interactor == nil {
			folder = "data/sample/"
		}
		w.blob(folder+numbered(i, len(revision.Tests), test.Name)+".in", test.Input)
		w.blob(folder+numbered(i, len(revision.Tests), test.Name)+".ans", test.Answer)
	}
	w.writeLegacyStatements()
	w.writeLegacySolutions()
}

// writeLegacyStatements gives DOMjudge the first statement as one file, which is all that it shows.
func (w *writer) writeLegacyStatements() {
	w.files("attachments", w.Attachments)
	for i, statement := range w.Statements {
		base := "problem_statement/problem." + unsafeInName.ReplaceAllString(statement.Language, "-")
		if statement.Markdown != "" {
			w.text(base+".md", statement.Markdown)
		}
		switch {
		case i > 0:
			w.warn("DOMjudge shows only the first statement.")
			if statement.PDF != nil {
				w.blob(base+".pdf", *statement.PDF)
			}
		case statement.PDF != nil:
			w.blob("problem.pdf", *statement.PDF)
		default:
			w.text("problem.html", w.page(statement))
		}
	}
}

func (w *writer) page(statement spec.Statement) string {
	room := int64(maxInlineBytes)
	body := string(markup.Render(statement.Markdown, func(name string) string {
		at := slices.IndexFunc(w.Attachments, func(file spec.File) bool { return file.Name == name })
		kind := mime.TypeByExtension(path.Ext(name))
		if at < 0 || w.from == nil || !strings.HasPrefix(kind, "image/") || w.Attachments[at].Size > room {
			return ""
		}
		room -= w.Attachments[at].Size
		content, err := w.from.Read(w.Attachments[at].Hash)
		w.err = cmp.Or(w.err, err)
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
	}))
	if strings.Contains(body, `class="math`) {
		w.warn("DOMjudge shows the statement's formulas as TeX. Add a PDF of the statement to have them typeset.")
	}
	return fmt.Sprintf(`<!doctype html>
<meta charset="utf-8"><title>%s</title>
<style>body { max-width: 50em; margin: auto } img { max-width: 100%% } .math::before, .math::after { content: "$" }</style>
<h1>%[1]s</h1>
%s
`, html.EscapeString(cmp.Or(statement.Title, w.Title)), body)
}

func (w *writer) writeLegacySolutions() {
	for i, s := range w.Solutions {
		folder := "accepted"
		if required := kattisWords(s.Required); len(required) == 1 && s.Skipped == "" {
			folder = standardFolders[required[0]]
		} else if !s.MustPass() {
			folder = ""
		}
		if folder == "" || len(s.Program.Files) == 0 || slices.ContainsFunc(s.Program.Files, isNested) {
			w.warn("The solution %s is left out: DOMjudge takes only those with one expected verdict and no folders.", s.Path)
			continue
		}
		// DOMjudge finds a solution's folder only by an entry of its own.
		name := "submissions/" + folder + "/" + solutionName(i, s)
		_, err := w.archive.CreateHeader(&zip.FileHeader{Name: name + "/"})
		w.err = cmp.Or(w.err, err)
		w.files(name, s.Program.Files)
	}
}

func isNested(file spec.File) bool { return strings.Contains(file.Name, "/") }
