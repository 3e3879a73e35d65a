package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// runGroup is the cgroup of the current run, inside that of its box.
const runGroup = "run"

// meter limits and measures the runs of a box.
type meter interface {
	// settle is called once, on the forking thread.
	settle() error
	prepare(memoryLimit int64) error
	// enclose calls fork, on the forking thread, so that the child is born inside the limits.
	enclose(attributes *syscall.SysProcAttr, fork func() error) error
	// usage may be called during a run and after it. reaped covers the processes that have ended.
	usage(reaped usage) (usage, error)
	release() error
}

type usage struct {
	cpu         time.Duration
	peak        int64
	outOfMemory bool
	// starved is set if the kill came from a shortage outside the run, before it reached its limit.
	starved bool
}

// cgroupV1 gives each run a memory group. The groups for tasks and time serve the box for life.
type cgroupV1 struct {
	memory, pids, cpuacct int
	cpuBefore, limit      int64
}

func (c *cgroupV1) settle() error {
	return errors.Join(writeAt(c.pids, "tasks", "0"), writeAt(c.cpuacct, "tasks", "0"))
}

func (c *cgroupV1) prepare(memoryLimit int64) (err error) {
	c.limit = memoryLimit
	if c.cpuBefore, err = readAt(c.cpuacct, "cpuacct.usage", ""); err != nil {
		return err
	}
	return makeRunGroup(c.memory, "memory.limit_in_bytes", memoryLimit)
}

// enclose moves only the calling thread, by writing 0 to "tasks". Moving a process, or a thread by
// its id, takes a global lock and some 15 ms.
func (c *cgroupV1) enclose(_ *syscall.SysProcAttr, fork func() error) error {
	if err := writeAt(c.memory, runGroup+"/tasks", "0"); err != nil {
		return err
	}
	return errors.Join(fork(), writeAt(c.memory, "tasks", "0"))
}

func (c *cgroupV1) usage(usage) (usage, error) {
	cpu, cpuErr := readAt(c.cpuacct, "cpuacct.usage", "")
	peak, peakErr := readAt(c.memory, runGroup+"/memory.max_usage_in_bytes", "")
	kills, killsErr := readAt(c.memory, runGroup+"/memory.oom_control", "oom_kill ")
	used := usage{cpu: time.Duration(cpu - c.cpuBefore), peak: peak, outOfMemory: kills > 0, starved: kills > 0 && peak < c.limit/10*9}
	return used, errors.Join(cpuErr, peakErr, killsErr)
}

func (c *cgroupV1) release() error { return removeRunGroup(c.memory) }

type cgroupV2 struct{ box int }

func (c *cgroupV2) settle() error { return nil }

func (c *cgroupV2) prepare(memoryLimit int64) error {
	return makeRunGroup(c.box, "memory.max", memoryLimit)
}

func (c *cgroupV2) enclose(attributes *syscall.SysProcAttr, fork func() error) error {
	group, err := unix.Openat(c.box, runGroup, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening the run's cgroup: %w", err)
	}
	defer unix.Close(group)
	attributes.UseCgroupFD, attributes.CgroupFD = true, group
	return fork()
}

func (c *cgroupV2) usage(reaped usage) (usage, error) {
	micros, cpuErr := readAt(c.box, runGroup+"/cpu.stat", "usage_usec ")
	kills, killsErr := readAt(c.box, runGroup+"/memory.events", "oom_kill ")
	peak, peakErr := readAt(c.box, runGroup+"/memory.peak", "")
	if errors.Is(peakErr, fs.ErrNotExist) { // before Linux 5.19
		peak, peakErr = reaped.peak, nil
	}
	used := usage{cpu: time.Duration(micros) * time.Microsecond, peak: peak, outOfMemory: kills > 0}
	if kills > 0 {
		var reached int64
		reached, killsErr = readAt(c.box, runGroup+"/memory.events", "oom ")
		used.starved = reached == 0
	}
	return used, errors.Join(cpuErr, peakErr, killsErr)
}

func (c *cgroupV2) release() error { return removeRunGroup(c.box) }

func makeRunGroup(box int, limitFile string, limit int64) error {
	if err := unix.Mkdirat(box, runGroup, 0o755); err != nil {
		return fmt.Errorf("making the run's cgroup: %w", err)
	}
	return writeAt(box, runGroup+"/"+limitFile, strconv.FormatInt(limit, 10))
}

// removeRunGroup waits a little, since a reaped task may leave its group a moment later.
func removeRunGroup(box int) error {
	err := unix.Unlinkat(box, runGroup, unix.AT_REMOVEDIR)
	for wait := 100 * time.Microsecond; errors.Is(err, unix.EBUSY) && wait < 5*time.Second; wait *= 2 {
		time.Sleep(wait)
		err = unix.Unlinkat(box, runGroup, unix.AT_REMOVEDIR)
	}
	if err != nil {
		return fmt.Errorf("removing the run's cgroup: %w", err)
	}
	return nil
}

func writeAt(dir int, name, value string) error {
	fd, err := unix.Openat(dir, name, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		defer unix.Close(fd)
		// Setting a memory limit gives up when Go's preemption signal arrives.
		for err = unix.EINTR; errors.Is(err, unix.EINTR); {
			_, err = unix.Write(fd, []byte(value))
		}
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return nil
}

// readAt returns the number on the first line that starts with the prefix.
func readAt(dir int, name, prefix string) (int64, error) {
	fd, err := unix.Openat(dir, name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	defer unix.Close(fd)
	var content [512]byte
	size, err := unix.Read(fd, content[:])
	if err != nil {
		return 0, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	for line := range strings.Lines(string(content[:size])) {
		if number, found := strings.CutPrefix(line, prefix); found {
			return strconv.ParseInt(strings.TrimSpace(number), 10, 64)
		}
	}
	return 0, fmt.Errorf("%s has no %q", name, prefix)
}
