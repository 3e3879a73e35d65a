package services

import (
	"cmp"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
	"go.yaml.in/yaml/v4"

	"podium/internal/format/dockerfile"
	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

type composeFile struct {
	Services          map[string]composeService
	Networks, Volumes map[string]map[string]any
	Others            map[string]any `yaml:",inline"`
}

type composeService struct {
	Image, User, Hostname string
	Build                 *buildSettings
	Ports                 []longOrShort
	Volumes               []longOrShort
	Environment           variables
	Command, Entrypoint   yaml.Node
	Links                 []string
	Tmpfs                 draft.Strings
	EnvFile               draft.Strings `yaml:"env_file"`
	ContainerName         string        `yaml:"container_name"`
	WorkingDir            string        `yaml:"working_dir"`
	ReadOnly              bool          `yaml:"read_only"`

	CPUs      string
	MemLimit  string `yaml:"mem_limit"`
	PidsLimit string `yaml:"pids_limit"`
	Deploy    struct {
		Replicas  int
		Resources struct{ Limits limits }
		Others    map[string]any `yaml:",inline"`
	}

	Privileged  bool
	CapAdd      []string       `yaml:"cap_add"`
	CapDrop     []string       `yaml:"cap_drop"`
	SecurityOpt []string       `yaml:"security_opt"`
	Others      map[string]any `yaml:",inline"`
}

// managedByPodium are the settings whose job Podium does in its own way.
var managedByPodium = []string{
	"restart", "depends_on", "healthcheck", "expose", "networks", "labels", "logging", "platform", "init", "tty", "stdin_open",
	"stop_grace_period", "stop_signal", "pull_policy", "mem_reservation", "memswap_limit",
}

// longOrShort is a port or a volume: a line, or a map.
type longOrShort struct {
	Type, Source, Target, Protocol string
	HostIP                         string `yaml:"host_ip"`
	line                           string
}

func (l *longOrShort) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&l.line)
	}
	type fields longOrShort
	return node.Decode((*fields)(l))
}

// composer reads one Compose file.
type composer struct {
	*reader
	path string
	// dotEnv holds the file .env beside it. The server's own environment is never read.
	dotEnv variables
	// volumeUsers holds the container that uses each named volume.
	volumeUsers map[string]string
	// several says that the file has more than one container.
	several bool
}

func (r *reader) fromCompose(name string) *spec.Service {
	var file composeFile
	r.DecodeYAML(name, r.text(name), &file)
	r.refuseOthers(name, "", file.Others, "version", "name")
	for volume, settings := range file.Volumes {
		r.refuseOthers(name, "volumes."+volume+".", settings, "name", "labels")
	}
	for network, settings := range file.Networks {
		r.refuseOthers(name, "networks."+network+".", settings, "name", "labels", "driver", "internal")
	}
	if len(file.Networks) > 1 {
		r.Warn("The networks in %s become one, on which all its containers reach each other.", r.Tree.Path(name))
	}
	c := &composer{reader: r, path: name, volumeUsers: map[string]string{}, several: len(file.Services) > 1}
	if dotEnv := path.Join(path.Dir(name), ".env"); r.Tree.IsFile(dotEnv) {
		c.readVariables(dotEnv, &c.dotEnv)
	}
	names := slices.Sorted(maps.Keys(file.Services))
	var containers []spec.Container
	var stage dockerfile.Stage
	for _, name := range names[:min(len(names), spec.MaxContainers+1)] {
		containers = append(containers, spec.Container{Name: name})
		stage = c.container(&containers[len(containers)-1], file.Services[name])
	}
	if len(containers) == 1 && containers[0].Port == 0 {
		r.guessListener(&containers[0], stage)
	}
	// The flag goes to the first that players reach. That is the challenge's own program, rather than a database.
	stated := r.statedPort()
	rank := func(one spec.Container) int {
		return slices.Index([]bool{one.Port == stated && stated != 0, one.Build != nil, true}, true)
	}
	slices.SortStableFunc(containers, func(a, b spec.Container) int { return rank(a) - rank(b) })
	return r.gather(containers)
}

func (c *composer) container(into *spec.Container, given composeService) (stage dockerfile.Stage) {
	prefix := into.Name + "."
	c.refuseOthers(c.path, prefix, given.Others, managedByPodium...)
	c.refuseOthers(c.path, prefix+"deploy.", given.Deploy.Others, "restart_policy")
	c.noteReplicas(into.Name, given.Deploy.Replicas)
	for _, link := range given.Links {
		if strings.Contains(link, ":") {
			c.refuse(c.path, prefix+"links: "+link)
		}
	}
	for _, alias := range []string{given.ContainerName, given.Hostname} {
		if alias := c.expand(alias); alias != "" && alias != into.Name {
			into.Aliases = append(into.Aliases, alias)
		}
	}
	into.User, into.WorkingDir, into.ReadOnly = c.expand(given.User), given.WorkingDir, given.ReadOnly
	into.Command, into.Entrypoint, into.Env = c.words("command", given.Command), c.words("entrypoint", given.Entrypoint), c.environment(given)
	c.limit(c.path, into, limits{Memory: c.expand(given.MemLimit), CPUs: c.expand(given.CPUs), Pids: c.expand(given.PidsLimit)})
	c.limit(c.path, into, given.Deploy.Resources.Limits)
	c.secure(into, given)
	c.mount(into, given)
	for _, port := range given.Ports {
		c.publish(into, port)
	}
	if given.Build == nil {
		into.Image = c.expand(given.Image)
		return stage
	}
	for name, value := range given.Build.Args {
		given.Build.Args[name] = c.expand(value)
	}
	return c.build(into, path.Dir(c.path), *given.Build)
}

