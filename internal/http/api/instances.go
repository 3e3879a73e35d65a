package api

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/ctf/instance"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		a.registerOwnInstance()
		a.registerServices()
		const service = " /problems/{problem}/challenge/service"
		handlePatch(a, "PATCH"+service, route.ProblemEditor, "Give a challenge a service, or change it",
			func(c *route.Call) (spec.Service, error) { return a.Challenges.ServiceOf(c, c.Problem) },
			func(c *route.Call, changed spec.Service) error {
				return a.Challenges.SetService(c, c.User, c.Problem, &changed)
			})
		handle(a, "DELETE"+service, route.ProblemEditor, "Take a challenge's service away", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Challenges.SetService(c, c.User, c.Problem, nil)
		})
	})
}

func (a *api) registerOwnInstance() {
	const own = " /contests/{contest}/tasks/{label}/instance"
	type action func(context.Context, *contest.Seat, string) (*instance.Status, error)
	withBody := func(do action) func(*route.Call, nothing) (*instance.Status, error) {
		return func(c *route.Call, _ nothing) (*instance.Status, error) { return do(c, c.Seat, c.Path("label")) }
	}
	without := func(do action) func(*route.Call, *nothing) (*instance.Status, error) {
		return func(c *route.Call, _ *nothing) (*instance.Status, error) { return do(c, c.Seat, c.Path("label")) }
	}
	handle(a, "GET"+own, route.Reader, "Read the caller's instance of a task, or the one that all share", without(a.Instances.Status))
	handleBody(a, "POST"+own, route.Participant, "Start the team's instance, unless it has one", withBody(a.Instances.Start))
	handleBody(a, "POST"+own+"/extend", route.Participant, "Give the team's instance its whole time again", withBody(a.Instances.Extend))
	handleBody(a, "POST"+own+"/restart", route.Participant, "Replace the team's instance with a fresh one", withBody(a.Instances.Restart))
	handle(a, "DELETE"+own, route.Participant, "Stop the team's instance", without(a.Instances.Stop))
}

type instanceList struct {
	Instances []instance.Listed `json:"instances"`
	More
}

type buildLogs struct {
	Images []instance.BuildLog `json:"images"`
}

type privilegesBody struct {
	Privileges string `json:"privileges,omitempty" doc:"As the list of services gave it. A service that has changed since is refused."`
}

func (a *api) registerServices() {
	const host = " /contests/{contest}"
	handle(a, "GET"+host+"/services", route.Observer, "List the services, with their images and their health",
		func(c *route.Call, _ *nothing) (instance.Overview, error) { return a.Instances.Overview(c, c.Seat) })
	handlePatch(a, "PATCH"+host+"/services", route.Judge, "Change how many instances a team may have, or for how long",
		func(c *route.Call) (instance.Rules, error) { return a.Instances.Rules(c, c.Seat.ID) },
		func(c *route.Call, rules instance.Rules) error { return a.Instances.SetRules(c, c.Seat, rules) })
	handleBody(a, "POST"+host+"/services/build", route.Judge, "Try the images that have failed once more",
		func(c *route.Call, _ nothing) (nothing, error) { return nothing{}, a.Instances.BuildAgain(c, c.Seat) })
	handle(a, "GET"+host+"/tasks/{label}/service/images", route.Observer, "Read the logs of a service's builds",
		func(c *route.Call, _ *nothing) (buildLogs, error) {
			logs, err := a.Instances.BuildLogs(c, c.Seat, c.Path("label"))
			return buildLogs{logs}, err
		})
	handleBody(a, "PUT"+host+"/tasks/{label}/service/privileges", route.Judge, "Allow a service its privileges, as an administrator",
		func(c *route.Call, body privilegesBody) (nothing, error) {
			return nothing{}, a.Instances.Allow(c, c.Seat, c.Path("label"), body.Privileges, true)
		})
	handle(a, "DELETE"+host+"/tasks/{label}/service/privileges", route.Judge, "Take a service's privileges back, as an administrator",
		func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Instances.Allow(c, c.Seat, c.Path("label"), "", false)
		})

	handle(a, "GET"+host+"/instances", route.Observer, "List the instances that have not been stopped",
		func(c *route.Call, page *db.Page) (instanceList, error) {
			all, next, err := a.Instances.List(c, c.Seat, *page)
			return instanceList{orEmpty(all), moreAfter(next)}, err
		})
	handle(a, "GET"+host+"/instances/{id}/log", route.Observer, "Read what an instance has written",
		func(c *route.Call, _ *nothing) (instance.Logs, error) { return a.Instances.Logs(c, c.Seat, c.ID("id")) })
	handleBody(a, "POST"+host+"/instances/{id}/restart", route.Judge, "Replace an instance with a fresh one",
		func(c *route.Call, _ nothing) (nothing, error) {
			return nothing{}, a.Instances.RestartByJury(c, c.Seat, c.ID("id"))
		})
	handle(a, "DELETE"+host+"/instances/{id}", route.Judge, "Stop a team's instance",
		func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Instances.StopByJury(c, c.Seat, c.ID("id"))
		})
}
