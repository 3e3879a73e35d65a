package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Pipe returns a pipe for Command.Pipes.
func Pipe() (read, write *os.File, err error) {
	readFD, writeFD, err := newPipe()
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(readFD), "pipe"), os.NewFile(uintptr(writeFD), "pipe"), nil
}

// newPipe returns a blocking pipe that another user may open again as /dev/stdin or /dev/stdout.
func newPipe() (read, write int, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return -1, -1, err
	}
	if err := unix.Fchmod(ends[0], 0o666); err != nil {
		closeAll(ends[:]...)
		return -1, -1, err
	}
	return ends[0], ends[1], nil
}

// cappedReader reads a pipe, and ends one byte past the limit.
type cappedReader struct {
	fd   int
	left int64
}

func (r *cappedReader) exceeded() bool { return r.left < 0 }

func (r *cappedReader) Read(into []byte) (int, error) {
	for !r.exceeded() {
		size, err := unix.Read(r.fd, into[:min(int64(len(into)), r.left+1)])
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return 0, err
		case size == 0 && len(into) > 0:
			return 0, io.EOF
		}
		r.left -= int64(size)
		return size, nil
	}
	return 0, io.EOF
}

// Compilers put the cause first, and runtimes put it last.
const (
	stderrHead = 28 << 10
	stderrTail = 4 << 10
)

// headAndTail keeps the two ends of a stream of any length.
type headAndTail struct {
	head, tail []byte
	cut        bool
}

func (h *headAndTail) add(data []byte) {
	room := min(len(data), stderrHead-len(h.head))
	h.head = append(h.head, data[:room]...)
	h.tail = append(h.tail, data[room:]...)
	if extra := len(h.tail) - stderrTail; extra > 0 {
		h.tail, h.cut = append(h.tail[:0], h.tail[extra:]...), true
	}
}

func (h *headAndTail) bytes() []byte {
	if h.cut {
		h.head = append(h.head, "\n[...]\n"...)
	}
	return append(h.head, h.tail...)
}

// workFiles is the folder of a run whose processes are all dead, so nothing in it can change.
type workFiles struct{ dir int }

func (w workFiles) Open(name string) (fs.File, error) {
	fd, err := unix.Openat2(w.dir, name, &unix.OpenHow{
		// Opening a FIFO would block for ever.
		Flags:   unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK,
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS | unix.RESOLVE_NO_XDEV,
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	file := os.NewFile(uintptr(fd), name)
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}, file.Close())
	}
	return file, nil
}

// MakeFIFO makes a named pipe that the programs of any box can open, even through a read-only mount.
func MakeFIFO(path string) error { return errors.Join(unix.Mkfifo(path, 0o666), os.Chmod(path, 0o666)) }

// Nudge lets go a program that waits for the other end of a named pipe to be opened. It finds that end closed.
func Nudge(fifo string) {
	if fd, err := unix.Open(fifo, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		closeAll(fd)
	}
}
