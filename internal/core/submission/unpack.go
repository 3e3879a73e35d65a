package submission

import (
	"io"
	"slices"

	"podium/internal/format/outputs"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// unzipOutputs opens the zip in which people send the files of an output-only problem. Anything
// else is returned as it is.
func unzipOutputs(request *Request, revision *spec.Revision, limitKB int64) ([]File, error) {
	if len(request.Files) != 1 || !tree.IsArchive(request.Files[0].Name) {
		return request.Files, nil
	}
	zip := request.Files[0]
	packed, names, err := outputs.Open(zip.received, zip.Size, tree.Names{Charset: request.Charset}, revision.Tests, limitKB)
	return filesOf(packed, names), err
}

func filesOf(packed *tree.Tree, names []string) (files []File) {
	for _, name := range names {
		files = append(files, File{Name: name, Size: packed.Size(name), open: func() (io.ReadCloser, error) { return packed.Open(name) }})
	}
	return files
}

// placeFiles keeps only the files that a suite asks for, loose or in a zip, and names them by their places in it.
func placeFiles(request *Request, suite *spec.Suite) (placed []File, _ error) {
	if suite.Incomplete() != nil {
		return nil, fault.Conflict("not_ready", "The setter has not finished this problem, so nothing can be judged.")
	}
	sent := request.Files
	if len(sent) == 1 && tree.IsArchive(sent[0].Name) && !slices.Contains(suite.Required, sent[0].Name) {
		packed, err := tree.FromFile(sent[0].received, sent[0].Size, sent[0].Name,
			tree.Options{Names: tree.Names{Charset: request.Charset}, EscapeNames: true})
		if err != nil {
			return nil, err
		}
		sent = filesOf(packed, packed.Files(""))
	}
	names := make([]string, len(sent))
	for i, file := range sent {
		names[i] = file.Name
	}
	placing, err := suite.Place(names)
	for _, place := range placing.Paths() {
		file := sent[placing[place]]
		file.Name = place
		placed = append(placed, file)
	}
	return placed, err
}
