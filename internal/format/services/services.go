// Package services reads what runs for a challenge: from its challenge.yml, from rCDS's containers, or from a Compose
// file or a Dockerfile beside it. It takes a known list of settings and refuses the rest by name. It runs nothing.
package services

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
	"go.yaml.in/yaml/v4"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// Keys are the settings of a challenge's file that this package reads.
var Keys = []string{"image", "protocol", "port", "healthcheck", "service", "containers", "expose", "extraBuilds", "deployed"}

// Found is what was made of one challenge's file and of those beside it.
type Found struct {
	// Service is nil if there is none, or if Refusal says why it was not taken.
	Service  *spec.Service
	Refusal  *fault.Error
	Warnings []string
	// Files names all that was read, so that an upload of only those gives the same.
	Files []string
}

// file is what a challenge's file says that bears on its service.
type file struct {
	Category, Description, Type        string
	Connection                         string `yaml:"connection_info"`
	Image, Protocol, Port, Healthcheck string
	// Extra holds the settings of CTFd's plug-ins for containers.
	Extra struct {
		Image, Port  string
		DockerImage  string `yaml:"docker_image"`
		RedirectPort string `yaml:"redirect_port"`
		InternalPort string `yaml:"internal_port"`
		RedirectType string `yaml:"redirect_type"`
		Format       string `yaml:"connection_format"`
	}
	Service     wishes
	Containers  map[string]rcdsContainer
	Expose      yaml.Node
	ExtraBuilds map[string]buildSettings `yaml:"extraBuilds"`
	Deployed    *bool
}

// wishes is Podium's own setting, which overrules what is found elsewhere. As false it says that nothing runs.
type wishes struct {
	PerTeam                 *bool `yaml:"per_team"`
	Privileged              *bool
	Internet                bool
	FlagFile                string `yaml:"flag_file"`
	FlagBuiltIn             *bool  `yaml:"flag_built_in"`
	Memory, CPUs, Processes string
	Others                  map[string]any `yaml:",inline"`
	none                    bool
}

func (w *wishes) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		type fields wishes
		return node.Decode((*fields)(w))
	}
	wanted := true
	err := node.Decode(&wanted)
	w.none = !wanted
	return err
}

// PerTeamTypes are the types of CTFd's plug-ins that give each team an instance.
var PerTeamTypes = []string{"kubectf", "container", "docker", "dynamic_docker", "dynamic_check_docker", "dynamic_iac", "instanced"}

type reader struct {
	*draft.Draft
	// name is the challenge's file, and folder where that lies.
	name, folder string
	file         file
	stores       bool
	files        []string
	// sawFlag says that one of the flags stands in the service's files or settings.
	flags   []spec.Secret
	sawFlag bool
}

func (r *reader) lookForFlag(content []byte) {
	r.sawFlag = r.sawFlag || slices.ContainsFunc(r.flags, func(flag spec.Secret) bool { return bytes.Contains(content, []byte(flag.Value)) })
}

// Read reads the service of the challenge in the named file. Without a store it only finds out which files that takes.
func Read(t *tree.Tree, name string, flags []spec.Secret, into *blob.Dir) (Found, error) {
	r := &reader{Draft: draft.New(t, into), name: name, folder: path.Dir(name), stores: into != nil, flags: flags}
	r.YAML(name, &r.file)
	service := r.service()
	if service != nil {
		teamFlags := slices.ContainsFunc(flags, func(flag spec.Secret) bool { return strings.Contains(flag.Value, spec.TeamMark) })
		settings, _ := yaml.Marshal(service)
		r.lookForFlag(settings)
		// Where a service has its flag already, one more way to it would be a shortcut.
		service.FlagBuiltIn = r.sawFlag && !teamFlags
		service.PerTeam = service.PerTeam || teamFlags || slices.Contains(PerTeamTypes, r.file.Type)
		r.grantWishes(service)
		r.Fail(service.Validate())
	}
	if !r.Failed() {
		return Found{Service: service, Warnings: r.Warnings, Files: r.files}, nil
	}
	_, err := r.Finish()
	if refusal := fault.As(err); refusal != nil {
		return Found{Refusal: refusal, Files: r.files}, nil //nolint:nilerr // A refused service is a result.
	}
	return Found{}, err
}

