package checklist

import (
	"context"
	"slices"
	"strings"

	"podium/internal/ctf/instance"
	"podium/internal/text/locale"
)

func (i *inspection) checkEngine(ctx context.Context) (err error) {
	if i.services, err = i.instances.Overview(ctx, i.seat); err != nil || !i.services.Engine || len(i.services.Services) == 0 {
		return err
	}
	if i.services.Trouble != "" {
		i.find(Error, "engine_unusable", i.juryPage("services"), locale.Say("The engine cannot be used: %s", i.services.Trouble))
	}
	if i.services.Unguarded {
		i.find(Warning, "instances_unguarded", "", locale.Say("Podium's firewall is off, so only the operator's own keeps instances apart."))
	}
	return nil
}

func (t taskCheck) checkService() {
	challenge := t.revision.Challenge
	if challenge == nil {
		return
	}
	texts := []string{challenge.Connection}
	for _, statement := range t.problem.Statements {
		texts = append(texts, statement.Markdown)
	}
	for _, hint := range challenge.Hints {
		texts = append(texts, hint.Markdown)
	}
	if left := t.instances.Unfilled(strings.Join(texts, "\n"), challenge.Service); left != "" {
		t.find(Error, "placeholder_left", t.editor(), locale.Say("Players would see the placeholder %s, which no service fills.", left))
	}
	at := slices.IndexFunc(t.services.Services, func(service instance.Summary) bool { return service.Task == t.task.Label })
	switch {
	case at < 0 || t.seat.IsOver():
	case t.services.Engine:
		t.checkHealth(t.services.Services[at])
	// It says where players connect, so its host runs it in some other way.
	case challenge.Connection != "":
		t.find(Warning, "service_elsewhere", t.editor(), locale.Say("Podium does not run its service, so make sure that something else does."))
	default:
		t.find(Error, "service_not_deployed", t.editor(),
			locale.Say("Its service is not deployed, since this site has no engine for containers."))
	}
}

func (t taskCheck) checkHealth(service instance.Summary) {
	page := t.juryPage("services")
	if service.LacksFlag {
		t.find(Error, "service_lacks_flag", t.editor(), locale.Say("Each team has its own flag, but all share one service."))
	}
	if !service.Allowed {
		t.find(Error, "privileges_not_allowed", page, locale.Say("It needs privileges that an administrator has yet to allow."))
	}
	switch {
	case service.Image == instance.ImageFailed:
		t.find(Error, "image_failed", page, locale.Say("The image of its service could not be built or fetched."))
	case service.IsDown():
		t.find(Error, "service_down", page, locale.Say("Its service does not answer."))
	case service.Image != instance.ImageReady:
		t.find(Waiting, "image_building", page, locale.Say("The image of its service is being made."))
	case service.Failed > 0:
		t.find(Error, "instance_failed", page, locale.Say("Instances of it that failed to start: %d.", service.Failed))
	case !service.PerTeam && service.Allowed && (service.Shared == nil || service.Shared.State != instance.Running):
		t.find(Waiting, "service_starting", page, locale.Say("Its service is starting."))
	}
}
