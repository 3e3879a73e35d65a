package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// helperGrace is how long past a run's last deadline a silent helper is waited for.
const helperGrace = time.Minute

// Box runs one command at a time. It is not safe for concurrent use.
type Box struct {
	host    *Host
	helper  *exec.Cmd
	wire    *wire
	cgroups []string
}

// Run runs a command to its end, or until ctx ends. An error is the sandbox's own failure, or that
// of the command's callbacks; whatever the program does is an Outcome.
func (b *Box) Run(ctx context.Context, command Command) (Outcome, error) {
	if command.Pipes != nil {
		defer command.Pipes.Out.Close()
	}
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if b.helper == nil {
		if err := b.start(); err != nil {
			return Outcome{}, errors.Join(refusal(err), b.Close())
		}
	}
	outcome, err := b.exchange(ctx, command)
	if err != nil {
		// The next run gets a new helper, whatever state this one is in.
		_ = b.Close()
	}
	if ctx.Err() != nil && err == nil {
		return Outcome{}, ctx.Err()
	}
	return outcome, err
}

func (b *Box) exchange(ctx context.Context, command Command) (Outcome, error) {
	stdout, err := b.submit(command)
	if err != nil {
		return Outcome{}, fmt.Errorf("starting %s in the sandbox: %w", command.Args[0], err)
	}
	process := b.helper.Process
	watchdog := time.AfterFunc(command.Limits.Wall*BusyHostFactor+helperGrace, func() { _ = process.Kill() })
	defer watchdog.Stop()
	stop, finish := b.stopper(ctx, command.Stop)
	defer finish()

	output := cappedReader{left: command.Limits.Output}
	if stdout >= 0 {
		output.fd = stdout
		defer unix.Close(stdout)
		if err := command.ReadStdout(&output); err != nil {
			return Outcome{}, err
		}
		if _, err := io.Copy(io.Discard, &output); err != nil {
			return Outcome{}, err
		}
		if output.exceeded() {
			stop()
		}
	}

	var answer reply
	descriptors, err := b.wire.receive(&answer)
	defer closeAll(descriptors...)
	if err != nil {
		return Outcome{}, fmt.Errorf("the sandbox's helper died while running %s: %w", command.Args[0], err)
	}
	if answer.Error != "" {
		return Outcome{}, fmt.Errorf("running %s in the sandbox: %s", command.Args[0], answer.Error)
	}
	if output.exceeded() {
		answer.Outcome.Exceeded = OutputLimit
	}
	if command.Inspect != nil {
		err = command.Inspect(workFiles{descriptors[0]})
	}
	return answer.Outcome, err
}

// stopper returns a function that ends the current run, and arranges for it to be called when ctx
// ends or signal is closed. After finish it does nothing, so a late stop never ends the next run.
func (b *Box) stopper(ctx context.Context, signal <-chan struct{}) (stop, finish func()) {
	var once sync.Once
	stop = func() { once.Do(func() { _ = b.wire.send(request{Stop: true}) }) }
	forget := context.AfterFunc(ctx, stop)
	finished := make(chan struct{})
	if signal != nil {
		go func() {
			select {
			case <-signal:
				stop()
			case <-finished:
			}
		}()
	}
	return stop, func() {
		once.Do(func() {})
		forget()
		close(finished)
	}
}

// submit sends the request. It returns the pipe to read standard output from, or -1.
func (b *Box) submit(command Command) (stdout int, err error) {
	message := request{
		Args: command.Args, Env: command.Env, Limits: command.Limits, Mounts: command.Mounts, Copies: command.Copies,
		StdinFile: command.StdinFile, WantFiles: command.Inspect != nil, MayTrace: command.MayTrace,
	}
	if command.Seed != "" {
		message.Seed = realPath(command.Seed)
	}
	switch {
	case command.Pipes != nil:
		defer command.Pipes.Out.Close()
		return -1, b.wire.send(message, int(command.Pipes.Out.Fd()), int(command.Pipes.In.Fd()))
	case command.ReadStdout != nil:
		read, write, err := newPipe()
		if err != nil {
			return -1, err
		}
		defer unix.Close(write)
		if err := b.wire.send(message, write); err != nil {
			return -1, errors.Join(err, unix.Close(read))
		}
		return read, nil
	}
	return -1, b.wire.send(message)
}

func (b *Box) start() error {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	theirs := os.NewFile(uintptr(ends[1]), "sandbox socket")
	helper := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{helperName}, Env: []string{"GOMAXPROCS=2"}, Dir: "/",
		Stderr: os.Stderr, ExtraFiles: []*os.File{theirs}, SysProcAttr: helperAttributes(),
	}
	if err := errors.Join(helper.Start(), theirs.Close()); err != nil {
		return errors.Join(fmt.Errorf("making namespaces: %w", err), unix.Close(ends[0]))
	}
	b.helper, b.wire = helper, newWire(ends[0])

	if b.cgroups, err = b.host.cgroups.create(helper.Process.Pid); err != nil {
		return err
	}
	var folders []int
	defer func() { closeAll(folders...) }()
	for _, dir := range b.cgroups {
		fd, err := unix.Open(dir, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		folders = append(folders, fd)
	}
	message := setup{Visible: b.host.visible, Hidden: b.host.hidden, CgroupVersion: b.host.cgroups.version}
	if os.Geteuid() == 0 {
		message.UID = programUID(helper.Process.Pid)
	}
	if err := b.wire.send(message, folders...); err != nil {
		return err
	}
	var answer reply
	if _, err := b.wire.receive(&answer); err != nil {
		return fmt.Errorf("the helper died: %w", err)
	}
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	return nil
}

func helperAttributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC,
	}
	if os.Geteuid() != 0 {
		// As a user other than 0, a program gains no capability by executing. The helper keeps
		// the few that it needs as ambient ones.
		const inside = 1000
		attributes.Cloneflags |= unix.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: inside, HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: inside, HostID: os.Getegid(), Size: 1}}
		attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_DAC_READ_SEARCH}
	}
	return attributes
}

// Close ends the helper and removes the box's cgroups. A later run starts them again.
func (b *Box) Close() error {
	if b.helper == nil {
		return nil
	}
	err := b.helper.Process.Kill()
	// Its death by that signal is no news. Once it is reaped, so is everything in its namespace.
	_ = b.helper.Wait()
	closeAll(b.wire.fd)
	for _, dir := range b.cgroups {
		removeCgroup(dir)
	}
	*b = Box{host: b.host}
	return err
}
