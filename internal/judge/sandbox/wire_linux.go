package sandbox

import (
	"encoding/json"
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// A box and its helper exchange JSON packets, with descriptors attached, over a socket pair.
const (
	maxPacket      = 128 << 10
	maxDescriptors = 3
)

// setup is the first packet. The folders of the box's cgroups come with it.
type setup struct {
	Visible, Hidden []string
	CgroupVersion   int
	// UID is the user that programs run as, or 0 for the helper's own in a user namespace.
	UID int
}

// request asks for a run. It comes with no descriptor, with standard output, or with standard
// output and input.
type request struct {
	// Stop instead ends the run in progress, if there still is one.
	Stop           bool `json:",omitempty"`
	Args, Env      []string
	Limits         Limits
	Mounts, Copies []Mount
	Seed           string
	StdinFile      string
	MayTrace       bool `json:",omitempty"`
	// WantFiles asks for the descriptor of WorkDir with the reply.
	WantFiles bool
}

// reply answers a setup or a request.
type reply struct {
	Outcome Outcome
	Error   string
}

// wire is one end of the socket. It blocks in the kernel, which wakes a thread sooner than Go's
// poller does. Any goroutine may send, and one may receive.
type wire struct {
	fd     int
	buffer []byte
}

func newWire(fd int) *wire { return &wire{fd: fd, buffer: make([]byte, maxPacket)} }

func (w *wire) send(message any, descriptors ...int) error {
	packet, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if len(packet) > maxPacket {
		return unix.E2BIG
	}
	var rights []byte
	if len(descriptors) > 0 {
		rights = unix.UnixRights(descriptors...)
	}
	for {
		if err := unix.Sendmsg(w.fd, packet, rights, nil, unix.MSG_NOSIGNAL); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (w *wire) receive(message any) (descriptors []int, err error) {
	control := make([]byte, unix.CmsgSpace(4*maxDescriptors))
	size, controlSize := 0, 0
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		size, controlSize, _, _, err = unix.Recvmsg(w.fd, w.buffer, control, unix.MSG_CMSG_CLOEXEC)
	}
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, io.EOF
	}
	attached, err := unix.ParseSocketControlMessage(control[:controlSize])
	if err == nil && len(attached) > 0 {
		descriptors, err = unix.ParseUnixRights(&attached[0])
	}
	if err != nil {
		return nil, err
	}
	return descriptors, json.Unmarshal(w.buffer[:size], message)
}

func closeAll(descriptors ...int) {
	for _, fd := range descriptors {
		_ = unix.Close(fd)
	}
}
