package clics

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"podium/internal/format/tree"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// MaxSourceBytes bounds the zip of a submission, and its files together.
const MaxSourceBytes = 16 << 20

// Sources returns the files in a submission's zip. That of the entry point, if there is one, comes first.
func Sources(zip []byte, entryPoint string) ([]job.File, error) {
	if !bytes.HasPrefix(zip, []byte("PK")) {
		return nil, fault.Invalid("invalid_files", "The files of a submission must come in a zip.")
	}
	packed, err := tree.FromFile(bytes.NewReader(zip), int64(len(zip)), "files.zip", tree.Options{EscapeNames: true})
	if err != nil {
		return nil, err
	}
	names, total := packed.Files(""), int64(0)
	if len(names) > spec.MaxHandInFiles {
		return nil, fault.TooLarge("too_many_files", "A submission can have at most %d files.", spec.MaxHandInFiles)
	}
	// Kotlin's entry point is its file's class, and Java's may have a package.
	class := entryPoint[strings.LastIndex(entryPoint, ".")+1:]
	if main := slices.IndexFunc(names, func(name string) bool {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return name == entryPoint || stem == class || strings.EqualFold(stem+"Kt", class)
	}); main > 0 {
		names = slices.Concat(names[main:main+1], names[:main], names[main+1:])
	}
	files := make([]job.File, len(names))
	for i, name := range names {
		total += packed.Size(name)
		if total > MaxSourceBytes {
			return nil, fault.TooLarge("source_too_large", "The files in the zip have more than %d MiB.", MaxSourceBytes>>20)
		}
		files[i].Name = name
		if files[i].Content, err = packed.Read(name, MaxSourceBytes); err != nil {
			return nil, err
		}
	}
	return files, nil
}
