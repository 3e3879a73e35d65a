//go:build !linux

package sandbox

import (
	"context"
	"os"
	"runtime"

	"podium/internal/text/fault"
)

func unsupported() error {
	return fault.Unavailable("sandbox_needs_linux",
		"Judging needs Linux, and this is %s. Run \"podium worker\" on a Linux machine to judge for this server.", runtime.GOOS)
}

// Host exists only on Linux.
type Host struct{}

// Box exists only on Linux.
type Box struct{}

// Open refuses.
func Open(Config) (*Host, error) { return nil, unsupported() }

// Mode is empty.
func (*Host) Mode() Mode { return Mode{} }

// Shows is false.
func (*Host) Shows(string) bool { return false }

// NewBox returns a box that refuses.
func (*Host) NewBox() *Box { return &Box{} }

// Run refuses.
func (*Box) Run(context.Context, Command) (Outcome, error) { return Outcome{}, unsupported() }

// Close does nothing.
func (*Box) Close() error { return nil }

// Pipe refuses.
func Pipe() (read, write *os.File, err error) { return nil, nil, unsupported() }

// MakeFIFO refuses.
func MakeFIFO(string) error { return unsupported() }

// Nudge does nothing.
func Nudge(string) {}
