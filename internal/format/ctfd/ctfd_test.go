package ctfd_test

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/text/fault"
)

// export holds the rows of each table.
type export map[string]string

var sample = export{
	"config": `{"key":"user_mode","value":"teams"},{"key":"freeze","value":null}`,
	"challenges": `{"id":1,"name":"one","value":1,"state":"visible","requirements":"{\"prerequisites\": [2, ` +
		`9]}"},{"id":2,"value":50,"state":"hidden"}`,
	"dynamic_challenge": `{"id":1,"initial":500,"minimum":100,"decay":10,"function":"linear"}`,
	"teams":             `{"id":1,"name":"a","hidden":0},{"id":2,"name":"b","banned":false},{"id":3,"name":"c","hidden":true}`,
	"users":             `{"id":1,"name":"u","team_id":2},{"id":2,"name":"v","team_id":1}`,
	"submissions": `{"id":1,"challenge_id":1,"user_id":1,"team_id":2,"type":"correct","date":"2030-01-01T10:00:00.5"},
		{"id":2,"challenge_id":1,"user_id":2,"team_id":1,"type":"correct","date":"2030-01-01 11:00:00"},
		{"id":3,"challenge_id":1,"team_id":3,"type":"correct","date":"2030-01-01T09:00:00Z"},
		{"id":4,"challenge_id":2,"user_id":2,"team_id":1,"type":"incorrect","date":"2030-01-01T12:00:00"}`,
	"solves":  `{"id":1},{"id":2},{"id":3}`,
	"flags":   `{"challenge_id":1,"type":"regex","content":"f.*","data":"case_insensitive"}`,
	"hints":   `{"id":5,"challenge_id":1,"content":"look","cost":10}`,
	"files":   `{"challenge_id":1,"location":"x/file.bin"},{"challenge_id":1,"location":"../db/flags.json"}`,
	"unlocks": `{"user_id":1,"team_id":2,"target":5,"type":"hints"}`,
	"awards":  "",
}

func read(changes export) (*ctfd.Record, error) {
	tables := maps.Clone(sample)
	maps.Copy(tables, changes)
	files := fstest.MapFS{"export/uploads/x/file.bin": {}}
	for name, rows := range tables {
		if rows != "" {
			rows = "\ufeff" + `{"count":0,"results":[` + rows + "],\r\n" + `"meta":{}}`
		}
		files["export/db/"+name+".json"] = &fstest.MapFile{Data: []byte(rows)}
	}
	from, err := tree.FromFS(files, "")
	if err != nil {
		return nil, err
	}
	return ctfd.Read(from)
}

func summary(record *ctfd.Record, view board.View) string {
	var rows []string
	for _, row := range board.Fold(record.Entries()).Table(view, "").Rows {
		rows = append(rows, fmt.Sprintf("%d:%s:%s", row.Rank, row.Name, row.Score))
	}
	return strings.Join(rows, " ")
}

func TestExportsAreScoredAsCTFdDoes(t *testing.T) {
	const usual = "1:b:490 2:a:490"
	for name, test := range map[string]struct {
		changes export
		view    board.View
		want    string
	}{
		"plain":            {nil, board.Public, usual},
		"user mode":        {export{"config": `{"key":"user_mode","value":"users"}`}, board.Jury, "1:u:490 2:v:490"},
		"no solves table":  {export{"solves": ""}, board.Jury, usual},
		"deleted solve":    {export{"solves": `{"id":2}`}, board.Jury, "1:a:500 2:b:0"},
		"hidden challenge": {export{"solves": `{"id":1},{"id":4}`}, board.Public, "1:b:500 2:a:50"},
		"old curve":        {export{"dynamic_challenge": `{"id":1,"initial":500,"minimum":100,"decay":"2"}`}, board.Jury, "1:b:400 2:a:400"},
		"renamed columns": {
			export{"dynamic_challenge": `{"id":1,"dynamic_initial":90,"dynamic_decay":5,"dynamic_function":"linear"}`}, board.Jury, "1:b:85 2:a:85",
		},
		"curve of a standard challenge": {
			export{"dynamic_challenge": "", "challenges": `{"id":1,"initial":90,"decay":5,"function":"linear"}`}, board.Jury, "1:b:85 2:a:85",
		},
		"solves past the end": {export{"config": `{"key":"start","value":"100"},{"key":"end","value":200}`}, board.Jury, usual},
		"frozen":              {export{"config": `{"key":"freeze","value":"1893495600"}`}, board.Public, "1:b:500 2:a:0"},
		"awards": {
			export{"awards": `{"id":1,"team_id":2,"value":-10,"date":"2030-01-01T13:00:00"},
				{"id":2,"team_id":2,"value":10,"date":"2030-01-01T08:00:00"},
				{"id":3,"team_id":1,"value":0,"date":"2030-01-01T14:00:00"}`}, board.Jury, "1:a:490 2:b:490",
		},
		"nothing happened": {export{"config": "", "submissions": "", "solves": ""}, board.Public, "1:a:0 1:b:0"},
	} {
		record, err := read(test.changes)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := summary(record, test.view); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAChallengeComesWithItsParts(t *testing.T) {
	record, err := read(nil)
	if err != nil {
		t.Fatal(err)
	}
	want := ctfd.Challenge{
		ID: 1, Prerequisites: []int64{2}, Files: []string{"export/uploads/x/file.bin"},
		Task: event.Task{
			Label: "1", Title: "one", Points: &event.Points{Curve: event.Linear, Initial: 500 * spec.Point, Minimum: 100 * spec.Point, Decay: 10},
		},
		Flags: []ctfd.Flag{{Content: "f.*", Regex: true, IgnoreCase: true}},
		Hints: []ctfd.Hint{{ID: 5, Content: "look", Cost: 10 * spec.Point}},
	}
	if !reflect.DeepEqual(record.Challenges[0], want) || !record.Challenges[1].Held || len(record.Unlocks) != 1 || len(record.Warnings) != 1 {
		t.Fatalf("got %+v", record)
	}
}

func TestABrokenExportIsRefusedByName(t *testing.T) {
	for want, changes := range map[string]export{
		"Line 2 of export/db/teams.json": {"teams": "{\"id\":1},\n{id:2}"},
		`"yesterday" is not a time`:      {"awards": `{"date":"yesterday"}`},
		"Solve 8 has no row":             {"solves": `{"id":8}`},
		`setting "freeze"`:               {"config": `{"key":"freeze","value":"soon"}`},
		"no id of its own":               {"challenges": `{"id":1},{"id":1}`},
	} {
		if _, err := read(changes); fault.As(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzExport(f *testing.F) {
	for name, rows := range sample {
		f.Add(name, rows)
	}
	f.Fuzz(func(t *testing.T, name, rows string) {
		if _, known := sample[name]; !known {
			return
		}
		if record, err := read(export{name: rows}); err == nil {
			summary(record, board.Public)
		} else if fault.As(err) == nil {
			t.Fatalf("not a refusal: %v", err)
		}
	})
}
