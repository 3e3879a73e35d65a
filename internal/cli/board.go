package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"podium/internal/client"
	"podium/internal/fault"
	"podium/internal/results"
)

func init() { register("board", "Look after the boards of a running server.", &boardCommand{}) }

type boardCommand struct {
	Rebuild boardRebuildCommand `cmd:"" help:"Score a contest afresh from its stored submissions, and report and repair any difference."`
}

// boardRebuildCommand goes through the server, since the board in its memory is part of what is checked.
type boardRebuildCommand struct {
	Contest string `arg:"" help:"The contest's slug."`
	Server  string `help:"The server's address." default:"http://127.0.0.1:8080" placeholder:"URL"`
	Token   string `help:"The API token of a judge or an administrator, as from podium admin token." required:"" placeholder:"TOKEN"`
	JSON    bool   `help:"Print JSON."`
}

func (c *boardRebuildCommand) Run(ctx context.Context) error {
	api, err := client.New(c.Server, c.Token)
	if err != nil {
		return err
	}
	var report results.Report
	if err := api.Call(ctx, http.MethodPost, "/contests/"+url.PathEscape(c.Contest)+"/rebuild", struct{}{}, &report); err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(report)
	} else {
		printReport(report)
	}
	if err == nil && report.Unrepaired > 0 {
		return fault.Conflict("unrepaired", "Some differences (%d) cannot be repaired by adding to the ledger. Rule on those submissions, or restore a backup.", report.Unrepaired)
	}
	return err
}

func printReport(report results.Report) {
	// JSON also keeps names from steering the terminal.
	brief := func(value any) []byte {
		text, _ := json.Marshal(value) // It was read from JSON.
		return text
	}
	for _, difference := range report.Differences {
		outcome := "repaired"
		if !difference.Repaired {
			outcome = "NOT repaired"
		}
		fmt.Printf("%s %d, %s\n  ledger: %s\n  stored: %s\n", difference.Subject, difference.ID, outcome, brief(difference.Ledger), brief(difference.Stored))
	}
	for _, row := range report.Rows {
		fmt.Printf("row of %s\n  served:  %s\n  rebuilt: %s\n", brief(row.Name), brief(row.Served), brief(row.Rebuilt))
	}
	fmt.Printf("Submissions scored: %d. Differences: %d. Rows changed: %d.\n", report.Submissions, report.Found, len(report.Rows))
}
