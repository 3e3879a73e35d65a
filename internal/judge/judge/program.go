package judge

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

const (
	// defaultOutputKB applies to a revision that sets no output limit.
	defaultOutputKB = 64 << 10
	// scratchBytes is what a submission may write beside its output.
	scratchBytes = 16 << 20
	juryMemory   = 2 << 30
	juryDisk     = 512 << 20
)

// program is built and ready to run.
type program struct {
	language *language
	// dir is the folder of the host that appears as programDir.
	dir         string
	main, class string
	// staticBytes is what a native program takes before it has started.
	staticBytes int64
}

func (p *program) command(limits sandbox.Limits, args ...string) sandbox.Command {
	memoryKB := limits.Memory >> 10
	limits.Memory += p.language.ExtraMemoryMB << 20
	return sandbox.Command{
		Args:   append(p.language.expand(p.language.Run, values{main: p.main, class: p.class, memoryKB: memoryKB}), args...),
		Env:    p.language.environment(memoryKB),
		Limits: limits,
		Mounts: []sandbox.Mount{{Host: p.dir, Inside: programDir}},
	}
}

// testLimits returns what a submission gets for each test.
func (s *session) testLimits(l *language) (sandbox.Limits, error) {
	limits := s.job.Revision.Limits
	if limits.TimeMS <= 0 || limits.MemoryKB <= 0 {
		return sandbox.Limits{}, fault.Invalid("limits_not_set",
			"The problem has no time limit or no memory limit yet. Set them, or have the time limit derived.")
	}
	cpu := time.Duration(float64(limits.TimeMS) * cmp.Or(s.job.TimeFactor, l.TimeFactor) * float64(time.Millisecond))
	output := cmp.Or(limits.OutputKB, defaultOutputKB) << 10
	return sandbox.Limits{CPU: cpu, Wall: 2*cpu + time.Second, Memory: limits.MemoryKB << 10, Output: output, Disk: output + scratchBytes}, nil
}

func (j *Judge) juryLimits() sandbox.Limits {
	return sandbox.Limits{CPU: j.juryTime, Wall: j.juryTime, Memory: juryMemory, Disk: juryDisk}
}

// assess returns what a run of the submission shows before its output is looked at: Accepted, if it
// ended well.
func (p *program) assess(outcome sandbox.Outcome) attempt {
	tried := attempt{
		ruling: accepted, timeMS: outcome.CPU.Milliseconds(), memoryKB: outcome.Memory >> 10,
		errors: bytes.Clone(outcome.Stderr[:min(len(outcome.Stderr), 4<<10)]),
	}
	if !outcome.Succeeded() {
		tried.ruling = failureOf(outcome, p.language.OutOfMemory)
	}
	return tried
}

// failureOf rules on a run that did not end well. The phrases are those by which its runtime says that the heap is full.
func failureOf(outcome sandbox.Outcome, outOfMemory []string) ruling {
	failure := ruling{verdict: spec.RuntimeError, juryMessage: howItEnded(outcome).String()}
	switch outcome.Exceeded {
	case sandbox.CPULimit, sandbox.WallLimit:
		failure.verdict = spec.TimeLimit
	case sandbox.MemoryLimit:
		failure.verdict = spec.MemoryLimit
	case sandbox.OutputLimit, sandbox.DiskLimit:
		failure.verdict = spec.OutputLimit
	default:
		if mentions(outcome.Stderr, outOfMemory) {
			return ruling{verdict: spec.MemoryLimit, juryMessage: locale.Say("The program's runtime ran out of memory.").String()}
		}
	}
	return failure
}

func mentions(text []byte, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
}

var limitsPassed = map[sandbox.Limit]locale.Phrase{
	sandbox.CPULimit:    locale.Say("The program passed its limit on CPU time."),
	sandbox.WallLimit:   locale.Say("The program passed its limit on wall time."),
	sandbox.MemoryLimit: locale.Say("The program passed its limit on memory."),
	sandbox.OutputLimit: locale.Say("The program passed its limit on output."),
	sandbox.DiskLimit:   locale.Say("The program passed its limit on disk."),
}

func howItEnded(outcome sandbox.Outcome) locale.Phrase {
	switch {
	case outcome.Exceeded != "":
		return limitsPassed[outcome.Exceeded]
	case outcome.Signal != "":
		return locale.Say("The program was killed by %s.", outcome.Signal)
	}
	return exitedWith(outcome.ExitCode)
}

func exitedWith(status int) locale.Phrase {
	return locale.Say("The program exited with status %d.", status)
}
