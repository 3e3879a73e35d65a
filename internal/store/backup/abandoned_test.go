package backup

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyWhatAKilledBackupLeftIsRemoved(t *testing.T) {
	folder := t.TempDir()
	stays := map[string]bool{"monday.zip.partial-123": false, "monday.zip": true, "notes.partial-draft": true, "now.zip.partial-45": true}
	for name := range stays {
		path, written := filepath.Join(folder, name), time.Now().Add(-time.Hour)
		if name == "now.zip.partial-45" {
			written = time.Now()
		}
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	removeAbandoned(folder)
	for name, wanted := range stays {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != wanted {
			t.Errorf("%s: %v", name, err)
		}
	}
}
