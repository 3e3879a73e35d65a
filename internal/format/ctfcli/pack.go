package ctfcli

import (
	"archive/zip"
	"io"
	"path"
	"slices"

	"podium/internal/format/draft"
	"podium/internal/format/services"
	"podium/internal/format/tree"
)

// Pack writes a zip of the Needed files.
func Pack(from *tree.Tree, to io.Writer) error {
	archive := zip.NewWriter(to)
	// A lone challenge keeps its folder's name, by which a path from the repository's root is recognised.
	folder := ""
	if slices.ContainsFunc(from.List(""), isChallengeFile) {
		folder = from.Name
	}
	if err := from.AddToZip(archive, folder, Needed(from)); err != nil {
		return err
	}
	return archive.Close()
}

// Needed tells the files that Read would look at: each challenge's own, its attachments, and what its
// service is built from. The solutions that lie beside them are not.
func Needed(from *tree.Tree) func(name string) bool {
	needed := map[string]bool{}
	for _, name := range from.Files("") {
		if !isChallengeFile(name) {
			continue
		}
		needed[name] = true
		// A file that cannot be read is packed alone, and refused by Read.
		var listed struct {
			Files list[string]
			RCDS  rcdsFile `yaml:",inline"`
		}
		draft.New(from, nil).YAML(name, &listed)
		service, _ := services.Read(from, name, nil, nil)
		for _, file := range append(listed.RCDS.files(name), service.Files...) {
			needed[file] = true
		}
		for _, attachment := range listed.Files {
			needed[locate(from, name, attachment)] = true
		}
	}
	return func(name string) bool { return needed[name] }
}

// Detect reports whether a tree holds a challenge.yml, at any depth.
func Detect(t *tree.Tree) bool { return slices.ContainsFunc(t.Files(""), isChallengeFile) }

func isChallengeFile(name string) bool {
	return path.Base(name) == "challenge.yml" || path.Base(name) == "challenge.yaml"
}
