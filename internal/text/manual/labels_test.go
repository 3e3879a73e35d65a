package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v4"

	"podium/docs"
	"podium/internal/testing/testenv"
)

// wordsOfThePages returns every string that the catalogue translates, and every translation, in lower case.
func wordsOfThePages(t *testing.T) map[string]bool {
	// These stand in templates as they are, in every language.
	known := map[string]bool{"csv": true, "excel": true, "html": true}
	// A long label may be named by its first clause.
	firstClause := regexp.MustCompile(`^[^,:]*`)
	var gather func(*yaml.Node)
	gather = func(node *yaml.Node) {
		whole := strings.ToLower(strings.ReplaceAll(node.Value, "%%", "%"))
		known[whole], known[firstClause.FindString(whole)] = true, true
		for _, child := range node.Content {
			gather(child)
		}
	}
	languages := os.DirFS(path.Join(testenv.Root(), "internal/text/locale/languages"))
	err := fs.WalkDir(languages, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".yaml" {
			return err
		}
		var document yaml.Node
		content, _ := fs.ReadFile(languages, file)
		err = yaml.Unmarshal(content, &document)
		gather(&document)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func TestEveryLabelInBoldIsOneThatThePagesHave(t *testing.T) {
	known, number := wordsOfThePages(t), regexp.MustCompile(`\d+`)
	for file := range built().pages {
		source, _ := docs.Files.ReadFile(file)
		descend(engine.Parser().Parse(text.NewReader(source)), func(node ast.Node) {
			bold, isEmphasis := node.(*ast.Emphasis)
			// The figures mark missed targets in bold.
			if !isEmphasis || bold.Level != 2 || file == "performance.md" {
				return
			}
			words := wordsOf(bold, source)
			if bold.PreviousSibling() == nil && strings.TrimRight(words, ".,") != words {
				return
			}
			for label := range strings.SplitSeq(strings.ToLower(words), " → ") {
				if !known[label] && !known[number.ReplaceAllString(label, "%d")] {
					t.Errorf("%s names %q, which no page has", file, label)
				}
			}
		})
	}
}

func TestEveryVariableIsOneThatACommandReads(t *testing.T) {
	commands, _ := docs.Files.ReadFile("commands.md")
	for file := range built().pages {
		source, _ := docs.Files.ReadFile(file)
		for _, variable := range regexp.MustCompile(`PODIUM_[A-Z_]+`).FindAllString(string(source), -1) {
			if !strings.Contains(string(commands), "`"+variable+"`") && file != "commands.md" {
				t.Errorf("%s names %s, which no command reads", file, variable)
			}
		}
	}
}
