package shadow

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/format/clics"
	"podium/internal/hall/claim"
	"podium/internal/hall/results"
	"podium/internal/model/event"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Follow makes a contest agree with its origin, and returns the ids of the submissions whose sources it still lacks. A
// contest takes an origin only before its first submission, and keeps it.
func (s *Service) Follow(ctx context.Context, seat *contest.Seat, origin Origin) (wanted []string, _ error) {
	err := s.underLock(ctx, seat, func(ctx context.Context, seat *contest.Seat) (err error) {
		for _, step := range []func(context.Context, *contest.Seat, Origin) error{s.keepLink, s.followSettings, s.addTasks, s.followTeams} {
			if err := step(ctx, seat, origin); err != nil {
				return err
			}
		}
		wanted, err = s.followSubmissions(ctx, seat, origin.Submissions)
		return err
	})
	return wanted, err
}

func (s *Service) keepLink(ctx context.Context, seat *contest.Seat, origin Origin) error {
	if origin.URL == "" || origin.ID == "" {
		return fault.Invalid("invalid_origin", "The origin needs a url and an id.")
	}
	begun, err := s.submissions.AnyTo(ctx, seat.ID, 0)
	if err != nil {
		return err
	}
	_, err = s.links.Update(ctx, key(seat.ID), func(linked *link) error {
		switch {
		case seat.CourseID != 0, linked.ID == "" && begun:
			return fault.Conflict("contest_in_use", "%s is in use, and a shadow would overwrite its times. Shadow into a new contest.", seat.Slug)
		case linked.ID != "" && linked.ID != origin.ID:
			return fault.Conflict("other_origin", "%s shadows %s already. Shadow into a new contest.", seat.Slug, linked.URL)
		}
		*linked = link{URL: origin.URL, ID: origin.ID, HeardAt: time.Now().UTC(), Verdicts: origin.Verdicts, Standings: origin.Standings}
		for _, problem := range origin.Problems {
			linked.Labels = append(linked.Labels, labelOf(problem.Label))
		}
		return nil
	})
	return err
}

func labelOf(theirs string) string { return results.TaskFor(theirs, "").Label }

// followSettings leaves the rules alone if they are of the origin's sort, since a feed cannot say how points are won.
func (s *Service) followSettings(ctx context.Context, seat *contest.Seat, origin Origin) error {
	apply := func(settings *contest.Settings) error {
		if settings.Traits().Points != origin.Points {
			settings.Rules = map[bool]event.Rules{false: event.ICPC, true: event.IOI}[origin.Points]
		}
		settings.StartsAt, settings.EndsAt, settings.FreezesAt = origin.StartsAt, origin.EndsAt, origin.FreezesAt
		settings.PenaltyMinutes, settings.CompileErrorCosts = origin.PenaltyMinutes, origin.CompileErrorCosts
		return nil
	}
	wanted := seat.Settings
	if err := apply(&wanted); err != nil || len(audit.Changes(audit.Snapshot(seat.Settings), audit.Snapshot(wanted))) == 0 {
		return err
	}
	_, err := s.contests.Update(ctx, seat, apply)
	return err
}

