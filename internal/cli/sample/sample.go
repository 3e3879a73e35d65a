// Package sample is a small web challenge that needs no image from elsewhere, since its program is Podium's own. The
// demo offers it, and the commands doctor and bench try engines with it.
package sample

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/ownimage"
	"podium/internal/model/spec"
)

const (
	role = "sample"
	port = 8080
)

// Service returns the challenge's service, without its image.
func Service() *spec.Service {
	return &spec.Service{Container: spec.Container{Listener: spec.Listener{Port: port, Protocol: spec.HTTP}, MemoryMB: 128}, PerTeam: true}
}

// Image returns its image, for an engine to build under a site's name.
func Image(site string) engine.Image { return ownimage.Image(site, role) }

func init() {
	if !ownimage.Plays(role) {
		return
	}
	pages := http.NewServeMux()
	for pattern, text := range map[string]string{
		"GET /{$}":            "<!doctype html><title>Staff only</title><h1>Staff only</h1><p>Even the robots are told to keep out.",
		"GET /robots.txt":     "User-agent: *\nDisallow: /broom-cupboard\n",
		"GET /broom-cupboard": "Behind the brooms: " + os.Getenv(spec.FlagVariable) + "\n",
	} {
		pages.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			fmt.Println(r.Method, r.URL.Path)
			_, _ = io.WriteString(w, text)
		})
	}
	server := &http.Server{Addr: fmt.Sprint(":", port), Handler: pages, ReadHeaderTimeout: 10 * time.Second}
	fmt.Fprintln(os.Stderr, server.ListenAndServe())
	os.Exit(1)
}
