package pages

import (
	"slices"

	"podium/internal/ctf/instance"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/services", route.Observer, "jury-services", p.loadServices).
			in(juryMenu, settingUp+30, locale.Say("Services")).when(p.hasFlagTask)
		addPanel(p, "desk", 6, route.Observer, "services", p.loadServiceHealth)
		addPanel(p, "challenge-editor", 10, route.ProblemEditor, "service-form", func(c *route.Call) (*serviceFormData, error) {
			service, err := p.Challenges.ServiceOf(c, c.Problem)
			return &serviceFormData{Service: service, HasEngine: p.Instances.HasEngine()}, err
		})
	})
}

type serviceFormData struct {
	Service   spec.Service
	HasEngine bool
}

type servicesData struct {
	instance.Overview
	Instances []instance.Listed
	Next      int64
	// Builds and Logs are those that the address asks for, if any.
	Builds []instance.BuildLog
	Logs   *instance.Logs
}

func (p *pages) loadServices(c *route.Call) (*servicesData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	data := &servicesData{}
	if data.Overview, err = p.Instances.Overview(c, c.Seat); err != nil {
		return nil, err
	}
	if data.Instances, data.Next, err = p.Instances.List(c, c.Seat, page); err != nil {
		return nil, err
	}
	data.Instances = slices.DeleteFunc(data.Instances, func(one instance.Listed) bool { return !one.PerTeam })
	if label := c.Query("build"); label != "" {
		data.Builds, err = p.Instances.BuildLogs(c, c.Seat, label)
		return data, err
	}
	id, err := c.Number("log")
	if id != 0 {
		data.Logs = new(instance.Logs)
		*data.Logs, err = p.Instances.Logs(c, c.Seat, id)
	}
	return data, err
}

type serviceHealthData struct {
	Trouble string
	// Broken holds the labels of the tasks that players cannot use.
	Broken              []string
	Up, Running, Queued int
}

func (p *pages) loadServiceHealth(c *route.Call) (*serviceHealthData, error) {
	overview, err := p.Instances.Overview(c, c.Seat)
	if !overview.Engine || len(overview.Services) == 0 || c.Seat.IsOver() {
		return nil, err
	}
	data := &serviceHealthData{Trouble: overview.Trouble}
	for _, service := range overview.Services {
		data.Running, data.Queued = data.Running+service.Running, data.Queued+service.Queued
		if service.Shared != nil && service.Shared.State == instance.Running {
			data.Up++
		} else if service.IsDown() || service.Image == instance.ImageFailed || !service.Allowed {
			data.Broken = append(data.Broken, service.Task)
		}
	}
	return data, err
}
