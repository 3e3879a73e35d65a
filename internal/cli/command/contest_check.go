package command

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"podium/internal/text/fault"
	"podium/internal/transfer/checklist"
)

type contestCheckCommand struct {
	Contest string `arg:"" help:"The contest's slug."`
	Rerun   bool   `help:"First run the jury's solutions of every task again."`
	NoWait  bool   `help:"Do not wait for solutions that are being run."`
	JSON    bool   `help:"Print the result as JSON."`
	remoteFlags
}

type remoteFinding struct {
	Code    string          `json:"code"`
	Level   checklist.Level `json:"level"`
	Task    string          `json:"task,omitempty"`
	Message string          `json:"message"`
	Path    string          `json:"path,omitempty"`
}

type remoteChecklist struct {
	Ready    bool            `json:"ready"`
	Findings []remoteFinding `json:"findings"`
}

// awaited counts the checks that will get a result. Without a worker for them, none will.
func (l remoteChecklist) awaited() (count int) {
	if slices.ContainsFunc(l.Findings, func(f remoteFinding) bool {
		return f.Level == checklist.Error && f.Task == "" && f.Code != "no_entrants"
	}) {
		return 0
	}
	for _, finding := range l.Findings {
		if finding.Level == checklist.Waiting {
			count++
		}
	}
	return count
}

func (c *contestCheckCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	if c.Rerun {
		if err := api.Call(ctx, http.MethodPost, contestPath(c.Contest)+"/solutions/run", struct{}{}, nil); err != nil {
			return err
		}
	}
	list, err := c.await(ctx, api)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(list)
	} else {
		err = printChecklist(list)
	}
	if err == nil && !list.Ready {
		return fault.Conflict("not_ready", "%s is not ready to run.", c.Contest)
	}
	return err
}

func (c *contestCheckCommand) await(ctx context.Context, api remote) (remoteChecklist, error) {
	for told := 0; ; {
		var list remoteChecklist
		if err := api.get(ctx, contestPath(c.Contest)+"/checklist", &list); err != nil || c.NoWait || list.awaited() == 0 {
			return list, err
		}
		if left := list.awaited(); left != told {
			slog.Info("running the jury's solutions", "tasks left", left)
			told = left
		}
		if err := pause(ctx, time.Second); err != nil {
			return list, err
		}
	}
}

func printChecklist(list remoteChecklist) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, finding := range list.Findings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", oneLine(string(finding.Level)), oneLine(finding.Task), oneLine(finding.Message))
	}
	if list.Ready {
		fmt.Fprintln(table, "Ready to run.")
	}
	return table.Flush()
}
