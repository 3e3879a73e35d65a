package services

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/model/spec"
)

// rcdsContainer is one of the containers in a challenge.yaml of rCDS.
type rcdsContainer struct {
	Image       string
	Build       *buildSettings
	Environment variables
	Replicas    int
	Resources   struct{ Limits limits }
	Security    struct {
		Privileged   bool
		ReadOnly     bool   `yaml:"readOnlyRootFilesystem"`
		User         string `yaml:"runAsUser"`
		Capabilities struct{ Add, Drop []string }
		Others       map[string]any `yaml:",inline"`
	} `yaml:"securityContext"`
	Others map[string]any `yaml:",inline"`
}

// exposure opens a port of a container. The public port or name that it asks for is the engine's to choose.
type exposure struct {
	Target int
	HTTP   any
	// ContainerPort is how ctfup's files, which are otherwise like rCDS's, name the target.
	ContainerPort int `yaml:"containerPort"`
}

func (r *reader) fromRCDS() *spec.Service {
	names := slices.Sorted(maps.Keys(r.file.Containers))
	exposed := map[string][]exposure{}
	var err error
	if r.file.Expose.Kind == yaml.SequenceNode {
		var all []exposure
		err = r.file.Expose.Decode(&all)
		exposed[names[0]] = all
	} else if r.file.Expose.Kind != 0 {
		err = r.file.Expose.Decode(&exposed)
	}
	if err != nil {
		r.BadValue(r.name, "expose", err.Error())
	}
	for name := range exposed {
		if !slices.Contains(names, name) {
			r.BadValue(r.name, "expose", name)
		}
	}
	var containers []spec.Container
	for _, name := range names[:min(len(names), spec.MaxContainers+1)] {
		containers = append(containers, r.rcdsContainer(name, exposed[name]))
	}
	if len(r.file.ExtraBuilds) > 0 {
		r.Warn("A challenge has one service, so these extraBuilds are not deployed: %s.",
			strings.Join(slices.Sorted(maps.Keys(r.file.ExtraBuilds)), ", "))
	}
	return r.gather(containers)
}

func (r *reader) rcdsContainer(name string, exposed []exposure) spec.Container {
	given := r.file.Containers[name]
	// Containers reach each other on any port, so those that are not exposed need no mention.
	r.refuseOthers(r.name, name+".", given.Others, "ports")
	r.refuseOthers(r.name, name+".securityContext.", given.Security.Others)
	c := spec.Container{
		Name: name, Env: given.Environment, User: given.Security.User, ReadOnly: given.Security.ReadOnly, Privileged: given.Security.Privileged,
		Capabilities: capabilities(given.Security.Capabilities.Add), DropCapabilities: capabilities(given.Security.Capabilities.Drop),
	}
	if given.Build != nil {
		r.build(&c, r.folder, *given.Build)
	} else {
		c.Image = given.Image
	}
	r.limit(r.name, &c, given.Resources.Limits)
	r.noteReplicas(name, given.Replicas)
	for _, port := range exposed {
		switch {
		case port.ContainerPort != 0:
			listen(&c, spec.Listener{Port: port.ContainerPort, Protocol: r.protocol(port.ContainerPort)})
		case port.HTTP != nil:
			listen(&c, spec.Listener{Port: port.Target, Protocol: spec.HTTP})
		default:
			listen(&c, spec.Listener{Port: port.Target, Protocol: spec.TCP})
		}
	}
	return c
}

func (r *reader) noteReplicas(name string, replicas int) {
	if replicas > 1 {
		r.Warn("The container %s runs once, and not as %d replicas.", name, replicas)
	}
}

// fromExtraBuilds reads the images that LA CTF's rCDS builds for an instancer, which gives each team its own.
func (r *reader) fromExtraBuilds() *spec.Service {
	names := slices.Sorted(maps.Keys(r.file.ExtraBuilds))
	var containers []spec.Container
	for _, name := range names[:min(len(names), spec.MaxContainers+1)] {
		c := spec.Container{Name: name}
		stage := r.build(&c, r.folder, r.file.ExtraBuilds[name])
		r.guessListener(&c, stage)
		containers = append(containers, c)
	}
	service := r.gather(containers)
	if service != nil {
		service.PerTeam = true
	}
	return service
}
