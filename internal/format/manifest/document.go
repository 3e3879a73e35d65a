package manifest

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/text/fault"
)

const (
	// mostKeys bounds one mapping, since looking for a doubled key takes the square of their number.
	mostKeys = 100
	// deepest is far beneath any setting, and ends the walk of an alias that holds itself.
	deepest = 20
)

// keysOf returns the top of the file's only document, once it is known to be cheap to decode.
func keysOf(text []byte) (top map[string]yaml.Node, _ error) {
	if len(text) > MaxBytes {
		return nil, errTooLarge()
	}
	var document, further yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, invalidYAML(err)
	}
	if !errors.Is(decoder.Decode(&further), io.EOF) {
		return nil, fault.Invalid("invalid_contest_file", "The contest file goes on after a line of ---. It can describe only one contest.")
	}
	room := MaxBytes
	if err := measure(&document, 0, &room); err != nil {
		return nil, err
	}
	if err := document.Decode(&top); err != nil {
		return nil, invalidYAML(err)
	}
	return top, nil
}

// measure takes from room what a node comes to with its aliases written out.
func measure(node *yaml.Node, depth int, room *int) error {
	*room -= 1 + len(node.Value)
	if *room < 0 {
		return errTooLarge()
	}
	if depth > deepest || node.Kind == yaml.MappingNode && len(node.Content) > 2*mostKeys {
		return At(node.Line,
			fault.Invalid("invalid_contest_file", "Settings can be nested %d deep, with %d keys in one place.", deepest, mostKeys))
	}
	if node.Kind == yaml.AliasNode {
		return measure(node.Alias, depth+1, room)
	}
	for _, child := range node.Content {
		if err := measure(child, depth+1, room); err != nil {
			return err
		}
	}
	return nil
}

func errTooLarge() error {
	return fault.TooLarge("file_too_large", "The file %s is past the limit of %d KiB for its kind.", Name, MaxBytes>>10)
}

func invalidYAML(err error) error {
	return fault.Invalid("invalid_yaml", "%s is not valid: %s.", Name, strings.Join(strings.Fields(err.Error()), " "))
}
