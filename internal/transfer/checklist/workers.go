package checklist

import (
	"context"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/queue"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func (i *inspection) checkWorkers(ctx context.Context) error {
	if !i.hasCode {
		return nil
	}
	workers, err := i.queue.Workers(ctx)
	if err != nil {
		return err
	}
	page := ""
	if i.seat.User.IsAdmin() {
		page = "/admin/workers"
	}
	workers = slices.DeleteFunc(workers, func(w queue.Worker) bool { return !w.Online() || w.Draining })
	if len(workers) == 0 {
		i.find(Error, "no_worker", page,
			locale.Say("No worker is taking jobs, so code would wait unjudged. On the server, podium doctor says why."))
		return nil
	}
	i.checkAbilities(workers, page)
	var served []string
	for _, worker := range workers {
		report := worker.Report.V
		if report.Degraded {
			i.find(Warning, "sandbox_degraded", page,
				locale.Say("The worker %s has no cgroup, so it only samples memory. There, podium doctor says what to change.", worker.Name))
		}
		for _, id := range slices.Sorted(maps.Keys(report.Broken)) {
			if len(i.seat.Languages) == 0 || slices.Contains(i.seat.Languages, id) {
				i.find(Warning, "language_broken", page, locale.Say("The language %s fails its self-test on the worker %s.", id, worker.Name))
			}
		}
		served = append(served, idsOf(report.Languages)...)
	}
	promised := i.seat.Languages
	if len(promised) == 0 && len(served) == 0 {
		i.find(Error, "no_language", page, locale.Say("No worker has any language. Install a compiler, such as g++, and restart Podium."))
	} else if len(promised) == 0 {
		offered, err := i.queue.Languages(ctx)
		if err != nil {
			return err
		}
		promised = idsOf(offered)
	}
	for _, id := range promised {
		if !slices.Contains(served, id) {
			i.find(Error, "no_worker_for_language", page, locale.Say("The contest offers the language %s, and no worker is taking it.", id))
		}
	}
	return nil
}

func (i *inspection) checkAbilities(workers []queue.Worker, page string) {
	var names []string
	for _, worker := range workers {
		names = append(names, worker.Name)
		if worker.Outdated() {
			i.find(Warning, "worker_too_old", page,
				locale.Say("The worker %s is too old: it lacks corrections to judging, and gets no job that needs a newer option. Upgrade it.",
					worker.Name))
		}
	}
	for _, task := range i.seat.Tasks {
		needs := i.needs[task.Label]
		if lacks := queue.LackingAmong(workers, needs); slices.ContainsFunc(lacks, spec.IsEquipment) {
			i.findings = append(i.findings, Finding{"no_equipped_worker", Error, task.Label,
				locale.Say("No worker has all that its tests need, so its submissions would wait. Missing: %s.", strings.Join(lacks, ", ")), page})
		} else if len(lacks) > 0 {
			i.findings = append(i.findings, Finding{"no_able_worker", Error, task.Label,
				locale.Say("It needs a worker with the abilities %s, so its submissions would wait. Upgrade one of these: %s.",
					strings.Join(needs, ", "), strings.Join(names, ", ")), page})
		}
	}
}

func idsOf(languages []job.Language) (ids []string) {
	for _, language := range languages {
		ids = append(ids, language.ID)
	}
	return ids
}
