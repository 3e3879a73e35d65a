package importing

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/format/ctfcli"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// SyncedChallenge is what became of one challenge.yml.
type SyncedChallenge struct {
	Path           string   `json:"path"`
	Label          string   `json:"label"`
	Title          string   `json:"title"`
	Updated        bool     `json:"updated" doc:"The contest had it already."`
	Warnings       []string `json:"warnings,omitempty"`
	HasService     bool     `json:"has_service,omitempty" doc:"Its files describe one."`
	ServiceRefused bool     `json:"service_refused,omitempty" doc:"They describe one that was not taken. A warning says why."`
}

// Synced is the outcome of an import of challenge.yml files.
type Synced struct {
	Challenges []SyncedChallenge
	// Refused has a fault that names the file for each that was left out.
	Refused []error
}

// SyncChallenges makes each challenge.yml in an uploaded zip a task of a contest, or updates the task
// of the same title. Each goes in whole or not at all, whatever becomes of the others.
func (s *Service) SyncChallenges(
	ctx context.Context, seat *contest.Seat, upload io.Reader, names tree.Names,
) (synced Synced, err error) {
	err = s.spooled(upload, func(dir, path string) error {
		staged, err := blob.OpenScratch(filepath.Join(dir, "blobs"))
		if err != nil {
			return err
		}
		read, err := ctfcli.Read(path, names, staged)
		if err != nil {
			return err
		}
		for _, one := range read.Challenges {
			if err := s.problems.KeepFiles(ctx, one.Package, staged); err != nil {
				return err
			}
		}
		synced, err = s.sync(ctx, seat, read)
		return err
	})
	return synced, err
}

func (s *Service) sync(ctx context.Context, seat *contest.Seat, read ctfcli.Import) (Synced, error) {
	synced := Synced{Refused: read.Refused}
	known, labelOf, err := s.matchTasks(ctx, seat, read.Challenges)
	if err != nil {
		return synced, err
	}
	taken := map[string]bool{}
	for _, task := range seat.Tasks {
		taken[name.Key(task.Label)] = true
	}
	var stored []ctfcli.Challenge
	for i, one := range read.Challenges {
		one.Category, one.Tags = name.ForeignLine(one.Category), challengeTags(one.Category, one.Tags)
		task, hasService := known[i], one.Revision.Challenge.Service != nil
		var label string
		if task == nil {
			label = freeName(cmp.Or(name.Slug(one.Title), "task"), taken)
		}
		err := s.db.Tx(ctx, func(ctx context.Context) (err error) {
			if known[i] != nil {
				return s.updateChallenge(ctx, seat, task, &one)
			}
			// It stays held until it has its prerequisites, or it would be open to all for a moment.
			settings := contest.TaskSettings{Label: label}
			describeTask(&settings, one, false)
			settings.Held = one.Hidden || len(one.Requires) > 0
			task, err = s.placeChallenge(ctx, seat, one.Package, settings)
			return err
		})
		if refusal := fault.As(err); refusal != nil && refusal.Kind != fault.KindUnavailable {
			synced.Refused = append(synced.Refused, fault.Invalid(refusal.Code, "%s was left out: %s", one.Path, refusal))
			continue
		} else if err != nil {
			return synced, err
		}
		labelOf[one.Title] = cmp.Or(labelOf[one.Title], task.Label)
		synced.Challenges = append(synced.Challenges, SyncedChallenge{
			one.Path, task.Label, one.Title, known[i] != nil, one.Warnings, hasService, one.ServiceRefusal != nil,
		})
		stored = append(stored, one)
	}
	for i, one := range stored {
		if err := s.setPrerequisites(ctx, seat, &synced.Challenges[i], one, labelOf); err != nil {
			return synced, err
		}
	}
	return synced, nil
}

// setPrerequisites comes last, since a file may require one that follows it.
func (s *Service) setPrerequisites(
	ctx context.Context, seat *contest.Seat, done *SyncedChallenge, one ctfcli.Challenge, labelOf map[string]string,
) error {
	if !done.Updated && len(one.Requires) == 0 {
		return nil
	}
	var warnings []string
	isOpen := done.Updated && seat.Released(seat.Task(done.Label), time.Now())
	_, err := s.contests.UpdateTask(ctx, seat, done.Label, "", func(settings *contest.TaskSettings) error {
		settings.Held = settings.Held && (done.Updated || one.Hidden)
		warnings = require(settings, one.Requires, labelOf, isOpen)
		return nil
	})
	if refusal := fault.As(err); refusal != nil {
		warnings, err = []string{locale.Say("Its prerequisites were not set, and a new task stays held back: %s", refusal).String()}, nil
	}
	done.Warnings = append(done.Warnings, warnings...)
	return err
}

