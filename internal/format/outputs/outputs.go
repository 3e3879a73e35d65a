// Package outputs opens the zip in which people hand in the files of an output-only problem. Entrants,
// setters and packages all go through it, so that one zip gets one verdict.
package outputs

import (
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"podium/internal/format/tree"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// Open returns a zip with the names of the outputs in it, which come to at most limitKB.
func Open(zip io.ReaderAt, size int64, names tree.Names, tests []spec.Test, limitKB int64) (*tree.Tree, []string, error) {
	inASCII := !slices.ContainsFunc(tests, func(test spec.Test) bool { return utf8.RuneCountInString(test.Name) < len(test.Name) })
	packed, err := tree.FromFile(zip, size, "outputs.zip", tree.Options{Names: names, EscapeNames: inASCII})
	if err != nil {
		return nil, nil, err
	}
	// People zip the inputs along with their outputs.
	files := slices.DeleteFunc(packed.Files(""), func(name string) bool { return strings.EqualFold(path.Ext(name), ".in") })
	var total int64
	for _, name := range files {
		total += packed.Size(name)
	}
	if total > limitKB<<10 {
		return nil, nil, fault.TooLarge("source_too_large", "The zip unpacks to more than the %d KiB that this problem takes.", limitKB)
	}
	return packed, files, nil
}

func comesZipped(revision spec.Revision) bool {
	return revision.Kind.Traits().TakesOutputs() || revision.Kind.Traits().TakesFiles()
}

// Unzip returns the files of a lone zip that is sent to an output-only problem or a suite, and anything else as it is.
func Unzip(files []job.File, names tree.Names, revision spec.Revision) ([]job.File, error) {
	if !comesZipped(revision) || len(files) != 1 || !tree.IsArchive(files[0].Name) {
		return files, nil
	}
	zip := bytes.NewReader(files[0].Content)
	packed, listed, err := Open(zip, zip.Size(), names, revision.Tests, revision.Limits.SourceKB)
	unzipped := make([]job.File, len(listed))
	for i := 0; i < len(listed) && err == nil; i++ {
		unzipped[i].Name = listed[i]
		unzipped[i].Content, err = packed.Read(listed[i], revision.Limits.SourceKB<<10)
	}
	return unzipped, err
}

// UnzipStored is Unzip for a solution whose files lie in a store.
func UnzipStored(program *spec.Program, names tree.Names, revision spec.Revision, store *blob.Dir) error {
	if !comesZipped(revision) || len(program.Files) != 1 || !tree.IsArchive(program.Files[0].Name) {
		return nil
	}
	zip, err := store.Open(program.Files[0].Hash)
	if err != nil {
		return err
	}
	defer zip.Close()
	packed, listed, err := Open(zip, program.Files[0].Size, names, revision.Tests, revision.Limits.SourceKB)
	if err != nil {
		return err
	}
	program.Files = make([]spec.File, len(listed))
	for i, name := range listed {
		content, err := packed.Open(name)
		if err != nil {
			return err
		}
		program.Files[i].Name = name
		program.Files[i].Blob, err = store.Put(content)
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}
