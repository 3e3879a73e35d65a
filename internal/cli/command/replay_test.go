package command

import (
	"archive/zip"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podium/internal/testing/testenv"
	"podium/internal/text/fault"
)

func replayRows(t *testing.T, command replayCommand) []replayRow {
	t.Helper()
	_, rows, err := command.replay()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestReplayReproducesOfficialResults(t *testing.T) {
	for path, group := range map[string]string{
		"euc2025/event-feed.ndjson": "", "nwerc2017/api": "12890", "spb2022": "", "fallctf2024/export": "",
	} {
		contest, _, _ := strings.Cut(path, "/")
		t.Run(contest, func(t *testing.T) {
			text, err := os.ReadFile(testenv.Shared(t, "contests/"+contest+"/expected.csv"))
			if err != nil {
				t.Fatal(err)
			}
			official, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			var got [][]string
			for _, row := range replayRows(t, replayCommand{Path: testenv.Shared(t, "contests/"+path), Group: group}) {
				fields := map[string]any{
					"rank": row.Rank, "external_id": row.ExternalID, "solved": row.Solved, "penalty": row.Penalty, "score": row.Score,
				}
				var line []string
				for _, column := range official[0] {
					line = append(line, fmt.Sprint(fields[column]))
				}
				got = append(got, line)
			}
			want := official[1:]
			if official[0][0] != "rank" {
				// This result gives no order among equal scores.
				slices.SortFunc(got, slices.Compare)
				slices.SortFunc(want, slices.Compare)
			}
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("got %v\nwant %v", got, want)
			}
		})
	}
}

func TestReplayReadsOldFormats(t *testing.T) {
	for contest, want := range map[string]int{"pacnw2022": 54, "practice-ctf": 180} {
		if rows := replayRows(t, replayCommand{Path: testenv.Shared(t, "contests/"+contest)}); len(rows) != want || rows[0].Solved == 0 {
			t.Errorf("%s has %d rows, led by %+v", contest, len(rows), rows[0])
		}
	}
}

func TestReplayCanStopAtTheFreeze(t *testing.T) {
	path := testenv.Shared(t, "contests/euc2025")
	solves := func(frozen bool) (sum int) {
		for _, row := range replayRows(t, replayCommand{Path: path, Frozen: frozen}) {
			sum += row.Solved
		}
		return sum
	}
	if frozen, all := solves(true), solves(false); frozen == 0 || frozen >= all {
		t.Fatalf("%d of %d solves show in the frozen view", frozen, all)
	}
}

func TestReplayReadsAZipLikeItsFolder(t *testing.T) {
	folder, path := testenv.Shared(t, "contests/fallctf2024/export"), filepath.Join(t.TempDir(), "export.zip")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(file)
	if err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(replayRows(t, replayCommand{Path: path}), replayRows(t, replayCommand{Path: folder})) {
		t.Fatal("the zip gives other rows")
	}
}

func TestReplayNamesWhatItCannotFind(t *testing.T) {
	if _, _, err := (&replayCommand{Path: t.TempDir()}).replay(); fault.Code(err) != "not_a_contest_record" {
		t.Errorf("an empty folder: %v", err)
	}
	_, _, err := (&replayCommand{Path: testenv.Shared(t, "contests/nwerc2017"), Group: "9"}).replay()
	if err == nil || !strings.Contains(err.Error(), "12890 (University of Bath)") {
		t.Errorf("an unknown group: %v", err)
	}
}
