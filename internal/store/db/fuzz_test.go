package db

import (
	"io"
	"strings"
	"testing"
)

func FuzzLoadTable(f *testing.F) {
	database, err := Open(f.Context(), "", f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	defer database.Close()
	if err := database.Exec(f.Context(), "CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT, content BLOB)"); err != nil {
		f.Fatal(err)
	}
	f.Add(`["id","title","content"]` + "\n" + `[1,"a","AAE="]` + "\n" + `[2,null,""]`)
	f.Fuzz(func(t *testing.T, dump string) {
		if database.loadTable(t.Context(), "notes",
			func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(dump)), nil }) != nil {
			return
		}
		var rows int
		if err := database.Get(t.Context(), &rows, "SELECT COUNT(*) FROM notes"); err != nil || rows >= strings.Count(dump, "[") {
			t.Errorf("%d rows, %v", rows, err)
		}
	})
}
