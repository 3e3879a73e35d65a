package importing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/format/manifest"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// applyTasks goes in steps, each over all tasks, since one may take another's label or require a later one.
func (a *application) applyTasks(ctx context.Context) error {
	unlisted, err := a.matchWanted(ctx)
	if err != nil {
		return err
	}
	if err := a.dropUnlisted(ctx, unlisted); err != nil {
		return err
	}
	for _, step := range []func(context.Context, *wantedTask) error{a.storeProblem, a.vacateLabel, a.takeLabel, a.place} {
		for _, wanted := range a.wanted {
			if err := step(ctx, wanted); err != nil {
				return manifest.At(wanted.entry.Line, err)
			}
		}
	}
	labelOf := a.labelsByTitle(unlisted)
	for _, wanted := range a.wanted {
		if err := a.describe(ctx, wanted, labelOf); err != nil {
			return manifest.At(wanted.entry.Line, err)
		}
	}
	for _, wanted := range a.wanted {
		change := Change{Action: "change", Subject: "task", Name: wanted.task.Label, Title: wanted.problem.Title, Content: wanted.content}
		if wanted.before == nil {
			change.Action = "add"
		} else {
			change.Fields = changedFields(wanted.before, wanted.task.TaskSettings)
		}
		a.record(change)
		if wanted.before == nil || len(wanted.content) > 0 {
			for _, warning := range wanted.pack.Warnings {
				a.note(locale.Say("%s: %s", wanted.problem.Title, locale.Stored{warning}))
			}
		}
	}
	return nil
}

// matchWanted finds the task that each entry became before, and returns the others. It goes by the
// problem and never by the label, so that new labels do not put other tests under old submissions.
func (a *application) matchWanted(ctx context.Context) (unlisted []*wantedTask, _ error) {
	for _, task := range a.seat.Tasks {
		placed, err := a.contests.ProblemToEdit(ctx, a.seat, task)
		if err != nil {
			return nil, err
		}
		unlisted = append(unlisted, &wantedTask{problem: placed, task: task})
	}
	for _, matches := range []func(*wantedTask, *problem.Problem) bool{
		func(w *wantedTask, p *problem.Problem) bool { return w.problem != nil && w.problem.ID == p.ID },
		func(w *wantedTask, p *problem.Problem) bool { return w.hasTitleOf(p) && w.hasSlugOf(p) },
		(*wantedTask).hasTitleOf,
		(*wantedTask).hasSlugOf,
	} {
		for _, wanted := range a.wanted {
			if wanted.task != nil {
				continue
			}
			if at := slices.IndexFunc(unlisted, func(free *wantedTask) bool { return matches(wanted, free.problem) }); at >= 0 {
				wanted.problem, wanted.task, wanted.before = unlisted[at].problem, unlisted[at].task, new(unlisted[at].task.TaskSettings)
				unlisted = slices.Delete(unlisted, at, at+1)
			}
		}
	}
	return unlisted, nil
}

func (w *wantedTask) couldBe(p *problem.Problem) bool {
	return w.problem == nil && (w.challenge != nil) == (p.Kind.Traits().Sends == spec.SendsFlag)
}

func (w *wantedTask) hasTitleOf(p *problem.Problem) bool {
	return w.couldBe(p) && strings.TrimSpace(w.pack.Title) == p.Title
}

// hasSlugOf allows for the number that a slug gets when it is taken.
func (w *wantedTask) hasSlugOf(p *problem.Problem) bool {
	own, other := name.Slug(w.pack.Slug), name.Slug(p.Slug)
	return w.couldBe(p) && own != "" && (other == own || strings.TrimRight(other, "0123456789") == own+"-")
}

func (a *application) dropUnlisted(ctx context.Context, unlisted []*wantedTask) error {
	for _, one := range unlisted {
		if !a.Prune {
			a.note(locale.Say("Task %s is not in the file, and stays. Pruning would remove it.", one.task.Label))
			continue
		}
		if err := a.contests.RemoveTask(ctx, a.seat, one.task.Label); err != nil {
			return err
		}
		a.record(Change{Action: "remove", Subject: "task", Name: one.task.Label, Title: one.problem.Title})
	}
	return nil
}

