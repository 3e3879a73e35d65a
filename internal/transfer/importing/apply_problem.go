package importing

import (
	"context"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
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
	if !wanted.problem.Ready {
		return a.references.Calibrate(ctx, a.by, wanted.problem)
	}
	_, err = a.references.RunSolutions(ctx, a.by, wanted.problem, wanted.problem.Solutions, 0)
	return err
}

func (a *application) updateProblem(ctx context.Context, wanted *wantedTask) error {
	old, pack := wanted.problem, wanted.pack
	oldRevision, err := a.problems.Revision(ctx, old.RevisionID)
	if err != nil {
		return err
	}
	derived := pack.Revision.Limits.TimeMS == 0
	if derived {
		pack.Revision.Limits.TimeMS = oldRevision.Limits.TimeMS
	}
	judging := revisionChanges(*oldRevision, pack.Revision)
	wanted.content = append(differing(map[string][2]any{
		"title":  {old.Title, strings.TrimSpace(pack.Title)},
		"source": {old.Source, pack.Source},
		"tags":   {old.Tags, name.Tags(pack.Tags)},
		"statements": {
			old.Statements,
			pack.Statements,
		},
		"attachments": {old.Attachments, pack.Attachments},
		"solutions":   {old.Solutions, pack.Solutions},
	}), judging...)
	if len(wanted.content) == 0 {
		return nil
	}
	if !old.EditableBy(a.by) {
		return fault.Forbidden("not_editor", "Only the problem's owner or an administrator can do that.")
	}
	if len(judging) > 0 {
		a.note(locale.Say("%s is now judged differently. Earlier results stand until they are rejudged or rechecked.", pack.Title))
	}
	for _, solution := range old.Solutions {
		if !slices.ContainsFunc(pack.Solutions, func(other spec.Solution) bool { return slices.Equal(stored(solution), stored(other)) }) {
			if err := a.references.ForgetRuns(ctx, old.ID, solution.Path); err != nil {
				return err
			}
		}
	}
	wanted.problem, err = a.contests.UpdateProblem(ctx, old.ID, func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		p.Title, p.Source, p.Tags, p.Color, p.Warnings = pack.Title, pack.Source, pack.Tags, pack.Color, pack.Warnings
		p.Statements, p.Attachments, p.Solutions, p.TimeRule = pack.Statements, pack.Attachments, pack.Solutions, pack.TimeRule
		p.LimitDerived = p.LimitDerived && derived
		*revision = pack.Revision
		return len(judging) > 0, nil
	})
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
