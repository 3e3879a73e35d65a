package importing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// replacement is a package beside the problem whose place it is to take.
type replacement struct {
	old  *problem.Problem
	pack spec.Package
	// parts names what differs, and tests says how the tests do.
	parts []string
	tests []locale.Phrase
	// revises says that the judging differs. keepsLimit says that the package states no time limit.
	revises, keepsLimit bool
	// kept warns of each attachment or service that stays although the package lacks it.
	kept []string
}

func (s *Service) compare(ctx context.Context, old *problem.Problem, pack spec.Package) (replacement, error) {
	oldRevision, err := s.problems.Revision(ctx, old.RevisionID)
	if err != nil {
		return replacement{}, err
	}
	pack.Revision = pack.Revision.ShownAsIn(oldRevision)
	var kept []string
	if pack.Revision.Challenge != nil && oldRevision.Challenge != nil {
		kept = succeed(&pack, old.Attachments, oldRevision)
	}
	r := replacement{old: old, pack: pack, keepsLimit: pack.Revision.Limits.TimeMS == 0, kept: kept}
	if r.keepsLimit {
		r.pack.Revision.Limits.TimeMS = oldRevision.Limits.TimeMS
	}
	if len(pack.Editorial) == 0 {
		// It is often written here, after the contest.
		r.pack.Editorial = old.Editorial
	}
	r.pack.Revision = r.pack.Revision.KeepingListOf(*oldRevision).KeepingMadeOf(*oldRevision)
	judging := revisionChanges(*oldRevision, r.pack.Revision)
	r.revises, r.tests = len(judging) > 0, problem.TestChanges(oldRevision.Tests, r.pack.Revision.Tests)
	r.parts = append(differing(map[string][2]any{
		"title":       {old.Title, strings.TrimSpace(pack.Title)},
		"source":      {old.Source, pack.Source},
		"tags":        {old.Tags, name.Tags(pack.Tags)},
		"statements":  {old.Statements, pack.Statements},
		"attachments": {old.Attachments, pack.Attachments},
		"solutions":   {old.Solutions, pack.Solutions},
		"validators":  {old.Validators, pack.Validators},
		"editorial":   {old.Editorial, r.pack.Editorial},
	}), judging...)
	return r, nil
}

// replace brings a problem up to its package. It keeps its slug, its owner and whether it is public.
func (s *Service) replace(ctx context.Context, r replacement) (*problem.Problem, error) {
	pack := r.pack
	for _, solution := range r.old.Solutions {
		if !slices.ContainsFunc(pack.Solutions, func(other spec.Solution) bool { return slices.Equal(stored(solution), stored(other)) }) {
			if err := s.references.ForgetRuns(ctx, r.old.ID, solution.Path); err != nil {
				return nil, err
			}
		}
	}
	return s.contests.UpdateProblem(ctx, r.old.ID, func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		p.Title, p.Source, p.Tags, p.Color, p.Warnings = pack.Title, pack.Source, pack.Tags, pack.Color, pack.Warnings
		p.Statements, p.Attachments, p.Solutions, p.TimeRule = pack.Statements, pack.Attachments, pack.Solutions, pack.TimeRule
		p.Validators, p.Editorial = pack.Validators, pack.Editorial
		p.LimitDerived = p.LimitDerived && r.keepsLimit
		*revision = pack.Revision
		return r.revises, nil
	})
}

// replacementsFor finds, by the index of each package, the problem that it is another edition of: one of the
// same slug, or else of the same title. With a seat that is among the contest's tasks, and otherwise among
// the user's own. No problem is found twice.
func (s *Service) replacementsFor(
	ctx context.Context, by *account.User, seat *contest.Seat, packs []spec.Package,
) (map[int]replacement, error) {
	candidates, err := s.replaceable(ctx, by, seat)
	if err != nil {
		return nil, err
	}
	found := map[int]replacement{}
	for _, same := range []func(*problem.Problem, spec.Package) bool{
		func(p *problem.Problem, pack spec.Package) bool { return strings.EqualFold(p.Slug, pack.Slug) },
		func(p *problem.Problem, pack spec.Package) bool {
			return p.Title == cmp.Or(strings.TrimSpace(pack.Title), pack.Slug)
		},
	} {
		for i, pack := range packs {
			at := slices.IndexFunc(candidates, func(p *problem.Problem) bool { return same(p, pack) })
			if at < 0 || found[i].old != nil {
				continue
			}
			old, err := s.problems.ByID(ctx, candidates[at].ID)
			if err != nil {
				return nil, err
			}
			pack.Title = cmp.Or(pack.Title, old.Title)
			if found[i], err = s.compare(ctx, old, pack); err != nil {
				return nil, err
			}
			candidates = slices.Delete(candidates, at, at+1)
		}
	}
	return found, nil
}

// replaceable lists the problems that a package may replace. A challenge has packages of another kind.
func (s *Service) replaceable(ctx context.Context, by *account.User, seat *contest.Seat) (candidates []*problem.Problem, err error) {
	if seat == nil {
		candidates, err = s.problems.OwnedBy(ctx, by.ID)
	} else {
		for _, task := range seat.Tasks {
			placed, err := s.problems.ByID(ctx, task.ProblemID)
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, placed)
		}
	}
	return slices.DeleteFunc(candidates, func(p *problem.Problem) bool { return !p.EditableBy(by) || p.Kind.Traits().TakesFlag() }), err
}

// offerReplacements tells a caller who wants cautions of what replacing would change.
func offerReplacements(ctx context.Context, found map[int]replacement) error {
	var lines []locale.Phrase
	for _, i := range slices.Sorted(maps.Keys(found)) {
		r := found[i]
		if len(r.parts) == 0 {
			lines = append(lines, locale.Say("%s is already here, and the package changes nothing in it.", r.old.Title))
			continue
		}
		lines = append(lines, locale.Say("%s is already here. Replacing it changes: %s.", r.old.Title, strings.Join(r.parts, ", ")))
		lines = append(lines, r.tests...)
	}
	if len(lines) == 0 {
		return nil
	}
	return fault.OfferToReplace(ctx, "problem_exists", "%s\n\nVerdicts stay as they are until you rejudge.", locale.Lines(lines))
}

// replaceOnRequest is replace with its line in the audit log of the contest, or of the site.
func (s *Service) replaceOnRequest(ctx context.Context, by *account.User, seat *contest.Seat, r replacement) (*problem.Problem, error) {
	if len(r.parts) == 0 {
		return r.old, nil
	}
	replaced, err := s.replace(ctx, r)
	if err != nil {
		return nil, err
	}
	if err := s.references.Prepare(ctx, by, replaced); err != nil {
		return nil, err
	}
	var contestID int64
	if seat != nil {
		contestID = seat.ID
	}
	return replaced, s.audit.Record(ctx, contestID, by, audit.Action{
		Code:        "problem_replaced",
		Description: locale.Say("Replaced the problem %s with a package, which changed: %s.", replaced.Slug, strings.Join(r.parts, ", ")),
	})
}
