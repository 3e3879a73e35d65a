// Package engine says what Podium asks of whatever runs containers. Its two engines are the packages docker and
// kubernetes. They know nothing of contests or teams: they make a plan run, say what runs, and remove it.
package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

// Everything that an engine makes carries these labels, and it touches nothing without them.
const (
	SiteLabel = "podium.site"
	RunLabel  = "podium.run"
)

// LogLines and LogBytes bound what is read of one container's log.
const (
	LogLines = 500
	LogBytes = 128 << 10
)

// The failures that a caller can do something about.
var (
	ErrAway        = errors.New("the engine does not answer")
	ErrNoImage     = errors.New("the engine lacks the image")
	ErrCannotBuild = errors.New("a cluster cannot build: name a finished image, or give the server --image-builder and --image-repository")
	ErrPortTaken   = errors.New("the port is taken")
)

// PrivateRanges stay closed to a service that may use the internet.
var PrivateRanges = []netip.Prefix{
	netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("169.254.0.0/16"),
	netip.MustParsePrefix("172.16.0.0/12"), netip.MustParsePrefix("192.168.0.0/16"),
}

// Engine runs containers. Every method may be repeated, and goes on from wherever an earlier call was cut off.
type Engine interface {
	// Check describes the engine, or says why it cannot run services.
	Check(ctx context.Context) (string, error)
	// Provide pulls or builds an image unless the engine has it, and returns the name by which a plan uses it.
	Provide(ctx context.Context, image Image, log io.Writer) (string, error)
	// Discard removes an image that Provide has built.
	Discard(ctx context.Context, name string) error
	// Start makes what is missing of a plan, and starts again what has ended.
	Start(ctx context.Context, plan Plan) error
	// List returns each run of a site of which anything is there, with the number of its containers that have not ended.
	List(ctx context.Context, site string) (map[string]int, error)
	// Log returns the end of what a run's containers have written.
	Log(ctx context.Context, run string) (string, error)
	// Remove takes away all of a run.
	Remove(ctx context.Context, run string) error
}

// Image is one to pull by its name or, if it has a Build, one to make.
type Image struct {
	Site, Name string
	Build      *spec.Build
	// Open returns the tar of the build's context.
	Open func() (io.ReadCloser, error)
}

// Plan is one run of a service: its containers on a network of their own.
type Plan struct {
	Site, Run  string
	Internet   bool
	Containers []Container
}

// Container has its image's final name, its limits and its flag.
type Container struct {
	spec.Container
	// Published holds the public port for each one inside that players reach.
	Published map[int]int
	// FlagFile, unless it is empty, is the path at which Flag is written.
	FlagFile, Flag string
}

// RandomName returns a name for a run or a site, which every engine takes.
func RandomName() string { return strings.ToLower(rand.Text()[:16]) }

// Name returns what the things of a run are called.
func Name(run string) string { return "podium-" + run }

// Labels returns those of all that is made for the plan.
func (p Plan) Labels() map[string]string {
	return map[string]string{SiteLabel: p.Site, RunLabel: p.Run}
}

// Dropped returns the capabilities that are taken from the container. With NET_RAW it could send as another address.
func (c Container) Dropped() []string {
	return slices.DeleteFunc(append([]string{"NET_RAW", "MKNOD"}, c.DropCapabilities...), func(name string) bool {
		return c.Privileged || slices.Contains(c.Capabilities, name)
	})
}
