package problem

import (
	"path"
	"slices"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/markup"
)

// Editorial is the explanation of a problem's solution. contest.Service says who may read it.
type Editorial []spec.File

// IsEditorialText reports whether a file of an editorial is shown, and not only downloaded.
func IsEditorialText(fileName string) bool { return strings.EqualFold(path.Ext(fileName), ".md") }

// Texts names the files that are shown.
func (e Editorial) Texts() (names []string) {
	for _, file := range e {
		if IsEditorialText(file.Name) {
			names = append(names, file.Name)
		}
	}
	return names
}

// TextFor names the text for readers of a language, as in solution.zh.md, or else the one that a first text would be.
func (e Editorial) TextFor(language string) string {
	base, _, _ := strings.Cut(language, "-")
	texts := append(e.Texts(), "editorial.md")
	for _, mark := range []string{"." + base + ".", ".en.", "english/"} {
		if at := slices.IndexFunc(texts, func(name string) bool { return strings.Contains(name, mark) }); at >= 0 {
			return texts[at]
		}
	}
	return texts[0]
}

// File returns one file by its name.
func (e Editorial) File(fileName string) (spec.File, error) { return findFile(e, fileName) }

// EditorialText returns one of an editorial's texts, or "" if it has none of that name.
func (s *Service) EditorialText(e Editorial, fileName string) (string, error) {
	if file, missing := e.File(fileName); missing == nil && IsEditorialText(fileName) {
		return s.Excerpt(file.Blob, markup.MaxBytes)
	}
	return "", nil
}
