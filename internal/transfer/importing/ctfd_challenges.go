package importing

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// packages makes a problem of each challenge, and stores their files, which may take minutes.
func (i *ctfdImport) packages(from *tree.Tree) (packs []spec.Package, err error) {
	flagless := 0
	for _, one := range i.record.Challenges {
		secrets := &spec.Challenge{Connection: one.ConnectionInfo, Flags: i.usableFlags(one), AllFlags: one.Logic == "all"}
		// Without one of its parts, a challenge would be solved by fewer than it takes.
		if len(secrets.Flags) == 0 || secrets.AllFlags && len(secrets.Flags) < len(one.Flags) {
			flagless++
			secrets.Flags = append(secrets.Flags, spec.StandInFlag())
		}
		pack, err := i.packageOf(from, one, secrets)
		if err != nil {
			return nil, err
		}
		packs = append(packs, pack)
	}
	if flagless > 0 {
		i.warn("%d challenges have no usable flag in the export, and got a random one", flagless)
	}
	return packs, nil
}

func (i *ctfdImport) packageOf(from *tree.Tree, one ctfd.Challenge, secrets *spec.Challenge) (pack spec.Package, err error) {
	pack = spec.Package{
		Title: cmp.Or(name.ForeignLine(one.Title), one.Label), Source: name.ForeignLine(one.Author),
		Tags: challengeTags(one.Category, one.Tags), Revision: spec.Revision{Kind: spec.Flag, Challenge: secrets},
	}
	files := uploadNames{}
	for _, stored := range one.Files {
		files.add(stored, "")
	}
	if one.Description != "" {
		pack.Statements = []spec.Statement{{Language: "en", Markdown: i.carryOver(from, one.Description, files, "")}}
	}
	for place, hint := range one.Hints {
		// As in CTFd, a name that cannot be guessed keeps a hint's picture from those who have not read the hint.
		text := i.carryOver(from, cmp.Or(strings.TrimSpace(hint.Content), "…"), files, spec.UnlistedFolder+rand.Text())
		kept := spec.Hint{ID: int64(place + 1), Title: name.ForeignLine(hint.Title), Markdown: text, Cost: hint.Cost}
		for _, id := range hint.Prerequisites {
			kept.Requires = append(kept.Requires, int64(1+slices.IndexFunc(one.Hints, func(other ctfd.Hint) bool { return other.ID == id })))
		}
		secrets.Hints = append(secrets.Hints, kept)
	}
	inReach := secrets.HintsInReach()
	secrets.Hints = slices.DeleteFunc(secrets.Hints, func(hint spec.Hint) bool { return !inReach[hint.ID] })
	if len(secrets.Hints) < len(one.Hints) {
		i.warn("a hint of the challenge %q is left out, as it waits for itself or for a hint of another challenge", one.Title)
	}
	// The id of a hint that was left out may have been bought, and must not go to a new one.
	pack.Revision.LastHintID = int64(len(one.Hints))
	pack.Attachments, err = i.keep(from, files)
	return pack, err
}

func (i *ctfdImport) usableFlags(one ctfd.Challenge) (flags []spec.Secret) {
	for _, flag := range one.Flags {
		secret := spec.Secret{Value: flag.Content, Regexp: flag.Regex, IgnoreCase: flag.IgnoreCase}
		if err := (&spec.Challenge{Flags: []spec.Secret{secret}}).Validate(); err == nil {
			flags = append(flags, secret)
		} else if flag.Content != "" {
			i.warn("a flag of the challenge %q is left out, as it is too long or not a regular expression in RE2 syntax", one.Title)
		}
	}
	return flags
}

// taskSettings holds a task back wherever CTFd would keep it from some whom Podium cannot tell apart.
func (i *ctfdImport) taskSettings(one ctfd.Challenge) contest.TaskSettings {
	settings := contest.TaskSettings{
		Category: name.ForeignLine(one.Category), Points: one.Points, Held: one.Held || i.record.Access.ChallengesHidden,
		Withdrawn: one.Withdrawn, Attempts: max(0, one.MaxAttempts),
	}
	if !one.ScheduledAt.IsZero() {
		settings.ReleasesAt = &one.ScheduledAt
	}
	// Before the start, a hidden challenge's solves were tests, and there are no points to keep.
	if one.Withdrawn != "" && i.seat.Phase() == score.Upcoming {
		settings.Withdrawn, settings.Held = "", true
	}
	if one.InModule {
		settings.Held = true
		i.warn("the challenge %q is held back, as CTFd shows it only to some audiences", one.Title)
	}
	if one.Logic == "team" && i.record.TeamMode {
		settings.Held = settings.Held || i.seat.Phase() != score.Ended
		i.warn("in CTFd each member must send the flag of the challenge %q; here one is enough, so it is held back unless the contest is over",
			one.Title)
	}
	return settings
}

func (i *ctfdImport) addTasks(ctx context.Context, packs []spec.Package) (err error) {
	if i.record.Access.ChallengesHidden {
		i.warn("every challenge is held back, as only administrators could see them in CTFd")
	}
	taken := map[string]bool{}
	for place, one := range i.record.Challenges {
		settings := i.taskSettings(one)
		settings.Label = freeName(cmp.Or(name.Slug(one.Title), one.Label), taken)
		i.tasks[one.ID], err = i.placeChallenge(ctx, i.seat, packs[place], settings)
		if refusal := fault.As(err); refusal != nil {
			return fault.Invalid(refusal.Code, "The challenge %q cannot be imported: %s", one.Title, refusal)
		} else if err != nil {
			return err
		}
	}
	for _, one := range i.record.Challenges {
		if err := i.addPrerequisites(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

func (i *ctfdImport) addPrerequisites(ctx context.Context, one ctfd.Challenge) error {
	if len(one.Prerequisites) == 0 {
		return nil
	}
	_, err := i.contests.UpdateTask(ctx, i.seat, i.tasks[one.ID].Label, "", func(settings *contest.TaskSettings) error {
		for _, id := range one.Prerequisites {
			settings.Requires = append(settings.Requires, i.tasks[id].Label)
		}
		return nil
	})
	if fault.Code(err) != "circular_prerequisite" {
		return err
	}
	i.warn("the challenge %q is held back without its prerequisites, as they lead back to it", one.Title)
	_, err = i.contests.UpdateTask(ctx, i.seat, i.tasks[one.ID].Label, "", func(settings *contest.TaskSettings) error {
		settings.Held = true
		return nil
	})
	return err
}
