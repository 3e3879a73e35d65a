package packages_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"strings"
	"testing"

	"podium/internal/format/packages"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

func TestEveryReaderTakesTestsAndScriptsAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	for _, text := range []string{modernPackage + "== output_validator/run\n#!/bin/sh\n", polygonPackage, hydroPackage, plainTests} {
		clean, files := read(t, text), parse(text)
		for i := range files {
			if files[i].content != "" {
				files[i].content = "\ufeff" + strings.ReplaceAll(files[i].content, "\n", "\r\n")
			}
		}
		path := upload(t, zipBytes(t, files))
		saved := readAll(t, path)[0]
		equal(t, "revision", asJSON(saved.Revision), asJSON(clean.Revision))
		saved.warns("converted to UTF-8 with LF")

		store := newStore(t)
		kept, err := packages.ReadProblems(path, tree.Options{KeepBytes: true}, store)
		check(t, err)
		p := problem{kept[0], t, store}
		if input := p.content(p.Revision.Tests[0].Input); !strings.HasSuffix(input, "\r\n") {
			t.Errorf("kept %q", input)
		}
		equal(t, "kept through an export", asJSON(p.reimport(unchanged).Revision), asJSON(p.Revision))
	}
	read(t, minimal+"== data/secret/1.ans\n\xba\xcd\n").warns("keep their encoding: data/secret/1.ans.")
}

func TestNamesInAZipAreDecodedOrAskedFor(t *testing.T) {
	t.Parallel()
	unicodePath := func(raw, name string) []byte {
		field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(raw)))
		return append(field, name...)
	}
	for _, c := range []struct {
		raw, charset, want string
		extra              []byte
	}{
		{raw: "\xc7\xf3\xba\xcd", want: "charset_needed"},
		{raw: "\xcd\xbc", want: "charset_needed"}, // It is valid UTF-8 too.
		{raw: "\xcd\xbc", charset: "gbk", want: "图"},
		{raw: "\x95\x5c", charset: "shift_jis", want: "表"}, // Its second byte is a backslash.
		{raw: "\xc7\xf3\xba\xcd", charset: "utf-8", want: "charset_needed"},
		{raw: "a", charset: "klingon", want: "unknown_charset"},
		{raw: "求和", charset: "gbk", want: "求和"},
		{raw: "café", extra: []byte{0x75, 0x78, 0, 0}, want: "café"},
		{raw: "\xcd\xbc", extra: unicodePath("\xcd\xbc", "图"), want: "图"},
	} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		_, err := archive.CreateHeader(&zip.FileHeader{Name: c.raw, NonUTF8: true, Extra: c.extra})
		check(t, err)
		check(t, archive.Close())
		options := tree.Options{Names: tree.Names{Charset: c.charset}}
		opened, err := tree.FromFile(bytes.NewReader(packed.Bytes()), int64(packed.Len()), "a.zip", options)
		got := fault.Code(err)
		if err == nil {
			got = strings.Join(opened.Files(""), " ")
		}
		equal(t, c.raw, got, c.want)
	}
	refused(t, upload(t, []byte("Rar!\x1a\x07\x01\x00")), "not_a_zip", "RAR")
	refused(t, asZip(t, "== a.zip\n7z\xbc\xaf\x27\x1c\n"), "not_a_zip", "7z")
}

func TestWhatWouldBeJudgedWronglyIsRefusedByName(t *testing.T) {
	t.Parallel()
	const modern, hydro = "== problem.yaml\nproblem_format_version: 2025-09\n", "== testdata/config.yaml\n"
	for naming, text := range map[string]string{
		"CMS":             "== a/task.yaml\n== a/input/input0.txt\n== a/output/output0.txt\n",
		"UOJ":             pairs(".ans", "a1") + "== problem.conf\n",
		"DMOJ":            "== init.yml\n== data.zip\n",
		"data/chk.cpp":    pairs(".out", "data/1") + "== data/chk.cpp\n",
		"a, b":            minimal + "== problem.yaml\nvalidation: custom\n== output_validators/a/a.py\n== output_validators/b/b.py\n",
		"special_compare": minimal + "== domjudge-problem.ini\nspecial_compare=float\n",
		"objective":       scoredPackage + "== problem.yaml\n{type: scoring, grading: {objective: min}}\n",
		"grading":         scoredPackage + "== data/testdata.yaml\ngrading: custom\n",
		"reject_score":    scoredPackage + "== data/secret/g2/testdata.yaml\nreject_score: 1\n",
		"pointscmp":       hydroPackage + hydro + "{checker_type: testlib, checker: pointscmp}\n",
		"score(":          hydroPackage + hydroConfig + `quitf(_wa, "score(%d)", n);`,
		"subType":         hydroPackage + hydro + "type: submit_answer\n",
	} {
		refused(t, asZip(t, text), "unsupported_problem", naming)
	}
	read(t, under("1", hydroPackage)+under("2", pairs(".ans", "a1")+"== problem.conf\n")).warns("UOJ")
	read(t, under("1", hydroPackage)+"== config.yml\n")
}

