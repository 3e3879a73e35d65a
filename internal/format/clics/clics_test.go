package clics_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"podium/internal/format/clics"
	"podium/internal/format/tree"
	"podium/internal/standings/board"
	"podium/internal/text/fault"
)

const setUp = `{"type":"contest","data":{"id":"c","start_time":"2030-01-01T10:00:00.000+01","duration":"5:00:00",` +
	`"scoreboard_freeze_duration":"1:00:00","penalty_time":20}}
{"type":"problems","id":"p","data":{"id":"p","label":"A"}}
{"type":"teams","id":null,"data":[{"id":"a","name":"a","group_ids":["g"]},{"id":"b","name":"b"}]}
{"type":"map-info","data":{"id":[]}}
`

func submission(id int, team, time, verdict string) string {
	return fmt.Sprintf(`{"type":"submissions","id":"%d","data":{"id":"%[1]d","team_id":%q,"problem_id":"p","contest_time":%q}}`+"\n", id,
		team, time) +
		judgement(id, id, verdict, "")
}

func judgement(id, submission int, verdict, more string) string {
	return fmt.Sprintf(`{"type":"judgements","id":"%d","data":{"id":%[1]d,"submission_id":"%d","judgement_type_id":%q%s}}`+"\n", id,
		submission, verdict, more)
}

func judgementType(id string, penalty, solved bool) string {
	return fmt.Sprintf(`{"type":"judgement-types","id":%q,"data":{"id":%[1]q,"penalty":%t,"solved":%t}}`+"\n", id, penalty, solved)
}

// tried is a feed in which team a gets the verdict at minute 1, and is accepted at minute 10.
func tried(verdict string) string {
	return setUp + submission(1, "a", "0:01:00", verdict) + submission(2, "a", "0:10:59.999", "AC")
}

func summary(record *clics.Record, view board.View) string {
	var rows []string
	for _, row := range board.Fold(record.Entries()).Table(view, "").Rows {
		rows = append(rows, fmt.Sprintf("%s:%d/%d/%s", row.Name, row.Solved, row.Penalty, row.Score))
	}
	return strings.Join(rows, " ")
}

