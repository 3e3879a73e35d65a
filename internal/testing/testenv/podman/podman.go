// Package podman runs a real Podman for one test, and the test itself, inside network, mount, cgroup and process
// namespaces of their own. So no bridge, firewall rule or container touches the machine, and nothing outside can be
// reached. Only tests import it, and it knows nothing of Podium.
package podman

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/testenv"
)

const insideVariable = "PODIUM_TEST_INSIDE_NAMESPACES"

// prologue is the first process of the namespaces, and runs its arguments. Podman's cgroups end up beneath the test's own.
const prologue = `
set -e
ip link set lo up
mount -t tmpfs none /run
if [ "$(stat -fc %T /sys/fs/cgroup)" = cgroup2fs ]; then
  umount -l /sys/fs/cgroup
  mount -t cgroup2 none /sys/fs/cgroup
else
  mount -t tmpfs none /sys/fs/cgroup
  for controller in $(cut -d: -f2 /proc/self/cgroup); do
    mkdir "/sys/fs/cgroup/${controller#name=}"
    case $controller in name=*) options=none,$controller ;; *) options=$controller ;; esac
    mount -t cgroup -o "$options" none "/sys/fs/cgroup/${controller#name=}"
  done
fi
status=0
"$@" || status=$?
rmdir /sys/fs/cgroup/*/libpod_parent/*/ /sys/fs/cgroup/*/libpod_parent /sys/fs/cgroup/libpod_parent/*/ \
  /sys/fs/cgroup/libpod_parent 2>/dev/null || true
exit $status
`

const settings = `
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
[network]
network_backend = "netavark"
network_config_dir = %q
`

// Engine is Podman, serving Docker's API.
type Engine struct {
	// URL is that of its socket.
	URL string

	t       *testing.T
	folder  string
	service *exec.Cmd
}

// Enter runs a top-level test once more, inside new namespaces, and returns nil when that has ended. There it returns the engine.
func Enter(t *testing.T) *Engine {
	t.Helper()
	if os.Getenv(insideVariable) == "" {
		runInside(t)
		return nil
	}
	// A socket's path must be short.
	folder, err := os.MkdirTemp("", "podman-")
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "containers.conf"), fmt.Appendf(nil, settings, filepath.Join(folder, "networks")), 0o600)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "registries.conf"), []byte("[[registry]]\nlocation = '127.0.0.1'\ninsecure = true\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	e := &Engine{URL: "unix://" + filepath.Join(folder, "socket"), t: t, folder: folder}
	t.Cleanup(func() {
		e.Kill()
		_, _ = e.Try("rm", "--all", "--force", "--time", "0")
		_ = exec.Command("umount", filepath.Join(folder, "root", "overlay")).Run()
		os.RemoveAll(folder)
	})
	e.Start()
	return e
}

func runInside(t *testing.T) {
	t.Helper()
	for _, tool := range []string{"podman", "runc", "iptables", "ip", "busybox", "unshare"} {
		testenv.Tool(t, tool)
	}
	if os.Geteuid() != 0 {
		testenv.Missing(t, "only root can run Podman in namespaces of its own")
	}
	// A pattern for subtests is passed on.
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	command := exec.CommandContext(t.Context(), "unshare", "--net", "--mount", "--cgroup", "--pid", "--kill-child", "--mount-proc",
		"sh", "-c", prologue, "sh", os.Args[0], "-test.v", "-test.timeout=9m", "-test.run=^"+t.Name()+"$/"+subtests)
	command.Env = append(os.Environ(), insideVariable+"=1")
	output, err := command.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	} else if strings.Contains(string(output), "--- SKIP") {
		t.SkipNow()
	}
}

func (e *Engine) command(args ...string) *exec.Cmd {
	places := []string{"--root", filepath.Join(e.folder, "root"), "--runroot", "/run/podman", "--tmpdir", "/run/podman-state"}
	command := exec.Command("podman", append(places, args...)...)
	command.Env = append(os.Environ(), "CONTAINERS_CONF="+filepath.Join(e.folder, "containers.conf"),
		"CONTAINERS_REGISTRIES_CONF="+filepath.Join(e.folder, "registries.conf"))
	return command
}

// Try runs one of Podman's own commands, and returns what it prints.
func (e *Engine) Try(args ...string) (string, error) {
	output, err := e.command(args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("podman %s: %w: %s", strings.Join(args, " "), err, failure.Stderr)
	}
	return strings.TrimSpace(string(output)), err
}

// Start serves the API, and waits until it does.
func (e *Engine) Start() {
	e.t.Helper()
	e.service = e.command("system", "service", "--time", "0", e.URL)
	if err := e.service.Start(); err != nil {
		e.t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("unix", strings.TrimPrefix(e.URL, "unix://"))
		if err == nil {
			conn.Close()
			return
		}
		if time.Now().After(deadline) {
			e.t.Fatal(err)
		}
	}
}

// Kill ends the API's process with SIGKILL. Containers go on.
func (e *Engine) Kill() {
	_ = e.service.Process.Kill()
	_ = e.service.Wait()
}
