package docker

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/firewall"
)

var boundedLog = engine.Object{"Type": "json-file", "Config": map[string]string{"max-size": "4m"}}

// Start implements engine.Engine.
func (e *Engine) Start(ctx context.Context, plan engine.Plan) error {
	if err := e.guard(ctx, guardLasts); err != nil {
		// It is no fault of the plan, so the caller may wait.
		return fmt.Errorf("%w: %w", engine.ErrAway, err)
	}
	block, err := e.makeNetwork(ctx, plan)
	if err != nil {
		return err
	}
	// The first is the one that needs the others.
	for index, container := range slices.Backward(plan.Containers) {
		name := engine.Name(plan.Run) + "-" + container.Name
		if err := e.makeContainer(ctx, name, e.describe(plan, index, block), container); err != nil {
			return err
		}
		if err := e.api.Call(ctx, http.MethodPost, "/containers/"+name+"/start", nil, nil); err != nil {
			return engine.NoteTakenPort(err)
		}
	}
	return nil
}

func (e *Engine) makeContainer(ctx context.Context, name string, description engine.Object, container engine.Container) error {
	// Engines differ in how they refuse a name that is taken, so the refusal is followed by a look.
	if refusal := e.api.Call(ctx, http.MethodPost, "/containers/create?name="+name, description, nil); refusal != nil {
		var present struct{ State struct{ Running bool } }
		switch err := e.api.Call(ctx, http.MethodGet, "/containers/"+name+"/json", nil, &present); {
		case engine.HasStatus(err, http.StatusNotFound) && engine.HasStatus(refusal, http.StatusNotFound):
			return fmt.Errorf("%w: %w", engine.ErrNoImage, refusal)
		case engine.HasStatus(err, http.StatusNotFound):
			return refusal
		// What players may be changing at this moment is never written to.
		case err != nil || present.State.Running:
			return err
		}
	}
	if container.FlagFile == "" {
		return nil
	}
	return e.writeFlag(ctx, name, container)
}

func (e *Engine) describe(plan engine.Plan, index int, block netip.Prefix) engine.Object {
	c, network := plan.Containers[index], engine.Name(plan.Run)
	var hosts, variables []string
	for i, other := range plan.Containers {
		for _, name := range append([]string{other.Name}, other.Aliases...) {
			hosts = append(hosts, name+":"+firewall.Member(block, i).String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		variables = append(variables, name+"="+c.Env[name])
	}
	exposed, bindings, inMemory := engine.Object{}, engine.Object{}, map[string]string{}
	for inside, public := range c.Published {
		port := fmt.Sprint(inside, "/tcp")
		exposed[port], bindings[port] = engine.Object{}, []engine.Object{{"HostIp": e.options.Bind, "HostPort": strconv.Itoa(public)}}
	}
	for _, folder := range c.Tmpfs {
		inMemory[folder] = "rw,exec,mode=1777"
	}
	host := engine.Object{
		"NetworkMode": network, "ExtraHosts": hosts, "PortBindings": bindings, "Tmpfs": inMemory, "ReadonlyRootfs": c.ReadOnly,
		"Memory": c.MemoryMB << 20, "MemorySwap": c.MemoryMB << 20, "NanoCpus": int64(c.CPUs * 1e9), "PidsLimit": c.Processes,
		"Privileged": c.Privileged, "CapAdd": c.Capabilities, "CapDrop": c.Dropped(), "SecurityOpt": securityOptions(c), "LogConfig": boundedLog,
		// The firewall is for IPv4, and a bridge has a link-local address in IPv6.
		"Sysctls": map[string]string{"net.ipv6.conf.all.disable_ipv6": "1", "net.ipv6.conf.default.disable_ipv6": "1"},
	}
	if !plan.Internet {
		// Docker would pass lookups on from the host's own network, which is a way out.
		host["Dns"] = []string{"127.0.0.1"}
	}
	address := engine.Object{"IPAMConfig": engine.Object{"IPv4Address": firewall.Member(block, index).String()}}
	return engine.Object{
		"Image": c.Image, "Labels": plan.Labels(), "Env": variables, "Entrypoint": c.Entrypoint, "Cmd": c.Command, "User": c.User,
		"WorkingDir": c.WorkingDir, "ExposedPorts": exposed, "HostConfig": host,
		"NetworkingConfig": engine.Object{"EndpointsConfig": engine.Object{network: address}},
	}
}

func securityOptions(c engine.Container) (options []string) {
	if c.Unconfined {
		options = append(options, "seccomp=unconfined", "apparmor=unconfined")
	}
	if c.NoNewPrivileges {
		options = append(options, "no-new-privileges")
	}
	return options
}

// writeFlag keeps the owner and the permissions of a file that the image has in that place, which a challenge may rely on.
func (e *Engine) writeFlag(ctx context.Context, name string, c engine.Container) error {
	archive, header := "/containers/"+name+"/archive?", tar.Header{Name: c.FlagFile[1:], Mode: 0o444, Size: int64(len(c.Flag) + 1)}
	present, err := e.api.Stream(ctx, http.MethodGet, archive+"path="+url.QueryEscape(c.FlagFile), nil, nil)
	if err == nil {
		if old, err := tar.NewReader(present).Next(); err == nil && old.Typeflag == tar.TypeReg {
			header.Mode, header.Uid, header.Gid = old.Mode, old.Uid, old.Gid
		}
		present.Close()
	} else if !engine.HasStatus(err, http.StatusNotFound) {
		return err
	}
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	if err := writer.WriteHeader(&header); err != nil {
		return err
	}
	fmt.Fprintln(writer, c.Flag)
	if err := writer.Close(); err != nil {
		return err
	}
	return e.api.Call(ctx, http.MethodPut, archive+"path=/&copyUIDGID=false", &packed, nil)
}