func (c *composer) secure(into *spec.Container, given composeService) {
	into.Privileged, into.Capabilities, into.DropCapabilities = given.Privileged, capabilities(given.CapAdd), capabilities(given.CapDrop)
	for _, option := range given.SecurityOpt {
		switch strings.Replace(option, ":", "=", 1) {
		case "seccomp=unconfined", "apparmor=unconfined":
			into.Unconfined = true
		case "no-new-privileges", "no-new-privileges=true":
			into.NoNewPrivileges = true
		default:
			c.refuse(c.path, into.Name+".security_opt: "+option)
		}
	}
}

var volumeName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]+$`)

// mount needs to do nothing for a volume of one container, since an instance's files last as long as it does.
func (c *composer) mount(into *spec.Container, given composeService) {
	for _, folder := range given.Tmpfs {
		folder, _, _ = strings.Cut(folder, ":")
		into.Tmpfs = append(into.Tmpfs, path.Clean(folder))
	}
	for _, volume := range given.Volumes {
		if parts := strings.Split(volume.line, ":"); len(parts) > 1 {
			volume.Source, volume.Target = parts[0], parts[1]
		}
		switch user := c.volumeUsers[volume.Source]; {
		case volume.Type == "bind" || volume.Source != "" && !volumeName.MatchString(volume.Source):
			c.Fail(fault.Invalid("host_mount", "%s mounts %s from the host, which a service may not. Copy it into the image instead.",
				c.Tree.Path(c.path), volume.Source))
		case volume.Source != "" && user != "" && user != into.Name:
			c.Fail(fault.Invalid("setting_refused", "In %s, the containers %s and %s share the volume %s, which they cannot.",
				c.Tree.Path(c.path), user, into.Name, volume.Source))
		case volume.Type == "tmpfs" || into.ReadOnly:
			into.Tmpfs = append(into.Tmpfs, path.Clean(cmp.Or(volume.Target, volume.line)))
		}
		c.volumeUsers[volume.Source] = into.Name
	}
}

func (c *composer) publish(into *spec.Container, port longOrShort) {
	if port.line != "" {
		var line string
		line, port.Protocol, _ = strings.Cut(c.expand(port.line), "/")
		port.HostIP, _, _ = strings.Cut(line, ":")
		port.Target = line[strings.LastIndex(line, ":")+1:]
	}
	switch {
	case port.Protocol != "" && port.Protocol != "tcp":
		c.refuse(c.path, into.Name+".ports: "+port.Target+"/"+port.Protocol)
	// An author who keeps a database's port to their own machine does not mean it for players.
	case port.HostIP == "127.0.0.1" && c.several:
	default:
		number := c.number(c.path, "ports", port.Target)
		listen(into, spec.Listener{Port: number, Protocol: c.protocol(number)})
	}
}

func (c *composer) words(key string, given yaml.Node) (words []string) {
	var err error
	if given.Kind == yaml.ScalarNode && given.Tag != "!!null" {
		words, err = shlex.Split(given.Value)
	} else if given.Kind != 0 {
		err = given.Decode(&words)
	}
	if err != nil {
		c.BadValue(c.path, key, given.Value)
	}
	var expanded []string
	for _, word := range words {
		expanded = append(expanded, c.expand(word))
	}
	return expanded
}

func (c *composer) environment(given composeService) (all variables) {
	for _, name := range given.EnvFile {
		if path.IsAbs(name) {
			c.refuse(c.path, "env_file: "+name)
		}
		c.readVariables(path.Join(path.Dir(c.path), name), &all)
	}
	for name, value := range given.Environment {
		all.set(name, c.expand(value, spec.FlagVariable))
	}
	return all
}

func (c *composer) readVariables(file string, into *variables) {
	for line := range strings.Lines(c.text(file)) {
		name, value, assigns := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !assigns || strings.HasPrefix(name, "#") {
			continue
		}
		value = strings.TrimSpace(value)
		if end := strings.LastIndex(value, value[:min(1, len(value))]); end > 0 && strings.ContainsAny(value[:1], `"'`) {
			value = value[1:end]
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		into.set(strings.TrimSpace(name), value)
	}
}

var reference = regexp.MustCompile(`(?s)^(\w*)(?::?([-?+])(.*))?$`)

// expand fills in the variables of a value, as Compose does, but for those that are kept for an instance to fill.
func (c *composer) expand(text string, kept ...string) string {
	return os.Expand(text, func(written string) string {
		match := reference.FindStringSubmatch(written)
		if match == nil {
			return "$" + strings.TrimPrefix(written, "$")
		}
		name, operator, other := match[1], match[2], match[3]
		switch value, set := c.dotEnv[name]; {
		case slices.Contains(kept, name):
			return "${" + name + "}"
		case operator == "+" && value != "", operator == "-" && value == "":
			return other
		case !set && operator != "+":
			c.Warn("%s uses the variable %s, which is not set in .env beside it.", c.Tree.Path(c.path), name)
			return ""
		default:
			return value
		}
	})
}
