package command

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"podium/internal/format/manifest"
	"podium/internal/transfer/importing"
)

type contestApplyCommand struct {
	File   string `arg:"" optional:"" default:"." help:"The contest file, or the folder of a podium.yaml or a contest.yaml." type:"path"`
	DryRun bool   `help:"Check everything and show the difference, but change nothing."`
	Prune  bool   `help:"Remove the tasks that the file does not list. One with submissions is refused."`
	JSON   bool   `help:"Print the result as JSON."`
	testFlags
	remoteFlags
}

func (c *contestApplyCommand) Run(ctx context.Context) error {
	file, err := manifest.Open(c.File)
	if err != nil {
		return err
	}
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	// A server that refuses the token in the middle of a long upload may only be seen to hang up.
	if err := api.get(ctx, "/problems?limit=1", nil); err != nil {
		return err
	}
	var applied struct {
		Slug     string             `json:"slug"`
		Changes  []importing.Change `json:"changes"`
		Warnings []string           `json:"warnings"`
	}
	pack := func(to io.Writer) error {
		shown := startProgress("packing", int64(len(file.Entries)), asCount)
		defer shown.end()
		return file.Pack(to, func() { shown.add(1) })
	}
	path := fmt.Sprintf("/contests/apply?dry_run=%t&prune=%t&%s", c.DryRun, c.Prune, c.query())
	if err := api.upload(ctx, path, pack, &applied); err != nil {
		return err
	}
	for _, warning := range applied.Warnings {
		slog.Warn(warning)
	}
	if c.JSON {
		return printJSON(applied)
	}
	for _, change := range applied.Changes {
		printChange(change)
	}
	switch {
	case len(applied.Changes) == 0:
		fmt.Println("Nothing to change.")
	case c.DryRun:
		fmt.Println("This was a dry run: nothing was changed.")
	default:
		fmt.Println("Applied:", oneLine(api.address+contestPath(applied.Slug)))
	}
	return nil
}

func printChange(change importing.Change) {
	brief := func(value any) string {
		const longest = 70
		if text := []rune(asJSON(value)); len(text) > longest {
			return string(text[:longest]) + "…"
		}
		return asJSON(value)
	}
	sign := map[string]string{"add": "+", "change": "~", "remove": "-"}[change.Action]
	fmt.Println(oneLine(fmt.Sprintf("%s %s %s: %s", sign, change.Subject, change.Name, change.Title)))
	for _, field := range change.Fields {
		if change.Action == "add" {
			fmt.Printf("    %s: %s\n", oneLine(field.Name), brief(field.To))
		} else {
			fmt.Printf("    %s: %s -> %s\n", oneLine(field.Name), brief(field.From), brief(field.To))
		}
	}
	if len(change.Content) > 0 {
		fmt.Println("    changed:", oneLine(strings.Join(change.Content, ", ")))
	}
}
