package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"podium/internal/text/fault"
)

// systemPaths hold programs and libraries, and nothing of the host's own configuration.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache",
}

// Host is what the boxes of one judge share.
type Host struct {
	visible, hidden []string
	cgroups         cgroupParents
	mode            Mode
}

// Open finds out how this host can enforce limits. Whether it allows namespaces shows at the
// first run of a box.
func Open(config Config) (*Host, error) {
	if err := checkKernel(); err != nil {
		return nil, err
	}
	host := &Host{}
	// Sorting puts a folder before what it holds.
	for _, path := range slices.Sorted(slices.Values(slices.Concat(systemPaths, config.Visible))) {
		if _, err := os.Lstat(path); err == nil && !within(path, host.visible) {
			host.visible = append(host.visible, path)
		}
	}
	for _, path := range config.Hidden {
		path = realPath(path)
		if _, err := os.Stat(path); err == nil && host.Shows(path) {
			host.hidden = append(host.hidden, path)
		}
	}
	var err error
	if host.cgroups, err = ownCgroups(); err != nil {
		host.mode = Mode{Name: "no cgroup", Degraded: true, Advice: fmt.Sprintf(
			"No cgroup can be used (%v). Give Podium one of its own: set Delegate=yes in its systemd unit, "+
				"or start it with \"systemd-run --scope -p Delegate=yes\" (add --user without root).", err)}
		return host, nil
	}
	host.mode = Mode{Name: fmt.Sprintf("cgroup v%d", host.cgroups.version)}
	host.cgroups.sweep()
	return host, nil
}

// Mode says how limits are enforced.
func (h *Host) Mode() Mode { return h.mode }

// Shows reports whether every program can see the path.
func (h *Host) Shows(path string) bool {
	path = realPath(path)
	return within(path, h.visible) && !within(path, h.hidden)
}

// NewBox returns a box. Its helper starts with the first run.
func (h *Host) NewBox() *Box { return &Box{host: h} }

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

func within(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return path == folder || strings.HasPrefix(path, folder+"/")
	})
}

// checkKernel asks for 5.14, which counts processes per user namespace and has mount_setattr.
func checkKernel() error {
	if _, known := auditArch[runtime.GOARCH]; !known {
		return fault.Unavailable("sandbox_processor",
			"Judging needs an x86-64 or ARM64 processor, and this is %s. Run \"podium worker\" on another machine.", runtime.GOARCH)
	}
	var name unix.Utsname
	if err := unix.Uname(&name); err != nil {
		return err
	}
	release := unix.ByteSliceToString(name.Release[:])
	var major, minor int
	if _, err := fmt.Sscanf(release, "%d.%d", &major, &minor); err != nil {
		return fmt.Errorf("reading the kernel's version %q: %w", release, err)
	}
	if major < 5 || major == 5 && minor < 14 {
		return fault.Unavailable("sandbox_kernel", "Judging needs Linux 5.14 or later, and this is %s. Upgrade the kernel.", release)
	}
	return nil
}

// refusal explains a helper that could not start or set its box up.
func refusal(cause error) error {
	if os.Geteuid() == 0 {
		return fault.Unavailable("sandbox_unavailable",
			"The sandbox cannot be set up (%v). Root needs the right to make namespaces and mounts: start a container with --privileged, and "+
				"take RestrictNamespaces out of a systemd unit.",
			cause)
	}
	return fault.Unavailable("sandbox_unavailable",
		"The sandbox cannot be set up (%v). Run Podium as root, or allow user namespaces: the sysctl user.max_user_namespaces must be "+
			"above 0, kernel.unprivileged_userns_clone 1 and kernel.apparmor_restrict_unprivileged_userns 0, where they exist.",
		cause)
}

// programUID picks the user that a root helper's programs run as. Deriving it from the helper's
// PID keeps boxes apart even across Podium processes.
func programUID(helperPID int) int {
	const unallocated = 1_900_000_000
	ranges, _ := os.ReadFile("/proc/self/uid_map")
	for line := range strings.Lines(string(ranges)) {
		var first, outside, count int64
		_, err := fmt.Sscan(line, &first, &outside, &count)
		if uid := int64(unallocated + helperPID); err == nil && first <= uid && uid < first+count {
			return int(uid)
		}
	}
	// A container in a user namespace usually has only 65,536 ids.
	return 61_000 + helperPID%4_000
}
