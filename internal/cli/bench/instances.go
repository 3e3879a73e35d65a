package bench

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/cli/sample"
	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/docker"
	"podium/internal/ctf/instance"
)

// needsEngine names the measurement that is only made where an engine is given.
const needsEngine = "instances"

const instancePath = ctfPath + "/tasks/live/instance"

// liveContest has one challenge, of which each team starts an instance.
type liveContest struct {
	*ctf
	api   engine.API
	image string
	// foreign holds the networks that were there before.
	foreign []string
}

func (r *run) measureInstances() {
	address := must(url.Parse(r.Containers))
	if address.Scheme != "unix" {
		check(fmt.Errorf("%s is not the socket of an engine on this machine", r.Containers))
	}
	on, service := must(instance.Config{Containers: r.Containers}.Open()), sample.Service()
	r.say("building the sample")
	description := must(on.Engine.Check(r.ctx))
	service.Image = must(on.Engine.Provide(r.ctx, sample.Image(engine.RandomName()), io.Discard))
	defer func() { check(on.Engine.Discard(context.WithoutCancel(r.ctx), service.Image)) }()

	teams := r.sized(100)
	l := &liveContest{ctf: r.newCTF(size{teams, teams, teams}, "--containers", r.Containers), api: must(docker.Connect(address))}
	defer l.stop()
	l.image, l.foreign = service.Image, l.networks()
	flags := []object{{"value": "flag{[TEAM_HASH]}"}}
	l.post(ctfPath+"/challenges", object{"title": "Live", "label": "live", "flags": flags, "service": service})
	defer l.clear()
	l.start(0, 5*time.Millisecond)
	l.clear()

	var ours, started, answered []float64
	for i := range r.sized(15) {
		ours = append(ours, milliseconds(timed(func() { l.start((i+1)%teams, 5*time.Millisecond) })))
		l.clear()
		var id string
		started = append(started, milliseconds(timed(func() { id = l.startBare() })))
		answered = append(answered, started[i]+milliseconds(timed(func() { l.awaitBare(id) })))
		l.clear()
		r.say("%d of %d: %.0f against %.0f and %.0f ms", i+1, r.sized(15), ours[i], started[i], answered[i])
	}
	r.report(
		Row{Name: "instance", What: "From Start to an instance's first answer, against a bare create and start", Unit: "ms"}.
			of(ours, started).atMost(1.5).noting("%s", description),
		Row{Name: "instance-answer", What: "The same, against that bare container's first answer", Unit: "ms"}.of(ours, answered))
	r.measureRush(l)
}

// measureRush has every team press Start at once, while a visitor reads the board twenty times a second.
func (r *run) measureRush(l *liveContest) {
	var (
		over    atomic.Bool
		mu      sync.Mutex
		waits   []float64
		reading []float64
	)
	r.say("%d teams press Start", l.teams)
	together(func() {
		defer over.Store(true)
		spread(l.teams, l.teams, func(i int) {
			took := timed(func() { l.start(i, time.Second) })
			mu.Lock()
			defer mu.Unlock()
			waits = append(waits, took.Seconds())
		})
	}, func() {
		for ; !over.Load(); time.Sleep(50 * time.Millisecond) {
			reading = append(reading, milliseconds(timed(func() { l.visitor().board(1) })))
		}
	})
	l.clear()
	r.say("%d bare containers start", l.teams)
	bare := timed(func() { spread(4, l.teams, func(int) { l.startBare() }) })
	r.report(
		Row{Name: "instance-rush", What: fmt.Sprintf("Until all of %d teams that press Start at once have an answer", l.teams), Unit: "s"}.
			of([]float64{quantile(waits, 1)}, []float64{bare.Seconds()}).
			noting("half had theirs after %.1f s; the baseline starts four at a time", quantile(waits, 0.5)),
		Row{Name: "instance-rush-board", What: "The board meanwhile, 99th percentile", Unit: "ms", Podium: quantile(reading, 0.99)}.
			noting("all %d reads were answered, half within %.1f ms", len(reading), quantile(reading, 0.5)))
}

// start returns once Podium has said that a team's instance runs, and that has given the team a page.
func (l *liveContest) start(team int, between time.Duration) {
	status := call[instance.Status](l.team(team), http.MethodPost, instancePath, object{})
	for status.State != instance.Running {
		if !status.State.Live() {
			check(fmt.Errorf("an instance has %s: %s", status.State, status.Cause.Phrase()))
		}
		time.Sleep(between)
		status = call[instance.Status](l.team(team), http.MethodGet, instancePath, nil)
	}
	caller{ctx: l.ctx, url: status.Addresses[0].Text}.fetch(http.MethodGet, "/", nil)
}

// startBare makes the two calls that no platform can do without, and does not wait for an answer.
func (l *liveContest) startBare() (id string) {
	var made struct{ ID string }
	port := fmt.Sprint(sample.Service().Port, "/tcp")
	check(l.api.Call(l.ctx, http.MethodPost, "/containers/create", object{
		"Image": l.image, "Labels": object{bareLabel: l.image}, "ExposedPorts": object{port: object{}},
		"HostConfig": object{"NetworkMode": "bridge", "PortBindings": object{port: []object{{"HostIp": "127.0.0.1"}}}},
	}, &made))
	check(l.api.Call(l.ctx, http.MethodPost, "/containers/"+made.ID+"/start", nil, nil))
	return made.ID
}

// awaitBare returns once the sample's own program has started in a bare container, and given a page.
func (l *liveContest) awaitBare(id string) {
	var made struct {
		NetworkSettings struct {
			Ports map[string][]struct{ HostPort string }
		}
	}
	check(l.api.Call(l.ctx, http.MethodGet, "/containers/"+id+"/json", nil, &made))
	for _, published := range made.NetworkSettings.Ports {
		visitor := caller{ctx: l.ctx, url: "http://127.0.0.1:" + published[0].HostPort}
		l.run.until("a bare container", func() bool { return attempt(func() { visitor.fetch(http.MethodGet, "/", nil) }) == nil })
	}
}

const bareLabel = "podium.bench"

// clear stops all that the measurement has started, and waits until the engine is rid of it.
func (l *liveContest) clear() {
	for _, one := range call[struct{ Instances []instance.Listed }](l.caller, http.MethodGet, ctfPath+"/instances?limit=1000", nil).Instances {
		l.fetch(http.MethodDelete, fmt.Sprint("/api/v1", ctfPath, "/instances/", one.ID), nil)
	}
	var bare []struct{ ID string }
	check(l.api.Call(l.ctx, http.MethodGet, "/containers/json?all=1&"+docker.Labelled(bareLabel, l.image), nil, &bare))
	spread(4, len(bare), func(i int) {
		check(l.api.Call(l.ctx, http.MethodPost, "/containers/"+bare[i].ID+"/kill", nil, nil))
		check(l.api.Call(l.ctx, http.MethodDelete, "/containers/"+bare[i].ID+"?force=1", nil, nil))
	})
	l.run.until("the instances to be removed", func() bool {
		time.Sleep(500 * time.Millisecond)
		return !slices.ContainsFunc(l.networks(), func(name string) bool { return !slices.Contains(l.foreign, name) })
	})
}

func (l *liveContest) networks() (names []string) {
	var all []struct{ Name string }
	check(l.api.Call(l.ctx, http.MethodGet, "/networks", nil, &all))
	for _, one := range all {
		if strings.HasPrefix(one.Name, engine.Name("")) {
			names = append(names, one.Name)
		}
	}
	return names
}
