package command

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// remoteContest is a contest as the API gives it.
type remoteContest struct {
	contest.Settings
	Phase   score.Phase `json:"phase"`
	Entrant int64       `json:"entrant,omitempty"`
}

func (r remote) contests(ctx context.Context) ([]remoteContest, error) {
	all := []remoteContest{}
	for path := "/contests"; ; {
		var page struct {
			Contests []remoteContest
			Next     *int64
		}
		err := r.get(ctx, path, &page)
		all = append(all, page.Contests...)
		if err != nil || page.Next == nil {
			return all, err
		}
		path = fmt.Sprint("/contests?after=", *page.Next)
	}
}

// contest reads the contest of a slug. Without one it takes the running contest that the user has
// entered, or else the only one that is running, or else the only one there is.
func (r remote) contest(ctx context.Context, slug string) (chosen remoteContest, _ error) {
	if slug != "" {
		err := r.get(ctx, contestPath(slug), &chosen)
		return chosen, err
	}
	all, err := r.contests(ctx)
	if err != nil {
		return chosen, err
	}
	var running, entered []remoteContest
	for _, listed := range all {
		if listed.Phase != score.Running && listed.Phase != score.Paused {
			continue
		}
		if err := r.get(ctx, contestPath(listed.Slug), &listed); err != nil {
			return chosen, err
		}
		running = append(running, listed)
		if listed.Entrant != 0 {
			entered = append(entered, listed)
		}
	}
	for _, candidates := range [][]remoteContest{entered, running, all} {
		if len(candidates) == 1 {
			return candidates[0], nil
		} else if len(candidates) > 1 {
			const mostShown = 20
			slugs := mapped(candidates[:min(len(candidates), mostShown)], func(c remoteContest) string { return c.Slug })
			return chosen, fault.Invalid("contest_not_chosen", "Say which contest you mean: %s.", strings.Join(slugs, ", "))
		}
	}
	return chosen, fault.NotFound("contest_not_found", "%s has no contest that you may read.", r.address)
}

func mapped[T, V any](items []T, convert func(T) V) []V {
	converted := slices.Grow([]V{}, len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

type contestListCommand struct {
	JSON bool `help:"Print the result as JSON."`
	remoteFlags
}

func (c *contestListCommand) Run(ctx context.Context) error {
	api, err := c.connect()
	if err != nil {
		return err
	}
	all, err := api.contests(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(map[string]any{"contests": all})
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SLUG\tRULES\tPHASE\tSTART\tEND\tTITLE")
	local := func(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
	for _, one := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", oneLine(one.Slug), oneLine(string(one.Rules)), oneLine(string(one.Phase)),
			local(one.StartsAt), local(one.EndsAt), oneLine(one.Title))
	}
	return table.Flush()
}
