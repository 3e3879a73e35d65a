package ctfcli

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/format/tree"
	"podium/internal/store/blob"
	"podium/internal/testing/testenv"
	"podium/internal/text/fault"
)

const full = `name: Vault
author: ada
category: web
description: Open it.
type: dynamic
value: null
extra: {initial: 500, decay: 20, minimum: 100, function: linear}
state: hidden
attempts: 5
connection_info: nc vault.example 1337
flags:
  - 0123
  - {type: regex, content: "f{\\d+}", data: case_insensitive}
hints: [Look., {content: Closer., cost: 10}]
tags: [easy, {value: php}]
files: [dist/a.txt, gone.zip]
requirements: {prerequisites: [Door]}
image: vault
`

func store(t testing.TB) *blob.Dir {
	into, err := blob.OpenScratch(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return into
}

func readOne(t *testing.T, into *blob.Dir, text string) Import {
	files, err := tree.FromFS(fstest.MapFS{"web/vault/challenge.yml": {Data: []byte(text)}, "web/vault/dist/a.txt": {}}, "")
	if err != nil {
		t.Fatal(err)
	}
	result, err := ReadTree(files, into)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEverySettingIsRead(t *testing.T) {
	c := readOne(t, store(t), strings.ReplaceAll(full, "\n", "\r\n")).Challenges[0]
	got := fmt.Sprintln(c.Title, c.Source, c.Category, c.Tags, c.Points, c.Hidden, c.Attempts, c.Requires, c.Attachments[0].Name,
		*c.Revision.Challenge)
	if want := `Vault ada web [easy php] {linear 500 100 20} true 5 [Door] a.txt {[{0123 false false} {f{\d+} true true}] false nc ` +
		`vault.example 1337 [{1  Look. 0 []} {2  Closer. 10 []}] <nil>}` + "\n"; got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
	for i, want := range []string{"gone.zip", "port"} {
		if len(c.Warnings) != 2 || !strings.Contains(c.Warnings[i], want) {
			t.Errorf("no warning of %s in %q", want, c.Warnings)
		}
	}
}

func TestPoints(t *testing.T) {
	for settings, want := range map[string]string{
		"value: 50": "{static 50 0 0}",
		"type: standard\nvalue: 50\nextra: {initial: 500, decay: 9}":    "{static 50 0 0}",
		"type: dynamic\nvalue: 500\ndecay: 450\nminimum: 100":           "{parabolic 500 100 450}",
		"type: container\nvalue: 0\nextra: {initial: 300, decay: 10}\n": "{parabolic 300 0 10}",
	} {
		if got := fmt.Sprint(readOne(t, store(t), "name: a\nflags: b\n"+settings).Challenges[0].Points); got != want {
			t.Errorf("%q: got %s, want %s", settings, got, want)
		}
	}
}

func TestOnlyALogicThatPodiumLacksIsRefused(t *testing.T) {
	t.Parallel()
	for settings, refused := range map[string]int{"flags: [b]\nlogic: all": 0, "flags: [b, c]\nlogic: all": 0, "flags: [b]\nlogic: team": 1} {
		if got := readOne(t, store(t), "name: a\n"+settings).Refused; len(got) != refused {
			t.Errorf("%q: got %v", settings, got)
		}
	}
}

func TestABadFileIsReportedByNameAndLine(t *testing.T) {
	for text, line := range map[string]string{
		"name: a\nflags: [b]\nc: d: e":                      "line 3",
		"name: a\nflags: [b]\nvalue: much":                  "line 3",
		"name: a\nflags: [{type: regex, content: '(?=a)'}]": "line 2",
		"name: a":    "line 1",
		"flags: [b]": "line 1",
	} {
		result := readOne(t, store(t), text)
		if got := fmt.Sprint(
			result.Refused,
		); len(result.Challenges) != 0 || !strings.Contains(got, "web/vault/challenge.yml") ||
			!strings.Contains(got, line) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestRealFoldersImportButForTheInvalidFile(t *testing.T) {
	for folder, want := range map[string][2]int{"csictf2020": {58, 0}, "tcp1p2023": {61, 1}} {
		result, err := Read(testenv.Shared(t, "challenges/"+folder), tree.Names{}, store(t))
		if got := [2]int{len(result.Challenges), len(result.Refused)}; err != nil || got != want {
			t.Errorf("%s: got %v, %v, %v", folder, got, result.Refused, err)
		}
	}
}

func FuzzChallenge(f *testing.F) {
	f.Add(full)
	into := store(f)
	f.Fuzz(func(t *testing.T, text string) {
		result := readOne(t, into, text)
		if len(result.Refused) == 1 && fault.As(result.Refused[0]) != nil {
			return
		}
		if err := result.Challenges[0].Revision.Validate(); err != nil {
			t.Error(err)
		}
	})
}