func (r *reader) service() *spec.Service {
	f := r.file
	switch {
	case r.Failed() || f.Service.none || f.Deployed != nil && !*f.Deployed:
		return nil
	case len(f.Containers) > 0:
		return r.fromRCDS()
	case len(f.ExtraBuilds) > 0:
		return r.fromExtraBuilds()
	}
	return r.fromLayout()
}

func (r *reader) grantWishes(service *spec.Service) {
	w := r.file.Service
	r.refuseOthers(r.name, "service.", w.Others)
	service.PerTeam, service.Privileged = *cmp.Or(w.PerTeam, &service.PerTeam), *cmp.Or(w.Privileged, &service.Privileged)
	service.Internet, service.FlagFile = w.Internet, w.FlagFile
	service.FlagBuiltIn = *cmp.Or(w.FlagBuiltIn, &service.FlagBuiltIn) && w.FlagFile == ""
	r.limit(r.name, &service.Container, limits{Memory: w.Memory, CPUs: w.CPUs, Pids: w.Processes})
	switch check := r.file.Healthcheck; {
	case strings.HasPrefix(check, "/") && service.Protocol == spec.HTTP:
		service.HealthPath = check
	case check != "":
		r.Warn("The health check %s is not run. Podium probes the service's ports instead.", check)
	}
}

// gather makes a service of containers, of which the first that players reach leads.
func (r *reader) gather(containers []spec.Container) *spec.Service {
	first := slices.IndexFunc(containers, func(c spec.Container) bool { return c.Port != 0 })
	if first < 0 {
		r.Fail(fault.Invalid("no_port", "Nothing says on which port it listens. Add port: to %s, or service: false if nothing is to run.",
			r.Tree.Path(r.name)))
		return nil
	}
	service := &spec.Service{Container: containers[first]}
	service.Others = append(service.Others, slices.Delete(containers, first, first+1)...)
	return service
}

func listen(c *spec.Container, listener spec.Listener) {
	if c.Port == 0 {
		c.Listener = listener
	} else if !slices.ContainsFunc(c.Listeners(), func(other spec.Listener) bool { return other.Port == listener.Port }) {
		c.MorePorts = append(c.MorePorts, listener)
	}
}

// text reads a file that the service depends on.
func (r *reader) text(name string) string {
	r.files = append(r.files, name)
	return r.Text(name)
}

func (r *reader) refuse(file, setting string) {
	r.Fail(fault.Invalid("setting_refused", "%s uses %s, which a service may not.", r.Tree.Path(file), setting))
}

// refuseOthers names the settings that no field took, but for the harmless ones.
func (r *reader) refuseOthers(file, prefix string, others map[string]any, harmless ...string) {
	var refused []string
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if !slices.Contains(harmless, key) && !strings.HasPrefix(key, "x-") {
			refused = append(refused, prefix+key)
		}
	}
	if len(refused) > 0 {
		r.refuse(file, strings.Join(refused, ", "))
	}
}

func (r *reader) number(file, key, text string) int {
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		r.BadValue(file, key, text)
	}
	return number
}

// limits are written as Compose has them, or as Kubernetes does.
type limits struct {
	Memory, CPUs, CPU, Pids string
	Others                  map[string]any `yaml:",inline"`
}

func (r *reader) limit(file string, c *spec.Container, given limits) {
	r.refuseOthers(file, "limits.", given.Others)
	if given.Memory != "" {
		bytes, err := units.RAMInBytes(strings.TrimSuffix(given.Memory, "i"))
		if err != nil {
			r.BadValue(file, "memory", given.Memory)
		}
		c.MemoryMB = int(max(1, bytes>>20))
	}
	if cpus := cmp.Or(given.CPUs, given.CPU); cpus != "" {
		unit := 1000.0
		if strings.HasSuffix(cpus, "m") {
			unit = 1
		}
		c.CPUs = float64(r.Quantity(file, "cpus", strings.TrimSuffix(cpus, "m"), unit)) / 1000
	}
	if given.Pids != "" {
		c.Processes = r.number(file, "pids", given.Pids)
	}
}

// capabilities returns the names of Linux capabilities as engines take them.
func capabilities(written []string) (names []string) {
	for _, name := range written {
		names = append(names, strings.TrimPrefix(strings.ToUpper(name), "CAP_"))
	}
	return names
}
