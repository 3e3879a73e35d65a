package command

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

func init() { register("board", "Show or rebuild the board of a contest.", &boardCommand{}) }

type boardCommand struct {
	Show    boardShowCommand    `cmd:"" default:"withargs" help:"Print a contest's board. The word show may be left out."`
	Rebuild boardRebuildCommand `cmd:"" help:"Score a contest afresh from its stored submissions, and report and repair any difference."`
}

type boardShowCommand struct {
	Slug    string `arg:"" optional:"" name:"contest" help:"The contest's slug, in place of --contest."`
	Contest string `short:"c" help:"The contest's slug. The default is the running one that you have entered." placeholder:"SLUG"`
	Page    int    `help:"Which 100 rows." default:"1" placeholder:"N"`
	Group   string `help:"Rank only this group." placeholder:"NAME"`
	View    string `help:"What the public sees, or the jury." enum:"public,jury" default:"public"`
	Watch   bool   `help:"Print it again whenever it changes, until it is final or you interrupt."`
	JSON    bool   `help:"Print the result as JSON."`
	remoteFlags
}

func (c *boardShowCommand) Run(ctx context.Context) error {
	if c.Page < 1 {
		return fault.Invalid("invalid_page", "--page counts from 1.")
	}
	api, err := c.connect()
	if err != nil {
		return err
	}
	if c.Slug != "" {
		c.Contest = c.Slug
	}
	shown, err := api.contest(ctx, c.Contest)
	if err != nil {
		return err
	}
	path := contestPath(shown.Slug) + "/board?" + url.Values{"page": {strconv.Itoa(c.Page)}, "view": {c.View}, "group": {c.Group}}.Encode()
	for version := int64(-1); ; {
		// JSON is passed on as it came, since a cell's score is left out where it is the task's value.
		var reply rawAnd[board.Page]
		err := keepTrying(ctx, func() error { return api.get(ctx, path, &reply) })
		page := &reply.value
		if err == nil && page.Version != version {
			err, version = c.print(shown, reply), page.Version
		}
		if err == nil && c.Watch && !page.Final {
			if err = pause(ctx, time.Duration(max(page.NextPullAfter, 1))*time.Second); err == nil {
				continue
			}
		}
		// An interrupt is how watching ends.
		if c.Watch && ctx.Err() != nil {
			err = nil
		}
		return err
	}
}

func (c *boardShowCommand) print(shown remoteContest, reply rawAnd[board.Page]) error {
	if c.JSON {
		return printJSON(reply.raw)
	}
	if c.Watch && isTerminal(os.Stdout) {
		fmt.Print("\x1b[H\x1b[2J")
	}
	return printBoard(os.Stdout, shown, &reply.value, c.Page)
}

// mostColumns is how many tasks still fit across a wide terminal.
const mostColumns = 20

// printBoard puts names last, where no width or direction of their script can upset a column.
func printBoard(to io.Writer, shown remoteContest, page *board.Page, number int) error {
	state := []string{string(shown.Phase)}
	if page.Final {
		state = []string{"final"}
	} else if page.Frozen {
		state = append(state, "frozen")
	}
	if page.Pages() > 1 {
		state = append(state, fmt.Sprintf("page %d of %d", number, page.Pages()))
	}
	fmt.Fprintf(to, "%s (%s)\n", oneLine(shown.Title), oneLine(strings.Join(state, ", ")))

	traits := score.TraitsOf(page.Rules)
	tasks, byPenalty := page.Tasks, !traits.Points
	if traits.SolvesOnly || len(tasks) > mostColumns {
		tasks = nil
	}
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "RANK\tSOLVED\t", map[bool]string{true: "PENALTY\t", false: "SCORE\t"}[byPenalty])
	for _, task := range tasks {
		fmt.Fprint(table, oneLine(task.Label), "\t")
	}
	fmt.Fprintln(table, "NAME")
	for _, row := range page.Rows {
		rank, figure, name := "-", row.Score.String(), oneLine(row.Name)
		if row.Rank > 0 {
			rank = strconv.Itoa(row.Rank)
		}
		if row.Entrant == shown.Entrant {
			rank += " <"
		}
		if byPenalty {
			figure = strconv.Itoa(row.Penalty)
		}
		if row.Cheated {
			name = "[cheating] " + name
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t", rank, row.Solved, figure)
		for _, task := range tasks {
			text := "."
			if at := slices.IndexFunc(row.Cells, func(cell board.Cell) bool { return cell.Task == task.Label }); at >= 0 {
				text = cellText(row.Cells[at], task, byPenalty)
			}
			fmt.Fprint(table, text, "\t")
		}
		fmt.Fprintln(table, name)
	}
	return table.Flush()
}

func cellText(cell board.Cell, task board.Task, byPenalty bool) (text string) {
	switch {
	case byPenalty && cell.Solved:
		text = fmt.Sprintf("+%d/%d", cell.Attempts, cell.Minute)
	case byPenalty && cell.Attempts > 0:
		text = fmt.Sprint(-cell.Attempts)
	case !byPenalty && cell.Solved && cell.Score == 0:
		text = task.Value.String()
	case !byPenalty && cell.Attempts > 0 || cell.Score != 0:
		text = cell.Score.String()
	case cell.Pending == 0:
		text = "."
	}
	if cell.Pending > 0 {
		text += fmt.Sprint("?", cell.Pending)
	}
	return text
}