// require gives a task the prerequisites that its file names by their titles. Where the contest lacks one, the task must not
// open to more players than its author meant: it keeps those that it had, and is held back unless it is open already.
func require(settings *contest.TaskSettings, titles []string, labelOf map[string]string, isOpen bool) (warnings []string) {
	var labels []string
	for _, title := range titles {
		switch label := labelOf[title]; {
		case label != "":
			labels = append(labels, label)
		case isOpen:
			warnings = append(warnings,
				locale.Say("It requires %s, which the contest does not have. It stays open, with the prerequisites that it had.", title).String())
		default:
			settings.Held = true
			warnings = append(warnings,
				locale.Say("It requires %s, which the contest does not have. It is held back until the jury releases it.", title).String())
		}
	}
	if len(warnings) > 0 {
		labels = append(labels, settings.Requires...)
	}
	settings.Requires = labels
	return warnings
}

// matchTasks finds the task that each challenge became before, by its title. Where titles repeat, the
// category decides and then the order. It also returns the contest's labels by title.
func (s *Service) matchTasks(
	ctx context.Context, seat *contest.Seat, challenges []ctfcli.Challenge,
) (matches []*contest.Task, labelOf map[string]string, err error) {
	byTitle, labelOf := map[string][]*contest.Task{}, map[string]string{}
	for _, task := range seat.Tasks {
		placed, err := s.contests.ProblemToEdit(ctx, seat, task)
		if err != nil {
			return nil, nil, err
		}
		labelOf[placed.Title] = cmp.Or(labelOf[placed.Title], task.Label)
		if placed.Kind.Traits().Sends == spec.SendsFlag {
			byTitle[placed.Title] = append(byTitle[placed.Title], task)
		}
	}
	matches = make([]*contest.Task, len(challenges))
	for _, anyCategory := range []bool{false, true} {
		for i, one := range challenges {
			free := byTitle[one.Title]
			found := slices.IndexFunc(free, func(task *contest.Task) bool { return anyCategory || task.Category == name.ForeignLine(one.Category) })
			if matches[i] == nil && found >= 0 {
				matches[i] = free[found]
				byTitle[one.Title] = slices.Delete(free, found, found+1)
			}
		}
	}
	return matches, labelOf, nil
}

// describeTask never takes a task that is open away again.
func describeTask(settings *contest.TaskSettings, one ctfcli.Challenge, isOpen bool) {
	settings.Category, settings.Points, settings.Attempts = one.Category, &one.Points, one.Attempts
	if one.ReleasesAt != nil && !isOpen {
		settings.ReleasesAt = one.ReleasesAt
	}
}

// succeed makes a challenge that was read again the next edition of a stored one: bought hints stay bought, and no attachment
// is lost. It returns a warning for each attachment, and for a service, that only the stored one had.
func succeed(pack *spec.Package, attachments []spec.File, stored *spec.Revision) (warnings []string) {
	challenge := pack.Revision.Challenge
	challenge.InheritHintIDs(stored.Challenge.Hints)
	pack.Revision.LastHintID = stored.LastHintID
	// A service that was set by hand stays, and so does the last good one of a file that is now refused.
	if challenge.Service == nil && stored.Challenge.Service != nil {
		challenge.Service = stored.Challenge.Service
		warnings = append(warnings,
			locale.Say("This import has no service for it, so the present one stays. Remove that on the challenge's page if it should go.").String())
	}
	for _, old := range attachments {
		if !slices.ContainsFunc(pack.Attachments, func(file spec.File) bool { return file.Name == old.Name }) {
			pack.Attachments = append(slices.Clip(pack.Attachments), old)
			warnings = append(warnings,
				locale.Say("The attachment %s is not in this import, and stays. Remove it on the challenge's page if it should go.", old.Name).String())
		}
	}
	return warnings
}

// updateChallenge leaves alone whether the task is held, which is the jury's business by then.
func (s *Service) updateChallenge(ctx context.Context, seat *contest.Seat, task *contest.Task, one *ctfcli.Challenge) error {
	var kept []string
	_, err := s.challenges.Revise(ctx, seat.User, task.ProblemID, func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		if !p.EditableBy(seat.User) {
			return false, fault.Forbidden("not_editor", "Only the problem's owner or an administrator can do that.")
		}
		pack := one.Package
		kept = succeed(&pack, p.Attachments, revision)
		p.Source, p.Tags, p.Statements, p.Attachments, p.Warnings = pack.Source, pack.Tags, pack.Statements, pack.Attachments, pack.Warnings
		revised := !reflect.DeepEqual(revision.Challenge, one.Revision.Challenge)
		revision.Challenge = one.Revision.Challenge
		return revised, nil
	})
	if err != nil {
		return err
	}
	_, err = s.contests.UpdateTask(ctx, seat, task.Label, "", func(settings *contest.TaskSettings) error {
		describeTask(settings, *one, seat.Released(task, time.Now()))
		return nil
	})
	one.Warnings = slices.Concat(one.Warnings, kept)
	return err
}
