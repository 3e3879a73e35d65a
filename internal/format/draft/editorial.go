package draft

import (
	"path"
	"regexp"
	"strings"
)

// editorialName tells an editorial in LaTeX from the pieces that it takes in.
var editorialName = regexp.MustCompile(`^(solution|tutorial)\b.*\.tex$`)

// slideMarks are what only a presentation needs, as which most juries write their editorials.
var slideMarks = regexp.MustCompile(`\\begin\{frame\}(\[[^\]]*\])?|\\end\{(frame|block|tutorial)\}|\\frametitle\{\\problemtitle\}|` +
	`\\(pause|solvestats)\b|\\addtolength\{[^}]*\}\{[^}]*\}`)

var slideTitle = regexp.MustCompile(`\\begin\{(block|tutorial)\}|\\frametitle\b`)

// KeepEditorial adds some files of a folder to the editorial, and Markdown for those in LaTeX.
func (d *Draft) KeepEditorial(folder string, names ...string) {
	// What the conversion attaches is the editorial's, and so no reader's yet. What it loses is still in the source.
	attachments, warnings := d.Attachments, d.Warnings
	d.Attachments = d.Editorial
	for _, name := range names {
		full := path.Join(folder, name)
		if !d.Tree.IsFile(full) {
			continue
		}
		d.Attach(name, d.Blob(full))
		converted := strings.TrimSuffix(name, ".tex") + ".md"
		if editorialName.MatchString(path.Base(name)) && d.Tree.Size(full) <= MaxTextBytes && !d.Tree.IsFile(path.Join(folder, converted)) {
			source := slideTitle.ReplaceAllLiteralString(slideMarks.ReplaceAllString(d.Text(full), ""), `\subsection`)
			d.Attach(converted, d.Put([]byte(d.LaTeX(full, strings.ReplaceAll(source, "$$$", "$")).Markdown)))
		}
	}
	d.Editorial, d.Attachments, d.Warnings = d.Attachments, attachments, warnings
}
