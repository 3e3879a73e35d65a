package judge

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"sync"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
)

// channel is a folder of named pipes between two programs.
type channel struct {
	mount sandbox.Mount
	names []string
}

func (s *session) openChannel(inside string, names ...string) (channel, error) {
	dir, err := workdir.MakeTemp(s.dir)
	for i := 0; i < len(names) && err == nil; i++ {
		err = sandbox.MakeFIFO(filepath.Join(dir, names[i]))
	}
	if err != nil {
		return channel{}, fmt.Errorf("making named pipes: %w", err)
	}
	return channel{mountAt(dir, inside), names}, nil
}

// path returns a pipe's as programs see it.
func (c channel) path(i int) string { return path.Join(c.mount.Inside, c.names[i]) }

// party is one of the programs that run at once.
type party struct {
	box      *sandbox.Box
	command  sandbox.Command
	channels []channel
	// essential ends all the others if it fails.
	essential bool

	outcome sandbox.Outcome
	// stopped says that it was still running then.
	stopped bool
}

// runTogether runs each party in its own box. Opening a named pipe waits for the other end, so those of a party that
// has ended are nudged until everyone has.
func runTogether(ctx context.Context, parties []*party) error {
	stop, over := make(chan struct{}), make(chan struct{})
	stopAll := sync.OnceFunc(func() { close(stop) })
	failures := make([]error, len(parties))
	var running, nudging sync.WaitGroup
	for i, p := range parties {
		p.command.Stop = stop
		for _, own := range p.channels {
			p.command.Mounts = append(p.command.Mounts, own.mount)
		}
		running.Go(func() {
			p.outcome, failures[i] = p.box.Run(ctx, p.command)
			select {
			case <-stop:
				p.stopped = p.outcome.Signal == "SIGKILL" && p.outcome.Exceeded == ""
			default:
			}
			if failures[i] != nil || p.essential && !p.outcome.Succeeded() && !p.brokePipe() {
				stopAll()
			}
			nudging.Go(func() { p.nudgeUntil(over) })
		})
	}
	running.Wait()
	close(over)
	nudging.Wait()
	return errors.Join(failures...)
}

func (p *party) brokePipe() bool { return p.outcome.Signal == "SIGPIPE" }

func (p *party) nudgeUntil(over <-chan struct{}) {
	for beat := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-over:
			return
		case <-beat:
		}
		for _, own := range p.channels {
			for _, name := range own.names {
				sandbox.Nudge(filepath.Join(own.mount.Host, name))
			}
		}
	}
}

// assessAll rules on the processes of a submission as on one: their times add up, and the first to fail counts. One that
// has only lost its listener counts last.
func (built submission) assessAll(processes []*party) (tried attempt, brokePipe bool) {
	var failed *party
	var total sandbox.Outcome
	for _, p := range processes {
		total.CPU, total.Memory, total.Stderr = total.CPU+p.outcome.CPU, max(
			total.Memory,
			p.outcome.Memory,
		), append(
			total.Stderr,
			p.outcome.Stderr...)
		if !p.outcome.Succeeded() && !p.stopped &&
			(failed == nil || failed.brokePipe() || !p.brokePipe() && p.outcome.Ended < failed.outcome.Ended) {
			failed = p
		}
	}
	if total.CPU > built.limits.CPU {
		total.Exceeded = sandbox.CPULimit
	} else if failed != nil {
		total.Exceeded, total.Signal, total.ExitCode = failed.outcome.Exceeded, failed.outcome.Signal, failed.outcome.ExitCode
	}
	return built.assess(total), total.Signal == "SIGPIPE"
}

// inShell runs a command through a line of the shell's, which has its words as "$@".
func inShell(line string, args []string) []string {
	return append([]string{"/bin/sh", "-c", line, "program"}, args...)
}
