// Package textfile brings tests and programs in as UTF-8 with LF, however they were saved. It changes
// only what is certain: a byte order mark names its encoding, and any other encoding is reported and kept.
// It knows no package format.
package textfile

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/locale"
)

// namedInWarning is how many files of another encoding a warning lists.
const namedInWarning = 10

// Intake stores the files of one upload, and keeps count for its report.
type Intake struct {
	Into *blob.Dir
	// KeepBytes leaves tests as they are.
	KeepBytes bool
	// Converted counts the files that were changed.
	Converted int

	foreign []string
}

// Test stores one side of a test, under the name by which a warning calls it.
func (in *Intake) Test(name string, content io.Reader) (spec.Blob, error) {
	if in.KeepBytes {
		return in.Into.Put(content)
	}
	stored, isUnicode, err := in.put(content)
	if !isUnicode {
		in.foreign = append(in.foreign, name)
	}
	return stored, err
}

// Program stores a file of a program. Its compiler says whether another encoding will do.
func (in *Intake) Program(content io.Reader) (spec.Blob, error) {
	stored, _, err := in.put(content)
	return stored, err
}

// put stores a file as it comes, since few need a change and only the whole of one shows that it is text.
func (in *Intake) put(content io.Reader) (stored spec.Blob, isUnicode bool, err error) {
	var seen survey
	raw, err := in.Into.Put(io.TeeReader(content, &seen))
	if err != nil {
		return raw, true, err
	}
	stored = raw
	if seen.isUTF16() {
		seen = survey{}
		stored, err = in.rewrite(raw, func(from io.Reader) io.Reader {
			return io.TeeReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), &seen)
		})
		if seen.hasReplacement || seen.isBinary() {
			return raw, false, err
		}
	}
	if err == nil && !seen.isBinary() && (seen.hasCR || bytes.HasPrefix(seen.head, byteOrderMark)) {
		stored, err = in.rewrite(stored, func(from io.Reader) io.Reader { return newLineEnds(from, !seen.hasLF) })
	}
	if stored != raw {
		in.Converted++
	}
	return stored, !seen.isBinary() && seen.isUTF8(), err
}

func (in *Intake) rewrite(stored spec.Blob, through func(io.Reader) io.Reader) (spec.Blob, error) {
	file, err := in.Into.Open(stored.Hash)
	if err != nil {
		return stored, err
	}
	defer file.Close()
	return in.Into.Put(through(file))
}

// Warnings says how many files were changed, and names the tests that are in another encoding.
func (in *Intake) Warnings() (warnings []string) {
	if in.Converted > 0 {
		warnings = append(warnings, locale.Say("Files that were converted to UTF-8 with LF line ends: %d.", in.Converted).String())
	}
	if len(in.foreign) > 0 {
		names := strings.Join(in.foreign[:min(len(in.foreign), namedInWarning)], ", ")
		if len(in.foreign) > namedInWarning {
			names += ", …"
		}
		warnings = append(warnings,
			locale.Say("These tests are not UTF-8, and keep their encoding: %s. If they are text, save them as UTF-8.", names).String())
	}
	return warnings
}
