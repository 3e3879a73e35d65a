package packages_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"podium/examples"
	"podium/internal/format/packages"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

var minimal = "== problem.yaml\nname: Tiny Sum\n" + pairs(".ans", "data/secret/1")

func TestSlugComesFromTheFolderOrElseTheTitle(t *testing.T) {
	equal(t, "bare zip", read(t, minimal).Slug, "Tiny Sum")
	equal(t, "folder", readAll(t, asFolder(t, minimal))[0].Slug, "folder")
	mac := under("contest/tiny",
		minimal) + "== __MACOSX/contest/tiny/._problem.yaml\nx\n== contest/tiny/data/secret/._1.in\nx\n== .DS_Store\nx\n"
	equal(t, "Mac zip", read(t, mac).Slug, "tiny")
	equal(t, "Windows zip", read(t, strings.ReplaceAll(under("tiny", minimal), "/", `\`)).Slug, "tiny")
}

func TestSeveralPackagesComeInNaturalOrder(t *testing.T) {
	problems := readAll(t, asZip(t, under("p10", minimal)+under("p2", minimal)+pairs(".ans", "samples/1")))
	equal(t, "slugs", []any{len(problems), problems[0].Slug, problems[1].Slug}, "[2 p2 p10]")
}

func TestAZipOfZips(t *testing.T) {
	outer := []file{
		{name: "a.zip", content: string(zipBytes(t, parse(minimal)))},
		{name: "b.zip", content: string(zipBytes(t, parse(pairs(".out", "1"))))},
	}
	problems := readAll(t, upload(t, zipBytes(t, outer)))
	equal(t, "slugs", []any{len(problems), problems[0].Slug, problems[1].Slug}, "[2 a b]")
	refused(t, upload(t, zipBytes(t, append(outer, file{name: "c.zip", content: "PK"}))), "broken_zip", "c.zip")
}

func TestOneBrokenPackageRefusesAll(t *testing.T) {
	refused(t, asZip(t, under("a", minimal)+under("b", minimal+"== data/secret/2.in\n")), "missing_file", "b/data/secret/2.ans")
}

func TestLinksInsideAPackageAreFollowed(t *testing.T) {
	linked := minimal + "== data/secret/2.in -> 1.in\n== data/secret/2.ans -> ../more/x.ans\n== data/secret/g -> ../more\n" + pairs(".ans",
		"data/more/x")
	for _, path := range []string{asZip(t, linked), asFolder(t, linked)} {
		p := readAll(t, path)[0]
		equal(t, "tests", p.tests(), "secret/1 secret/2 secret/g/x")
		equal(t, "content", p.content(p.Revision.Tests[1].Input)+p.content(p.Revision.Tests[1].Answer), "in data/secret/1\nanswer data/more/x\n")
	}
}

func TestBadLinksAreRefusedByName(t *testing.T) {
	outside := upload(t, []byte("not the package's"))
	for _, c := range []struct{ link, code, naming string }{
		{"data/secret/1.in -> ../../../elsewhere", "path_leaves_package", "data/secret/1.in"},
		{"data/secret/1.in -> " + outside, "path_leaves_package", "data/secret/1.in"},
		{"data/secret/1.in -> nowhere", "missing_file", "data/secret/1.in"},
		{"data/secret/1.in -> 1.in", "link_loop", "data/secret/1.in"},
		{"data/secret/again -> ..", "link_loop", "data"},
	} {
		refused(t, asZip(t, minimal+"== "+c.link+"\n"), c.code, c.naming)
		refused(t, asFolder(t, minimal+"== "+c.link+"\n"), c.code, c.naming)
	}
}

func TestBadArchivesAreRefusedByName(t *testing.T) {
	whole := zipBytes(t, parse(minimal))
	refused(t, asZip(t, minimal+"== ../x\n"), "path_leaves_package", "../x")
	refused(t, asZip(t, minimal+"== /x\n"), "path_leaves_package", "/x")
	refused(t, asZip(t, minimal+"== ./problem.yaml\n"), "duplicate_path", "problem.yaml")
	refused(t, asZip(t, minimal+"== "+strings.Repeat("d/", tree.MaxDepth)+"x\n"), "package_too_deep", "d/d/")
	refused(t, upload(t, whole[:len(whole)/2]), "broken_zip", "damaged")
	refused(t, upload(t, bytes.Replace(whole, []byte("answer"), []byte("Answer"), 1)), "unreadable_file", "data/secret/1.ans")
	refused(t, upload(t, []byte("hello")), "unknown_format", "Kattis")
	refused(t, filepath.Join(t.TempDir(), "gone"), "package_not_found", "gone")

	var claimed bytes.Buffer
	archive := zip.NewWriter(&claimed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "1.in", UncompressedSize64: tree.MaxBytes + 1})
	check(t, err)
	check(t, archive.Close())
	refused(t, upload(t, claimed.Bytes()), "package_too_large", "1.in")

	// Each level of links doubles the files that a walk meets.
	doubling := minimal
	for i := range 20 {
		doubling += fmt.Sprintf("== %d/a -> ../%d\n== %[1]d/b -> ../%[2]d\n", i, i+1)
	}
	refused(t, asZip(t, doubling), "too_many_files", "limit")
}

func TestLinksCannotMultiplyWhatIsHeldInMemory(t *testing.T) {
	text := minimal + "== long\n" + strings.Repeat("a", 1<<20-1) + "\n"
	for i := range 300 {
		text += fmt.Sprintf("== statement/problem.en-%d.txt -> ../long\n", i)
	}
	refused(t, asZip(t, text), "package_too_large", "256 MiB")
}

func TestLargeTestsAreStreamed(t *testing.T) {
	const size = 32 << 20
	large := strings.Repeat("1234567\n", size/8)
	for name, path := range map[string]string{
		"zip": upload(t, zipBytes(t, []file{{name: "1.in", content: large}, {name: "1.out"}})),
		"FPS": upload(t, []byte("<fps><item><test_input><![CDATA["+large+"]]></test_input><test_output/></item></fps>")),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p := readAll(t, path)[0]
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/8 || p.Revision.Tests[0].Input.Size != size {
			t.Errorf("%s: allocated %d bytes for a test of %d", name, allocated, p.Revision.Tests[0].Input.Size)
		}
	}
}

func TestTheDemoProblemsReadWithoutWarnings(t *testing.T) {
	problems, err := packages.ReadProblemsFS(examples.Files, "problems", newStore(t))
	check(t, err)
	equal(t, "count", len(problems), 5)
	for _, p := range problems {
		equal(t, p.Slug, []any{p.Warnings, len(p.Statements), p.Revision.Limits.TimeMS > 0}, "[[] 2 true]")
	}
}

func FuzzZip(f *testing.F) {
	f.Add(zipBytes(f, parse(minimal+"== data/sample -> secret\n")))
	f.Fuzz(func(t *testing.T, content []byte) {
		opened, err := tree.FromFile(bytes.NewReader(content), int64(len(content)), "a.zip", tree.Options{})
		if err != nil {
			if fault.As(err) == nil {
				t.Fatalf("not a refusal: %v", err)
			}
			return
		}
		for _, name := range opened.Files("") {
			if !filepath.IsLocal(name) {
				t.Fatalf("%q leaves the tree", name)
			}
		}
	})
}