func TestFeedsAreScoredAsTheyDeclare(t *testing.T) {
	const charged, free, unsolved = "a:1/30/0 b:0/0/0", "a:1/10/0 b:0/0/0", "a:0/0/0 b:0/0/0"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tried("WA"))
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct{ feed, want string }{
		"plain":                {tried("WA"), charged},
		"BOM, CRLF and blanks": {"\ufeff" + strings.ReplaceAll(tried("WA"), "\n", "\r\n \r\n"), charged},
		"UTF-16":               {utf16, charged},
		"number in quotes":     {strings.Replace(tried("WA"), `"label"`, `"ordinal":"1","label"`, 1), charged},
		"no last newline":      {strings.TrimSpace(tried("WA")), charged},
		"penalty as a time":    {strings.Replace(tried("WA"), `time":20`, `time":"0:05:00.000"`, 1), "a:1/15/0 b:0/0/0"},
		"free compile error":   {tried("CE"), free},
		"costly compile error": {tried("CE") + judgementType("CE", true, false), charged},
		"free presentation":    {tried("PE") + judgementType("PE", false, false), free},
		"costly slow compiler": {tried("CTL") + judgementType("CTL", true, false), charged},
		"judging error":        {tried("JE") + judgementType("JE", true, false), free},
		"undeclared verdict":   {tried("XYZ"), charged},
		"own accepted verdict": {tried("OK") + judgementType("OK", false, true), "a:1/1/0 b:0/0/0"},
		"highest id":           {tried("WA") + judgement(10, 2, "WA", "") + judgement(9, 2, "AC", ""), unsolved},
		"not current":          {tried("WA") + judgement(9, 2, "WA", `,"current":false`), charged},
		"unfinished rejudge":   {tried("WA") + judgement(9, 2, "", ""), charged},
		"deleted judgement":    {tried("WA") + `{"type":"judgements","id":"2","data":null}`, unsolved},
		"deleted in 2020-03":   {tried("WA") + `{"type":"submissions","id":"2","op":"delete","data":{"id":"1"}}`, free},
		"deleted in 2021-11":   {tried("WA") + `{"contest_id":"c","endpoint":"teams","id":"a","data":null}`, "b:0/0/0"},
		"hidden team":          {tried("WA") + `{"type":"teams","id":"b","data":{"id":"b","hidden":true}}`, "a:1/30/0"},
		"hidden group":         {tried("WA") + `{"type":"groups","id":"g","data":{"id":"g","hidden":true}}`, "b:0/0/0"},
		"out of time":          {setUp + submission(1, "a", "-0:00:00.001", "AC") + submission(2, "b", "5:00:00", "AC"), unsolved},
		"time alone": {
			strings.Replace(tried("WA"), `"contest_time":"0:10:59.999"`, `"time":"2030-01-01T09:12:00Z"`, 1), "a:1/32/0 b:0/0/0",
		},
		"scores": {
			strings.Replace(setUp, `"penalty_time":20`, `"scoreboard_type":"score"`, 1) + submission(1, "b", "0:01:00", "WA") +
				judgement(1, 1, "WA", `,"score":33.33333333`) + submission(2, "b", "0:02:00", "WA"), "b:0/0/33.3333 a:0/0/0",
		},
	} {
		record, err := clics.ReadFeed(strings.NewReader(test.feed))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := summary(record, board.Jury); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTheEntriesEndFrozen(t *testing.T) {
	record, err := clics.ReadFeed(strings.NewReader(setUp + submission(1, "b", "3:59:59.999", "AC") + submission(2, "a", "4:00:00", "AC")))
	if err != nil {
		t.Fatal(err)
	}
	if got := summary(record, board.Public); got != "b:1/239/0 a:0/0/0" {
		t.Fatalf("got %s", got)
	}
}

func TestABrokenFeedIsRefusedByLine(t *testing.T) {
	for feed, want := range map[string]string{
		tried("WA")[:len(tried("WA"))-9]:                 "Line 8 of the feed stops in the middle",
		"\n\nrank,name\n":                                "Line 3 of the feed is not a CLICS event",
		"[\n{}\n]":                                       "begins a JSON array",
		setUp + submission(1, "a", "ten", "AC"):          `Line 5 of the feed is not a CLICS event: "ten" is not a length of time`,
		setUp + `{"type":"teams","data":{"hidden":[1]}}`: `"hidden" cannot be a JSON array`,
		setUp + submission(1, "a", "", "AC"):             "Submission 1 has neither",
		"":                                               "no contest object",
		`{"type":"contest","data":{"id":"c"}}`:           "no duration",
	} {
		if _, err := clics.ReadFeed(strings.NewReader(feed)); fault.As(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func readFolder(files fstest.MapFS) (*clics.Record, error) {
	from, err := tree.FromFS(files, "")
	if err != nil {
		return nil, err
	}
	return clics.Read(from)
}

func endpoints() fstest.MapFS {
	return fstest.MapFS{
		"api/contests.json":    {Data: []byte("\ufeff" + `[{"id":"c","duration":"1:00:00"}]`)},
		"api/problems.json":    {Data: []byte(`[{"id":"p","label":"A"},{"id":"q","label":"a"}]`)},
		"api/teams.json":       {Data: []byte(`[{"id":1,"name":"x","display_name":"a"}]`)},
		"api/submissions.json": {Data: []byte(`[{"id":"s","team_id":"1","problem_id":"p","contest_time":"0:07:00"}]`)},
		"api/judgements.json":  {Data: []byte(`[{"id":"j","submission_id":"s","judgement_type_id":"AC"}]`)},
	}
}

func TestEndpointFilesAreReadAndNamedWhenBroken(t *testing.T) {
	files := endpoints()
	record, err := readFolder(files)
	if err != nil || summary(record, board.Jury) != "a:1/7/0" || record.Problems[1].Label != "a-q" {
		t.Fatalf("%+v, %v", record, err)
	}
	files["api/teams.json"].Data = []byte("[\n{\"id\":1},\n{,}]")
	if _, err := readFolder(files); err == nil || !strings.Contains(err.Error(), "Line 3 of api/teams.json") {
		t.Fatalf("got %v", err)
	}
	files["api/teams.json"].Data = nil
	if _, err := readFolder(files); fault.Code(err) != "missing_endpoint" {
		t.Fatalf("got %v", err)
	}
}

func expectBoardOrRefusal(t *testing.T, record *clics.Record, err error) {
	if err == nil {
		summary(record, board.Public)
	} else if fault.As(err) == nil {
		t.Fatalf("not a refusal: %v", err)
	}
}

func FuzzFeed(f *testing.F) {
	f.Add(tried("WA") + judgementType("PE", false, false))
	f.Fuzz(func(t *testing.T, feed string) {
		record, err := clics.ReadFeed(strings.NewReader(feed))
		expectBoardOrRefusal(t, record, err)
	})
}

func FuzzEndpoints(f *testing.F) {
	for name, file := range endpoints() {
		f.Add(name, file.Data)
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		if files := endpoints(); files[name] != nil {
			files[name].Data = data
			record, err := readFolder(files)
			expectBoardOrRefusal(t, record, err)
		}
	})
}

func TestEventsOfAnUnknownTypeAreCountedInAWarning(t *testing.T) {
	for feed, want := range map[string]string{
		tried("WA") + `{"type":"awards","id":"winner","data":{}}`:  "",
		strings.ReplaceAll(tried("WA"), "judgements", "judgments"): `2 events are left out, as their type is unknown: "judgments"`,
	} {
		if record, err := clics.ReadFeed(strings.NewReader(feed)); err != nil || strings.Join(record.Warnings, "") != want {
			t.Errorf("got %v, %v, want the warning %q", record, err, want)
		}
	}
}
