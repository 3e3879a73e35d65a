package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
)

// The folder holds a backup of a made-up site and what that site answered its administrator. Neither
// file may ever be changed: a later format gets a folder of its own.
const firstFormat = "testdata/format-1"

func TestTheBackupOfTheFirstFormatHoldsEveryKindOfRecord(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader(filepath.Join(firstFormat, "site.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	tables, _ := fs.Glob(archive, "tables/*")
	if len(tables) < 50 {
		t.Errorf("there are only %d tables", len(tables))
	}
	for _, table := range tables {
		// The first line names the columns.
		if lines, _ := fs.ReadFile(archive, table); bytes.Count(lines, []byte("\n")) < 2 {
			t.Errorf("%s has no row", table)
		}
	}
}

func TestABackupOfTheFirstFormatOpensWhole(t *testing.T) {
	t.Parallel()
	var replies map[string]any
	if text, err := os.ReadFile(
		filepath.Join(firstFormat, "replies.json"),
	); err != nil || json.Unmarshal(text, &replies) != nil ||
		len(replies) == 0 {
		t.Fatal("the replies cannot be read", err)
	}
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			data, address := t.TempDir(), dbtest.URL(t, kind)
			mustRun(t, "restore", filepath.Join(firstFormat, "site.zip"), "--data", data, "--db", address)
			s := sitetest.Start(t, func(config *site.Config) { config.DataDir, config.DatabaseURL = data, address })
			for path, then := range replies {
				reply := s.Admin.Get(path)
				var now any = string(reply.Body)
				if _, isText := then.(string); !isText {
					reply.Into(&now)
				}
				if lost := lacking(now, then); lost != "" {
					t.Errorf("%s: %s", path, lost)
				}
			}
			s.Visitor.Post("/session", M{"name": "ada", "password": "correct horse"})
			for _, contest := range []string{"icpc", "ioi", "ctf", "homework", "exam"} {
				s.Admin.Post("/contests/"+contest+"/rebuild", M{}).Expect("found", 0, "rows.#", 0)
			}
			// One submission was still in the queue.
			s.Judge(spec.Accepted)
			s.Admin.Get("/contests/exam/board?view=jury").Expect("rows.0.score", 100)
		})
	}
}

// lacking says where a JSON value lacks or differs from a part of an earlier one. It may have more fields.
func lacking(now, then any) string {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if lost := lacking(fields[name], value); lost != "" {
				return "." + name + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(then) {
			return fmt.Sprintf(" has %d items, and had %d", len(items), len(then))
		}
		for i := range then {
			if lost := lacking(items[i], then[i]); lost != "" {
				return fmt.Sprint(".", i, lost)
			}
		}
	default:
		if now != then {
			return fmt.Sprintf(" is %v, and was %v", now, then)
		}
	}
	return ""
}
