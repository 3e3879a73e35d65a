package suite

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/model/job"
)

// lastRustTest says the secret. Tests run in the order of their names, so it does only once the one before it has ended.
const lastRustTest = "zzzzzzzz_podium"

var rustTests = singly{
	list: func(output func(...string) string) (names []string) {
		for line := range strings.Lines(output("--list")) {
			if name, isTest := strings.CutSuffix(line, ": test\n"); isTest && name != lastRustTest {
				names = append(names, name)
			}
		}
		return names
	},
	only: func(name string) []string { return []string{"--test-threads=1", "--exact", name, lastRustTest} },
	read: func(output string) (report.Status, string) {
		if _, failure, failed := strings.Cut(output, " stdout ----\n"); failed || strings.Contains(output, " ... FAILED") {
			failure, _, _ = strings.Cut(failure, "\nfailures:\n")
			return report.Failed, without(failure, "note: run with")
		}
		if strings.Contains(output, " ... ignored") {
			return report.Skipped, ""
		}
		return report.Passed, ""
	},
}

// rust builds src/lib.rs and each file of tests/ as Cargo would. Crates cannot be fetched, so Cargo itself adds nothing.
func (r *run) rust(ctx context.Context) error {
	files := r.merged()
	crate := strings.ReplaceAll(cargoSetting(files, "name", "homework"), "-", "_")
	script := fmt.Sprintf(`set -- --edition=%s -C strip=debuginfo "$@"
		"$0" --crate-type=lib --crate-name=%s --out-dir=/tmp/lib "$@" src/lib.rs && mkdir %s || exit`+"\n",
		cargoSetting(files, "edition", "2021"), crate, builtDir)
	tests := r.teachers(func(file job.File) bool { return path.Dir(file.Name) == "tests" && path.Ext(file.Name) == ".rs" })
	for i, file := range files {
		if slices.ContainsFunc(tests, func(test job.File) bool { return test.Name == file.Name }) {
			files[i].Content = fmt.Appendf(slices.Clip(file.Content),
				"\n#[test] fn %s() { ::std::io::Write::write_all(&mut ::std::io::stdout(), b%q).unwrap(); }\n", lastRustTest, r.secret)
			script += fmt.Sprintf(`"$0" --test --extern=%s=/tmp/lib/lib%[1]s.rlib -o %s "$@" %s; sed -i '$d' %[3]s`+"\n",
				crate, quoted(path.Join(builtDir, path.Base(file.Name))), quoted(file.Name))
		}
	}
	programs, err := r.build(ctx, files, r.buildCommand(append([]string{"/bin/sh", "-c", script, r.Tools.programs["rust"]}, r.Flags...)...))
	for i := 0; i < len(programs) && err == nil; i++ {
		err = r.oneByOne(ctx, prefixAmong(len(tests), path.Base(programs[i])), rustTests, func(args ...string) sandbox.Command {
			return r.command(r.Limits, append([]string{programs[i]}, args...)...)
		})
	}
	return err
}

func cargoSetting(files []job.File, key, otherwise string) string {
	pattern := regexp.MustCompile(`(?m)^\s*` + key + `\s*=\s*"([\w-]+)"`)
	for _, file := range files {
		if found := pattern.FindSubmatch(file.Content); file.Name == "Cargo.toml" && found != nil {
			return string(found[1])
		}
	}
	return otherwise
}