func (w *wantedTask) label() string { return manifest.Text(w.entry.Settings, "label") }

func (a *application) change(ctx context.Context, wanted *wantedTask, apply func(*contest.TaskSettings) error) (err error) {
	wanted.task, err = a.contests.UpdateTask(ctx, a.seat, wanted.task.Label, manifest.Name, apply)
	return err
}

func (a *application) relabel(ctx context.Context, wanted *wantedTask, label string) error {
	return a.change(ctx, wanted, func(settings *contest.TaskSettings) error {
		settings.Label = label
		return nil
	})
}

// vacateLabel moves a task aside if the file gives its label to another, as when two are swapped.
func (a *application) vacateLabel(ctx context.Context, wanted *wantedTask) error {
	if wanted.task == nil || wanted.label() == "" || !slices.ContainsFunc(a.wanted, func(other *wantedTask) bool {
		return other != wanted && name.Key(other.label()) == name.Key(wanted.task.Label)
	}) {
		return nil
	}
	return a.relabel(ctx, wanted, fmt.Sprintf("moving-%d", wanted.task.ID))
}

// takeLabel gives out the labels that the file names, before place chooses among the free ones.
func (a *application) takeLabel(ctx context.Context, wanted *wantedTask) (err error) {
	switch label := wanted.label(); {
	case label != "" && wanted.task == nil:
		wanted.task, err = a.contests.AddTask(ctx, a.seat, wanted.problem, contest.TaskSettings{Label: label})
	case label != "" && label != wanted.task.Label:
		err = a.relabel(ctx, wanted, label)
	}
	return err
}

func (a *application) place(ctx context.Context, wanted *wantedTask) (err error) {
	if wanted.task != nil {
		return nil
	}
	settings, err := a.taskFor(ctx, a.seat, &wanted.pack)
	if err != nil {
		return err
	}
	if wanted.challenge != nil {
		present, err := a.contests.ByID(ctx, a.seat.ID)
		if err != nil {
			return err
		}
		taken := map[string]bool{}
		for _, task := range present.Tasks {
			taken[name.Key(task.Label)] = true
		}
		settings.Label = freeName(cmp.Or(name.Slug(wanted.pack.Title), "task"), taken)
	}
	wanted.task, err = a.contests.AddTask(ctx, a.seat, wanted.problem, settings)
	return err
}

// describe sets what a challenge.yml says of its task, and over that what the contest file says.
func (a *application) describe(ctx context.Context, wanted *wantedTask, labelOf map[string]string) error {
	var warnings []string
	err := a.change(ctx, wanted, func(settings *contest.TaskSettings) error {
		label := settings.Label
		// Numbers are given only where they are needed, since a task that the jury adds later has none and would come first.
		if !slices.IsSortedFunc(a.wanted, func(x, y *wantedTask) int { return contest.CompareTasks(x.task, y.task) }) {
			settings.Order = slices.Index(a.wanted, wanted) + 1
		}
		if one := wanted.challenge; one != nil {
			isOpen := wanted.before != nil && a.seat.Released(wanted.task, time.Now())
			describeTask(settings, *one, isOpen)
			// Whether a task that is already there is released is the jury's business.
			settings.Held = settings.Held || wanted.before == nil && one.Hidden
			if wanted.entry.Settings["requires"] == nil {
				warnings = require(settings, one.Requires, labelOf, isOpen)
			}
		}
		err := a.forms.Task(wanted.entry.Settings, settings)
		settings.Label = label
		return err
	})
	for _, warning := range warnings {
		a.note(locale.Say("%s: %s", wanted.problem.Title, locale.Stored{warning}))
	}
	return err
}

// labelsByTitle names every task that the contest now has.
func (a *application) labelsByTitle(unlisted []*wantedTask) map[string]string {
	if a.Prune {
		unlisted = nil
	}
	labelOf := map[string]string{}
	for _, one := range slices.Concat(a.wanted, unlisted) {
		labelOf[one.problem.Title] = cmp.Or(labelOf[one.problem.Title], one.task.Label)
	}
	return labelOf
}
