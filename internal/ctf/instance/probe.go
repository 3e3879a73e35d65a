package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"podium/internal/model/spec"
)

const (
	probePatience = 5 * time.Second
	// silence is how long a connection must stay open to count. Docker's proxy accepts one and closes it at once if
	// nothing listens behind it.
	silence = 100 * time.Millisecond
)

// probes follow no redirect and use no proxy, so a container that players own cannot send this server anywhere.
var probes = &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10}

// Probe says why a service does not answer at its public ports, or nothing if it does at all of them.
func (d *Deployment) Probe(ctx context.Context, service *spec.Service, ports []int) error {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	path := service.HealthPath
	for _, one := range addresses(service, d.ProbeHost, ports) {
		var err error
		if at := net.JoinHostPort(one.Host, strconv.Itoa(one.Port)); one.IsLink() {
			err, path = probeHTTP(ctx, at, path), ""
		} else {
			err = probeTCP(ctx, at)
		}
		if err != nil {
			return fmt.Errorf("port %d of %s does not answer: %w", one.inside, one.Container, err)
		}
	}
	return nil
}

func probeHTTP(ctx context.Context, at, healthPath string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+at+cmp.Or(healthPath, "/"), nil)
	if err != nil {
		return err
	}
	response, err := probes.RoundTrip(request)
	if err != nil {
		return err
	}
	response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError || healthPath != "" && response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s gives status %d", request.URL.Path, response.StatusCode)
	}
	return nil
}

func probeTCP(ctx context.Context, at string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", at)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return err
	}
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	return nil
}
