package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"time"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/firewall"
	"podium/internal/ctf/engine/ownimage"
	"podium/internal/model/spec"
)

const (
	// guardLasts bounds how long a host stays open after something else has flushed its rules.
	guardLasts = time.Minute
	// guardRenewal has a survey set the rules before they are due, so that no player's start waits for that.
	guardRenewal = 45 * time.Second
	guardImage   = "localhost/podium-firewall:" + firewall.Edition
)

// guard sets the host's firewall, unless that was done within a time. No container starts while it fails.
func (e *Engine) guard(ctx context.Context, within time.Duration) error {
	if e.options.OwnFirewall {
		return nil
	}
	// While the rules are only being renewed, others need not wait.
	if e.guardedAt.Load() == 0 {
		e.guarding.Lock()
	} else if !e.guarding.TryLock() {
		return nil
	}
	defer e.guarding.Unlock()
	if time.Since(time.Unix(e.guardedAt.Load(), 0)) < within {
		return nil
	}
	if err := e.runGuard(ctx); err != nil {
		e.guardedAt.Store(0)
		return fmt.Errorf("the firewall that keeps instances apart was not set: %w", err)
	}
	e.guardedAt.Store(time.Now().Unix())
	return nil
}

func (e *Engine) runGuard(ctx context.Context) error {
	if err := e.provideGuard(ctx); err != nil {
		return err
	}
	// The name is that of the range, so whatever a node that was killed left of this is removed here.
	name := "podium-firewall-" + spec.Digest(e.options.Range)[:8]
	if err := e.removeContainer(ctx, name); err != nil {
		return err
	}
	err := e.api.Call(ctx, http.MethodPost, "/containers/create?name="+name, engine.Object{
		"Image": guardImage, "Cmd": []string{e.options.Range.String()},
		"HostConfig": engine.Object{"NetworkMode": "host", "CapDrop": []string{"ALL"}, "CapAdd": []string{"NET_ADMIN"}, "LogConfig": boundedLog},
	}, nil)
	if err == nil {
		err = e.api.Call(ctx, http.MethodPost, "/containers/"+name+"/start", nil, nil)
	}
	var ended struct{ StatusCode int }
	if err == nil {
		err = e.api.Call(ctx, http.MethodPost, "/containers/"+name+"/wait", nil, &ended)
	}
	if err == nil && ended.StatusCode != 0 {
		log, _ := e.containerLog(ctx, name)
		err = fmt.Errorf("status %d: %s", ended.StatusCode, strings.TrimSpace(log))
	}
	return errors.Join(err, e.removeContainer(ctx, name))
}

func (e *Engine) provideGuard(ctx context.Context) error {
	if has, err := e.hasImage(ctx, guardImage); has || err != nil {
		return err
	}
	var said version
	if err := e.api.Call(ctx, http.MethodGet, "/version", nil, &said); err != nil {
		return err
	}
	if said.Os != runtime.GOOS || said.Arch != runtime.GOARCH {
		return fmt.Errorf("run podium doctor --containers once with a Podium for the engine's %s/%s", said.Os, said.Arch)
	}
	return e.build(ctx, guardImage, ownimage.Image("", firewall.Role), io.Discard)
}
