package command

import (
	"context"
	"fmt"
	"net/http"

	"podium/internal/hall/results"
	"podium/internal/text/fault"
)

// boardRebuildCommand goes through the server, since the board in its memory is part of what is checked.
type boardRebuildCommand struct {
	Contest string `arg:"" help:"The contest's slug."`
	JSON    bool   `help:"Print the result as JSON."`
	remoteFlags
}

func (c *boardRebuildCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	var report results.Report
	if err := api.Call(ctx, http.MethodPost, contestPath(c.Contest)+"/rebuild", struct{}{}, &report); err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(report)
	} else {
		printReport(report)
	}
	if err == nil && report.Unrepaired > 0 {
		return fault.Conflict("unrepaired",
			"Some differences (%d) cannot be repaired by adding to the ledger. Rule on those submissions, or restore a backup.", report.Unrepaired)
	}
	return err
}

func printReport(report results.Report) {
	for _, difference := range report.Differences {
		outcome := "repaired"
		if !difference.Repaired {
			outcome = "NOT repaired"
		}
		fmt.Printf("%s %d, %s\n  ledger: %s\n  stored: %s\n", difference.Subject, difference.ID, outcome, asJSON(difference.Ledger),
			asJSON(difference.Stored))
	}
	for _, row := range report.Rows {
		fmt.Printf("row of %s\n  served:  %s\n  rebuilt: %s\n", asJSON(row.Name), asJSON(row.Served), asJSON(row.Rebuilt))
	}
	fmt.Printf("Submissions scored: %d. Differences: %d. Rows changed: %d.\n", report.Submissions, report.Found, len(report.Rows))
}
