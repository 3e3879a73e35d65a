//go:build linux

package judge

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
	"podium/internal/testing/testenv"
)

// The tests of hosts_test.go run TestProgramsGetTheirVerdicts again, with these variables.
const (
	programsVariable = "PODIUM_TEST_PROGRAMS"
	modeVariable     = "PODIUM_TEST_MODE"
)

var verdictPrograms struct {
	sync.Once
	dir string
	err error
}

func TestMain(m *testing.M) {
	m.Run()
	if verdictPrograms.dir != "" {
		os.RemoveAll(verdictPrograms.dir)
	}
}

// staticPrograms returns a folder with testdata/verdicts compiled.
func staticPrograms(t testing.TB) string {
	if dir := os.Getenv(programsVariable); dir != "" {
		return dir
	}
	gcc, built := testenv.Tool(t, "gcc"), &verdictPrograms
	built.Do(func() {
		if built.dir, built.err = workdir.MakeTemp(""); built.err != nil {
			return
		}
		sources, _ := filepath.Glob("testdata/verdicts/*.c")
		for _, source := range sources {
			if output, err := exec.Command(gcc, "-O1", "-static", "-s", "-o", filepath.Join(built.dir, stem(source)),
				source).CombinedOutput(); err != nil {
				built.err = fmt.Errorf("%w: %s", err, output)
			}
		}
	})
	check(t, built.err)
	return built.dir
}

func TestProgramsGetTheirVerdicts(t *testing.T) {
	programs := staticPrograms(t)
	f := open(t)
	if want := os.Getenv(modeVariable); want != "" && f.Mode().Name != want {
		t.Fatalf("the mode is %+v, want %s", f.Mode(), want)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	var connections atomic.Int32
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connections.Add(1)
			connection.Close()
		}
	}()
	hostFile := filepath.Join(t.TempDir(), "database")
	check(t, os.WriteFile(hostFile, []byte("secret"), 0o644))
	answerPath := f.blobs.Path(f.put("ok\n").Hash)
	input := fmt.Sprintln(answerPath, hostFile, listener.Addr().(*net.TCPAddr).Port)
	problem := f.problem(input, "ok\n", input+"again\n", "ok\n")

	entries, err := os.ReadDir(programs)
	if err != nil || len(entries) < 20 {
		t.Fatalf("found %d programs: %v", len(entries), err)
	}
	var cases sync.WaitGroup
	// These all start at once, whatever -parallel says, and share the two slots.
	start := func(name string, test func(t *testing.T)) { cases.Go(func() { t.Run(name, test) }) }
	for _, entry := range entries {
		start(entry.Name(), func(t *testing.T) {
			code, _, _ := strings.Cut(entry.Name(), "-")
			var want spec.Verdict
			check(t, want.UnmarshalText([]byte(strings.ToUpper(code))))
			content, err := os.ReadFile(filepath.Join(programs, entry.Name()))
			check(t, err)
			work := submit(problem, "binary", string(content))
			work.StopAtFailure = true
			if want == spec.TimeLimit {
				work.Revision.Limits.TimeMS = 200
			}
			if strings.Contains(entry.Name(), "-named-") {
				work.Revision.InputFile, work.Revision.OutputFile = "task.in", "task.out"
			}
			result := f.expect(t, want, work)
			if entry.Name() == "tle-endless-loop" && result.TimeMS < 200 ||
				entry.Name() == "ac-deep-recursion" && !f.Mode().Degraded && result.MemoryKB < 16_000 {
				t.Errorf("measured %d ms and %d KB", result.TimeMS, result.MemoryKB)
			}
		})
	}
	for name, script := range map[string]string{"ce-compiler-spins": "while :; do :; done", "ce-compiler-sleeps": "sleep 600"} {
		start(name, func(t *testing.T) {
			if result := f.expect(t, spec.CompileError, submit(problem, "build-script", script)); !strings.Contains(result.CompilerMessage,
				"more than 1 seconds") {
				t.Errorf("the message is %q", result.CompilerMessage)
			}
		})
	}
	start("ce-compiler-reads-answer", func(t *testing.T) {
		f.expect(t, spec.CompileError, submit(problem, "build-script", "cat "+answerPath))
	})
	start("re-compiler-leaves-link", func(t *testing.T) {
		f.expect(t, spec.RuntimeError, submit(problem, "build-script", "ln -s "+answerPath+" built"))
	})
	start("ac-chinese-output", func(t *testing.T) {
		f.expect(t, spec.Accepted, submit(f.problem("世界\n", "你好，世界\n"), "sh", `read name; echo "你好，$name"`))
	})
	if _, err := f.language("c"); err == nil {
		start("ce-includes-answer", func(t *testing.T) {
			result := f.expect(t, spec.CompileError, submit(problem, "c", fmt.Sprintf("#include %q\n", answerPath)))
			if !strings.Contains(result.CompilerMessage, "No such file") {
				t.Errorf("the message is %q", result.CompilerMessage)
			}
		})
	}
	cases.Wait()

	if connections.Load() != 0 {
		t.Error("a program reached the listener")
	}
	helpers := childrenOf(os.Getpid(), "podium-sandbox")
	if len(helpers) != 2 {
		t.Errorf("the helpers are %v, want one for each slot", helpers)
	}
	for _, helper := range helpers {
		if left := childrenOf(helper, ""); len(left) > 0 {
			t.Errorf("the processes %v outlived their runs", left)
		}
	}
	check(t, f.Close())
	if left, _ := os.ReadDir(f.scratch); len(left) > 0 || len(childrenOf(os.Getpid(), "podium-sandbox")) > 0 {
		t.Errorf("a helper, or the files %v, outlived the judge", left)
	}
	for _, helper := range helpers {
		for _, dir := range ownCgroupDirs() {
			if _, err := os.Stat(filepath.Join(dir, "podium-box-"+strconv.Itoa(helper))); err == nil {
				t.Errorf("a cgroup in %s outlived the judge", dir)
			}
		}
	}
}

func childrenOf(parent int, command string) (children []int) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", parent)) && strings.HasPrefix(string(line), command) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			children = append(children, pid)
		}
	}
	return children
}

// ownCgroupDirs returns the groups that the sandbox would make its own in, by controller.
func ownCgroupDirs() map[string]string {
	dirs := map[string]string{}
	memberships, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		for controller := range strings.SplitSeq(fields[1], ",") {
			dirs[controller] = filepath.Join("/sys/fs/cgroup", fields[1], strings.TrimSuffix(fields[2], "podium-self"))
		}
	}
	return dirs
}
