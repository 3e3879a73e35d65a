package guides

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/text/locale"
)

const password = "correct horse"

var (
	writesPictures = os.Getenv("WRITE_PICTURES") != ""
	boldText       = regexp.MustCompile(`\*\*([^*]+)\*\*`)
	pictureName    = regexp.MustCompile(`pictures/([\w-]+)\.webp`)
)

// guide is one walk through a guide in one language, on an empty site.
type guide struct {
	*testing.T
	topic, url, downloads string
	language              locale.Language
	// labels gives, for what the English guide has in bold, what this language's has in its place.
	labels map[string]string
	// unmet has the labels and pictures that the walk has yet to meet.
	unmet map[string]bool
	setUp string
}

func docsPath(parts ...string) string {
	return filepath.Join(append([]string{testenv.Root(), "docs"}, parts...)...)
}

func matches(t *testing.T, pattern *regexp.Regexp, file string) (found []string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range pattern.FindAllStringSubmatch(string(text), -1) {
		found = append(found, strings.Join(strings.Fields(match[1]), " "))
	}
	return found
}

// follow starts a site with some flags, and walks a guide on it. Unless pictures are wanted, a translation is only held to
// naming the same things in the same order.
func follow(t *testing.T, topic string, walk func(*guide), flags ...string) {
	original := docsPath("guides", topic+".md")
	english := matches(t, boldText, original)
	for _, language := range locale.Languages() {
		t.Run(string(language), func(t *testing.T) {
			g := &guide{T: t, topic: topic, language: language, labels: map[string]string{}, unmet: map[string]bool{}, downloads: t.TempDir()}
			file := original
			if language != locale.English {
				file = docsPath(string(language), topic+".md")
			}
			translated := matches(t, boldText, file)
			if len(translated) != len(english) {
				t.Fatalf("%s has %d labels, and the English guide %d", file, len(translated), len(english))
			}
			for i, label := range english {
				g.labels[label], g.unmet[label] = translated[i], true
			}
			for _, picture := range matches(t, pictureName, file) {
				g.unmet[picture] = true
			}
			if language == locale.English || writesPictures {
				g.serve(flags)
				if walk(g); len(g.unmet) > 0 {
					t.Errorf("the walk has not met all that the guide has: %v", g.unmet)
				}
			}
		})
	}
}

func (g *guide) serve(flags []string) {
	server := sitetest.Spawn(g, append([]string{"serve", "--data", g.TempDir(), "--listen", "127.0.0.1:0"}, flags...)...)
	g.url, g.setUp = server.URL(), server.Find(`(/setup#\S+)\n`)
	if strings.Contains(server.Log(), "will not judge") {
		testenv.Missing(g, "this host cannot judge: %s", server.Log())
	}
}

// label returns the words on the page for something that the guide has in bold.
func (g *guide) label(english string) string {
	g.Helper()
	label, named := g.labels[english]
	if !named {
		g.Fatalf("the guide does not name %q", english)
	}
	delete(g.unmet, english)
	return label
}

// saved waits for a download whose name matches a pattern, and returns its path.
func (g *guide) saved(pattern string) string {
	g.Helper()
	var found []string
	sitetest.Eventually(g, "the download "+pattern, func() bool {
		found, _ = filepath.Glob(filepath.Join(g.downloads, pattern))
		return len(found) > 0
	})
	return found[0]
}

func (g *guide) read(pattern string) string {
	g.Helper()
	content, err := os.ReadFile(g.saved(pattern))
	if err != nil {
		g.Fatal(err)
	}
	return string(content)
}

// newWindow opens a browser of its own, in the guide's language.
func (g *guide) newWindow() *reader {
	r := &reader{g, sitetest.OpenWindow(g, g.url), "body"}
	r.window.SaveDownloads(g.downloads)
	r.window.Go("/readyz")
	r.window.Eval(fmt.Sprintf("document.cookie = 'podium_language=%s'", g.language))
	return r
}

// administrator does what the guides take for granted, and downloads the files that this one links to.
func (g *guide) administrator(files ...string) *reader {
	r := g.newWindow()
	r.window.Go(g.setUp)
	r.window.Fill("password", password)
	r.window.ClickAndLoad("button.primary", "")
	r.download(files...)
	return r
}

// savePicture takes a picture in any case, so that a walk that is only a test goes the same way.
func savePicture(t *testing.T, window *sitetest.Window, path string, width, height int64) {
	t.Helper()
	if picture := window.Picture(width, height); writesPictures {
		if err := os.WriteFile(path, picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
