package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// The most that a service may hold and ask for. The last three are for each container.
const (
	MaxContainers   = 10
	MaxServicePorts = 10
	MaxServiceBytes = 256 << 10
	MaxMemoryMB     = 32 << 10
	MaxCPUs         = 32
	MaxProcesses    = 16_384
)

// FlagVariable is where a container finds its flag. FlagReference stands for that flag in any other variable.
const (
	FlagVariable  = "FLAG"
	FlagReference = "${FLAG}"
)

// TeamMark stands in a flag for the part that differs between entrants.
const TeamMark = "[TEAM_HASH]"

// Protocol says what players connect with.
type Protocol string

// The protocols. Both are carried by TCP.
const (
	TCP  Protocol = "tcp"
	HTTP Protocol = "http"
)

// Service is what runs for a challenge: the container that players reach first, and any others beside it.
type Service struct {
	Container
	Others      []Container `json:"others,omitempty" doc:"They share its network, and find each other by name."`
	PerTeam     bool        `json:"per_team,omitempty" doc:"Each team starts an instance of its own. Otherwise all share one."`
	Internet    bool        `json:"internet,omitempty" doc:"Lets it connect to public addresses."`
	FlagFile    string      `json:"flag_file,omitempty" doc:"The path at which the flag is written, in place of the variable FLAG."`
	FlagBuiltIn bool        `json:"flag_built_in,omitempty" doc:"The image has its flag already, so FLAG is not set."`
	HealthPath  string      `json:"health_path,omitempty" doc:"Must answer below 400. Without it any answer below 500 to / will do."`
}

// Container is one program of a service. It has either an image or a build.
type Container struct {
	Name    string   `json:"name,omitempty" doc:"Its host name among the others; main by default."`
	Aliases []string `json:"aliases,omitempty"`
	Image   string   `json:"image,omitempty"`
	Build   *Build   `json:"build,omitempty" doc:"Made by an import."`
	Listener
	MorePorts []Listener `json:"more_ports,omitempty"`

	Env        map[string]string `json:"env,omitempty"`
	Entrypoint []string          `json:"entrypoint,omitempty"`
	Command    []string          `json:"command,omitempty"`
	User       string            `json:"user,omitempty"`
	WorkingDir string            `json:"working_dir,omitempty"`
	ReadOnly   bool              `json:"read_only,omitempty"`
	Tmpfs      []string          `json:"tmpfs,omitempty" doc:"Folders that are kept in memory."`

	MemoryMB  int     `json:"memory_mb,omitempty" doc:"512 by default."`
	CPUs      float64 `json:"cpus,omitempty" doc:"1 by default."`
	Processes int     `json:"processes,omitempty" doc:"256 by default."`

	DropCapabilities []string `json:"drop_capabilities,omitempty"`
	NoNewPrivileges  bool     `json:"no_new_privileges,omitempty"`
	// These three need an administrator's leave.
	Privileged   bool     `json:"privileged,omitempty"`
	Capabilities []string `json:"capabilities,omitempty"`
	Unconfined   bool     `json:"unconfined,omitempty" doc:"Runs without seccomp and AppArmor."`
}

// Listener is a port of a container that players reach.
type Listener struct {
	Port     int      `json:"port,omitempty" doc:"Inside the container."`
	Protocol Protocol `json:"protocol,omitempty" enum:"tcp,http" doc:"tcp by default."`
}

// Build is what an image is made from.
type Build struct {
	// Context is a tar that holds the Dockerfile and the files that it copies.
	Context    Blob              `json:"context"`
	Dockerfile string            `json:"dockerfile"`
	Target     string            `json:"target,omitempty"`
	Args       map[string]string `json:"args,omitempty"`
}

// Digest returns a name that is the same for equal values, and differs otherwise.
func Digest(value any) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // Callers give plain data.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// Containers returns all of a service's containers, with their defaults filled in.
func (s *Service) Containers() []Container {
	if s == nil {
		return nil
	}
	all := append([]Container{s.Container}, s.Others...)
	for i := range all {
		c := &all[i]
		c.Name, c.MemoryMB, c.CPUs, c.Processes = cmp.Or(c.Name, "main"), cmp.Or(c.MemoryMB, 512), cmp.Or(c.CPUs, 1), cmp.Or(c.Processes, 256)
	}
	return all
}

// Listeners returns the ports of a container that players reach.
func (c Container) Listeners() (all []Listener) {
	for _, listener := range append([]Listener{c.Listener}, c.MorePorts...) {
		if listener.Port != 0 {
			all = append(all, Listener{listener.Port, cmp.Or(listener.Protocol, TCP)})
		}
	}
	return all
}

// NeedsPrivileges reports whether the container asks for more than every one gets.
func (c Container) NeedsPrivileges() bool {
	return c.Privileged || c.Unconfined || len(c.Capabilities) > 0
}

