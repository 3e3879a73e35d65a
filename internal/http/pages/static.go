package pages

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"

	"podium/internal/http/route"
	"podium/internal/text/locale"
)

//go:embed static
var staticFiles embed.FS

// The system's own table is not used: on Windows it often calls scripts plain text.
var staticTypes = map[string]string{
	".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml", ".woff2": "font/woff2",
}

// scriptPhrase finds what a script asks the catalogue for.
var scriptPhrase = regexp.MustCompile(`\bt\(\s*("(?:[^"\\]|\\.)*")`)

// assets holds what is made from the static files.
type assets struct {
	// build is in every static path, so that browsers can keep the files for good.
	build string
	made  map[string][]byte
}

var madeAssets = sync.OnceValue(func() assets {
	hash := sha256.New()
	var phrases []string
	var styles []byte
	// Walking an embedded folder cannot fail.
	_ = fs.WalkDir(staticFiles, "static", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := staticFiles.ReadFile(name)
		hash.Write(content)
		switch path.Dir(name) {
		case "static/css":
			styles = append(styles, content...)
		case "static/js":
			for _, match := range scriptPhrase.FindAllSubmatch(content, -1) {
				var english string
				if json.Unmarshal(match[1], &english) == nil {
					phrases = append(phrases, english)
				}
			}
		}
		return nil
	})
	made := map[string][]byte{"podium.css": styles}
	for _, language := range locale.WithWordings() {
		catalogue := scriptCatalogue(language, phrases)
		hash.Write(catalogue)
		made["js/catalogue-"+string(language)+".js"] = catalogue
	}
	return assets{build: hex.EncodeToString(hash.Sum(nil)[:6]), made: made}
})

// scriptCatalogue returns a module with what a language has for the scripts' phrases.
func scriptCatalogue(language locale.Language, phrases []string) []byte {
	translations := map[string]locale.Translation{}
	for _, english := range phrases {
		if translation, found := language.Translation(english); found {
			translations[english] = translation
		}
	}
	text, _ := json.Marshal(translations) // Strings always encode.
	return append([]byte("export default "), text...)
}

func staticPath(file string) string { return "/static/" + madeAssets().build + "/" + file }

func serveStatic(c *route.Call) error {
	file := c.Path("file")
	content, found := madeAssets().made[file]
	if !found {
		var err error
		if content, err = staticFiles.ReadFile("static/" + file); err != nil || staticTypes[path.Ext(file)] == "" {
			return errNoPage
		}
	}
	// A page from before an upgrade still gets today's file, but must not keep it under the old name.
	if c.Path("build") == madeAssets().build {
		c.Writer.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", staticTypes[path.Ext(file)])
		_, _ = w.Write(content)
	})).ServeHTTP(c.Writer, c.Request)
	return nil
}

// MissingLibraries names what pages go without because the build had no Node.js, or returns "".
func MissingLibraries() string {
	var missing []string
	for _, library := range [][2]string{{"editor", "the code editor"}, {"katex", "typeset formulas"}, {"uplot", "graphs"}} {
		if _, err := fs.Stat(staticFiles, "static/vendor/"+library[0]+".js"); err != nil {
			missing = append(missing, library[1])
		}
	}
	return strings.Join(missing, ", ")
}

// HasLibraries reports whether the build has the editor, KaTeX and uPlot.
func (*view) HasLibraries() bool { return MissingLibraries() == "" }
