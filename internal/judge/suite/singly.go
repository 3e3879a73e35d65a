package suite

import (
	"context"
	"io"
	"strings"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/model/spec"
)

// singly is a framework whose programs list their tests, and run one by its name. They say the secret if they have come
// to their end.
type singly struct {
	// list returns the names of a program's tests, given what runs it with some arguments.
	list func(output func(args ...string) string) []string
	only func(name string) []string
	// read returns what a program that has come to its end says of the test.
	read func(output string) (report.Status, string)
}

// oneByOne gives each test of a program a process of its own.
func (r *run) oneByOne(ctx context.Context, prefix string, framework singly, command func(args ...string) sandbox.Command) (err error) {
	var outcome sandbox.Outcome
	output := func(args ...string) (printed string) {
		if err != nil {
			return ""
		}
		asked := command(args...)
		asked.ReadStdout = func(stdout io.Reader) error {
			all, err := io.ReadAll(stdout)
			printed = string(all)
			return err
		}
		outcome, err = r.Box.Run(ctx, asked)
		outcome.Stderr = []byte(shortened(strings.ReplaceAll(printed, r.secret, "")))
		return printed
	}
	names := framework.list(output)
	if len(names) == 0 {
		r.result.Died = new(outcome)
	}
	for _, name := range names[:min(len(names), spec.MaxTests)] {
		if !r.count(outcome) {
			break
		}
		printed := output(framework.only(name)...)
		if err != nil {
			break
		}
		line := Line{Line: report.Line{Name: prefix + name, Time: outcome.CPU}}
		line.Status, line.Message = framework.read(strings.ReplaceAll(printed, r.secret, ""))
		line.Message = shortened(line.Message)
		// A sanitizer finds a leak only after the framework has said that all is well.
		if !strings.Contains(printed, r.secret) || outcome.Exceeded != "" || line.Status != report.Failed && !outcome.Succeeded() {
			line.Status, line.Message, line.Died = report.Failed, "", new(outcome)
		}
		r.add(line)
	}
	r.count(outcome)
	return err
}

func shortened(text string) string {
	var kept ends
	kept.add(text)
	return kept.take()
}

// without returns a text but for the lines that start in one of some ways.
func without(text string, starts ...string) string {
	var kept strings.Builder
lines:
	for line := range strings.Lines(text) {
		for _, start := range starts {
			if strings.HasPrefix(line, start) {
				continue lines
			}
		}
		kept.WriteString(line)
	}
	return kept.String()
}
