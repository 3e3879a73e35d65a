package ctfcli

import (
	"path"
	"strings"

	"podium/internal/format/tree"
)

// locate returns the file that a challenge lists, or "". Its path starts beside the challenge or, as some events write
// them, at the repository's root. A bare name is only looked for beside it, since above it may be another file altogether.
func locate(from *tree.Tree, challengeFile, listed string) string {
	folder := path.Dir(challengeFile)
	places := []string{path.Join(folder, listed)}
	listed = path.Clean(listed)
	if strings.Contains(listed, "/") {
		for above := folder; above != "."; {
			above = path.Dir(above)
			places = append(places, path.Join(above, listed))
		}
		// What was sent may be only a part of the repository, whose root is then not there.
		if _, inside, found := strings.Cut("/"+listed, "/"+path.Base(path.Join(from.Name, folder))+"/"); found {
			places = append(places, path.Join(folder, inside))
		}
	}
	for _, place := range places {
		if from.IsFile(place) {
			return place
		}
	}
	return ""
}
