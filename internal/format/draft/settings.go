package draft

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/yamlfile"
	"podium/internal/model/spec"
)

// YAML reads a file of settings into a value. An absent file leaves the value as it is.
func (d *Draft) YAML(name string, into any) {
	if d.Tree.IsFile(name) {
		d.DecodeYAML(name, d.Text(name), into)
	}
}

// DecodeYAML reads the text of the named file into a value.
func (d *Draft) DecodeYAML(name, text string, into any) {
	if err := yamlfile.Decode(d.Tree.Path(name), text, into); err != nil {
		d.Fail(err)
	}
}

// WarnUnread names the settings that a file gives a value, that no field took and that are not harmless.
func (d *Draft) WarnUnread(file string, unread map[string]any, harmless ...string) {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(unread)) {
		if !slices.Contains(harmless, key) && !isBlank(unread[key]) {
			keys = append(keys, key)
		}
	}
	if len(keys) > 0 {
		d.Warn("These settings in %s are not used: %s.", file, strings.Join(keys, ", "))
	}
}

// isBlank reports whether a setting is null, off or empty, at any depth.
func isBlank(value any) bool {
	isSet := func(part any) bool { return !isBlank(part) }
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, isSet)
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), isSet)
	case string:
		return value == ""
	case bool:
		return !value
	}
	return value == nil
}

// Strings is a setting that may be one string or a list of them.
type Strings []string

// UnmarshalYAML reads either form.
func (s *Strings) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*s = Strings{node.Value}
		return nil
	}
	return node.Decode((*[]string)(s))
}

// Quantity returns a positive decimal times its unit, rounded up, or fails the draft.
func (d *Draft) Quantity(file, key, text string, unit float64) int64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := number > 0 && number*unit < 1e15; err != nil || !inRange {
		d.BadValue(file, key, text)
		return 1
	}
	// The margin keeps 1.1 s from becoming 1101 ms.
	return max(1, int64(math.Ceil(number*unit-1e-6)))
}

// Points returns a number of points that is not negative, or fails the draft. No text is none.
func (d *Draft) Points(file, key, text string) spec.Score {
	if text == "" {
		return 0
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := number >= 0 && number <= spec.MaxScore.Points(); err != nil || !inRange {
		d.BadValue(file, key, text)
		return 0
	}
	return spec.RoundScore(number)
}
