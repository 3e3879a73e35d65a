package locale

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Translation is a format in one language, with its verbs still in place. In a catalogue it is a string
// or, where it changes with a count, a map from CLDR's plural categories. The count is the first
// argument that is a whole number.
type Translation struct {
	// Other is the format for every count that has none of its own.
	Other string `json:"other"`
	// Forms holds the others, by category.
	Forms map[string]string `json:"forms,omitempty"`
}

// categories names each plural.Form.
var categories = []string{
	plural.Other: "other", plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many",
}

// UnmarshalYAML reads either form.
func (t *Translation) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&t.Other)
	}
	if err := node.Decode(&t.Forms); err != nil {
		return err
	}
	for category := range t.Forms {
		if !slices.Contains(categories, category) {
			return fmt.Errorf("line %d: %q is not one of the plural categories %v", node.Line, category, categories)
		}
	}
	t.Other = t.Forms["other"]
	delete(t.Forms, "other")
	if t.Other == "" {
		return fmt.Errorf("line %d: the plural category other is missing", node.Line)
	}
	return nil
}

func (t Translation) format(in Language, args []any) string {
	if len(t.Forms) == 0 {
		return t.Other
	}
	for _, arg := range args {
		if value := reflect.ValueOf(arg); value.CanInt() {
			count := int(max(value.Int(), -value.Int()))
			form := plural.Cardinal.MatchPlural(language.Make(string(in)), count, 0, 0, 0, 0)
			return cmp.Or(t.Forms[categories[form]], t.Other)
		}
	}
	return t.Other
}
