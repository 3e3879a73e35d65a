//go:build linux

package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/testenv"
)

// The programs that try the limits are in the judge's tests, where they get verdicts.

func openBox(t *testing.T, config Config) *Box {
	host, err := Open(config)
	if err != nil {
		testenv.Missing(t, "no sandbox: %v", err)
	}
	box := host.NewBox()
	t.Cleanup(func() { box.Close() })
	if _, err := box.Run(t.Context(), shell(":")); err != nil && strings.Contains(err.Error(), "making namespaces") {
		testenv.Missing(t, "no sandbox: %v", err)
	}
	return box
}

func shell(script string) Command {
	return Command{
		Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"},
		Limits: Limits{CPU: 10 * time.Second, Wall: 10 * time.Second, Memory: 64 << 20, Output: 10, Disk: 1 << 20},
	}
}

func said(t *testing.T, box *Box, command Command) string {
	t.Helper()
	outcome, err := box.Run(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(outcome.Stderr))
}

func folderWith(t *testing.T, names ...string) string {
	dir := filepath.Join(t.TempDir(), "shown")
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestHiddenPathsStayHiddenInsideAVisibleFolder(t *testing.T) {
	dir := folderWith(t, "tool", "data/answer", "package.zip")
	box := openBox(t, Config{Visible: []string{dir}, Hidden: []string{dir + "/data", dir + "/package.zip"}})
	if got := said(t, box, shell("cd "+dir+" && cat tool data/answer package.zip 2>/dev/null")); got != "tool" {
		t.Errorf("a program read %q", got)
	}
	if !box.host.Shows(dir+"/tool") || box.host.Shows(dir+"/data/answer") || box.host.Shows(dir+"-beside") {
		t.Error("Shows disagrees with what a program sees")
	}
}

func TestAMountIsGoneOnceARunDoesNotAskForIt(t *testing.T) {
	box, dir := openBox(t, Config{}), folderWith(t, "first", "second")
	for _, name := range []string{"first", "first", "second", ""} {
		command := shell("cat /test/file 2>/dev/null")
		if name != "" {
			command.Mounts = []Mount{{Host: filepath.Join(dir, name), Inside: "/test/file"}}
		}
		if got := said(t, box, command); got != name {
			t.Errorf("a program read %q, want %q", got, name)
		}
	}
}

func TestOutputMayMeetItsLimitButNotPassIt(t *testing.T) {
	box := openBox(t, Config{})
	for script, want := range map[string]Limit{"printf 0123456789": "", "printf 0123456789x": OutputLimit} {
		command := shell(script)
		command.ReadStdout = func(io.Reader) error { return nil }
		if outcome, err := box.Run(t.Context(), command); err != nil || outcome.Exceeded != want {
			t.Errorf("%s gives %+v and %v", script, outcome, err)
		}
	}
}

func TestBothEndsOfALongStandardErrorAreKept(t *testing.T) {
	got := said(t, openBox(t, Config{}), shell("seq 100000 >&2"))
	if !strings.HasPrefix(got, "1\n2\n") || !strings.HasSuffix(got, "\n100000") || len(got) > 33<<10 {
		t.Errorf("kept %d bytes", len(got))
	}
}

func TestABoxRecoversFromAFailedRunAndADeadHelper(t *testing.T) {
	box := openBox(t, Config{})
	missing := shell("")
	missing.Args = []string{"/no/such/program"}
	if _, err := box.Run(t.Context(), missing); err == nil || !strings.Contains(err.Error(), "/no/such/program") {
		t.Errorf("got %v", err)
	}
	if got := said(t, box, shell("echo back")); got != "back" {
		t.Errorf("got %q", got)
	}
	if err := box.helper.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, err := box.Run(t.Context(), shell("sleep 5")); err == nil {
		t.Error("a dead helper gave an outcome")
	}
	if got := said(t, box, shell("echo back")); got != "back" {
		t.Errorf("got %q", got)
	}
}

func TestOwnCgroupIsFoundOnHostsAndInContainers(t *testing.T) {
	const unified = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
	const container = "40 36 0:33 /docker/1 /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
	for _, c := range [][4]string{
		{"0::/system.slice/podium.service\n", unified, "", "/sys/fs/cgroup/system.slice/podium.service"},
		{"0::/\n", unified, "", "/sys/fs/cgroup"},
		{"0::/\n", unified, "memory", ""},
		{"0::/\n", "", "", ""},
		{"2:cpu,cpuacct:/docker/1\n", container, "cpuacct", "/sys/fs/cgroup/cpu,cpuacct"},
		{"2:cpu,cpuacct:/docker/2\n", container, "cpuacct", ""},
	} {
		if got := findCgroup(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q gives %q, want %q", c[:3], got, c[3])
		}
	}
}
