package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	boxGroupPrefix = "podium-box-"
	// selfGroup is where Podium moves under cgroup v2, in which a group that shares out memory may
	// hold no process itself.
	selfGroup = "podium-self"
	delegated = "+memory +pids"
)

// cgroupParents are the process's own groups, beneath which boxes get theirs. The zero value
// stands for none.
type cgroupParents struct {
	version int
	// dirs holds the one v2 group, or the v1 groups for memory, pids and cpuacct, in that order.
	dirs []string
}

var ownCgroups = sync.OnceValues(func() (cgroupParents, error) {
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return cgroupParents{}, err
	}
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return cgroupParents{}, err
	}
	find := func(controller string) string { return findCgroup(string(memberships), string(mounts), controller) }
	if find("memory") == "" {
		dir, err := claimUnified(find(""))
		if err != nil {
			return cgroupParents{}, err
		}
		return cgroupParents{version: 2, dirs: []string{dir}}, nil
	}
	parents := cgroupParents{version: 1}
	for _, controller := range []string{"memory", "pids", "cpuacct"} {
		dir := find(controller)
		if dir == "" {
			return cgroupParents{}, fmt.Errorf("the %s controller is not mounted", controller)
		}
		if err := unix.Access(dir, unix.W_OK); err != nil {
			return cgroupParents{}, fmt.Errorf("%s: %w", dir, err)
		}
		parents.dirs = append(parents.dirs, dir)
	}
	return parents, nil
})

// findCgroup returns the folder of the process's group for a v1 controller, or for v2 if the
// controller is empty. It returns "" if there is none.
func findCgroup(memberships, mounts, controller string) string {
	group := ""
	for line := range strings.Lines(memberships) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) == 3 && slices.Contains(strings.Split(fields[1], ","), controller) {
			group = fields[2]
		}
	}
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		place, source := strings.Fields(before), strings.Fields(after)
		if len(place) < 5 || len(source) < 3 {
			continue
		}
		matches := source[0] == "cgroup2" && controller == "" ||
			source[0] == "cgroup" && slices.Contains(strings.Split(source[2], ","), controller)
		// In a container the mount may start below the hierarchy's root.
		if below, err := filepath.Rel(place[3], group); matches && err == nil && filepath.IsLocal(below) {
			return filepath.Join(place[4], below)
		}
	}
	return ""
}

// claimUnified turns on the controllers beneath the process's v2 group, and returns that group.
func claimUnified(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("no cgroup file system is mounted")
	}
	if filepath.Base(dir) == selfGroup {
		dir = filepath.Dir(dir)
	}
	err := writeControl(dir, "cgroup.subtree_control", delegated)
	if !errors.Is(err, unix.EBUSY) {
		return dir, err
	}
	self := filepath.Join(dir, selfGroup)
	if err := os.MkdirAll(self, 0o755); err != nil {
		return "", err
	}
	if err := writeControl(self, "cgroup.procs", "0"); err != nil {
		return "", errors.Join(err, os.Remove(self))
	}
	if err := writeControl(dir, "cgroup.subtree_control", delegated); err != nil {
		return "", errors.Join(fmt.Errorf("other processes share %s", dir), writeControl(dir, "cgroup.procs", "0"), os.Remove(self))
	}
	return dir, nil
}

func writeControl(dir, name, value string) error {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(value)
	return err
}

// create makes the groups of a box, with the settings that all its runs inherit.
func (p cgroupParents) create(helperPID int) (dirs []string, err error) {
	for _, parent := range p.dirs {
		dir := filepath.Join(parent, boxGroupPrefix+strconv.Itoa(helperPID))
		removeCgroup(dir)
		if err := os.Mkdir(dir, 0o755); err != nil {
			return dirs, err
		}
		dirs = append(dirs, dir)
	}
	switch p.version {
	case 1:
		err = errors.Join(
			writeControl(dirs[0], "memory.swappiness", "0"),
			writeControl(dirs[0], "memory.oom_control", "0"),
			// The forking thread lives in this group too.
			writeControl(dirs[1], "pids.max", strconv.Itoa(MaxTasks+1)))
	case 2:
		// The file is missing from a kernel without swap.
		if err = writeControl(dirs[0], "memory.swap.max", "0"); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		err = errors.Join(err,
			writeControl(dirs[0], "pids.max", strconv.Itoa(MaxTasks)),
			writeControl(dirs[0], "cgroup.subtree_control", "+memory"))
	}
	return dirs, err
}

// sweep removes the groups of helpers whose Podium was killed before it could.
func (p cgroupParents) sweep() {
	for _, parent := range p.dirs {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			number, ours := strings.CutPrefix(entry.Name(), boxGroupPrefix)
			if pid, err := strconv.Atoi(number); ours && err == nil && pid > 0 && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
				removeCgroup(filepath.Join(parent, entry.Name()))
			}
		}
	}
}

// removeCgroup removes a box's group if it is there and empty. If it stays, a later sweep gets it.
func removeCgroup(dir string) {
	_ = unix.Rmdir(filepath.Join(dir, runGroup))
	_ = unix.Rmdir(dir)
}
