// Package sandbox runs one untrusted program at a time under limits. It knows nothing of
// languages, problems or verdicts.
//
// # Theory of operation
//
// A Box is a helper process: this same binary, executed again, as PID 1 of new PID, mount,
// network, UTS and IPC namespaces (and, without root, of a user namespace). Namespaces are dear, so
// they are made once and serve run after run. The helper exits when its socket closes, and the
// kernel then kills whatever is left in the box.
//
// The helper pivots to a read-only tmpfs. The host's tree stays there, read-only and behind a
// folder that only the helper's capabilities open, as the source of binds and of standard input.
// Programs are chrooted into a sibling folder that holds the system's toolchains and nothing else.
// Being chrooted also makes the kernel refuse them new user namespaces, which seccomp cannot
// filter in clone3.
//
// Each run gets a new size-capped tmpfs, memory cgroup and session. It is forked from one thread
// that has given up privileges for good and carries the seccomp filter. The helper watches its CPU
// and wall time, and ends it by killing every other process of the namespace and reaping them all.
// Only then does the caller see its files.
package sandbox

import (
	"io"
	"io/fs"
	"os"
	"time"
)

// WorkDir is where a program starts. It lies in /tmp, the only place that the program may write.
const WorkDir = "/tmp/work"

// WorkLink is another name of WorkDir, which scripts that were written for Gradescope use.
const WorkLink = "/autograder"

// MaxTasks bounds the processes and threads of a run together.
const MaxTasks = 128

// BusyHostFactor bounds how far waiting for a processor can stretch Limits.Wall.
const BusyHostFactor = 10

// Config says what programs see of the host, beside its system folders.
type Config struct {
	// Visible lists files and folders that appear read-only under their own paths.
	Visible []string
	// Hidden lists files and folders that stay out of sight even if they lie in a visible one.
	Hidden []string
}

// Mode says how limits are enforced on this host.
type Mode struct {
	// Name is "cgroup v2", "cgroup v1" or "no cgroup".
	Name string `json:"name"`
	// Degraded is set without a cgroup. Memory is then sampled, so a program may pass its limit
	// for a moment.
	Degraded bool `json:"degraded"`
	// Advice gives the cause of a degraded mode, and the cure.
	Advice string `json:"advice,omitempty"`
}

// Limits bound one run. Sizes are in bytes.
type Limits struct {
	// CPU is the time of all the run's processes together.
	CPU time.Duration
	// Wall leaves out time spent waiting for a processor, so that a busy host fails nobody.
	Wall time.Duration
	// Memory also bounds the stack, and counts the files that the run writes.
	Memory int64
	// Output bounds what ReadStdout is given.
	Output int64
	// Disk bounds the files in /tmp together.
	Disk int64
}

// Mount shows a file or folder of the host, read-only, at an absolute path inside.
type Mount struct{ Host, Inside string }

// Command describes one run.
type Command struct {
	// Args starts with the program's path inside the box.
	Args   []string
	Env    []string
	Limits Limits
	Mounts []Mount
	// Seed names a folder of the host that is copied into WorkDir first.
	Seed string
	// Copies are files that the program gets to change, each under its Inside name in WorkDir. They count
	// against none of its limits.
	Copies []Mount
	// StdinFile names a file of the host. Without it or Pipes, standard input is empty.
	StdinFile string
	// ReadStdout is given standard output as it is written, and need not read it all. Without it or
	// Pipes, standard output goes where standard error does.
	ReadStdout func(io.Reader) error
	// Pipes connects the standard streams to another run.
	Pipes *Pipes
	// Inspect is given WorkDir once every process of the run is dead. Only regular files and
	// folders can be opened, and never through a link.
	Inspect func(fs.FS) error
	// MayTrace lets the run's processes stop each other and read their registers, as LeakSanitizer does.
	MayTrace bool
	// Stop, when it is closed, kills the run. Unlike the end of the context, that gives an Outcome.
	Stop <-chan struct{}
}

// Pipes are the ends that a run reads and writes. Run closes Out. The other side sees the end of
// its input only after Outcome.Ended has been taken, so a death never seems later than its effect.
type Pipes struct{ In, Out *os.File }

// Limit names one of the Limits.
type Limit string

// The limits that a run can pass.
const (
	CPULimit    Limit = "CPU time"
	WallLimit   Limit = "wall time"
	MemoryLimit Limit = "memory"
	OutputLimit Limit = "output"
	DiskLimit   Limit = "disk"
)

// Outcome says how a run ended.
type Outcome struct {
	// Exceeded is empty if the run kept within its limits.
	Exceeded Limit
	// Signal is the name of the signal that killed the program, if one did. Otherwise ExitCode holds.
	Signal   string
	ExitCode int
	CPU      time.Duration
	// Memory is the peak in bytes.
	Memory int64
	// Ended is a reading of a monotonic clock that all boxes share.
	Ended time.Duration
	// Stderr holds the start and the end of standard error.
	Stderr []byte
}

// Succeeded reports whether the program exited with 0 within its limits.
func (o Outcome) Succeeded() bool { return o.Exceeded == "" && o.Signal == "" && o.ExitCode == 0 }
