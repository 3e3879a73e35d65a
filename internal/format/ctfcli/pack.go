package ctfcli

import (
	"archive/zip"
	"io"
	"maps"
	"path"
	"slices"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
)

// Pack writes a zip of what Read would look at: each challenge's file and its attachments. The sources
// and solutions that lie beside them stay behind.
func Pack(from *tree.Tree, to io.Writer) error {
	needed := map[string]bool{}
	for _, name := range from.Files("") {
		if !isChallengeFile(name) {
			continue
		}
		needed[name] = true
		// A file that cannot be read is packed alone, and refused by Read.
		var listed struct{ Files list[string] }
		draft.New(from, nil).YAML(name, &listed)
		for _, attachment := range listed.Files {
			if full := path.Join(path.Dir(name), attachment); from.IsFile(full) {
				needed[full] = true
			}
		}
	}
	archive := zip.NewWriter(to)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if err := packFile(from, name, archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

func packFile(from *tree.Tree, name string, archive *zip.Writer) error {
	content, err := from.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	packed, err := archive.Create(name)
	if err == nil {
		_, err = io.Copy(packed, content)
	}
	return err
}

func isChallengeFile(name string) bool {
	return path.Base(name) == "challenge.yml" || path.Base(name) == "challenge.yaml"
}
