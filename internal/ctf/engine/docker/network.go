package docker

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/firewall"
)

// networksLast is how long a list of the networks is used. Podman inspects every container to make one.
const networksLast = 30 * time.Second

type network struct {
	Name   string
	Labels map[string]string
	IPAM   struct{ Config []struct{ Subnet string } }
}

func (n network) block() (block netip.Prefix) {
	if len(n.IPAM.Config) > 0 {
		block, _ = netip.ParsePrefix(n.IPAM.Config[0].Subnet)
	}
	return block
}

func (e *Engine) knownNetworks(ctx context.Context) ([]network, error) {
	e.mu.Lock()
	known, fresh := slices.Collect(maps.Values(e.networks)), time.Since(e.listedAt) < networksLast
	e.mu.Unlock()
	if fresh {
		return known, nil
	}
	var listed []network
	if err := e.api.Call(ctx, http.MethodGet, "/networks", nil, &listed); err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.networks)
	for _, one := range listed {
		e.networks[one.block()] = one
	}
	e.listedAt = time.Now()
	return listed, nil
}

// makeNetwork returns the block of a run's network, making that if need be. The engine refuses a block that is taken.
func (e *Engine) makeNetwork(ctx context.Context, plan engine.Plan) (netip.Prefix, error) {
	const tries = 5
	name := engine.Name(plan.Run)
	e.mu.Lock()
	free := slices.DeleteFunc(firewall.Blocks(e.options.Range, plan.Internet), func(block netip.Prefix) bool {
		return e.networks[block].Name != ""
	})
	e.mu.Unlock()
	failure := errors.New("every network of --instance-range is in use")
	for _, block := range free[:min(tries, len(free))] {
		// Without a driver's name Podman starts no name server, through which a container could reach the world.
		failure = e.api.Call(ctx, http.MethodPost, "/networks/create", engine.Object{
			"Name": name, "CheckDuplicate": true, "EnableIPv6": false, "Labels": plan.Labels(),
			"IPAM": engine.Object{"Config": []engine.Object{{"Subnet": block.String(), "Gateway": block.Addr().Next().String()}}},
		}, nil)
		if failure == nil {
			e.mu.Lock()
			e.networks[block] = network{Name: name, Labels: plan.Labels()}
			e.mu.Unlock()
			return block, nil
		}
		var present network
		if err := e.api.Call(ctx, http.MethodGet, "/networks/"+name, nil, &present); !engine.HasStatus(err, http.StatusNotFound) {
			return present.block(), err
		}
	}
	return netip.Prefix{}, failure
}

func (e *Engine) removeNetwork(ctx context.Context, run string) error {
	if err := engine.UnlessGone(e.api.Call(ctx, http.MethodDelete, "/networks/"+engine.Name(run), nil, nil)); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.networks, func(_ netip.Prefix, one network) bool { return one.Name == engine.Name(run) })
	return nil
}
