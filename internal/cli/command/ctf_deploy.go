package command

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"podium/internal/ctf/instance"
	"podium/internal/text/fault"
	"podium/internal/transfer/importing"
)

// deployment follows the builds that a sync has caused. They are the server's, and go on if the command is ended.
type deployment struct {
	api     remote
	contest string
	quiet   bool
	// waiting holds the labels of the tasks whose images are not made yet, of total.
	waiting []string
	total   int
	failed  int
	// printed is how much of each container's log has been shown.
	printed map[string]int
}

func (c *ctfSyncCommand) deploy(ctx context.Context, api remote, before instance.Overview, synced []importing.SyncedChallenge) error {
	d := &deployment{api: api, contest: contestPath(c.Contest), quiet: c.JSON, printed: map[string]int{}}
	var labels []string
	for _, one := range synced {
		if one.HasService {
			labels = append(labels, one.Label)
		} else if one.ServiceRefused {
			d.failed++
		}
	}
	if !before.Engine {
		if len(labels) > 0 {
			slog.Warn("the server has no engine for containers, so nothing is deployed", "services", len(labels))
		}
		return nil
	}
	if err := api.Call(ctx, http.MethodPost, d.contest+"/services/build", struct{}{}, nil); err != nil {
		return err
	}
	services, err := d.services(ctx)
	for i := 0; i < len(services) && err == nil; i++ {
		service := services[i]
		if !slices.Contains(labels, service.Task) {
			continue
		}
		if !slices.ContainsFunc(before.Services, func(old instance.Summary) bool {
			return old.Edition == service.Edition && old.Image == instance.ImageReady
		}) {
			d.waiting, d.total = append(d.waiting, service.Task), d.total+1
		}
		if !service.Allowed && c.AllowPrivileges {
			err = api.Call(ctx, http.MethodPut, d.servicePath(service)+"/privileges", map[string]string{"privileges": service.Privileges}, nil)
		} else if !service.Allowed {
			slog.Warn("it does not run until an administrator allows its privileges, on the page Services or with --allow-privileges",
				"task", service.Task)
		}
	}
	for len(d.waiting) > 0 && err == nil {
		err = keepTrying(ctx, func() error { return d.look(ctx) })
	}
	if err == nil && d.failed > 0 {
		return fault.Invalid("services_failed", "Services that were refused or could not be built: %d.", d.failed)
	}
	return err
}

func (d *deployment) servicePath(service instance.Summary) string {
	return d.contest + "/tasks/" + url.PathEscape(service.Task) + "/service"
}

func (d *deployment) services(ctx context.Context) ([]instance.Summary, error) {
	var overview instance.Overview
	if err := d.api.get(ctx, d.contest+"/services", &overview); err != nil {
		return nil, err
	}
	if overview.Over {
		return nil, nil
	}
	if overview.Trouble != "" {
		return nil, fault.Conflict("engine_unusable", "The engine cannot be used: %s", overview.Trouble)
	}
	return overview.Services, nil
}

// look shows what has been built since the last time.
func (d *deployment) look(ctx context.Context) error {
	services, err := d.services(ctx)
	if err != nil {
		return err
	}
	// A task that has been withdrawn or has lost its service is built no further.
	d.waiting = slices.DeleteFunc(d.waiting, func(label string) bool {
		return !slices.ContainsFunc(services, func(service instance.Summary) bool { return service.Task == label })
	})
	for _, service := range services {
		at := slices.Index(d.waiting, service.Task)
		if at < 0 || service.Image == instance.ImageWaiting {
			continue
		}
		if err := d.printLogs(ctx, service); err != nil {
			return err
		}
		if service.Image == instance.ImageBuilding {
			continue
		}
		d.waiting = slices.Delete(d.waiting, at, at+1)
		slog.Info("images", "done", d.total-len(d.waiting), "of", d.total)
		if service.Image == instance.ImageFailed {
			d.failed++
			slog.Error("its image could not be built or fetched", "task", service.Task)
		} else if !d.quiet {
			fmt.Println("built", oneLine(service.Task))
		}
	}
	return pause(ctx, 300*time.Millisecond)
}

func (d *deployment) printLogs(ctx context.Context, service instance.Summary) error {
	var logs struct{ Images []instance.BuildLog }
	err := d.api.get(ctx, d.servicePath(service)+"/images", &logs)
	for _, image := range logs.Images {
		name := service.Task + "/" + image.Container
		for line := range strings.Lines(image.Log[min(max(0, d.printed[name]-image.Dropped), len(image.Log)):]) {
			fmt.Fprintf(os.Stderr, "%s | %s\n", oneLine(name), oneLine(strings.TrimRight(line, "\r\n")))
		}
		d.printed[name] = image.Dropped + len(image.Log)
	}
	return err
}
