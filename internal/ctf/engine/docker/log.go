package docker

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"podium/internal/ctf/engine"
)

// Log implements engine.Engine.
func (e *Engine) Log(ctx context.Context, run string) (string, error) {
	containers, err := e.containers(ctx, engine.RunLabel, run)
	slices.SortFunc(containers, func(a, b listedContainer) int { return slices.Compare(a.Names, b.Names) })
	var all strings.Builder
	for _, one := range containers {
		log, err := e.containerLog(ctx, one.ID)
		if err != nil {
			return all.String(), err
		}
		fmt.Fprintf(&all, "== %s: %s\n%s\n", strings.TrimPrefix(strings.Join(one.Names, ""), "/"+engine.Name(run)+"-"), one.Status, log)
	}
	return all.String(), err
}

// containerLog joins the frames of both outputs. Each has eight bytes before it, which end with its length.
func (e *Engine) containerLog(ctx context.Context, name string) (string, error) {
	path := fmt.Sprintf("/containers/%s/logs?stdout=1&stderr=1&tail=%d", name, engine.LogLines)
	frames, err := e.api.Stream(ctx, http.MethodGet, path, nil, nil)
	if err != nil {
		return "", err
	}
	defer frames.Close()
	log := engine.Tail{Most: engine.LogBytes}
	for header := make([]byte, 8); err == nil; {
		if _, err = io.ReadFull(frames, header); err == nil {
			_, err = io.CopyN(&log, frames, int64(binary.BigEndian.Uint32(header[4:])))
		}
	}
	text, _ := log.Text()
	return text, nil
}
