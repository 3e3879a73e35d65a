// Package yamlfile decodes YAML from other systems' files, in time and memory that its length justifies.
package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/text/fault"
)

const (
	// MaxValues is enough for 10,000 teams or 20,000 tests. Each takes some 400 bytes to parse.
	MaxValues = 250_000
	// MaxKeys bounds one mapping, since looking for a doubled key takes the square of their number.
	MaxKeys = 1000
)

// Decode reads the text of the named file into a value.
func Decode(name, text string, into any) error {
	if mostValues(text) > MaxValues {
		return fault.TooLarge("file_too_large", "%s has more than the limit of %d lines and values.", name, MaxValues)
	}
	var document yaml.Node
	err := yaml.Unmarshal([]byte(text), &document)
	if err == nil && hasWideMapping(&document) {
		return fault.TooLarge("file_too_large", "%s has more than the limit of %d keys in one place.", name, MaxKeys)
	}
	if err == nil && document.Kind != 0 {
		err = document.Decode(into)
	}
	if err != nil {
		return fault.Invalid("invalid_yaml", "%s is not valid: %s.", name, strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

// mostValues counts the marks with which a value or a pair can begin. A comma at the end of a line counts once.
func mostValues(text string) (count int) {
	for _, mark := range []string{"\n", ",", "[", "{", "- ", "? "} {
		count += strings.Count(text, mark)
	}
	return count - strings.Count(text, ",\n")
}

func hasWideMapping(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && len(node.Content) > 2*MaxKeys || slices.ContainsFunc(node.Content, hasWideMapping)
}
