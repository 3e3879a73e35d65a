package bench

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// patience ends a wait that would otherwise never end.
const patience = 5 * time.Minute

// process is a command of this binary.
type process struct {
	*exec.Cmd
	logPath string
	ended   chan struct{}
}

// command leaves out the PODIUM_ variables, which could point it at a real site.
func (r *run) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, must(os.Executable()), args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PODIUM_") })
	return command
}

func (r *run) start(args ...string) *process {
	log := must(os.CreateTemp(r.scratch, "log-"))
	defer log.Close()
	p := &process{Cmd: r.command(args...), logPath: log.Name(), ended: make(chan struct{})}
	p.Stdout, p.Stderr, p.Cancel = log, log, p.interrupt
	check(p.Start())
	go func() {
		_ = p.Wait() // Its log says more than its status.
		close(p.ended)
	}()
	r.children = append(r.children, p)
	return p
}

// interrupt lets the process clear its sandboxes away, where the system has such a signal.
func (p *process) interrupt() error {
	if p.Process.Signal(os.Interrupt) != nil {
		return p.Process.Kill()
	}
	return nil
}

func (p *process) stop() {
	_ = p.interrupt() // It may have ended already.
	select {
	case <-p.ended:
	case <-time.After(30 * time.Second):
		_ = p.Process.Kill()
	}
}

// await returns the last group of the first match in the process's log.
func (p *process) await(pattern string) string {
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		log := must(os.ReadFile(p.logPath))
		if match := wanted.FindSubmatch(log); match != nil {
			return string(match[len(match)-1])
		}
		select {
		case <-p.ended:
			check(fmt.Errorf("podium %s ended: %s", p.Args[1], bytes.TrimSpace(must(os.ReadFile(p.logPath)))))
		case <-time.After(5 * time.Millisecond):
		}
	}
	panic(failure{errors.New("podium " + p.Args[1] + " did not start")})
}

// megabytes returns VmRSS or VmHWM, the present or the highest resident size. Only Linux tells them;
// elsewhere it is 0.
func (p *process) megabytes(field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	return must(strconv.ParseFloat(string(match[1]), 64)) * 1024 / 1e6
}

func (r *run) until(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		check(r.ctx.Err())
		if time.Now().After(deadline) {
			check(errors.New("gave up waiting for " + what))
		}
	}
}
