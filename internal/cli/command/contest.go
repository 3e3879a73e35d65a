package command

import (
	"context"
	"fmt"
	"log/slog"

	"podium/internal/format/clics"
	"podium/internal/format/tree"
	"podium/internal/hall/results"
	"podium/internal/site"
)

func init() { register("contest", "Set up, check, import and shadow contests.", &contestCommand{}) }

type contestCommand struct {
	List   contestListCommand   `cmd:"" help:"List the contests that you may read."`
	Apply  contestApplyCommand  `cmd:"" help:"Create a contest from its podium.yaml, or bring it up to the file."`
	Check  contestCheckCommand  `cmd:"" help:"List what would go wrong if a contest ran now."`
	Shadow contestShadowCommand `cmd:"" help:"Follow a contest on another system, judge it here too, and show what differs."`
	Import contestImportCommand `cmd:"" help:"Load a CLICS record as a finished contest, and print its slug. A server may be running meanwhile."`
}

type contestImportCommand struct {
	siteFlags
	zipFlags
	Path         string `arg:"" help:"A CLICS event feed, or a folder or zip of endpoint files."`
	Slug         string `help:"The contest's slug. The default is its id in the record."`
	Public       bool   `help:"Let anyone read the board."`
	LinkProblems bool   `help:"Use each problem whose slug is a problem's id in the record, instead of a new one without tests."`
}

func (c *contestImportCommand) Run(ctx context.Context) error {
	defer stillAt(ctx, "importing")()
	var record *clics.Record
	err := tree.Visit(c.Path, c.options(), func(from *tree.Tree) (err error) {
		record, err = clics.Read(from)
		return err
	})
	if err != nil {
		return err
	}
	return c.withSite(ctx, func(s *site.Site) error {
		admin, err := s.Accounts.FirstAdmin(ctx)
		if err != nil {
			return err
		}
		imported, err := s.Results.Import(ctx, admin, record, results.ImportOptions{Slug: c.Slug, Public: c.Public, LinkProblems: c.LinkProblems})
		if err != nil {
			return err
		}
		for _, warning := range imported.Warnings {
			slog.Warn(warning)
		}
		slog.Info("imported", "tasks", imported.Tasks, "entrants", imported.Entrants, "submissions", imported.Submissions)
		fmt.Println(imported.Slug)
		return nil
	})
}
