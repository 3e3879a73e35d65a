package packages_test

import (
	"path"
	"strings"
	"testing"

	"podium/internal/format/kattis"
)

// asDOMjudge leaves what DOMjudge's importer makes of a package, which puts a validator's files in one folder.
func asDOMjudge(f *file) {
	asOtherJudges(f)
	if strings.HasPrefix(f.name, "output_validators/") {
		f.name = "output_validators/flattened/" + path.Base(f.name)
	}
}

func TestTheLegacyExportHasOnlyFormsThatDOMjudgeReads(t *testing.T) {
	t.Parallel()
	exported := func(text string) map[string]string {
		files := map[string]string{}
		read(t, text).export(kattis.Legacy, func(f *file) { files[f.name] = f.content })
		return files
	}
	files := exported(legacyPackage + "== .timelimit\n2.5\n== data/secret/strict/testdata.yaml\nabsent\n")
	equal(t, "problem.yaml", strings.Join(strings.Fields(files["problem.yaml"]), " "), "name: Café source: Spring Cup keywords: graphs easy "+
		"validation: default validator_flags: float_absolute_tolerance 0.001 limits: code: 128 memory: 512 output: 8")
	if !strings.Contains(files["domjudge-problem.ini"], "\ntimelimit = 2.5\n") || !strings.Contains(files["problem.html"], `class="math">x<`) {
		t.Errorf("got %q and %q", files["domjudge-problem.ini"], files["problem.html"])
	}
	for _, name := range []string{"data/sample/1-1.ans", "submissions/accepted/02-two/", "submissions/time_limit_exceeded/05-slow/slow.c"} {
		if _, found := files[name]; !found {
			t.Errorf("%s is missing", name)
		}
	}
	if config := exported(interactivePackage)["problem.yaml"]; !strings.Contains(config, "validation: custom interactive\n") {
		t.Errorf("got %s", config)
	}
}
