package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"text/tabwriter"

	"podium/internal/cli/bench"
)

func init() {
	register("bench", "Measure whether this machine will carry a contest. It takes about twenty minutes.", &benchCommand{})
}

// The flags take no variables: PODIUM_DB names a real site, which a benchmark must not fill.
type benchCommand struct {
	JSON  bool     `env:"-" help:"Print the rows as JSON."`
	Only  []string `help:"Make only these measurements. An unknown name gets the list of all." env:"-" placeholder:"NAME"`
	Quick bool     `env:"-" help:"Use a tenth of every size and one repeat, and give no verdicts."`
	DB    string   `help:"Make the measurements of the usual CTF on an empty MySQL or PostgreSQL database, which is left filled." env:"-" placeholder:"URL"`

	Containers string `help:"Also measure instances of challenges, on the Docker or Podman at this unix:// socket." env:"-" placeholder:"URL"`

	Baseline string `env:"-" hidden:"" help:"Be the bare server that a run starts, with its files in this folder."`
}

func (c *benchCommand) Run(ctx context.Context) error {
	if c.Baseline != "" {
		return bench.ServeBaseline(ctx, c.Baseline)
	}
	rows, err := bench.Run(ctx, bench.Options{Only: c.Only, Quick: c.Quick, DatabaseURL: c.DB, Containers: c.Containers, Progress: os.Stderr})
	if len(rows) == 0 {
		return err
	}
	if c.JSON {
		return errors.Join(err, json.NewEncoder(os.Stdout).Encode(map[string][]bench.Row{"rows": rows}))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "What\tPodium\tBaseline\tRatio\tTarget\tVerdict")
	for _, row := range rows {
		baseline, ratio := "", ""
		if row.Baseline != 0 {
			baseline, ratio = threeDigits(row.Baseline), threeDigits(row.Ratio)
		}
		fmt.Fprintf(table, "%s\t%s %s\t%s\t%s\t%s\t%s\n", row.What, threeDigits(row.Podium), row.Unit, baseline, ratio, row.Target, row.Verdict)
	}
	err = errors.Join(err, table.Flush())
	fmt.Println()
	for _, row := range rows {
		if row.Note != "" {
			fmt.Printf("%s: %s\n", row.Name, row.Note)
		}
	}
	return err
}

func threeDigits(figure float64) string {
	if math.Abs(figure) >= 100 {
		return strconv.FormatFloat(figure, 'f', 0, 64)
	}
	return strconv.FormatFloat(figure, 'g', 3, 64)
}
