package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
)

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	output, log, status := sitetest.Run(t, args...)
	if status != 0 {
		t.Fatalf("podium %s: status %d: %s", strings.Join(args, " "), status, log)
	}
	return output
}

func mustFail(t *testing.T, message string, args ...string) {
	t.Helper()
	if _, log, status := sitetest.Run(t, args...); status != 1 || !strings.Contains(log, message) {
		t.Errorf("podium %s: status %d: %s", strings.Join(args, " "), status, log)
	}
}

func TestABackupUnderLoadMovesASiteThroughEveryDatabase(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("quiet", M{"title": "安静的 \"比赛\" \\ 🎈"}, "A")
	s.Contest("busy", nil, "A")
	s.Admin.Post("/users", M{"name": "eve", "password": "correct horse"})
	ada := s.Entrant("quiet", "ada")
	const source = "\xff\x00not UTF-8\r\n'\\"
	id := ada.Post("/contests/quiet/submissions",
		M{"task": "A", "language": "cpp", "files": []M{{"name": "a.cpp", "base64": []byte(source)}}}).Int(
		"id",
	)
	s.Judge(spec.Accepted)
	board := string(s.Visitor.Get("/contests/quiet/board").Body)

	var (
		load         sync.WaitGroup
		stop         atomic.Bool
		acknowledged atomic.Int64
	)
	bob := s.Entrant("busy", "bob")
	file := filepath.Join(t.TempDir(), "site.zip")
	sitetest.Binary(t)
	load.Go(func() {
		for !stop.Load() && acknowledged.Load() < 3000 &&
			bob.Try("POST", "/contests/busy/submissions", M{"task": "A", "language": "c", "source": "x"}).Status == 200 {
			acknowledged.Add(1)
		}
	})
	sitetest.Eventually(t, "some load", func() bool { return acknowledged.Load() > 20 })
	before := acknowledged.Load()
	mustRun(t, "backup", file, "--data", s.Config.DataDir)
	stop.Store(true)
	load.Wait()

	// Each database is restored from a backup of the one before.
	for _, kind := range []string{"postgres", "mysql", "sqlite"} {
		data, address := t.TempDir(), dbtest.URL(t, kind)
		mustRun(t, "restore", file, "--data", data, "--db", address)
		restored := sitetest.Start(t, func(config *site.Config) { config.DataDir, config.DatabaseURL = data, address })
		if got := string(restored.Visitor.Get("/contests/quiet/board").Body); got != board {
			t.Errorf("%s: %s", kind, firstDifference(board, got))
		}
		restored.Visitor.Get("/contests/quiet").Expect("title", "安静的 \"比赛\" \\ 🎈")
		restored.Visitor.Post("/session", M{"name": "eve", "password": "correct horse"})
		if got := on(restored, ada).Get(fmt.Sprintf("/submissions/%d/files/a.cpp", id)).Body; string(got) != source {
			t.Errorf("%s: the source is %q", kind, got)
		}
		on(restored, ada).Get("/contests/quiet/tasks/A").Expect("samples.0.input.text", "1 2\n")
		// A backup that mixed two moments would have submissions without their entries.
		if report := restored.Admin.Post("/contests/busy/rebuild", M{}).Expect("differences.#", 0); report.Int("submissions") < before {
			t.Errorf("%s: %d submissions were acknowledged: %s", kind, before, report.Body)
		}
		on(restored, bob).Submit("busy", "A")
		mustFail(t, "in use already", "restore", file, "--data", data, "--db", address)
		mustRun(t, "backup", file, "--data", data, "--db", address)
	}
}

func TestABackupTellsOfFilesThatItsStoreLacks(t *testing.T) {
	t.Parallel()
	store, file := t.TempDir(), filepath.Join(t.TempDir(), "site.zip")
	s := sitetest.Start(t, func(config *site.Config) { config.BlobsURL = "file://" + store })
	s.Contest("c", nil, "A")
	args := []string{"backup", file, "--data", s.Config.DataDir, "--blobs", s.Config.BlobsURL}
	mustFail(t, "has none of this site's tests", args[:4]...)
	if _, err := os.Stat(file); err == nil {
		t.Error("a backup without the tests was written")
	}
	if _, log, status := sitetest.Run(t, args...); status != 0 || strings.Contains(log, "lacks") {
		t.Errorf("with every file: status %d: %s", status, log)
	}
	s.Must(os.Remove(s.Blobs.Path(fmt.Sprintf("%x", sha256.Sum256([]byte("1 2\n"))))))
	if _, log, status := sitetest.Run(t, args...); status != 0 || !strings.Contains(log, "missing: 1,") {
		t.Errorf("without one file: status %d: %s", status, log)
	}
}

func TestBackupAndRestoreNameWhatIsWrongAndChangeNothing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file, data := filepath.Join(folder, "site.zip"), filepath.Join(folder, "data")
	mustFail(t, "There is no site in", "backup", file, "--data", data)
	mustFail(t, "There is no site in", "admin", "link", "--data", data)
	mustFail(t, "no such file", "restore", file, "--data", data)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	mustRun(t, "backup", file, "--data", sitetest.Start(t).Config.DataDir)
	whole, _ := os.ReadFile(file)
	for message, content := range map[string][]byte{
		"not a whole one": whole[:len(whole)/2],
		"Run a newer":     sitetest.Zip(t, sitetest.Files(map[string]string{"podium.json": `{"format": 1, "schema": 99999}`})).Content,
		"restoring the":   sitetest.Zip(t, sitetest.Files(map[string]string{"podium.json": `{"format": 1, "schema": 2}`})).Content,
	} {
		broken := filepath.Join(t.TempDir(), "broken.zip")
		if err := os.WriteFile(broken, content, 0o600); err != nil {
			t.Fatal(err)
		}
		mustFail(t, message, "restore", broken, "--data", data)
	}
	mustRun(t, "restore", file, "--data", data)
}
