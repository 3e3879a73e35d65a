// Package docker runs services on one host through Docker's API, which Podman also serves. A run is a network and
// its containers, and package firewall keeps it apart from all else.
package docker

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/ctf/engine"
	"podium/internal/text/fault"
)

// Options say how runs are laid out on the host.
type Options struct {
	// Range holds every run's network.
	Range netip.Prefix
	// Bind is the address on which ports are published, or empty for all. Podman would take 0.0.0.0 for an address like any other.
	Bind string
	// OwnFirewall leaves the host's firewall to its operator.
	OwnFirewall bool
}

// Engine is one Docker or Podman host.
type Engine struct {
	api     engine.API
	options Options

	// guardedAt is the Unix time at which the firewall was last set, or 0 if the host may have lost it since.
	guardedAt atomic.Int64
	guarding  sync.Mutex

	mu sync.Mutex
	// networks holds the host's networks by their blocks, as they were at listedAt and with those made since.
	networks map[netip.Prefix]network
	listedAt time.Time
}

// Open returns the engine at unix:///PATH, or at tcp://HOST:PORT?certs=FOLDER. It asks nothing of it yet.
func Open(address *url.URL, options Options) (*Engine, error) {
	api, err := Connect(address)
	if err != nil {
		return nil, err
	}
	e := &Engine{api: api, options: options, networks: map[netip.Prefix]network{}}
	e.api.Transport = watchful{api.Transport, e}
	return e, nil
}

// Connect returns the bare API at such an address. Its paths name no version, so each engine answers in its own.
func Connect(address *url.URL) (engine.API, error) {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	transport := &http.Transport{DialContext: dialer.DialContext, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute}
	switch certs := address.Query().Get("certs"); {
	case address.Scheme == "unix" && address.Host == "" && address.Path != "":
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, "unix", address.Path)
		}
		return engine.API{Base: "http://engine", Transport: transport}, nil
	case address.Scheme == "tcp" && address.Port() != "" && certs != "":
		own, err := tls.LoadX509KeyPair(filepath.Join(certs, "cert.pem"), filepath.Join(certs, "key.pem"))
		authority, authorityErr := os.ReadFile(filepath.Join(certs, "ca.pem"))
		if err := cmp.Or(err, authorityErr); err != nil {
			return engine.API{}, fault.Invalid("invalid_engine", "The engine's certificates cannot be read: %s.", err.Error())
		}
		transport.TLSClientConfig = &tls.Config{Certificates: []tls.Certificate{own}, RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(authority)
		return engine.API{Base: "https://" + address.Host, Transport: transport}, nil
	}
	return engine.API{}, fault.Invalid("invalid_engine",
		"Write the address of Docker or Podman like unix:///var/run/docker.sock, or like tcp://HOST:2376?certs=FOLDER.")
}

// watchful notices that the engine has been away. Its host may have been started again, without the firewall.
type watchful struct {
	http.RoundTripper
	engine *Engine
}

func (w watchful) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.RoundTripper.RoundTrip(request)
	if err != nil && !errors.Is(err, context.Canceled) {
		w.engine.guardedAt.Store(0)
	}
	return response, err
}

type version struct {
	Components []struct{ Name, Version string }
	APIVersion string
	Os, Arch   string
}

// Check implements engine.Engine.
func (e *Engine) Check(ctx context.Context) (string, error) {
	var said version
	if err := e.api.Call(ctx, http.MethodGet, "/version", nil, &said); err != nil {
		return "", err
	}
	var info struct{ MemoryLimit, PidsLimit, CPUCfsQuota bool }
	if err := e.api.Call(ctx, http.MethodGet, "/info", nil, &info); err != nil {
		return "", err
	}
	name := "Docker"
	if len(said.Components) > 0 {
		name = said.Components[0].Name + " " + said.Components[0].Version
	}
	description := fmt.Sprintf("%s, API %s, %s/%s", name, said.APIVersion, said.Os, said.Arch)
	// Podman refuses a container whose limits it cannot set, where Docker only warns.
	if !strings.HasPrefix(name, "Podman") && (!info.MemoryLimit || !info.PidsLimit || !info.CPUCfsQuota) {
		return "", fmt.Errorf("%s cannot limit memory, processors and processes on its host", description)
	}
	return description, e.guard(ctx, guardLasts)
}

// Labelled returns the query that lists only what has a label.
func Labelled(label, value string) string {
	filters, _ := json.Marshal(map[string][]string{"label": {label + "=" + value}}) //nolint:errchkjson // It is plain data.
	return "filters=" + url.QueryEscape(string(filters))
}

type listedContainer struct {
	ID, State, Status string
	Names             []string
	Labels            map[string]string
}

func (e *Engine) containers(ctx context.Context, label, value string) (all []listedContainer, err error) {
	err = e.api.Call(ctx, http.MethodGet, "/containers/json?all=1&"+Labelled(label, value), nil, &all)
	return all, err
}

// List implements engine.Engine. It also keeps the firewall up.
func (e *Engine) List(ctx context.Context, site string) (map[string]int, error) {
	containers, err := e.containers(ctx, engine.SiteLabel, site)
	if err != nil {
		return nil, err
	}
	if err := e.guard(ctx, guardRenewal); err != nil {
		return nil, err
	}
	networks, err := e.knownNetworks(ctx)
	runs := map[string]int{}
	for _, one := range networks {
		if one.Labels[engine.SiteLabel] == site {
			runs[one.Labels[engine.RunLabel]] = 0
		}
	}
	for _, one := range containers {
		runs[one.Labels[engine.RunLabel]] += map[string]int{"running": 1}[one.State]
	}
	return runs, err
}

// Remove implements engine.Engine.
func (e *Engine) Remove(ctx context.Context, run string) error {
	containers, err := e.containers(ctx, engine.RunLabel, run)
	for _, one := range containers {
		err = errors.Join(err, e.removeContainer(ctx, one.ID))
	}
	if err != nil {
		return err
	}
	return e.removeNetwork(ctx, run)
}

func (e *Engine) removeContainer(ctx context.Context, name string) error {
	// Podman would wait ten seconds for the container to end by itself. One that has ended refuses this.
	_ = e.api.Call(ctx, http.MethodPost, "/containers/"+name+"/kill", nil, nil)
	return engine.UnlessGone(e.api.Call(ctx, http.MethodDelete, "/containers/"+name+"?force=1&v=1", nil, nil))
}
