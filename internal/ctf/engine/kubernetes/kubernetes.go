// Package kubernetes runs services on a cluster. A run is a network policy, a secret, a pod and a service in one
// namespace, all of one name and one set of labels, so Podium needs no right outside that namespace.
package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"podium/internal/ctf/engine"
	"podium/internal/ctf/engine/docker"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Builder makes images for a cluster, which cannot build.
type Builder struct {
	*docker.Engine
	Repository *url.URL
}

// Engine is one namespace of a cluster.
type Engine struct {
	api       engine.API
	namespace string
	// builder is nil where every service must name a finished image.
	builder *Builder
}

// Open returns the engine at kubernetes://NAMESPACE/PATH-OF-KUBECONFIG. It asks nothing of it yet.
func Open(address *url.URL, builder *Builder) (*Engine, error) {
	api, namespace, err := connect(address.Path)
	if err != nil {
		return nil, fault.Invalid("invalid_engine", "The settings for Kubernetes cannot be used: %s.", err.Error())
	}
	namespace = cmp.Or(address.Host, namespace)
	if namespace == "" {
		return nil, fault.Invalid("invalid_engine", "Name the namespace for challenges, as in kubernetes://challenges.")
	}
	return &Engine{api: api, namespace: namespace, builder: builder}, nil
}

// kinds are what a run consists of. They are made in this order and removed in the reverse, so the policy covers all
// of the pod's life, and is there as long as anything else is.
var kinds = []string{policies, "secrets", "services", "pods"}

const policies = "networkpolicies"

func (e *Engine) path(kind string) string {
	if kind == policies {
		return "/apis/networking.k8s.io/v1/namespaces/" + e.namespace + "/" + kind
	}
	return "/api/v1/namespaces/" + e.namespace + "/" + kind
}

// Check implements engine.Engine. It has the cluster try a run without storing any of it.
func (e *Engine) Check(ctx context.Context) (string, error) {
	var said struct{ GitVersion string }
	if err := e.api.Call(ctx, http.MethodGet, "/version", nil, &said); err != nil {
		return "", err
	}
	trial := spec.Service{Container: spec.Container{Image: "trial"}}
	objects := describe(engine.Plan{Site: "trial", Run: "trial", Containers: []engine.Container{
		{Container: trial.Containers()[0], Published: map[int]int{1: 0}},
	}})
	for _, kind := range kinds {
		if err := e.api.Call(ctx, http.MethodPost, e.path(kind)+"?dryRun=All", objects[kind], nil); err != nil {
			return "", err
		}
	}
	_, err := e.List(ctx, "trial")
	return fmt.Sprintf("Kubernetes %s, namespace %s", said.GitVersion, e.namespace), err
}

// Provide implements engine.Engine. The cluster's nodes pull for themselves.
func (e *Engine) Provide(ctx context.Context, image engine.Image, log io.Writer) (string, error) {
	switch {
	case image.Build == nil:
		return image.Name, nil
	case e.builder == nil:
		return "", engine.ErrCannotBuild
	}
	return e.builder.Publish(ctx, image, e.builder.Repository, log)
}

// Discard implements engine.Engine. What was pushed stays in the repository.
func (e *Engine) Discard(ctx context.Context, name string) error {
	if e.builder == nil {
		return nil
	}
	return e.builder.Discard(ctx, name)
}

// Start implements engine.Engine. The kubelet starts again what has ended.
func (e *Engine) Start(ctx context.Context, plan engine.Plan) error {
	objects := describe(plan)
	for _, kind := range kinds {
		named := e.path(kind) + "/" + engine.Name(plan.Run)
		// A service that is there would be refused for its ports, before its name is looked at.
		var present pod
		err := e.api.Call(ctx, http.MethodGet, named, nil, &present)
		if err == nil && present.hasEnded() {
			err = e.api.Call(ctx, http.MethodDelete, named+"?gracePeriodSeconds=0", nil, nil)
		} else if err == nil {
			continue
		}
		if err = engine.UnlessGone(err); err == nil {
			err = e.api.Call(ctx, http.MethodPost, e.path(kind), objects[kind], nil)
		}
		if err != nil && !engine.HasStatus(err, http.StatusConflict) {
			return engine.NoteTakenPort(err)
		}
	}
	return nil
}

