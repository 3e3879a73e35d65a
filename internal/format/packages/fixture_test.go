package packages_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/format/packages"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

type file struct{ name, content, link string }

var fileHeader = regexp.MustCompile(`(?m)^== (.+?)(?: -> (.+))?\n`)

// parse reads files from a text in which "== name" starts a file and "== name -> target" is a link.
// Of two files with one name, the later counts; one whose content is "absent" is left out.
func parse(text string) []file {
	var files []file
	contents := fileHeader.Split(text, -1)
	for i, header := range fileHeader.FindAllStringSubmatch(text, -1) {
		files = slices.DeleteFunc(files, func(f file) bool { return f.name == header[1] })
		if contents[i+1] != "absent\n" {
			files = append(files, file{header[1], contents[i+1], header[2]})
		}
	}
	return files
}

// pairs returns a test's two files for each base name.
func pairs(answerExtension string, bases ...string) string {
	var text strings.Builder
	for _, base := range bases {
		fmt.Fprintf(&text, "== %s.in\nin %[1]s\n== %[1]s%s\nanswer %[1]s\n", base, answerExtension)
	}
	return text.String()
}

func under(folder, text string) string {
	return regexp.MustCompile(`(?m)^== `).ReplaceAllString(text, "== "+folder+"/")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	// A last field that is empty leaves a blank.
	if strings.ReplaceAll(fmt.Sprint(got), "] }", "]}") != strings.ReplaceAll(fmt.Sprint(want), "] }", "]}") {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func newStore(t testing.TB) *blob.Dir {
	t.Helper()
	store, err := blob.OpenScratch(t.TempDir())
	check(t, err)
	return store
}

func zipBytes(t testing.TB, files []file) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name}
		if f.link != "" {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		entry, err := archive.CreateHeader(header)
		check(t, err)
		_, err = entry.Write([]byte(f.content + f.link))
		check(t, err)
	}
	check(t, archive.Close())
	return packed.Bytes()
}

// upload saves content as the server does, under a name that means nothing.
func upload(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "incoming-123")
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

func asZip(t testing.TB, text string) string { return upload(t, zipBytes(t, parse(text))) }

func asFolder(t testing.TB, text string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "folder")
	for _, f := range parse(text) {
		path := filepath.Join(root, f.name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if f.link != "" {
			check(t, os.Symlink(f.link, path))
		} else {
			check(t, os.WriteFile(path, []byte(f.content), 0o600))
		}
	}
	return root
}

type problem struct {
	spec.Package
	t     testing.TB
	store *blob.Dir
}

func readAll(t testing.TB, path string) []problem {
	t.Helper()
	store := newStore(t)
	packages, err := packages.ReadProblems(path, tree.Options{}, store)
	check(t, err)
	var problems []problem
	for _, p := range packages {
		problems = append(problems, problem{p, t, store})
	}
	return problems
}

func read(t testing.TB, text string) problem {
	t.Helper()
	problems := readAll(t, asZip(t, text))
	if len(problems) != 1 {
		t.Fatalf("got %d problems", len(problems))
	}
	return problems[0]
}

func (p problem) content(stored spec.Blob) string {
	content, err := p.store.Read(stored.Hash)
	check(p.t, err)
	return string(content)
}

// tests describes each test as name, * if a sample, and @subtask=points.
func (p problem) tests() string {
	var words []string
	for _, test := range p.Revision.Tests {
		word := test.Name
		if test.Sample {
			word += "*"
		}
		if test.Subtask != "" {
			word += fmt.Sprintf("@%s=%s", test.Subtask, test.Points)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (p problem) warns(of string) {
	p.t.Helper()
	if !strings.Contains(strings.Join(p.Warnings, "\n"), of) {
		p.t.Errorf("no warning of %q in %q", of, p.Warnings)
	}
}

func names(files []spec.File) (all []string) {
	for _, f := range files {
		all = append(all, f.Name)
	}
	return all
}

func refused(t testing.TB, path, code, naming string) {
	t.Helper()
	problems, err := packages.ReadProblems(path, tree.Options{}, newStore(t))
	if fault.Code(err) != code || !strings.Contains(err.Error(), naming) || problems != nil {
		t.Errorf("got %d problems and %q (%v), want %q naming %q", len(problems), fault.Code(err), err, code, naming)
	}
}

// fuzzPackages requires that any package gives either a refusal, or problems that are whole.
func fuzzPackages(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	store := newStore(f)
	f.Fuzz(func(t *testing.T, text string) {
		files := fstest.MapFS{}
		for _, f := range parse(text) {
			if !spec.ValidFileName(f.name) {
				return
			}
			files[f.name] = &fstest.MapFile{Data: []byte(f.content)}
		}
		problems, err := packages.ReadProblemsFS(files, ".", store)
		if err != nil && fault.As(err) == nil {
			t.Fatalf("not a refusal: %v", err)
		}
		for _, p := range problems {
			check(t, p.Revision.Validate())
			for _, stored := range p.Blobs() {
				if !store.Has(stored.Hash) {
					t.Fatalf("%v is not stored", stored)
				}
			}
		}
	})
}
