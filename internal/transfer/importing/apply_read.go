package importing

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/format/ctfcli"
	"podium/internal/format/manifest"
	"podium/internal/format/packages"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// wantedTask is a task as a contest file describes it.
type wantedTask struct {
	entry manifest.Entry
	// pack is empty for a problem that the site already has.
	pack spec.Package
	// challenge is nil unless the task comes from a challenge.yml.
	challenge *ctfcli.Challenge

	// problem and task are nil until they are found or made.
	problem *problem.Problem
	task    *contest.Task
	// before is nil for a new task. content names what has changed in the problem of any other.
	before  *contest.TaskSettings
	content []string
}

func (a *application) readEntry(ctx context.Context, entry manifest.Entry, upload *tree.Tree) error {
	if entry.Problem != "" {
		placed, err := a.problems.Open(ctx, a.by, entry.Problem)
		a.wanted = append(a.wanted, &wantedTask{entry: entry, problem: placed})
		return err
	}
	known := len(a.wanted)
	err := entry.Visit(upload, func(from *tree.Tree) error {
		if ctfcli.Detect(from) {
			return a.readChallenges(entry, from)
		}
		packs, err := packages.ReadTree(from, a.staged)
		for _, pack := range packs {
			pack.Title = cmp.Or(pack.Title, pack.Slug, "problem")
			listed := entry
			if pack.Label != "" && entry.Settings["label"] == nil && !a.fresh {
				// So a change to the folder's list moves the labels of tasks that are already there.
				listed.Settings = manifest.Fields{"label": stored(pack.Label)}
				maps.Copy(listed.Settings, entry.Settings)
			}
			a.wanted = append(a.wanted, &wantedTask{entry: listed, pack: pack})
		}
		return err
	})
	if count := len(a.wanted) - known; err == nil && count > 1 && entry.Settings["label"] != nil {
		return fault.Invalid("invalid_contest_file", "%s holds %d tasks, which cannot share one label.", entry.Path, count)
	}
	return err
}

func (a *application) readChallenges(entry manifest.Entry, from *tree.Tree) error {
	read, err := ctfcli.ReadTree(from, a.staged)
	if err != nil {
		return err
	}
	for _, refusal := range read.Refused {
		if !a.fresh || len(read.Challenges) == 0 {
			return refusal
		}
		a.result.Surprises = append(a.result.Surprises, locale.Say("Left out: %s", fault.As(refusal)))
	}
	// Many repositories hide every challenge until the start, which a contest here does by itself.
	allHidden := a.fresh && !slices.ContainsFunc(read.Challenges, func(one ctfcli.Challenge) bool { return !one.Hidden })
	if allHidden {
		a.note(locale.Say("Every challenge is marked as hidden. They stay so until the start, and then all open."))
	}
	for _, one := range read.Challenges {
		one.Hidden = one.Hidden && !allHidden
		one.Category, one.Tags = name.ForeignLine(one.Category), challengeTags(one.Category, one.Tags)
		a.wanted = append(a.wanted, &wantedTask{entry: entry, pack: one.Package, challenge: &one})
	}
	return nil
}
