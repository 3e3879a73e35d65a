package pages

import (
	"cmp"
	"html/template"
	"reflect"
	"strings"

	"podium/internal/text/locale"
)

// fragment is a shared template that a loader renders by itself, so that many readers can have the same HTML. Its dot is a
// Data, and never the page, so it shows nothing that the Data does not hold.
type fragment[Data any] string

// fragmentTypes holds the type of each fragment's dot, against which it is checked.
var fragmentTypes = map[string]reflect.Type{}

func newFragment[Data any](name string) fragment[Data] {
	fragmentTypes[name] = reflect.TypeFor[Data]()
	return fragment[Data](name)
}

func (f fragment[Data]) render(language locale.Language, data Data) (template.HTML, error) {
	// Every set has the shared templates.
	set, err := templateOf("pages/error", language)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	err = set.ExecuteTemplate(&html, string(f), data)
	return template.HTML(html.String()), err
}

// repeated is a small fragment of which a page has many. Each is rendered once for each value of its data.
type repeated[Data comparable] struct {
	fragment[Data]
	rendered memo[inLanguage[Data]]
}

type inLanguage[Data comparable] struct {
	language locale.Language
	data     Data
}

func newRepeated[Data comparable](name string) *repeated[Data] {
	return &repeated[Data]{fragment: newFragment[Data](name)}
}

// each returns the fragment for each of the items, one after the other.
func (r *repeated[Data]) each(language locale.Language, items []Data) (_ template.HTML, failure error) {
	pieces := make([]string, len(items))
	for i, item := range items {
		pieces[i] = string(r.rendered.get(inLanguage[Data]{language, item}, 0, func() (template.HTML, bool) {
			html, err := r.render(language, item)
			failure = cmp.Or(failure, err)
			return html, err == nil
		}))
	}
	return template.HTML(strings.Join(pieces, "")), failure
}
