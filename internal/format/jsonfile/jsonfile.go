// Package jsonfile finds and reads the JSON files of a contest record, and names the file and line
// of what is wrong in one. It knows no particular format.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// MaxBytes bounds one file.
const MaxBytes = 512 << 20

// Find returns the least deeply nested file whose name matches a pattern, or "". Earlier patterns win.
func Find(files []string, patterns ...string) (found string) {
	for _, pattern := range patterns {
		for _, file := range files {
			matches, _ := path.Match(pattern, path.Base(file)) // The patterns are constants.
			if matches && (found == "" || strings.Count(file, "/") < strings.Count(found, "/")) {
				found = file
			}
		}
		if found != "" {
			break
		}
	}
	return found
}

// Read gives a file's text to decode, unless it is blank, and turns what that fails with into a refusal.
func Read(from *tree.Tree, name string, decode func(data []byte) error) error {
	data, err := from.Read(name, MaxBytes)
	if err != nil {
		return err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return fmt.Errorf("decoding %s: %w", from.Path(name), err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if err = decode(data); err == nil {
		return nil
	}
	offset := int64(-1)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	}
	if offset < 0 || offset > int64(len(data)) {
		return fault.Invalid("invalid_json", "The file %s cannot be used: %s.", from.Path(name), Cause(err))
	}
	line := 1 + bytes.Count(data[:offset], []byte("\n"))
	return fault.Invalid("invalid_json", "Line %d of %s cannot be used: %s.", line, from.Path(name), Cause(err))
}

// Cause words an error of encoding/json without the names of Go types.
func Cause(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err.Error()
	case mismatch.Field == "":
		return fmt.Sprintf("a JSON %s does not belong there", mismatch.Value)
	}
	return fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
}
