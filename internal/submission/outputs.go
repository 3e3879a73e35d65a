package submission

import (
	"bytes"
	"path"
	"strings"

	"podium/internal/fault"
	"podium/internal/format/tree"
	"podium/internal/job"
)

// unzipOutputs opens the zip in which people send the files of an output-only problem. Anything
// else is returned as it is.
func unzipOutputs(files []job.File, limitKB int64) ([]job.File, error) {
	if len(files) != 1 || !strings.EqualFold(path.Ext(files[0].Name), ".zip") {
		return files, nil
	}
	packed, err := tree.FromFile(bytes.NewReader(files[0].Content), int64(len(files[0].Content)), files[0].Name)
	if err != nil {
		return nil, err
	}
	var (
		outputs []job.File
		total   int64
	)
	for _, name := range packed.Files("") {
		// People zip the inputs along with their outputs.
		if strings.EqualFold(path.Ext(name), ".in") {
			continue
		}
		if total += packed.Size(name); total > limitKB<<10 {
			return nil, fault.TooLarge("source_too_large", "The zip unpacks to more than the %d KiB that this problem takes.", limitKB)
		}
		content, err := packed.Read(name, MaxFileBytes)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, job.File{Name: name, Content: content})
	}
	return outputs, nil
}
