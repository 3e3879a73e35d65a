package command

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"text/tabwriter"

	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

func init() { register("problem", "Work with problem packages.", &problemCommand{}) }

type problemCommand struct {
	Verify verifyCommand `cmd:"" help:"Judge a package's own solutions, and compare with what its jury expects."`
}

type verifyCommand struct {
	Package string `arg:"" help:"A folder or zip in any supported format." type:"path"`
	Slots   int    `help:"How many solutions to judge at once. The default is one fewer than the cores."`
	JSON    bool   `help:"Print the result as JSON."`
	packageFlags
}

// verifiedRow is one solution in the command's output.
type verifiedRow struct {
	Problem  string `json:"problem"`
	Path     string `json:"path"`
	Expected string `json:"expected"`
	Language string `json:"language,omitempty"`
	// Verdict is null for a solution that was skipped.
	Verdict     *spec.Verdict `json:"verdict"`
	OK          bool          `json:"ok"`
	Skipped     string        `json:"skipped,omitempty"`
	Score       spec.Score    `json:"score"`
	TimeMS      int64         `json:"time_ms"`
	MemoryKB    int64         `json:"memory_kb"`
	TimeLimitMS int64         `json:"time_limit_ms"`
	// Message says what went wrong with a solution that ran.
	Message string `json:"message,omitempty"`
}

func (c *verifyCommand) Run(ctx context.Context) error {
	if c.Slots <= 0 {
		c.Slots = runtime.NumCPU() - 1
	}
	local, packages, err := c.open(ctx, c.Package, c.Slots)
	if err != nil {
		return err
	}
	defer local.close()
	rows, invalid := []verifiedRow{}, []invalidInput{}
	for _, pkg := range packages {
		if err := local.generate(ctx, &pkg); err != nil {
			return err
		}
		refused, err := local.validate(ctx, pkg)
		if err != nil {
			return err
		}
		invalid = append(invalid, refused...)
		shown := startProgress("judging "+pkg.Slug, int64(len(pkg.Solutions)), asCount)
		all, timeMS, err := local.Verify(ctx, pkg, local.blobs, func(judge.Verified) { shown.add(1) })
		shown.end()
		if err != nil {
			return err
		}
		for _, verified := range all {
			rows = append(rows, newVerifiedRow(pkg, timeMS, verified))
		}
	}
	agreed, skipped := 0, 0
	for _, row := range rows {
		if row.OK {
			agreed++
		} else if row.Skipped != "" {
			skipped++
		}
	}
	if c.JSON {
		err = printJSON(map[string]any{"solutions": rows, "invalid_inputs": invalid})
	} else if err = printVerifiedRows(rows); err == nil {
		fmt.Printf("%d solutions: %d as expected, %d not, %d skipped.\n", len(rows), agreed, len(rows)-agreed-skipped, skipped)
	}
	if ran := len(rows) - skipped; err == nil && agreed < ran {
		return fault.Invalid("solutions_disagree", "%d of the %d solutions that ran did not do as the package expects.", ran-agreed, ran)
	}
	return err
}

// invalidInput is a test that one of the package's validators refuses.
type invalidInput struct {
	Problem string `json:"problem"`
	Test    string `json:"test"`
	Message string `json:"message"`
}

// validate warns of what a package's validators refuse.
func (l *localJudge) validate(ctx context.Context, pkg spec.Package) (refused []invalidInput, _ error) {
	result, err := l.Validate(ctx, pkg, l.blobs)
	if result.CompilerMessage != "" {
		slog.Warn(oneLine(result.CompilerMessage), "problem", pkg.Slug)
	}
	for _, test := range result.Tests {
		if test.Verdict != spec.Accepted {
			slog.Warn("an input is invalid: "+oneLine(test.JuryMessage), "problem", pkg.Slug, "test", test.Name)
			refused = append(refused, invalidInput{pkg.Slug, test.Name, test.JuryMessage})
		}
	}
	return refused, err
}

func newVerifiedRow(pkg spec.Package, timeLimitMS int64, verified judge.Verified) verifiedRow {
	solution, result := verified.Solution, verified.Result
	row := verifiedRow{
		Problem: pkg.Slug, Path: solution.Path, Expected: solution.Expected, OK: verified.Agrees, Skipped: verified.Skipped,
		Language: verified.Language, Score: result.Score, TimeMS: result.TimeMS, MemoryKB: result.MemoryKB, TimeLimitMS: timeLimitMS,
	}
	if row.Skipped != "" {
		return row
	}
	row.Verdict = new(judge.ShownVerdict(solution, result))
	if verified.Fault != nil {
		row.Message = verified.Fault.Error()
	} else {
		row.Message = cmp.Or(verified.Note, judge.Disagreement(pkg.Revision, solution, result))
	}
	return row
}

func printVerifiedRows(rows []verifiedRow) error {
	const noteLength = 200
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for i, row := range rows {
		if i == 0 || rows[i-1].Problem != row.Problem {
			fmt.Fprintf(table, "%s, time limit %d ms\n", oneLine(row.Problem), row.TimeLimitMS)
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t", oneLine(row.Path), row.Language, oneLine(row.Expected))
		switch {
		case row.Skipped != "":
			fmt.Fprintf(table, "\t\t\tskipped: %s\n", oneLine(row.Skipped))
		case row.OK:
			fmt.Fprintf(table, "%s\t%s\t%d ms\t%.*s\n", row.Verdict, row.Score, row.TimeMS, noteLength, oneLine("ok "+row.Message))
		default:
			fmt.Fprintf(table, "%s\t%s\t%d ms\tNOT OK: %.*s\n", row.Verdict, row.Score, row.TimeMS, noteLength, oneLine(row.Message))
		}
	}
	return table.Flush()
}
