package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// sampler stands in for a cgroup by reading /proc. A program can pass its memory limit between two
// samples, and can hide the time of children that it never waits for.
type sampler struct {
	memoryLimit int64
	seen        usage
}

// settle bounds tasks by an rlimit. Without root that counts the helper's threads too, and Go
// crashes if it is refused one, so it starts all that it could need beforehand.
func (s *sampler) settle() error {
	const spareThreads = 8
	var started sync.WaitGroup
	started.Add(spareThreads)
	for range spareThreads {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started.Done()
			started.Wait()
		}()
	}
	started.Wait()
	return lowerLimit(unix.RLIMIT_NPROC, MaxTasks)
}

func (s *sampler) prepare(memoryLimit int64) error {
	*s = sampler{memoryLimit: memoryLimit}
	return nil
}

func (s *sampler) enclose(_ *syscall.SysProcAttr, fork func() error) error { return fork() }

func (s *sampler) usage(reaped usage) (usage, error) {
	cpu, memory := reaped.cpu, int64(0)
	for _, process := range processes() {
		// Fields are counted from the end of the command's name, which may hold anything.
		stat, _ := os.ReadFile(process + "/stat")
		const firstTimeField, tick = 11, 10 * time.Millisecond
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > firstTimeField+4 {
			for _, field := range fields[firstTimeField : firstTimeField+4] {
				ticks, _ := strconv.ParseInt(field, 10, 64)
				cpu += time.Duration(ticks) * tick
			}
		}
		memory += residentBytes(process)
	}
	s.seen.cpu = max(s.seen.cpu, cpu)
	s.seen.peak = max(s.seen.peak, memory, reaped.peak)
	s.seen.outOfMemory = s.seen.peak > s.memoryLimit
	return s.seen, nil
}

func (s *sampler) release() error { return nil }

// residentBytes leaves out pages of files, which all processes of a program share. It asks the
// threads in turn, since one that has exited reports nothing.
func residentBytes(process string) int64 {
	threads, _ := os.ReadDir(process + "/task")
	for _, thread := range threads {
		status, _ := os.ReadFile(process + "/task/" + thread.Name() + "/status")
		var kilobytes int64
		for line := range strings.Lines(string(status)) {
			if strings.HasPrefix(line, "RssAnon:") || strings.HasPrefix(line, "RssShmem:") {
				size, _ := strconv.ParseInt(strings.Fields(line)[1], 10, 64)
				kilobytes += size
			}
		}
		if kilobytes > 0 {
			return kilobytes << 10
		}
	}
	return 0
}

// processes lists the /proc folders of the run's processes. Any of them may be gone when read.
func processes() []string {
	entries, _ := os.ReadDir(procDir)
	var folders []string
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != 1 {
			folders = append(folders, filepath.Join(procDir, entry.Name()))
		}
	}
	return folders
}

// longestQueueWait returns the most that any thread of the run has waited for a processor.
func longestQueueWait() time.Duration {
	var longest int64
	for _, process := range processes() {
		threads, _ := os.ReadDir(process + "/task")
		for _, thread := range threads {
			stats, _ := os.ReadFile(process + "/task/" + thread.Name() + "/schedstat")
			if fields := strings.Fields(string(stats)); len(fields) > 1 {
				waited, _ := strconv.ParseInt(fields[1], 10, 64)
				longest = max(longest, waited)
			}
		}
	}
	return time.Duration(longest)
}
