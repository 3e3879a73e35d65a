// Package daemon runs real servers for one test, on loopback, which it may stop and start again.
// Only tests import it, and it knows nothing of Podium.
package daemon

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"podium/internal/testing/testenv"
)

// Daemon is a server process.
type Daemon struct {
	// Address is its host and port.
	Address string

	t       testing.TB
	folder  string
	command []string
	// ready is a command that succeeds once it serves. Without one, listening is enough.
	ready   []string
	process *exec.Cmd
}

// FreeAddress returns an address that nothing listens on. Its port is below those that the system
// gives to connections, so it stays free while a server is down.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 1000 {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 10_000+rand.IntN(10_000))); err == nil {
			defer listener.Close()
			return listener.Addr().String()
		}
	}
	t.Fatal("no port is free")
	return ""
}

func create(t testing.TB) *Daemon {
	t.Helper()
	// Unlike the test's own folder, this one can be reached by a server that is not root.
	folder, err := os.MkdirTemp("", "podium-daemon-")
	if err == nil {
		err = os.Chmod(folder, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := &Daemon{Address: FreeAddress(t), t: t, folder: folder}
	t.Cleanup(func() {
		d.Kill()
		os.RemoveAll(folder)
	})
	return d
}

func (d *Daemon) port() string { return d.Address[strings.LastIndex(d.Address, ":")+1:] }

// find looks for a program on the path, and where Debian and the scripts in .ci put servers.
func find(t testing.TB, name string) string {
	t.Helper()
	for _, pattern := range []string{"/usr/sbin/", "/usr/lib/postgresql/*/bin/", "/opt/seaweedfs/bin/", "/opt/kubernetes/bin/"} {
		if found, _ := filepath.Glob(pattern + name); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	return testenv.Tool(t, name)
}

// prepare returns a command that never runs as root, which the databases refuse.
func (d *Daemon) prepare(words ...string) *exec.Cmd {
	d.t.Helper()
	words = append([]string{find(d.t, words[0])}, words[1:]...)
	if os.Geteuid() == 0 {
		words = append([]string{"setpriv", "--reuid", "nobody", "--regid", "nogroup", "--clear-groups"}, words...)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir = d.folder
	return command
}

func (d *Daemon) run(words ...string) {
	d.t.Helper()
	if output, err := d.prepare(words...).CombinedOutput(); err != nil {
		d.t.Fatalf("%s: %v\n%s", words[0], err, output)
	}
}

// Start starts the server, and waits until it serves.
func (d *Daemon) Start() {
	d.t.Helper()
	log, err := os.Create(filepath.Join(d.folder, "log"))
	if err != nil {
		d.t.Fatal(err)
	}
	defer log.Close()
	d.process = d.prepare(d.command...)
	d.process.Stdout, d.process.Stderr = log, log
	if err := d.process.Start(); err != nil {
		d.t.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); !d.serves(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			text, _ := os.ReadFile(log.Name())
			d.t.Fatalf("%s did not start:\n%s", d.command[0], text)
		}
	}
}

func (d *Daemon) serves() bool {
	conn, err := net.Dial("tcp", d.Address)
	if err != nil {
		return false
	}
	conn.Close()
	return d.ready == nil || d.prepare(d.ready...).Run() == nil
}

// Kill ends the server as a crash would.
func (d *Daemon) Kill() {
	if d.process == nil {
		return
	}
	signal := syscall.SIGKILL
	if d.command[0] == "postgres" {
		// This is its immediate shutdown, which also ends its children and needs recovery afterwards.
		signal = syscall.SIGQUIT
	}
	_ = d.process.Process.Signal(signal)
	_ = d.process.Wait()
	d.process = nil
}
