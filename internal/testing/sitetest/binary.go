package sitetest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"podium/internal/testing/testenv"
)

var built struct {
	once sync.Once
	path string
	err  error
}

// Binary returns the path of Podium as it is in the repository, built once for all tests.
func Binary(t testing.TB) string {
	t.Helper()
	built.once.Do(func() {
		built.path = filepath.Join(testenv.Root(), "bin", "podium-under-test")
		build := exec.Command("go", "build", "-o", built.path, ".")
		build.Dir, build.Env = testenv.Root(), append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			built.err = fmt.Errorf("%w: %s", err, output)
		}
	})
	if built.err != nil {
		t.Fatal(built.err)
	}
	return built.path
}

// Run runs a command of the binary to its end, and returns its output and exit status.
func Run(t testing.TB, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, log bytes.Buffer
	command := exec.CommandContext(t.Context(), Binary(t), args...)
	command.Stdout, command.Stderr = &out, &log
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), log.String(), command.ProcessState.ExitCode()
}

// Process is a command of the binary that keeps running.
type Process struct {
	*exec.Cmd
	t       testing.TB
	logPath string
}

// Spawn starts a command, which is interrupted when the test ends.
func Spawn(t testing.TB, args ...string) *Process {
	t.Helper()
	return SpawnUnder(t, nil, args...)
}

// SpawnUnder is Spawn through a launcher, which must end by executing its last arguments.
func SpawnUnder(t testing.TB, launcher []string, args ...string) *Process {
	t.Helper()
	words := slices.Concat(launcher, []string{Binary(t)}, args)
	p := &Process{Cmd: exec.Command(words[0], words[1:]...), t: t, logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(p.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p.Stdout, p.Stderr, p.Env = log, log, append(os.Environ(), "PODIUM_CACHE="+JudgeCache(t))
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if p.ProcessState == nil && p.Process.Signal(os.Interrupt) == nil {
			_ = p.Wait()
		}
		if t.Failed() {
			t.Logf("podium %s:\n%.5000s", strings.Join(args, " "), p.Log())
		}
	})
	return p
}

// Log returns all that the process has written.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.logPath)
	return string(text)
}

// Find waits until the process has written something that matches, and returns the first group.
func (p *Process) Find(pattern string) string {
	p.t.Helper()
	var match []string
	Eventually(p.t, pattern, func() bool {
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.Log())
		return match != nil
	})
	return match[len(match)-1]
}

// URL waits until a server has said where it is.
func (p *Process) URL() string {
	p.t.Helper()
	return p.Find(`Podium is at (\S+)\n`)
}

// Kill ends the process with SIGKILL.
func (p *Process) Kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}
