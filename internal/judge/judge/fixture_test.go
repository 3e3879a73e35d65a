//go:build linux

package judge

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/testing/testenv"
)

// testLanguages need no compiler, so they are quick and also work in a bare virtual machine.
const testLanguages = `
binary: {extensions: [.bin], run: ["{dir}/{main}"]}
sh: {extensions: [.sh], run: [/bin/sh, "{dir}/{main}"]}
build-script: {extensions: [.build], compile: [/bin/sh, "{main}"], compile_seconds: 1, run: [/bin/sh, "{dir}/built"]}
`

type fixture struct {
	*Judge
	t     testing.TB
	blobs *blob.Dir
}

// testCache lasts from one run of the tests to the next, since Go's takes half a minute to build.
var testCache = sync.OnceValue(func() string {
	home, err := os.UserCacheDir()
	if err != nil {
		home = os.TempDir()
	}
	return filepath.Join(home, "podium")
})

func open(t testing.TB, adjust ...func(*Config)) *fixture {
	t.Helper()
	dir := t.TempDir()
	config := Config{Dir: dir, CacheDir: testCache(), Slots: 2, LanguagesFile: filepath.Join(dir, "languages.yaml")}
	check(t, os.WriteFile(config.LanguagesFile, []byte(testLanguages), 0o600))
	for _, change := range adjust {
		change(&config)
	}
	blobs, err := blob.OpenScratch(filepath.Join(dir, "blobs"))
	check(t, err)
	judge, err := Open(context.Background(), config)
	if err != nil {
		testenv.Missing(t, "no sandbox: %v", err)
	}
	t.Cleanup(func() { check(t, judge.Close()) })
	return &fixture{Judge: judge, t: t, blobs: blobs}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) need(t testing.TB, languageID string) {
	t.Helper()
	if _, err := f.language(languageID); err != nil {
		testenv.Missing(t, "%v", err)
	}
}

func (f *fixture) put(content string) spec.Blob {
	stored, err := f.blobs.Put(strings.NewReader(content))
	check(f.t, err)
	return stored
}

// problem has one test for each pair of input and answer.
func (f *fixture) problem(inputsAndAnswers ...string) spec.Revision {
	revision := spec.Revision{
		Kind: spec.Batch, Checker: spec.Checker{Convention: spec.Lines},
		Limits: spec.Limits{TimeMS: 10_000, MemoryKB: 64 << 10, OutputKB: 1 << 10, SourceKB: 4 << 10},
	}
	for i := 0; i < len(inputsAndAnswers); i += 2 {
		revision.Tests = append(revision.Tests, spec.Test{
			Name: fmt.Sprint(i/2 + 1), Input: f.put(inputsAndAnswers[i]), Answer: f.put(inputsAndAnswers[i+1]),
		})
	}
	return revision
}

// source is a setter's program, from pairs of name and content.
func (f *fixture) source(namesAndContents ...string) *spec.Program {
	program := &spec.Program{}
	for i := 0; i < len(namesAndContents); i += 2 {
		program.Files = append(program.Files, spec.File{Name: namesAndContents[i], Blob: f.put(namesAndContents[i+1])})
	}
	return program
}

func files(namesAndContents ...string) []job.File {
	var list []job.File
	for i := 0; i < len(namesAndContents); i += 2 {
		list = append(list, job.File{Name: namesAndContents[i], Content: []byte(namesAndContents[i+1])})
	}
	return list
}

func submit(revision spec.Revision, language, source string) job.Job {
	return job.Job{Revision: revision, Language: language, Files: files("", source)}
}

func (f *fixture) expect(t testing.TB, want spec.Verdict, work job.Job) job.Result {
	t.Helper()
	result, err := f.Run(context.Background(), work, f.blobs)
	check(t, err)
	if result.Verdict != want {
		t.Fatalf("got %s, want %s: %.3000s", result.Verdict, want, fmt.Sprintf("%+v", result))
	}
	return result
}

func (f *fixture) expectFault(t testing.TB, mentioning string, work job.Job) {
	t.Helper()
	if result, err := f.Run(context.Background(), work, f.blobs); err == nil || !strings.Contains(err.Error(), mentioning) {
		t.Fatalf("got %s and the error %v, want an error that mentions %q", result.Verdict, err, mentioning)
	}
}
