package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// brokenLanguage is installed, and gives the wrong answer to its self-test.
const brokenLanguage = `
broken:
  name: Broken
  extensions: [.broken]
  tools: [{name: cat}]
  version: ["{cat}", --version]
  run: ["{cat}", "{dir}/{main}"]
  self_test: "nonsense"
`

func TestARemoteWorkerFetchesAheadProvesLanguagesAndJudges(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	s := sitetest.Start(t)
	s.Contest("soon", M{"starts_at": time.Now().Add(20 * time.Minute), "languages": []string{"python3"}}, "A")
	data, languages := t.TempDir(), filepath.Join(t.TempDir(), "languages.yaml")
	s.Must(os.WriteFile(languages, []byte(brokenLanguage), 0o600))
	added := s.Admin.Post("/workers", M{"name": "remote"})
	remote := sitetest.Spawn(t, "worker", "--server", s.URL, "--token", added.Text("token"), "--data", data, "--slots", "1", "--languages",
		languages)
	if said := remote.Find(`(?m)(msg=judging|^podium: .*)`); said != "msg=judging" {
		testenv.Missing(t, "this host cannot judge: %s", said)
	}
	sitetest.Eventually(t, "the contest's language to be proven",
		func() bool { return s.Admin.Get("/workers").Text("workers.0.proven") == "[python3]" })
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("41337\n")))
	if _, err := os.Stat(filepath.Join(data, "worker", "tests", hash[:2], hash)); err != nil {
		t.Fatalf("the tests were not fetched ahead: %v", err)
	}

	s.Contest("now", nil, "A")
	ada := s.Entrant("now", "ada")
	waiting := ada.Post("/contests/now/submissions", M{"task": "A", "language": "broken", "source": "3\n"}).Int("id")
	right := ada.Post("/contests/now/submissions", M{"task": "A", "language": "python3", "source": sitetest.RightPython}).Int("id")
	ada.Await(right).Expect("verdict", "AC")
	ada.Get(fmt.Sprint("/submissions/", waiting)).Expect("status", "pending")
	overview := s.Admin.Get("/workers").Expect("unserved", "[broken]", "workers.0.judged", 1)
	if !strings.Contains(overview.Text("workers.0.broken.broken"), "nonsense") ||
		!strings.Contains(s.Admin.Page("/admin/workers"), "fails its self-test") {
		t.Fatalf("the broken language is not explained: %s", overview.Body)
	}
}