var (
	hostNamePattern   = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]*$`)
	imagePattern      = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.:/@-]*$`)
	variablePattern   = regexp.MustCompile(`^[^=\x00-\x20]+$`)
	capabilityPattern = regexp.MustCompile(`^[A-Z_]+$`)
	healthPathPattern = regexp.MustCompile(`^(/[!-~]*)?$`)
)

// Validate refuses a service that no engine could run. A nil one is none, and is valid.
func (s *Service) Validate() error {
	if s == nil {
		return nil
	}
	if text, _ := json.Marshal(s); len(text) > MaxServiceBytes || len(s.Others) >= MaxContainers { //nolint:errchkjson // It is plain data.
		return fault.TooLarge("service_too_large", "A service can have at most %d containers, and %d KiB of settings.", MaxContainers,
			MaxServiceBytes>>10)
	}
	switch {
	case s.Port == 0:
		return fault.Invalid("invalid_service", "The service needs the port on which it listens.")
	case s.FlagFile != "" && (!isPlainPath(s.FlagFile) || s.ReadOnly):
		return fault.Invalid("invalid_service", "The flag's file needs a whole path, such as /flag.txt, in a container that is not read-only.")
	case !healthPathPattern.MatchString(s.HealthPath):
		return badServiceSetting("health_path", s.HealthPath)
	}
	var names []string
	ports := 0
	for _, c := range s.Containers() {
		if err := c.validate(); err != nil {
			return err
		}
		if slices.Contains(names, c.Name) {
			return fault.Invalid("invalid_service", "Two containers of the service are named %s.", c.Name)
		}
		names, ports = append(names, c.Name), ports+len(c.Listeners())
	}
	if ports > MaxServicePorts {
		return fault.TooLarge("service_too_large", "A service can open at most %d ports to players.", MaxServicePorts)
	}
	return nil
}

func (c Container) validate() error {
	switch {
	case (c.Image == "") == (c.Build == nil):
		return fault.Invalid("invalid_service", "The container %s needs either an image or a build.", c.Name)
	case c.Build == nil && !isImageName(c.Image):
		return badServiceSetting("image", c.Image)
	case c.MemoryMB < 8 || c.MemoryMB > MaxMemoryMB || !(c.CPUs >= 0.01 && c.CPUs <= MaxCPUs) || c.Processes < 1 || c.Processes > MaxProcesses:
		return fault.Invalid("invalid_service", "A container can have 8 to %d MiB of memory, 0.01 to %d processors, and 1 to %d processes.",
			MaxMemoryMB, MaxCPUs, MaxProcesses)
	}
	var ports []int
	for _, listener := range c.Listeners() {
		if listener.Port < 1 || listener.Port > 65535 || slices.Contains(ports, listener.Port) {
			return fault.Invalid("invalid_service", "The port %d is given twice, or is not from 1 to 65535.", listener.Port)
		}
		if listener.Protocol != TCP && listener.Protocol != HTTP {
			return badServiceSetting("protocol", string(listener.Protocol))
		}
		ports = append(ports, listener.Port)
	}
	var variables []string
	for variable := range c.Env {
		variables = append(variables, variable)
	}
	return cmp.Or(
		checkEach("name", append([]string{c.Name}, c.Aliases...), isHostName),
		checkEach("env", variables, variablePattern.MatchString),
		checkEach("capabilities", slices.Concat(c.Capabilities, c.DropCapabilities), capabilityPattern.MatchString),
		checkEach("tmpfs", c.Tmpfs, isPlainPath))
}

func checkEach(setting string, values []string, valid func(string) bool) error {
	for _, value := range values {
		if !valid(value) {
			return badServiceSetting(setting, value)
		}
	}
	return nil
}

func badServiceSetting(setting, value string) error {
	return fault.Invalid("invalid_service", "In the service, %s cannot be %q.", setting, value)
}

func isHostName(name string) bool { return len(name) <= 63 && hostNamePattern.MatchString(name) }

func isImageName(name string) bool {
	return len(name) <= 190 && imagePattern.MatchString(name) && !strings.Contains(name, "..") && !IsHostImage(name)
}

// IsHostImage reports whether Podman would take an image of that name from its host's own disk.
func IsHostImage(name string) bool {
	transport, _, named := strings.Cut(name, ":")
	return named && slices.Contains([]string{
		"dir", "oci", "oci-archive", "docker-archive", "docker-daemon", "containers-storage", "tarball", "sif", "ostree",
	}, transport)
}

func isPlainPath(name string) bool {
	return path.IsAbs(name) && name != "/" && path.Clean(name) == name && !strings.ContainsRune(name, 0)
}

// contexts returns the stored files that the service's images are built from.
func (s *Service) contexts() (blobs []Blob) {
	for _, c := range s.Containers() {
		if c.Build != nil {
			blobs = append(blobs, c.Build.Context)
		}
	}
	return blobs
}
