package command

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"text/tabwriter"

	"podium/internal/cli/shadowing"
	"podium/internal/format/clics"
	"podium/internal/hall/shadow"
	"podium/internal/text/fault"
)

type contestShadowCommand struct {
	URL          string            `arg:"" help:"The contest in the other system's Contest API, such as https://judge.example.org/api/contests/finals."`
	FeedUser     string            `help:"An account there that may read every verdict and source." placeholder:"NAME"`
	FeedPassword string            `help:"Its password." placeholder:"PASSWORD"`
	Into         string            `help:"The slug of the contest here, which is made if need be. The default is its id there." placeholder:"SLUG"`
	Language     map[string]string `help:"Judge a language of theirs in one of ours, as in python3=pypy3." placeholder:"THEIRS=OURS" env:"PODIUM_SHADOW_LANGUAGE"`
	Once         bool              `help:"Compare what has happened so far, instead of following the feed to its end."`
	JSON         bool              `help:"Print the result as JSON."`
	remoteFlags
}

func (c *contestShadowCommand) Run(ctx context.Context) error {
	origin, err := shadowing.NewOrigin(c.URL, c.FeedUser, c.FeedPassword)
	if err != nil {
		return err
	}
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	watcher := shadowWatcher{told: map[string]bool{}}
	run := shadowing.Shadowing{
		Origin: origin, Server: api.Client, ServerURL: api.address, Contest: c.Into, Languages: c.Language, Once: c.Once, Watch: watcher.watch,
	}
	report, err := run.Run(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(report)
	} else {
		err = printShadowReport(report)
	}
	if err == nil && report.Differs() {
		return fault.Conflict("shadow_differs", "The two systems differ. The details are at %s/jury/shadow.",
			api.address+contestPath(run.Contest))
	}
	return err
}

// shadowWatcher tells of each difference when it first appears.
type shadowWatcher struct {
	told    map[string]bool
	summary string
}

func (w *shadowWatcher) watch(report shadow.Report) {
	lines := verdictLines(report)
	if len(report.MissingTasks) > 0 {
		lines = append(lines, "add tasks with these labels: "+strings.Join(report.MissingTasks, ", "))
	}
	// Standings differ for no lasting reason while either system has something to judge.
	if report.WaitingHere+report.WaitingThere == 0 {
		lines = append(lines, rankLines(report)...)
	}
	for _, line := range lines {
		if !w.told[line] {
			w.told[line] = true
			slog.Warn(oneLine(line))
		}
	}
	if summary := shadowSummary(report); summary != w.summary {
		w.summary = summary
		slog.Info(summary)
	}
}

func shadowSummary(report shadow.Report) string {
	return fmt.Sprintf("Verdicts: %d agree, %d differ, %d not judged here, %d waiting here, %d waiting there. Standings: %d of %d differ.",
		report.Agreed, len(report.Verdicts), len(report.Unjudged), report.WaitingHere, report.WaitingThere, len(report.Ranks),
		report.RanksCompared)
}

func verdictLines(report shadow.Report) (lines []string) {
	subject := func(s shadow.Subject) string {
		return fmt.Sprintf("submission %s\t%s, task %s", oneLine(s.OriginID), oneLine(s.Team), oneLine(s.Task))
	}
	result := func(r shadow.Result) string { return strings.TrimSuffix(fmt.Sprint(r.Verdict, " ", r.Score), " 0") }
	for _, one := range report.Verdicts {
		lines = append(lines, fmt.Sprintf("%s\tthere %s\there %s", subject(one.Subject), result(one.There), result(one.Here)))
	}
	for _, one := range report.Unjudged {
		lines = append(lines, fmt.Sprintf("%s\tnot judged: %s", subject(one.Subject), oneLine(one.Trouble)))
	}
	return lines
}

func rankLines(report shadow.Report) (lines []string) {
	standing := func(s *clics.Standing) string {
		switch {
		case s == nil:
			return "no rank"
		case s.Score != 0:
			return fmt.Sprintf("rank %d, score %s", s.Rank, s.Score)
		}
		return fmt.Sprintf("rank %d, solved %d, penalty %d", s.Rank, s.Solved, s.Penalty)
	}
	for _, one := range report.Ranks {
		lines = append(lines, fmt.Sprintf("team %s\t%s\tthere %s\there %s", oneLine(one.There.Team), oneLine(one.Name), standing(&one.There),
			standing(one.Here)))
	}
	return lines
}

func printShadowReport(report shadow.Report) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, line := range append(verdictLines(report), rankLines(report)...) {
		fmt.Fprintln(table, line)
	}
	fmt.Fprintln(table, shadowSummary(report))
	return table.Flush()
}