func TestOnlySettingsThatHaveAValueAndMatterAreWarnedOf(t *testing.T) {
	t.Parallel()
	p := read(t, modernPackage+"== data/sample/test_group.yaml\n{hint: x, colour: null, size: [], shape: {a: ~}, weight: 2}\n")
	equal(t, "warnings", p.Warnings, "[These settings in data/sample/test_group.yaml are not used: weight.]")
	read(t, hydroPackage+"== testdata/config.yaml\ntime_limit: 5s\n").warns("not used: time_limit.")
}

func TestTheDraftsScoresAreThoseOfGroupsOrOfTests(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, small, large, want string }{
		{"testdata", "score: 30, aggregation: min", "score: 70", "[{l 70 min 0 []} {s 30 min 0 []}]"},
		{"test_group", "score: 30, aggregation: min", "require_pass: secret/s", "[{s 30 min 0 []} {l 70 min 0 [s]}]"},
		{"testdata", "score: 30, aggregation: sum", "score: 70", "[{l 70 min 0 []} {s 30 sum 0 []}]"},
		{"testdata", "score: 15, aggregation: sum", "score: 70", "[{l 70 min 0 []} {s 30 sum 0 []}]"},
		{"testdata", "score: 2, max_score: 4, aggregation: sum", "score: 7", "[{l 7 min 0 []} {s 4 sum 0 []}]"},
	} {
		p := read(t, "== problem.yaml\n{problem_format_version: 2023-07-draft, type: scoring}\n"+
			pairs(".ans", "data/secret/s/1", "data/secret/s/2", "data/secret/l/1")+
			"== data/secret/s/"+c.file+".yaml\nscoring: {"+c.small+"}\n== data/secret/l/"+c.file+".yaml\nscoring: {"+c.large+"}\n")
		equal(t, c.small, []any{p.Revision.Subtasks, p.Warnings}, "["+c.want+" [The package has no statement.]]")
	}
}

func TestEachFormatChecksAsItsOwnJudgeDoes(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"time: 1s":                               `{"convention":"lines","spacing":"indented"}`,
		"checker_type: strict":                   `{"convention":"lines","spacing":"strict"}`,
		"{checker_type: testlib, checker: lcmp}": `{"convention":"lines","spacing":"words"}`,
	} {
		equal(t, config, asJSON(read(t, hydroPackage+"== testdata/config.yaml\n"+config).Revision.Checker), want)
	}
	equal(t, "FPS", read(t, "== a.xml\n<fps><item><sample_output>1</sample_output></item></fps>").Revision.Checker.Spacing, spec.Indented)

	scoring := polygonPackage + "== files/check.cpp\nquitp(1);\n"
	equal(t, "no points", read(t, polygonPackage).Revision.Needs(), "[]")
	equal(t, "points", read(t, scoring).Revision.Checker.Points, spec.AsPoints)
	inPercent := strings.Replace(scoring, "<judging", `<judging treat-points-from-checker-as-percent="true"`, 1)
	equal(t, "percent", read(t, inPercent).Revision.Checker.Points, spec.AsPercent)

	named := hydroPackage + "== testdata/config.yaml\n{type: submit_answer, subType: multi, filename: 'ans#.txt'}\n"
	equal(t, "outputs", read(t, named).tests(), "ans1@1=33 ans2@1=33 ans3@1=34")
}

func TestASolutionKeepsItsEntryAndAZipOfOutputsIsOpened(t *testing.T) {
	t.Parallel()
	p := read(t, minimal+"== submissions/accepted/two/b.py\n== submissions/submissions.yaml\naccepted/two: {entrypoint: b.py}\n")
	equal(t, "entry", p.Solutions[0].Entry+p.reimport(unchanged).Solutions[0].Entry, "b.pyb.py")

	outputs := file{name: "submissions/accepted/a.zip", content: string(zipBytes(t, parse(pairs(".out", "mine/1"))))}
	files := append(parse(minimal+"== problem.yaml\n{problem_format_version: 2025-09, type: submit-answer}\n"), outputs)
	equal(t, "outputs", names(readAll(t, upload(t, zipBytes(t, files)))[0].Solutions[0].Program.Files), "[mine/1.out]")
}
