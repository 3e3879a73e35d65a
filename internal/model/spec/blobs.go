package spec

import (
	"maps"
	"slices"
)

// Blobs returns every distinct blob that judging needs, the setter's programs first.
func (r Revision) Blobs() []Blob {
	blobs := appendBlobs(nil, r.programFiles())
	if r.Suite != nil {
		blobs = appendBlobs(blobs, r.Suite.Files)
	}
	for _, test := range r.Tests {
		blobs = appendBlobs(append(blobs, test.Input, test.Answer), test.Files)
	}
	return distinct(blobs)
}

// programFiles returns the files of all the setter's programs.
func (r Revision) programFiles() (files []File) {
	if r.Checker.Program != nil {
		files = append(files, r.Checker.Program.Files...)
	}
	if r.Interactor != nil {
		files = append(files, r.Interactor.Program.Files...)
	}
	if r.Grader != nil {
		files = append(files, r.Grader.Program.Files...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Generators)) {
		files = append(files, r.Generators[name].Files...)
	}
	for _, language := range slices.Sorted(maps.Keys(r.Harness)) {
		files = append(files, r.Harness[language].Files...)
	}
	return files
}

// Blobs returns every distinct blob that the package refers to.
func (p Package) Blobs() []Blob {
	blobs := appendBlobs(p.Revision.Blobs(), slices.Concat(p.Attachments, p.Editorial))
	for _, statement := range p.Statements {
		if statement.PDF != nil {
			blobs = append(blobs, *statement.PDF)
		}
	}
	if p.Revision.Challenge != nil {
		blobs = append(blobs, p.Revision.Challenge.Service.contexts()...)
	}
	for _, validator := range p.Validators {
		blobs = appendBlobs(blobs, validator.Program.Files)
	}
	for _, solution := range p.Solutions {
		blobs = appendBlobs(blobs, solution.Program.Files)
	}
	return distinct(blobs)
}

func appendBlobs(blobs []Blob, files []File) []Blob {
	for _, file := range files {
		blobs = append(blobs, file.Blob)
	}
	return blobs
}

func distinct(blobs []Blob) []Blob {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(blobs, func(blob Blob) bool {
		repeated := seen[blob.Hash]
		seen[blob.Hash] = true
		return repeated
	})
}
