package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"podium/internal/cli/sample"
	"podium/internal/ctf/engine"
	"podium/internal/ctf/instance"
	"podium/internal/text/fault"
)

// checkServices does with a sample what a server would do with a challenge, if an engine is named.
func checkServices(ctx context.Context, config instance.Config) error {
	on, err := config.Open()
	if on == nil || err != nil {
		return err
	}
	broken := fault.Unavailable("engine_broken", "The engine cannot run challenges. The line marked FAILED says why.")
	description, err := on.Engine.Check(ctx)
	if err != nil {
		report("FAILED", "engine", err.Error())
		return broken
	}
	report("ok", "engine", description)
	took, err := trySample(ctx, on)
	switch {
	case errors.Is(err, engine.ErrCannotBuild):
		report("absent", "instance", err.Error())
	case err != nil:
		report("FAILED", "instance", err.Error())
		return broken
	default:
		report("ok", "instance", fmt.Sprintf("a sample was built, and answered at %s after %s", on.ProbeHost, took.Round(time.Millisecond)))
	}
	return nil
}

func trySample(ctx context.Context, on *instance.Deployment) (took time.Duration, err error) {
	name, service, port := engine.RandomName(), sample.Service(), on.FirstPort+rand.N(on.LastPort-on.FirstPort+1)
	if service.Image, err = on.Engine.Provide(ctx, sample.Image(name), io.Discard); err != nil {
		return 0, err
	}
	defer func() {
		afterwards := context.WithoutCancel(ctx)
		err = errors.Join(err, on.Engine.Remove(afterwards, name), on.Engine.Discard(afterwards, service.Image))
	}()
	began := time.Now()
	container := engine.Container{Container: service.Containers()[0], Published: map[int]int{service.Port: port}}
	if err := on.Engine.Start(ctx, engine.Plan{Site: name, Run: name, Containers: []engine.Container{container}}); err != nil {
		return 0, err
	}
	for {
		err := on.Probe(ctx, service, []int{port})
		if err == nil || time.Since(began) > time.Minute || pause(ctx, 50*time.Millisecond) != nil {
			return time.Since(began), err
		}
	}
}
