package backup

import (
	"log/slog"
	"regexp"

	"podium/internal/text/fault"
)

// namingTables name stored files: problems as a spec.Blob in their JSON documents, and the others in a column.
var namingTables = []string{"problems", "problem_revisions", "submission_files", "write_ups", "contest_files"}

// dumpedHash matches within a document that a dump has quoted once more, or a whole column.
var dumpedHash = regexp.MustCompile(`(?:\\"hash\\":\\|,)"([0-9a-f]{64})\\?"`)

// namedFiles collects the hashes in the dumped rows that are written to it, each in one piece.
type namedFiles map[string]bool

func (n namedFiles) Write(row []byte) (int, error) {
	for _, match := range dumpedHash.FindAllSubmatch(row, -1) {
		n[string(match[1])] = true
	}
	return len(row), nil
}

// erasedFiles collects, from the dumped rows of unused_files, those that have gone with an erased user's rows.
type erasedFiles map[string]bool

var dumpedAsErased = regexp.MustCompile(`^\["([0-9a-f]{64})",0\]`)

func (e erasedFiles) Write(row []byte) (int, error) {
	if match := dumpedAsErased.FindSubmatch(row); match != nil {
		e[string(match[1])] = true
	}
	return len(row), nil
}

// checkAmong refuses a store that has none of the files, since it is not this site's. One that has
// lost a few must still be possible to back up.
func (n namedFiles) checkAmong(stored []string) error {
	missing := len(n)
	for _, hash := range stored {
		if n[hash] {
			missing--
		}
	}
	switch {
	case missing == 0:
	case missing == len(n):
		return fault.Invalid("wrong_file_store",
			"The file store has none of this site's tests and attachments. Give the server's --data and --blobs.")
	default:
		slog.Warn("the file store lacks some tests or attachments, and so will the backup; check --data and --blobs", "missing", missing, "of",
			len(n))
	}
	return nil
}
