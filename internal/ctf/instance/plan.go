package instance

import (
	"slices"
	"strings"

	"podium/internal/ctf/engine"
	"podium/internal/model/spec"
)

// planOf returns what the engine is to run for a row whose images are ready.
func (k *keeper) planOf(r *row, images imageRows) engine.Plan {
	service, flag, ports := r.service(), r.Recipe.V.Flag, r.Ports.V
	plan := engine.Plan{Site: k.site, Run: r.Run, Internet: service.Internet}
	containers := service.Containers()
	// The flag goes where the author has a place for it, and only otherwise to the first container.
	hasPlace := slices.ContainsFunc(containers, takesFlag)
	setsVariable := flag != "" && service.FlagFile == "" && !service.FlagBuiltIn
	for i, given := range containers {
		c := engine.Container{Container: given, Published: map[int]int{}}
		c.Image, c.Env = images[imageName(given)].EngineName, map[string]string{}
		for name, value := range given.Env {
			c.Env[name] = strings.ReplaceAll(value, spec.FlagReference, flag)
		}
		if _, named := given.Env[spec.FlagVariable]; setsVariable && (named || i == 0 && !hasPlace) {
			c.Env[spec.FlagVariable] = flag
		}
		if i == 0 && flag != "" {
			c.FlagFile, c.Flag = service.FlagFile, flag
		}
		for _, listener := range given.Listeners() {
			c.Published[listener.Port], ports = ports[0], ports[1:]
		}
		plan.Containers = append(plan.Containers, c)
	}
	return plan
}

func takesFlag(c spec.Container) bool {
	for name, value := range c.Env {
		if name == spec.FlagVariable || strings.Contains(value, spec.FlagReference) {
			return true
		}
	}
	return false
}