// addTasks places, for each label that has no task, the judge's own problem whose slug is the origin's id for it.
func (s *Service) addTasks(ctx context.Context, seat *contest.Seat, origin Origin) error {
	for _, theirs := range origin.Problems {
		settings := results.TaskFor(theirs.Label, theirs.Color)
		if seat.Task(settings.Label) != nil {
			continue
		}
		placed, err := s.problems.Open(ctx, seat.User, theirs.ID)
		if fault.Is(err, fault.KindNotFound) {
			continue
		}
		if err == nil {
			_, err = s.contests.AddTask(ctx, seat, placed, settings)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// entrantsByTeam returns a contest's entrants by the origin's ids for them.
func (s *Service) entrantsByTeam(ctx context.Context, contestID int64) (map[string]*contest.Entrant, error) {
	entrants, err := s.contests.AllEntrants(ctx, contestID)
	byTeam := map[string]*contest.Entrant{}
	for _, entrant := range entrants {
		byTeam[entrant.ExternalID] = entrant
	}
	delete(byTeam, "")
	return byTeam, err
}

// followTeams enters the new teams and brings the others up to date. One that has gone from the origin is hidden.
func (s *Service) followTeams(ctx context.Context, seat *contest.Seat, origin Origin) error {
	entrants, err := s.entrantsByTeam(ctx, seat.ID)
	if err != nil {
		return err
	}
	teams := make([]clics.Team, len(origin.Teams))
	for i, team := range origin.Teams {
		entrant := event.Entrant{Name: team.Name, Organization: team.Organization, Groups: team.Groups, Hidden: team.Hidden}
		teams[i] = clics.Team{ID: team.ID, CountryCode: team.Country, Entrant: entrant}
	}
	var added []enrolment.Registration
	listed := map[string]enrolment.Registration{}
	for _, team := range results.Registrations(teams) {
		if _, repeated := listed[team.ExternalID]; !repeated && entrants[team.ExternalID] == nil && team.ExternalID != "" {
			added = append(added, team)
		}
		listed[team.ExternalID] = team
	}
	for _, id := range slices.Sorted(maps.Keys(entrants)) {
		entrant, wanted := entrants[id], entrants[id].EntrantDetails
		wanted.Hidden = true
		if team, stays := listed[id]; stays {
			wanted.Name, wanted.Organization, wanted.Groups, wanted.Hidden = team.Name, team.Organization, team.Groups, team.Hidden
		}
		if describe(wanted) == describe(entrant.EntrantDetails) {
			continue
		}
		_, err := s.enrolment.UpdateEntrant(ctx, seat, entrant.ID, "", func(details *contest.EntrantDetails) error {
			*details = wanted
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(added) > 0 {
		_, err = s.enrolment.Register(ctx, seat, added...)
	}
	return err
}

// describe returns what is followed of a team, in a form that does not depend on how its groups are ordered or spelled.
func describe(team contest.EntrantDetails) string {
	groups := make([]string, len(team.Groups))
	for i, group := range team.Groups {
		groups[i] = name.Key(group)
	}
	slices.Sort(groups)
	return strings.Join(append(slices.Compact(groups), team.Name, team.Organization, strconv.FormatBool(team.Hidden)), "\n")
}

func (s *Service) copies(ctx context.Context, contestID int64) (map[string]copied, error) {
	var rows []copied
	err := s.db.Select(ctx, &rows, selectCopies, contestID)
	byID := make(map[string]copied, len(rows))
	for _, row := range rows {
		byID[row.Origin.V.ID] = row
	}
	return byID, err
}

// followSubmissions stores what the origin says of each. One that has another team, task or time than its copy is copied anew.
func (s *Service) followSubmissions(ctx context.Context, seat *contest.Seat, all []Sent) (wanted []string, _ error) {
	known, err := s.copies(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	var added [][]any
	present := map[string]bool{}
	for _, sent := range all {
		if present[sent.ID] {
			return nil, fault.Invalid("invalid_origin", "The origin lists the submission %q twice.", sent.ID)
		}
		present[sent.ID] = true
		old, isKnown := known[sent.ID]
		if !isKnown || !old.Origin.V.sameReceipt(sent) {
			added, wanted = append(added, []any{seat.ID, sent.ID, db.AsJSON(sent), 0, ""}), append(wanted, sent.ID)
			continue
		}
		delete(known, sent.ID)
		if old.SubmissionID == 0 {
			wanted = append(wanted, sent.ID)
		}
		if old.Origin.V.Verdict == sent.Verdict && old.Origin.V.Score == sent.Score {
			continue
		}
		err := s.db.Exec(ctx, "UPDATE shadowed_submissions SET origin = ? WHERE contest_id = ? AND origin_id = ?",
			db.AsJSON(sent), seat.ID, sent.ID)
		if err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(known)) {
		if err := s.drop(ctx, seat, known[id]); err != nil {
			return nil, err
		}
	}
	return wanted, s.db.InsertRows(ctx, "shadowed_submissions (contest_id, origin_id, origin, submission_id, trouble)", added)
}

// drop forgets a submission of the origin. Its copy stays, as every submission does, and is ignored.
func (s *Service) drop(ctx context.Context, seat *contest.Seat, gone copied) error {
	if gone.SubmissionID != 0 {
		if err := s.claims.Drop(ctx, seat.ID, claim.Submission, gone.SubmissionID); err != nil {
			return err
		}
		_, err := s.submissions.Rule(ctx, seat, gone.SubmissionID, event.Ruling{Ignored: true}, "The origin has deleted or moved it.")
		if err != nil {
			return err
		}
	}
	return s.db.Exec(ctx, "DELETE FROM shadowed_submissions WHERE contest_id = ? AND origin_id = ?", seat.ID, gone.Origin.V.ID)
}
