package kattis

import (
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var constantPattern = regexp.MustCompile(`\{\{([A-Za-z_]\w*)(?:\.(\w+))?\}\}`)

// constant is a value and its other spellings, such as "tex". A plain one is under "value".
type constant map[string]string

func (c *constant) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*c = constant{"value": node.Value}
		return nil
	}
	return node.Decode((*map[string]string)(c))
}

// expand replaces {{name}} and {{name.variant}} in the text of a file.
func (r *reader) expand(name, text string) string {
	room := draft.MaxTextBytes
	return constantPattern.ReplaceAllStringFunc(text, func(reference string) string {
		key, variant, found := strings.Cut(strings.Trim(reference, "{}"), ".")
		if !found {
			variant = "value"
		}
		value, found := r.config.Constants[key][variant]
		if !found {
			return reference
		}
		room -= len(value)
		if room < 0 {
			r.Fail(
				fault.TooLarge("file_too_large", "The constants in %s expand past the limit of %d KiB.", r.Tree.Path(name), draft.MaxTextBytes>>10),
			)
			return ""
		}
		return value
	})
}

// program stores a program with the package's constants filled in.
func (r *reader) program(name string) spec.Program { return r.withConstants(name, r.Program(name)) }

func (r *reader) withConstants(name string, program spec.Program) spec.Program {
	for i, file := range program.Files {
		if len(r.config.Constants) == 0 || file.Size > draft.MaxTextBytes {
			continue
		}
		source := name
		if r.Tree.IsDir(name) {
			source = path.Join(name, file.Name)
		}
		program.Files[i].Blob = r.Put([]byte(r.expand(source, string(r.Stored(file.Blob)))))
	}
	return program
}