type pod struct {
	Metadata struct{ Labels map[string]string }
	Spec     struct{ Containers []struct{ Name string } }
	Status   struct {
		Phase, Message    string
		Conditions        []struct{ Message string }
		ContainerStatuses []containerStatus
	}
}

type containerStatus struct {
	State struct {
		Waiting struct{ Reason, Message string }
	}
}

// hasEnded is true of a pod that its node has given up, as in an eviction.
func (p pod) hasEnded() bool { return p.Status.Phase == "Failed" || p.Status.Phase == "Succeeded" }

func (s containerStatus) keepsFailing() bool {
	reasons := []string{"CrashLoopBackOff", "ImagePullBackOff", "InvalidImageName", "CreateContainerError"}
	return slices.Contains(reasons, s.State.Waiting.Reason)
}

// List implements engine.Engine. A pod counts as ended without its policy or its service, so that those are made again too.
func (e *Engine) List(ctx context.Context, site string) (map[string]int, error) {
	runs, parts := map[string]int{}, map[string]int{}
	// Listing the secrets would fetch every flag.
	needed := []string{policies, "services", "pods"}
	for _, kind := range needed {
		var listed struct{ Items []pod }
		query := "?labelSelector=" + url.QueryEscape(engine.SiteLabel+"="+site)
		if err := e.api.Call(ctx, http.MethodGet, e.path(kind)+query, nil, &listed); err != nil {
			return nil, err
		}
		for _, one := range listed.Items {
			run := one.Metadata.Labels[engine.RunLabel]
			parts[run]++
			runs[run] = len(one.Spec.Containers)
			if parts[run] < len(needed) || one.hasEnded() || slices.ContainsFunc(one.Status.ContainerStatuses, containerStatus.keepsFailing) {
				runs[run] = 0
			}
		}
	}
	return runs, nil
}

// Log implements engine.Engine. It begins with what the cluster says of a pod that does not run.
func (e *Engine) Log(ctx context.Context, run string) (string, error) {
	var present pod
	named := e.path("pods") + "/" + engine.Name(run)
	if err := e.api.Call(ctx, http.MethodGet, named, nil, &present); err != nil {
		return "", engine.UnlessGone(err)
	}
	said := []string{present.Status.Phase, present.Status.Message}
	for _, condition := range present.Status.Conditions {
		said = append(said, condition.Message)
	}
	for _, status := range present.Status.ContainerStatuses {
		said = append(said, status.State.Waiting.Reason, status.State.Waiting.Message)
	}
	all := strings.Join(slices.DeleteFunc(said, func(line string) bool { return line == "" }), "\n") + "\n"
	for _, container := range present.Spec.Containers {
		log := engine.Tail{Most: engine.LogBytes}
		lines, err := e.api.Stream(ctx, http.MethodGet, fmt.Sprintf("%s/log?container=%s&tailLines=%d", named, container.Name, engine.LogLines),
			nil, nil)
		if err == nil {
			_, err = io.Copy(&log, lines)
			lines.Close()
		}
		if err != nil {
			fmt.Fprintln(&log, err)
		}
		text, _ := log.Text()
		all += "== " + container.Name + "\n" + text
	}
	return all, nil
}

// Remove implements engine.Engine. While the pod is still ending it leaves the policy, which List then names again.
func (e *Engine) Remove(ctx context.Context, run string) error {
	for _, kind := range slices.Backward(kinds) {
		if kind == policies {
			if err := e.api.Call(ctx, http.MethodGet, e.path("pods")+"/"+engine.Name(run), nil, nil); !engine.HasStatus(err, http.StatusNotFound) {
				return err
			}
		}
		named := e.path(kind) + "/" + engine.Name(run)
		if err := engine.UnlessGone(e.api.Call(ctx, http.MethodDelete, named, nil, nil)); err != nil {
			return err
		}
	}
	return nil
}
