package backup

import (
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	// partialMark and a number follow the name of a backup while it is written.
	partialMark = ".partial-"
	// abandonedAfter is how long such a file must have stood still. One that is being written changes every few seconds.
	abandonedAfter = 10 * time.Minute
)

var partialName = regexp.MustCompile(regexp.QuoteMeta(partialMark) + `\d{1,10}$`)

// removeAbandoned removes what backups that were killed have left in a folder. They usually had another day's name.
func removeAbandoned(folder string) {
	// Creating the backup reports a folder that cannot be used.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !partialName.MatchString(entry.Name()) || time.Since(info.ModTime()) < abandonedAfter {
			continue
		}
		if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
			slog.Warn("what an earlier backup left cannot be removed", "error", err)
		}
	}
}
