package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	helperName   = "podium-sandbox"
	helperSocket = 3
	// maxOpenFiles bounds what each process can hold in the buffers of pipes and sockets.
	maxOpenFiles = 1024
)

// Any binary that imports this package can be the helper. During init the main goroutine is locked
// to the main thread, so parking it here keeps every other goroutine off that thread.
func init() {
	if len(os.Args) != 1 || os.Args[0] != helperName || os.Getpid() != 1 {
		return
	}
	go func() {
		serve(newWire(helperSocket))
		os.Exit(0)
	}()
	select {}
}

// helper is PID 1 of a box.
type helper struct {
	wire  *wire
	jail  *jail
	meter meter
	// forkers holds one for each filter that has been needed.
	forkers  map[filter]forker
	degraded bool
	uid      int
	// buffer is for draining standard error.
	buffer []byte
}

// serve answers requests until the socket closes or something fails.
func serve(wire *wire) {
	helper, err := newHelper(wire)
	if err == nil {
		err = wire.send(reply{})
	}
	for err == nil {
		var message request
		var streams []int
		if streams, err = wire.receive(&message); err == nil && !message.Stop {
			err = helper.answer(message, streams)
		}
	}
	// If the socket is what failed, nobody is left to tell.
	_ = wire.send(reply{Error: err.Error()})
}

func newHelper(wire *wire) (*helper, error) {
	var message setup
	cgroups, err := wire.receive(&message)
	if err != nil {
		return nil, err
	}
	if err := shield(); err != nil {
		return nil, err
	}
	h := &helper{wire: wire, uid: message.UID, buffer: make([]byte, 64<<10)}
	h.forkers, h.degraded = map[filter]forker{}, message.CgroupVersion == 0
	if h.jail, err = buildJail(message); err != nil {
		return nil, err
	}
	switch message.CgroupVersion {
	case 1:
		h.meter = &cgroupV1{memory: cgroups[0], pids: cgroups[1], cpuacct: cgroups[2]}
	case 2:
		h.meter = &cgroupV2{box: cgroups[0]}
	default:
		h.meter = &sampler{}
	}
	_, err = h.forker(false)
	return h, err
}

func (h *helper) forker(mayTrace bool) (_ forker, err error) {
	rules := filter{degraded: h.degraded, mayTrace: mayTrace}
	if _, started := h.forkers[rules]; !started {
		h.forkers[rules], err = startForker(h.meter, rules)
	}
	return h.forkers[rules], err
}

func (h *helper) answer(message request, streams []int) error {
	outcome, err := h.run(message, streams)
	if err != nil {
		return err
	}
	var attached []int
	if message.WantFiles {
		attached = []int{h.jail.work}
	}
	// The caller need not wait for the tidying.
	return errors.Join(h.wire.send(reply{Outcome: outcome}, attached...), h.meter.release(), h.jail.release())
}

// shield protects the helper from its programs, which without root have its user id, and keeps
// what it inherited from reaching them.
func shield() error {
	// From inside its namespace, PID 1 gets only the signals that it has a handler for. Go needs
	// SIGURG, and that one is harmless.
	for signal := unix.Signal(1); signal <= 64; signal++ {
		if signal == unix.SIGKILL || signal == unix.SIGSTOP || signal == unix.SIGURG {
			continue
		}
		var defaultAction [4]uint64
		const signalSetSize = 8
		_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetSize, 0, 0)
		if errno != 0 {
			return fmt.Errorf("resetting signal %d: %w", signal, errno)
		}
	}
	unix.Umask(0o022)
	return errors.Join(
		os.NewSyscallError("close_range", unix.CloseRange(helperSocket, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)),
		os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)),
		os.NewSyscallError("sethostname", unix.Sethostname([]byte("sandbox"))),
		lowerLimit(unix.RLIMIT_CORE, 0), lowerLimit(unix.RLIMIT_NOFILE, maxOpenFiles))
}

// lowerLimit sets a limit that neither the helper nor its programs can raise again.
func lowerLimit(resource int, value uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	value = min(value, limit.Max)
	return os.NewSyscallError("setrlimit", unix.Setrlimit(resource, &unix.Rlimit{Cur: value, Max: value}))
}
