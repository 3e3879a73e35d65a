package manual

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/text"

	"podium/internal/testing/testenv"
	"podium/internal/text/locale"
)

func blank() *book { return &book{attachments: map[string][]byte{}} }

func TestEveryLinkLeadsToAFileAndAHeading(t *testing.T) {
	project := os.DirFS(testenv.Root())
	files := []string{"README.md", "internal/http/pages/README.md"}
	for file := range built().pages {
		files = append(files, "docs/"+file)
	}
	// listed has the topics that each file links to.
	listed := map[[2]string]bool{}
	for _, file := range files {
		source, err := fs.ReadFile(project, file)
		if err != nil {
			t.Fatal(err)
		}
		for _, destination := range destinationsOf(engine.Parser().Parse(text.NewReader(source))) {
			name, anchor, anchored := strings.Cut(string(*destination), "#")
			target := path.Join(path.Dir(file), name)
			if name == "" {
				target = file
			}
			listed[[2]string{file, strings.TrimSuffix(path.Base(target), ".md")}] = true
			if _, err := fs.Stat(project, target); err != nil && !strings.Contains(name, "://") {
				t.Errorf("%s links to %s, which is missing", file, name)
			} else if err == nil && anchored {
				content, _ := fs.ReadFile(project, target)
				page, err := blank().render(target, content)
				if err != nil || !slices.ContainsFunc(page.Sections, func(s Section) bool { return s.Anchor == anchor }) {
					t.Errorf("%s links to %s, which has no such heading", file, *destination)
				}
			}
		}
	}
	for file, page := range built().pages {
		for _, contents := range []string{"docs/README.md", "docs/zh-CN/README.md"} {
			if page.Topic != Contents && !listed[[2]string{contents, page.Topic}] {
				t.Errorf("%s lacks %s", contents, file)
			}
		}
	}
}

func TestAPageLinksToPagesAndNotToTheSource(t *testing.T) {
	page, err := blank().render("a.md", []byte("# A's `b`\n[one](judging.md#results), [two *words*](../go.mod) and [three](README.md)"))
	const want = `<h1 id="as-b">A's <code>b</code></h1>
<p><a href="/help/judging#results">one</a>, two <em>words</em> and <a href="/help">three</a></p>
`
	if err != nil || string(page.HTML) != want {
		t.Errorf("got %+v and %v", page, err)
	}
}

func TestAGuideOffersAFolderOfExamplesAsAZip(t *testing.T) {
	b := blank()
	page, err := b.render("guides/a.md", []byte("# A\n[one](../../examples/class.csv) [two](../../examples/first-attempt)"))
	const want = `<a href="/help/files/examples/class.csv">one</a> <a href="/help/files/examples/first-attempt.zip">two</a>`
	if err != nil || !strings.Contains(string(page.HTML), want) {
		t.Fatalf("got %+v and %v", page, err)
	}
	packed := b.attachments["examples/first-attempt.zip"]
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil || len(archive.File) != 1 || archive.File[0].Name != "first-attempt/words.py" {
		t.Errorf("got %+v and %v", archive, err)
	}
}

func TestASearchFindsSectionsInTheReadersLanguage(t *testing.T) {
	if hits := Search("Password SLIPS", locale.English); len(hits) == 0 || hits[0].Address != "/help/contest-day#password-slips" {
		t.Errorf("got %+v", hits)
	}
	if hits := Search("SE", locale.English); len(hits) == 0 || hits[0].Address != "/help/troubleshooting#a-submission-shows-se" {
		t.Errorf("got %+v", hits)
	}
	if hits := Search("封榜", "zh-CN"); len(hits) == 0 || !strings.Contains(hits[0].Excerpt+hits[0].Section, "封榜") {
		t.Errorf("got %+v", hits)
	}
	if hits := append(Search("封榜", locale.English), Search("password zqzq", locale.English)...); len(hits) > 0 {
		t.Errorf("got %+v", hits)
	}
}
