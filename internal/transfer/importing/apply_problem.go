package importing

import (
	"context"
	"maps"
	"slices"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// storeProblem creates a task's problem, or brings it up to its package, and has its solutions run.
func (a *application) storeProblem(ctx context.Context, wanted *wantedTask) (err error) {
	switch {
	case wanted.entry.Problem != "":
		return nil
	case wanted.problem == nil:
		pack := wanted.pack
		if pack.Slug, err = a.problems.FreeSlug(ctx, pack.Slug); err == nil {
			wanted.problem, err = a.problems.Create(ctx, a.by, pack)
		}
	default:
		err = a.updateProblem(ctx, wanted)
		if len(wanted.content) == 0 {
			return err
		}
	}
	// The files of a dry run never reach the site's store, so nothing can be run.
	if err != nil || a.DryRun {
		return err
	}
	if err := a.references.Prepare(ctx, a.by, wanted.problem); err != nil || !wanted.problem.Ready {
		return err
	}
	_, err = a.references.RunSolutions(ctx, a.by, wanted.problem, wanted.problem.Solutions, 0)
	return err
}

func (a *application) updateProblem(ctx context.Context, wanted *wantedTask) error {
	update, err := a.compare(ctx, wanted.problem, wanted.pack)
	if err != nil {
		return err
	}
	for _, warning := range update.kept {
		a.note(locale.Say("%s: %s", wanted.problem.Title, locale.Stored{warning}))
	}
	wanted.content = update.parts
	if len(update.parts) == 0 {
		return nil
	}
	if !wanted.problem.EditableBy(a.by) {
		return fault.Forbidden("not_editor", "Only the problem's owner or an administrator can do that.")
	}
	if update.revises {
		a.note(locale.Say("%s is now judged differently. Earlier results stand until they are rejudged or rechecked.", wanted.pack.Title))
	}
	wanted.problem, err = a.replace(ctx, update)
	return err
}

// revisionChanges names the parts that differ, and never shows them: they hold flags and hidden tests.
func revisionChanges(old, revision spec.Revision) (parts []string) {
	var before, after any = old, revision
	if old.Challenge != nil && revision.Challenge != nil {
		before, after = old.Challenge, revision.Challenge
	}
	for _, field := range changedFields(before, after) {
		parts = append(parts, field.Name)
	}
	return parts
}

func differing(pairs map[string][2]any) (names []string) {
	spelt := func(value any) string {
		if text := string(stored(value)); text != "[]" {
			return text
		}
		return "null"
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if spelt(pairs[name][0]) != spelt(pairs[name][1]) {
			names = append(names, name)
		}
	}
	return names
}
