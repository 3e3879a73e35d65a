package command

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"text/tabwriter"

	"podium/internal/core/submission"
	"podium/internal/model/spec"
)

var verdictWords = map[spec.Verdict]string{
	spec.Accepted:     "Accepted",
	spec.WrongAnswer:  "Wrong answer",
	spec.TimeLimit:    "Time limit exceeded",
	spec.MemoryLimit:  "Memory limit exceeded",
	spec.OutputLimit:  "Output limit exceeded",
	spec.RuntimeError: "Run-time error",
	spec.CompileError: "Compile error",
	spec.SystemError:  "Judge error",
}

// printVerdict shows as much as the contest lets its entrant see, and ends with the verdict.
func printVerdict(detail submission.Detail, target remoteContest) error {
	if detail.Expired {
		slog.Warn("It came after the end, and does not score.")
	}
	if detail.Verdict == nil && detail.ByHand {
		fmt.Println("Handed in. A person will grade it.")
		return nil
	}
	if detail.Verdict == nil {
		fmt.Println("Received. The rules hide its result for now.")
		return nil
	}
	if detail.CompilerMessage != "" {
		fmt.Println(printable(detail.CompilerMessage))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, test := range detail.Tests {
		name := cmp.Or(oneLine(test.Name), fmt.Sprint("test ", test.Number))
		fmt.Fprintf(table, "%s\t%s\t%d ms\t%d KB\t%s\n", name, test.Verdict, test.TimeMS, test.MemoryKB, oneLine(test.Message))
	}
	for _, subtask := range detail.Subtasks {
		fmt.Fprintf(table, "Subtask %s: %s of %s\n", oneLine(subtask.Name), subtask.Score, subtask.Points)
	}
	facts := []string{fmt.Sprintf("%s (%s)", detail.Verdict, verdictWords[*detail.Verdict])}
	if detail.Score != nil && !target.Traits().PassOrFail {
		facts = append(facts, "score "+detail.Score.String())
	}
	if detail.TimeMS != nil && detail.MemoryKB != nil {
		facts = append(facts, fmt.Sprintf("%d ms, %d KB", *detail.TimeMS, *detail.MemoryKB))
	}
	fmt.Fprintln(table, strings.Join(facts, ", "))
	return table.Flush()
}
