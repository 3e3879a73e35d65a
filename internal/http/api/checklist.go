package api

import (
	"podium/internal/http/route"
	"podium/internal/transfer/checklist"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /contests/{contest}/checklist", route.Observer, "List what would go wrong if the contest ran now", a.readChecklist)
	})
}

type findingReply struct {
	Code    string          `json:"code" doc:"A stable name for programs to match on."`
	Level   checklist.Level `json:"level" doc:"error, warning, or waiting for a check that is still running."`
	Task    string          `json:"task,omitempty"`
	Message string          `json:"message" doc:"For people, in the language of Accept-Language."`
	Path    string          `json:"path,omitempty" doc:"The page on which the caller can mend it."`
}

type checklistReply struct {
	Ready    bool           `json:"ready" doc:"There is no error, and no check is still running."`
	Findings []findingReply `json:"findings" doc:"The worst first."`
}

func (a *api) readChecklist(c *route.Call, _ *nothing) (checklistReply, error) {
	findings, err := a.Checklist.For(c, c.Seat)
	return checklistReply{findings.Ready(), each(findings, func(f checklist.Finding) findingReply {
		return findingReply{f.Code, f.Level, f.Task, c.Language().Phrase(f.Message), f.Path}
	})}, err
}
