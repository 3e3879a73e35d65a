package judge

import (
	"context"

	"podium/internal/model/spec"
)

// twoSteps runs a submission twice at once. The first run has the input and the second gives the output, and between
// them is one named pipe.
type twoSteps struct {
	batch
	channel channel
}

func (k *twoSteps) alone(reader checker) kind { return &twoSteps{batch: batch{checker: reader}} }

func (k *twoSteps) prepare(ctx context.Context, s *session) (err error) {
	if err := k.batch.prepare(ctx, s); err != nil {
		return err
	}
	k.submission.limits.Wall *= 2
	k.channel, err = s.openChannel("/fifo", "fifo")
	return err
}

func (k *twoSteps) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	steps := make([]*party, 2)
	for i, number := range []string{"0", "1"} {
		command := k.submission.command(k.submission.limits, number, k.channel.path(0))
		steps[i] = &party{box: s.entrantBox(i), command: command, channels: []channel{k.channel}, essential: true}
	}
	start := head{limit: s.outputExcerptBytes()}
	steps[0].command.StdinFile = test.inputPath
	steps[1].command.ReadStdout = k.reader(test, &start)
	if err := runTogether(ctx, steps); err != nil {
		return attempt{}, err
	}
	tried, _ := k.submission.assessAll(steps)
	tried.output = start.data
	if tried.verdict != spec.Accepted {
		return tried, nil
	}
	var err error
	tried.ruling, err = k.checker.rule(ctx, test)
	return tried, err
}
