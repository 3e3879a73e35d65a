package sandbox

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// forker runs functions on a thread that programs are forked from. What a program inherits
// from it (no new privileges, the seccomp filter, under cgroup v1 its groups) cannot be taken back,
// so the thread is never returned to Go's scheduler.
type forker struct {
	calls   chan func() error
	results chan error
}

func startForker(meter meter, rules filter) (forker, error) {
	f := forker{calls: make(chan func() error), results: make(chan error)}
	go func() {
		runtime.LockOSThread()
		for call := range f.calls {
			f.results <- call()
		}
	}()
	return f, f.do(func() error {
		return errors.Join(
			meter.settle(),
			os.NewSyscallError("prctl", unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)),
			os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)),
			installFilter(rules))
	})
}

func (f forker) do(call func() error) error {
	f.calls <- call
	return <-f.results
}
