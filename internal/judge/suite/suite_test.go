//go:build linux

package suite_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"podium/internal/format/packages"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/testing/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// headers are what a framework's test needs installed, beyond what the judge looks for.
var headers = map[string]string{"googletest": "/usr/include/gtest/gtest.h", "catch2": "/usr/include/catch2/catch.hpp"}

func TestEachFrameworkMarksEachTestAndGivesACheatNothing(t *testing.T) {
	t.Parallel()
	cache := filepath.Join(must(os.UserCacheDir()), "podium")
	opened, err := judge.Open(t.Context(), judge.Config{Dir: t.TempDir(), CacheDir: cache, Slots: 2})
	if err != nil {
		testenv.Missing(t, "no sandbox: %v", err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	for _, file := range must(filepath.Glob("testdata/*.txtar")) {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat(headers[name]); headers[name] != "" && err != nil {
				testenv.Missing(t, "%v", err)
			}
			project, sent := &txtar.Archive{}, map[string][]job.File{}
			for _, member := range must(txtar.ParseFile(file)).Files {
				if parts := strings.SplitN(member.Name, "/", 3); parts[0] == "sent" {
					sent[parts[1]] = append(sent[parts[1]], job.File{Name: parts[2], Content: member.Data})
				} else {
					project.Files = append(project.Files, member)
				}
			}
			blobs := must(blob.OpenScratch(t.TempDir()))
			pack := must(packages.ReadProblemsFS(must[fs.FS](txtar.FS(project)), ".", blobs))[0]
			if err := opened.Lacks(pack.Revision); err != nil {
				testenv.Missing(t, "%v", err)
			}
			verified, _, err := opened.Verify(t.Context(), pack, blobs, func(judge.Verified) {})
			if err != nil || !verified[0].Agrees {
				t.Fatalf("the solution does not pass: %+v, %v", verified, err)
			}
			pack.Revision.Limits.TimeMS = 1000
			revision := judge.WithList(pack.Revision, verified[0].Result)
			if strings.HasPrefix(name, "junit") {
				revision.Limits.TimeMS = 20_000
			}
			for name, files := range sent {
				last := len(files) - 1
				result := must(opened.Run(t.Context(), job.Job{Revision: revision, Files: files[:last]}, blobs))
				expect(t, name, result, strings.Split(strings.TrimSpace(string(files[last].Content)), "\n"))
			}
		})
	}
}

func expect(t *testing.T, name string, result job.Result, want []string) {
	verdicts, said := []string{}, fmt.Sprintf("score %s\n%s\n", result.Score, result.CompilerMessage)
	for _, test := range result.Tests {
		verdicts = append(verdicts, test.Verdict.String())
		said += fmt.Sprintf("%s: %s\n%s\n", test.Name, test.EntrantMessage, test.Output)
	}
	if result.Verdict == spec.CompileError {
		verdicts = []string{"CE"}
	}
	t.Logf("%s:\n%s", name, said)
	if got := strings.Join(verdicts, " "); got != want[0] {
		t.Errorf("%s got %s, want %s", name, got, want[0])
	}
	for _, text := range want[1:] {
		if !strings.Contains(said, text) {
			t.Errorf("%s was not told %q", name, text)
		}
	}
}
