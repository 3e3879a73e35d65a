//go:build linux

package judge

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"podium/internal/judge/workdir"
	"podium/internal/testing/testenv"
)

const verdictSuite = "-test.run=^TestProgramsGetTheirVerdicts$"

func copyFile(t *testing.T, from, to string) {
	file, err := os.Open(from)
	check(t, err)
	defer file.Close()
	check(t, workdir.WriteFile(to, file))
}

// runAsNobody runs the suite without root, inside the given cgroups.
func runAsNobody(t *testing.T, mode string, cgroups []string) {
	dir, err := workdir.MakeTemp("")
	check(t, err)
	defer os.RemoveAll(dir)
	check(t, os.Chmod(dir, 0o777))
	copyFile(t, "/proc/self/exe", filepath.Join(dir, "judge.test"))

	script := ""
	for _, group := range cgroups {
		script += fmt.Sprintf("echo $$ > %s/cgroup.procs; ", group)
	}
	script += "exec " + testenv.Tool(t, "setpriv") + " --reuid 65534 --regid 65534 --clear-groups ./judge.test -test.v " + verdictSuite
	command := exec.Command("/bin/sh", "-ec", script)
	command.Dir = dir
	command.Env = []string{
		"PATH=/usr/bin:/bin",
		"CI=true",
		"HOME=" + dir,
		"TMPDIR=" + dir,
		programsVariable + "=" + staticPrograms(t),
		modeVariable + "=" + mode,
	}
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestProgramsGetTheirVerdicts ") {
		t.Fatalf("%v\n%s", err, output)
	}
}

func needRoot(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("without root, TestProgramsGetTheirVerdicts itself covers this")
	}
}

func TestVerdictsHoldWithoutRootOrCgroup(t *testing.T) {
	needRoot(t)
	runAsNobody(t, "no cgroup", nil)
}

func TestVerdictsHoldWithoutRootInDelegatedCgroupV1(t *testing.T) {
	needRoot(t)
	own := ownCgroupDirs()
	if own["memory"] == "" {
		t.Skip("this host has no cgroup v1")
	}
	var groups []string
	for _, controller := range []string{"memory", "pids", "cpuacct"} {
		group, err := os.MkdirTemp(own[controller], "podium-test-")
		check(t, err)
		defer os.Remove(group)
		check(t, filepath.WalkDir(group, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, 65534, 65534) }))
		groups = append(groups, group)
	}
	runAsNobody(t, "cgroup v1", groups)
}

// pivot_root does not work on the initial file system, so the machine leaves it first.
const firstInit = `#!/bin/busybox sh
/bin/busybox mkdir /new
/bin/busybox mount -t tmpfs -o mode=755 tmpfs /new
/bin/busybox cp -a /bin /programs /judge.test /second /new/
exec /bin/busybox switch_root /new /second
`

// Each run of the suite gets a group that it has to itself, as under systemd's Delegate=yes.
const secondInit = `#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /proc /sys /dev /tmp /etc
chmod 1777 /tmp
echo nobody:x:65534:65534::/tmp/nobody:/bin/sh > /etc/passwd
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup
ip link set lo up
cd /sys/fs/cgroup
echo +memory +pids > cgroup.subtree_control
mkdir root nobody
chown -R 65534 nobody
export CI=true PODIUM_TEST_PROGRAMS=/programs PODIUM_TEST_MODE="cgroup v2" PATH=/bin
suite="/judge.test -test.v -test.run=^TestProgramsGetTheirVerdicts$"
HOME=/tmp/root sh -c "echo 0 > root/cgroup.procs; exec $suite" && echo "passed as root"
sh -c "echo 0 > nobody/cgroup.procs; exec su nobody -c 'exec $suite'" && echo "passed as nobody"
poweroff -f
`

func TestVerdictsHoldUnderCgroupV2(t *testing.T) {
	if runtime.GOARCH != "amd64" || testing.Short() {
		t.Skip("this boots an x86-64 virtual machine")
	}
	qemu, busybox := testenv.Tool(t, "qemu-system-x86_64"), testenv.Tool(t, "busybox")
	const kernel = "/usr/local/share/podium-test/vmlinuz"
	if _, err := os.Stat(kernel); err != nil {
		testenv.Missing(t, "there is no kernel to boot; .ci/judge-tools installs one")
	}
	root := t.TempDir()
	build := exec.Command(testenv.Tool(t, "go"), "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", filepath.Join(root, "judge.test"), ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	copyFile(t, busybox, filepath.Join(root, "bin/busybox"))
	check(t, os.CopyFS(filepath.Join(root, "programs"), os.DirFS(staticPrograms(t))))
	check(t, workdir.WriteFiles(root, files("init", firstInit, "second", secondInit)))
	image := filepath.Join(t.TempDir(), "initramfs")
	pack := exec.Command("/bin/sh", "-ec", `find . | "$0" cpio -o -H newc > "$1"`, busybox, image)
	pack.Dir = root
	check(t, pack.Run())

	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, qemu, "-accel", "tcg", "-nic", "none", "-m", "1024", "-smp", "2", "-nographic", "-no-reboot",
		"-kernel", kernel, "-initrd", image, "-append", "console=ttyS0 loglevel=0 panic=-1").CombinedOutput()
	if text := string(output); err != nil || !strings.Contains(text, "passed as root") || !strings.Contains(text, "passed as nobody") ||
		strings.Count(text, "--- PASS: TestProgramsGetTheirVerdicts ") != 2 {
		t.Fatalf("%v\n%s", err, output)
	}
}
