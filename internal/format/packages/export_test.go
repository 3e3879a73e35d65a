package packages_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/format/kattis"
	"podium/internal/format/packages"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/testenv"
)

// export returns the files of a problem's Kattis package, as edit leaves them.
func (p problem) export(version kattis.Version, edit func(*file)) []byte {
	var packed bytes.Buffer
	_, err := packages.WriteKattis(&packed, p.Package, p.store, version)
	check(p.t, err)
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	check(p.t, err)
	var files []file
	for _, entry := range archive.File {
		opened, err := entry.Open()
		check(p.t, err)
		content, err := io.ReadAll(opened)
		check(p.t, err)
		files = append(files, file{name: entry.Name, content: string(content)})
		edit(&files[len(files)-1])
	}
	return zipBytes(p.t, files)
}

func (p problem) reimport(edit func(*file)) problem { return p.reimportAs(kattis.Current, edit) }

func (p problem) reimportAs(version kattis.Version, edit func(*file)) problem {
	return readAll(p.t, upload(p.t, p.export(version, edit)))[0]
}

func unchanged(*file) {}

// asOtherJudges hides what only Podium reads.
func asOtherJudges(f *file) { f.name = strings.Replace(f.name, "podium.json", "ignored", 1) }

func TestExportAndImportGiveTheSameProblem(t *testing.T) {
	for _, text := range []string{legacyPackage, modernPackage, scoredPackage, interactivePackage, domjudgePackage, polygonPackage,
		hydroPackage + hydroConfig, plainTests, "== a.xml\n" + fpsFile} {
		p := readAll(t, asZip(t, text))[0]
		again := p.reimport(unchanged)
		equal(t, p.Title+" revision", asJSON(again.Revision), asJSON(p.Revision))
		equal(t, p.Title+" about", []any{again.Title, again.Source, again.Tags, again.Color, len(again.Solutions), len(again.Statements)},
			[]any{p.Title, p.Source, p.Tags, p.Color, len(p.Solutions), len(p.Statements)})
		equal(t, p.Title+" attachments", again.Attachments, p.Attachments)
		if p.Revision.Limits.TimeMS == 0 {
			equal(t, p.Title+" time rule", again.TimeRule, p.TimeRule)
		}
		equal(t, p.Title+" legacy", asJSON(p.reimportAs(kattis.Legacy, unchanged).Revision), asJSON(p.Revision))
		foreign := p.reimport(asOtherJudges).Revision
		equal(t, p.Title+" elsewhere", []any{foreign.Kind, foreign.Limits, foreign.MaxScore()},
			[]any{p.Revision.Kind, p.Revision.Limits, p.Revision.MaxScore()})
	}
}

func TestAnExportWarnsThatOtherJudgesDoNotHideTests(t *testing.T) {
	for want, edit := range map[string]func(*spec.Revision){
		"":        func(*spec.Revision) {},
		"test":    func(r *spec.Revision) { r.Tests[0].Shown = spec.ShownNever },
		"subtask": func(r *spec.Revision) { r.Subtasks[0].Shown = spec.ShownAfterDue },
	} {
		p := read(t, scoredPackage)
		edit(&p.Revision)
		for _, version := range []kattis.Version{kattis.Current, kattis.Legacy} {
			warnings, err := kattis.Write(io.Discard, p.Package, nil, version)
			check(t, err)
			equal(t, "warning of a hidden "+want, strings.Contains(strings.Join(warnings, " "), "when students see a test"), want != "")
		}
		equal(t, "what Podium gets back", p.reimport(unchanged).Revision.ShownTests(), p.Revision.ShownTests())
	}
}

func TestAnEditedExportIsReadAsItStands(t *testing.T) {
	p := read(t, plainTests)
	again := p.reimport(func(f *file) { f.content = strings.Replace(f.content, "time_limit: 1", "time_limit: 3", 1) })
	equal(t, "limit", again.Revision.Limits.TimeMS, 3000)
	again.warns("podium.json")

	other := strings.Repeat("0", 64)
	again = p.reimport(func(f *file) { f.content = strings.Replace(f.content, p.Revision.Tests[0].Input.Hash, other, 1) })
	if again.warns("podium.json"); strings.Contains(asJSON(again.Revision), other) {
		t.Error("the package named a file that it does not hold")
	}
}

// The checkers take any number within one of the answer; the testlib one gives half for two off.
const (
	exportedTests = "== problem.yaml\ntitle: Near\n== testdata/1.in\n5\n== testdata/1.out\n5\n\n== testdata/2.in\n7\n== testdata/2.out\n7 \n"
	testlibStyle  = `import sys
off = abs(int(open(sys.argv[2]).read().split()[0]) - int(open(sys.argv[3]).read()))
if off == 2:
    print("points 0.5", file=sys.stderr)
sys.exit(0 if off < 2 else 7 if off == 2 else 1 if off < 50 else 3)
`
	hustojStyle = `#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
	int answer, output;
	if (fscanf(fopen(argv[2], "r"), "%d", &answer) != 1 || fscanf(fopen(argv[3], "r"), "%d", &output) != 1) return 1;
	return abs(answer - output) > 1 || output == 8;
}
`
	interactorStyle = `import sys
number = int(open(sys.argv[1]).read())
print(number, flush=True)
sys.exit(int(input()) != number)
`
)

func TestExportKeepsVerdictsAlsoForOtherJudges(t *testing.T) {
	for _, tool := range []string{"python3", "gcc", "g++"} {
		testenv.Tool(t, tool)
	}
	cache, err := os.UserCacheDir()
	check(t, err)
	j, err := judge.Open(context.Background(), judge.Config{Dir: t.TempDir(), CacheDir: filepath.Join(cache, "podium"), Slots: 1})
	if err != nil {
		testenv.Missing(t, "no sandbox: %v", err)
	}
	defer j.Close()
	outputs := []string{"n", "n + 1", "n + 2", "n + 99", `f"\t{n}\n\n"`, `f"\n{n}"`}
	for _, c := range []struct{ name, config, want string }{
		{"lines", "", "[100 0 0 0 0 0]"},
		{"words", "{checker_type: testlib, checker: lcmp}", "[100 0 0 0 100 0]"},
		{"testlib", "{checker_type: testlib, checker: c.py}\n== testdata/c.py\n" + testlibStyle, "[100 100 50 SE 100 100]"},
		{"hustoj", "{checker_type: hustoj, checker: c.c}\n== testdata/c.c\n" + hustojStyle, "[100 50 0 0 100 100]"},
		{"interactor", "{type: interactive, interactor: i.py}\n== testdata/i.py\n" + interactorStyle, "[100 0 0 0 100]"},
	} {
		p := read(t, exportedTests+"== testdata/config.yaml\n"+c.config)
		for way, version := range map[string]problem{
			"as imported": p, "elsewhere": p.reimport(asOtherJudges), "legacy": p.reimportAs(kattis.Legacy, asDOMjudge),
		} {
			want := c.want
			if way == "legacy" {
				want = strings.ReplaceAll(want, "50", "0")
			}
			var got []string
			for _, output := range outputs[:len(strings.Fields(c.want))] {
				source := []byte("n = int(input())\nprint(" + output + ")\n")
				result, _ := j.Run(context.Background(),
					job.Job{Revision: version.Revision, Language: "python3", Files: []job.File{{Name: "a.py", Content: source}}}, version.store)
				if got = append(got, fmt.Sprint(result.Score)); result.Verdict == spec.SystemError || result.Verdict == spec.Unjudged {
					got[len(got)-1] = "SE"
				}
			}
			equal(t, c.name+", "+way, got, want)
		}
	}
}
