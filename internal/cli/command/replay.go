package command

import (
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"

	"podium/internal/format/clics"
	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

func init() {
	register("replay", "Score the record of a contest with Podium's own rules.", &replayCommand{})
}

type replayCommand struct {
	Path   string `arg:"" help:"A CLICS event feed, a folder of CLICS endpoint files, or a CTFd export (zip or folder)."`
	Group  string `placeholder:"ID" help:"Rank only this group, given by id or name."`
	Frozen bool   `help:"Give the public view at the end, without the results that the freeze hides."`
	JSON   bool   `help:"Print the result as JSON."`
	zipFlags
}

type replayRow struct {
	Rank       int        `json:"rank"`
	ExternalID string     `json:"external_id"`
	Name       string     `json:"name"`
	Solved     int        `json:"solved"`
	Penalty    int        `json:"penalty"`
	Score      spec.Score `json:"score"`
}

// replayable is what the two kinds of record have in common.
type replayable struct {
	entries    []event.Entry
	externalID func(entrant int64) string
	// groups holds the name of each group by its id.
	groups   map[string]string
	warnings []string
}

func (c *replayCommand) Run() error {
	rules, rows, err := c.replay()
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(map[string][]replayRow{"rows": rows})
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	byPoints, measure := score.For(rules).Traits().Points, "PENALTY"
	if byPoints {
		measure = "SCORE"
	}
	fmt.Fprintf(table, "RANK\tID\tSOLVED\t%s\tNAME\n", measure)
	for _, row := range rows {
		figure := strconv.Itoa(row.Penalty)
		if byPoints {
			figure = row.Score.String()
		}
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\t%s\n", row.Rank, oneLine(row.ExternalID), row.Solved, figure, oneLine(row.Name))
	}
	return table.Flush()
}

func (c *replayCommand) replay() (event.Rules, []replayRow, error) {
	var record replayable
	err := tree.Visit(c.Path, c.options(), func(from *tree.Tree) (err error) {
		record, err = readReplayable(from)
		return err
	})
	if err != nil {
		return "", nil, err
	}
	for _, warning := range record.warnings {
		slog.Warn(warning)
	}
	group, err := record.group(c.Group)
	if err != nil {
		return "", nil, err
	}
	view := board.Jury
	if c.Frozen {
		view = board.Public
	}
	table := board.Fold(record.entries).Table(view, group)
	rows := make([]replayRow, len(table.Rows))
	for i, row := range table.Rows {
		rows[i] = replayRow{row.Rank, record.externalID(row.Entrant), row.Name, row.Solved, row.Penalty, row.Score}
	}
	return table.Rules, rows, nil
}

func readReplayable(from *tree.Tree) (replayable, error) {
	groups := map[string]string{}
	if ctfd.Detect(from) {
		record, err := ctfd.Read(from)
		if err != nil {
			return replayable{}, err
		}
		for _, bracket := range record.Brackets {
			groups[strconv.FormatInt(bracket.ID, 10)] = bracket.Name
		}
		externalID := func(entrant int64) string { return strconv.FormatInt(entrant, 10) }
		return replayable{record.Entries(), externalID, groups, record.Warnings}, nil
	}
	record, err := clics.Read(from)
	if err != nil {
		return replayable{}, err
	}
	for _, group := range record.Groups {
		groups[group.ID] = group.Name
	}
	externalID := func(entrant int64) string { return record.Teams[entrant-1].ID }
	return replayable{record.Entries(), externalID, groups, record.Warnings}, nil
}

// group returns the name of the group that was asked for, or "" for everyone.
func (r replayable) group(wanted string) (string, error) {
	if name, found := r.groups[wanted]; found || wanted == "" {
		return name, nil
	}
	var known []string
	for _, id := range slices.Sorted(maps.Keys(r.groups)) {
		if r.groups[id] == wanted {
			return wanted, nil
		}
		known = append(known, fmt.Sprintf("%s (%s)", id, r.groups[id]))
	}
	return "", fault.NotFound("group_not_found", "The record has no group %q. Its groups are: %q.", wanted, known)
}
