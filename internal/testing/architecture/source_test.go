package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/testing/testenv"
)

// source is a Go file that is no test. Its path is beneath internal/.
type source struct {
	*ast.File
	path      string
	positions *token.FileSet
}

func (s source) pkg() string { return path.Dir(s.path) }

func (s source) group() string {
	group, _, _ := strings.Cut(s.path, "/")
	return group
}

func (s source) at(node ast.Node) token.Position { return s.positions.Position(node.Pos()) }

// each visits every node of one type.
func each[Node ast.Node](s source, visit func(Node)) {
	for node := range ast.Preorder(s.File) {
		if wanted, ok := node.(Node); ok {
			visit(wanted)
		}
	}
}

// texts returns, by path, the files beneath internal/ that have an extension, but for tests and their data.
func texts(t *testing.T, extension string) map[string]string {
	t.Helper()
	internal, found := os.DirFS(filepath.Join(testenv.Root(), "internal")), map[string]string{}
	err := fs.WalkDir(internal, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "vendor" || entry.IsDir() && strings.HasSuffix(name, "test") &&
			entry.Name() != "contest" || name == "testing":
			return fs.SkipDir
		case path.Ext(name) != extension || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(internal, name)
		found[name] = string(text)
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), extension, err)
	}
	return found
}

func sources(t *testing.T) (all []source) {
	t.Helper()
	positions := token.NewFileSet()
	for name, text := range texts(t, ".go") {
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, source{file, name, positions})
	}
	return all
}
