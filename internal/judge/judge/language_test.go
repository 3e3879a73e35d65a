package judge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podium/internal/model/job"
)

func languagesFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "languages.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnOperatorAddsChangesAndDisablesLanguages(t *testing.T) {
	declarations, err := readDeclarations(languagesFile(t, "\ufeffjava: {time_factor: 2}\r\n"+
		"python2: {disabled: true}\r\ncpp: {compile: [g++, '{sources}']}\r\nruby: {extensions: [.rb], run: [ruby, '{main}']}\r\n"+
		"lua: {time_factor: 3}\r\ndotnet: {extensions: [.cs], run: [dotnet]}\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]*declaration{}
	for _, d := range declarations {
		byID[d.ID] = d
	}
	if java := byID["java"]; java.TimeFactor != 2 || java.File != "Main.java" || java.Cache == nil {
		t.Errorf("java is %+v", java)
	}
	if byID["python2"] != nil || byID["cpp"].Cache != nil || byID["ruby"].File != "main.rb" || byID["ruby"].TimeFactor != 1 {
		t.Errorf("got %+v", catalogOf(declarations))
	}
	// What an operator declared before a language was built in means what it meant then.
	if found := Detect(catalogOf(declarations), []job.File{{Name: "a.cs"}}); found != "dotnet" || byID["ruby"].Tools != nil {
		t.Errorf("a.cs is %s, and ruby is %+v", found, byID["ruby"])
	}
	if lua := byID["lua"]; lua.TimeFactor != 3 || lua.Tools == nil {
		t.Errorf("lua is %+v", lua)
	}
}

func TestABadLanguagesFileIsRefusedWithTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		"java: {time_facter: 2}":               "time_facter",
		"java: {time_factor: 0}":               "time_factor",
		"ruby: {extensions: [rb], run: [x]}":   "extensions",
		"perl: {extensions: [.pl]}":            "run",
		"Ruby!: {extensions: [.rb], run: [x]}": "id",
		"cpp: {cache: {when: '('}}":            "regexp",
		"- java":                               "seq",
	} {
		if _, err := Catalog(languagesFile(t, content)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v", content, err)
		}
	}
	for _, empty := range []string{"", "# nothing yet\n", "---\n"} {
		if catalog, err := Catalog(
			languagesFile(t, empty),
		); err != nil ||
			!slices.ContainsFunc(catalog, func(d Declared) bool { return d.ID == "cpp" }) {
			t.Errorf("%q gives %v", empty, err)
		}
	}
}

func TestDetectGoesByExtensionAndShebang(t *testing.T) {
	catalog, err := Catalog("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"a.c", "", "c"}, {"a.C", "", "cpp"}, {"A.CPP", "", "cpp"}, {"a.py", "print(1)", "python3"},
		{"a.py", "#!/usr/bin/env python2\n", "python2"}, {"a.erl", "", ""},
	} {
		if got := Detect(catalog, []job.File{{Name: "notes.txt"}, {Name: c[0], Content: []byte(c[1])}}); got != c[2] {
			t.Errorf("%s is %q, want %q", c[0], got, c[2])
		}
	}
}
