package draft

import (
	"path"
	"slices"
	"strings"

	"podium/internal/format/latex"
)

// pictureExtensions are tried in this order; browsers show all but the last two inline.
var pictureExtensions = []string{".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".eps"}

// LaTeX converts the source of the named statement, and attaches the pictures that it shows.
func (d *Draft) LaTeX(name, source string) latex.Result {
	folder := path.Dir(name)
	result := latex.Convert(source, latex.Files{
		Text: func(name string) (string, bool) {
			if found := d.findBeside(folder, name); found != "" {
				return d.Text(found), true
			}
			return "", false
		},
		Picture: func(name string) string { return d.attachPicture(folder, name) },
	})
	for _, warning := range result.Warnings {
		d.Warn("In %s: %s", name, warning)
	}
	return result
}

// findBeside finds a file that a statement names: from its own folder, or, as those written for a
// contest's booklet do, from some folder above the package.
func (d *Draft) findBeside(folder, name string) string {
	for _, candidate := range []string{path.Join(folder, name), path.Join(folder, path.Base(name))} {
		if d.Tree.IsFile(candidate) {
			return candidate
		}
	}
	return ""
}

func (d *Draft) attachPicture(folder, name string) string {
	var candidates []string
	extension := strings.ToLower(path.Ext(name))
	if slices.Contains(pictureExtensions, extension) {
		if extension != ".pdf" && extension != ".eps" {
			candidates = []string{name}
		}
		name = name[:len(name)-len(path.Ext(name))]
	} else {
		candidates = []string{name}
	}
	for _, extension := range pictureExtensions {
		candidates = append(candidates, name+extension, name+strings.ToUpper(extension))
	}
	for _, candidate := range candidates {
		if found := d.findBeside(folder, candidate); found != "" {
			return d.Attach(path.Base(found), d.Blob(found))
		}
	}
	return ""
}
