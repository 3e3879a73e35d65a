package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const checkInterval = 10 * time.Millisecond

// execution is a run in progress, as the helper sees it.
type execution struct {
	*helper
	limits     Limits
	pid, pidfd int
	stderrPipe int
	stderr     headAndTail
	status     unix.WaitStatus
	exited     bool
	reaped     usage
	overdue    bool
}

// run closes the streams only after it has taken the time of the end; see Pipes.
func (h *helper) run(message request, streams []int) (Outcome, error) {
	defer closeAll(streams...)
	if err := errors.Join(h.jail.prepare(message), h.meter.prepare(message.Limits.Memory)); err != nil {
		return Outcome{}, err
	}
	e := &execution{helper: h, limits: message.Limits}
	if err := e.start(message, streams); err != nil {
		return Outcome{}, err
	}
	defer closeAll(e.pidfd, e.stderrPipe)
	if err := e.watch(); err != nil {
		return Outcome{}, err
	}
	var now unix.Timespec
	if err := errors.Join(unix.ClockGettime(unix.CLOCK_MONOTONIC, &now), e.killAll()); err != nil {
		return Outcome{}, err
	}
	for e.readStderr() {
		continue
	}
	return e.outcome(time.Duration(now.Nano()))
}

func (e *execution) start(message request, streams []int) error {
	stdin, err := e.openStdin(message.StdinFile)
	if err != nil {
		return err
	}
	defer unix.Close(stdin)
	var stderr int
	if e.stderrPipe, stderr, err = newPipe(); err != nil {
		return err
	}
	defer unix.Close(stderr)
	files := []uintptr{uintptr(stdin), uintptr(stderr), uintptr(stderr)}
	for i, stream := range streams {
		files[1-i] = uintptr(stream)
	}
	// A program may raise these soft limits again, but the cgroup and the tmpfs stand behind them.
	if err := errors.Join(setSoftLimit(unix.RLIMIT_STACK, e.limits.Memory), setSoftLimit(unix.RLIMIT_FSIZE, e.limits.Disk)); err != nil {
		return err
	}
	attributes := &syscall.SysProcAttr{Chroot: jailDir, Setsid: true, PidFD: &e.pidfd}
	if e.uid != 0 {
		attributes.Credential = &syscall.Credential{Uid: uint32(e.uid), Gid: uint32(e.uid)}
	}
	forker, err := e.forker(message.MayTrace)
	if err != nil {
		return err
	}
	err = forker.do(func() error {
		return e.meter.enclose(attributes, func() (err error) {
			e.pid, err = syscall.ForkExec(message.Args[0], message.Args,
				&syscall.ProcAttr{Dir: WorkDir, Env: message.Env, Files: files, Sys: attributes})
			return os.NewSyscallError("exec", err)
		})
	})
	return errors.Join(err, setSoftLimit(unix.RLIMIT_FSIZE, 1<<62))
}

func (e *execution) openStdin(path string) (int, error) {
	if path == "" {
		path = os.DevNull
	}
	fd, err := e.jail.openHost(path, unix.O_RDONLY)
	if err == nil {
		_, err = warm(fd)
	}
	return fd, err
}

func setSoftLimit(resource int, value int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	limit.Cur = min(uint64(value), limit.Max)
	return os.NewSyscallError("setrlimit", unix.Setrlimit(resource, &limit))
}

// watch returns when the program has exited, has passed a limit, or is to be stopped.
func (e *execution) watch() error {
	started := time.Now()
	nextCheck := started.Add(checkInterval)
	const program, socket, stderr = 0, 1, 2
	watched := []unix.PollFd{
		program: {Fd: int32(e.pidfd), Events: unix.POLLIN},
		socket:  {Fd: int32(e.wire.fd), Events: unix.POLLIN},
		stderr:  {Fd: int32(e.stderrPipe), Events: unix.POLLIN},
	}
	for {
		_, err := unix.Poll(watched, int(checkInterval.Milliseconds()))
		if err != nil && !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("poll", err)
		}
		if err == nil && watched[program].Revents|watched[socket].Revents != 0 {
			return nil
		}
		if err == nil && watched[stderr].Revents != 0 && !e.readStderr() {
			watched[stderr].Fd = -1
		}
		if time.Now().Before(nextCheck) {
			continue
		}
		nextCheck = time.Now().Add(checkInterval)
		// Orphans that have ended would count against the limit on tasks.
		e.reap(unix.WNOHANG)
		used, err := e.meter.usage(e.reaped)
		if err != nil || e.exited || used.outOfMemory || used.cpu > e.limits.CPU {
			return err
		}
		if elapsed := time.Since(started); elapsed > e.limits.Wall &&
			(elapsed > e.limits.Wall*BusyHostFactor || elapsed-longestQueueWait() > e.limits.Wall) {
			e.overdue = true
			return nil
		}
	}
}

// readStderr takes what is in the pipe, and reports whether more may come.
func (e *execution) readStderr() bool {
	size, err := unix.Read(e.stderrPipe, e.buffer)
	e.stderr.add(e.buffer[:max(size, 0)])
	return size > 0 || errors.Is(err, unix.EINTR)
}

// reap collects children that have ended, and reports whether any is left.
func (e *execution) reap(options int) bool {
	for {
		var status unix.WaitStatus
		var spent unix.Rusage
		pid, err := unix.Wait4(-1, &status, options|unix.WALL, &spent)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if pid <= 0 {
			return err == nil
		}
		if pid == e.pid && !e.exited {
			e.status, e.exited = status, true
		}
		e.reaped.cpu += time.Duration(spent.Utime.Nano() + spent.Stime.Nano())
		// A child's figure starts at the size of the helper that it was forked from.
		if spent.Maxrss > ownPeakKB() {
			e.reaped.peak = max(e.reaped.peak, spent.Maxrss<<10)
		}
	}
}

func ownPeakKB() int64 {
	var own unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &own) // It fails only on a bad argument.
	return own.Maxrss
}

// killAll leaves the helper alone in its namespace.
func (e *execution) killAll() error {
	if !e.reap(unix.WNOHANG) {
		return nil
	}
	// Anywhere else, the signal below would reach every process that this user owns.
	if os.Getpid() != 1 {
		return errors.New("the helper is not PID 1")
	}
	if err := unix.Kill(-1, unix.SIGKILL); err != nil && !errors.Is(err, unix.ESRCH) {
		return os.NewSyscallError("kill", err)
	}
	e.reap(0)
	return nil
}

func (e *execution) outcome(ended time.Duration) (Outcome, error) {
	used, err := e.meter.usage(e.reaped)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{CPU: used.cpu, Memory: used.peak, Ended: ended, Stderr: e.stderr.bytes()}
	if !e.status.Signaled() {
		outcome.ExitCode = e.status.ExitStatus()
	} else {
		outcome.Signal = cmp.Or(unix.SignalName(e.status.Signal()), e.status.Signal().String())
	}
	switch {
	case used.starved:
		return Outcome{}, fmt.Errorf("the host ran out of memory, and killed the program at %d MB", used.peak>>20)
	case used.outOfMemory:
		outcome.Exceeded = MemoryLimit
	case outcome.Signal == "SIGXFSZ" || e.jail.full():
		outcome.Exceeded = DiskLimit
	case used.cpu > e.limits.CPU:
		outcome.Exceeded = CPULimit
	case e.overdue:
		outcome.Exceeded = WallLimit
	}
	return outcome, nil
}
