package api

import (
	"podium/internal/ctf/webhook"
	"podium/internal/http/route"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/webhooks", route.Judge, "Add a webhook that announces bloods and released tasks",
			func(c *route.Call, settings webhook.Settings) (newWebhook, error) {
				hook, err := a.Webhooks.Create(c, c.Seat, settings)
				return newWebhook{hook.ID, hook.Secret}, err
			}, onlyOnce)
		handle(a, "GET /contests/{contest}/webhooks", route.Observer, "List the webhooks, and what became of their messages",
			func(c *route.Call, _ *nothing) (webhookList, error) {
				hooks, err := a.Webhooks.List(c, c.Seat.ID)
				return webhookList{orEmpty(hooks)}, err
			})
		handleBody(a, "POST /contests/{contest}/webhooks/{id}/test", route.Judge, "Send a webhook a test message",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Webhooks.Test(c, c.Seat, c.ID("id"))
			})
		handle(a, "DELETE /contests/{contest}/webhooks/{id}", route.Judge, "Remove a webhook",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Webhooks.Delete(c, c.Seat, c.ID("id"))
			})
	})
}

type newWebhook struct {
	ID     int64  `json:"id"`
	Secret string `json:"secret" doc:"Signs the messages. It is shown only now."`
}

type webhookList struct {
	Webhooks []webhook.Status `json:"webhooks"`
}
