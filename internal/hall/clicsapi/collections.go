package clicsapi

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/picture"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
)

// noLanguage is the language of a flag or of output files, since every submission must name one.
const noLanguage = "none"

func (r *reading) judgementTypes(context.Context) (objects []Object, _ error) {
	for _, verdict := range spec.Verdicts() {
		costs := !score.TraitsOf(r.settings.Rules).Points && verdict != spec.Accepted && verdict != spec.SystemError &&
			score.Costs(&r.settings.Options, verdict)
		objects = append(objects,
			judgementTypeObject{identity{judgementTypes[verdict].id}, judgementTypes[verdict].name, costs, verdict == spec.Accepted})
	}
	return objects, nil
}

// Languages returns those that a contest takes now.
func (s *Service) Languages(ctx context.Context, seat *contest.Seat) (objects []Object, _ error) {
	offered, err := s.queue.LanguagesAmong(ctx, seat.Languages)
	for _, language := range offered {
		object := languageObject{identity: identity{idOf(language.ID)}, Name: language.Name, Extensions: []string{}}
		for _, extension := range language.Extensions {
			object.Extensions = append(object.Extensions, strings.TrimPrefix(extension, "."))
		}
		objects = append(objects, object)
	}
	return objects, err
}

// languageObjects adds those that submissions have had.
func (r *reading) languageObjects(ctx context.Context) ([]Object, error) {
	objects, err := r.Languages(ctx, r.seat)
	for _, id := range r.languages {
		if find(objects, id) == nil {
			objects = append(objects, languageObject{identity: identity{id}, Name: id, Extensions: []string{}})
		}
	}
	return objects, err
}

func find(objects []Object, id string) Object {
	if i := slices.IndexFunc(objects, func(object Object) bool { return object.objectID() == id }); i >= 0 {
		return objects[i]
	}
	return nil
}

func (r *reading) problems(ctx context.Context) (objects []Object, _ error) {
	for i, column := range r.columns {
		object := problemObject{identity: identity{idOf(column.Label)}, Label: column.Label, Name: column.Title, Ordinal: i, RGB: column.Color}
		if r.rules.Traits().Points {
			object.MaxScore = new(r.rules.Value(r.tasks[column.ID], 0))
		}
		// The seat is a moment older than the ledger, and may lack a task that was just added.
		if task := r.seat.TaskByID(column.ID); task != nil {
			placed, err := r.contests.ProblemOf(ctx, task)
			if err != nil {
				return nil, err
			}
			revision, err := r.Service.problems.Revision(ctx, placed.RevisionID)
			if err != nil {
				return nil, err
			}
			object.TimeLimit, object.TestDataCount = seconds(revision.Limits.TimeMS), len(revision.Tests)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (r *reading) groups(context.Context) (objects []Object, _ error) {
	var names []string
	for _, entrant := range r.entrants {
		names = append(names, entrant.Groups...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		objects = append(objects, groupObject{identity{idOf(name)}, name})
	}
	return objects, nil
}

func (r *reading) organizations(context.Context) (objects []Object, _ error) {
	emblems := map[string]event.Emblem{}
	for _, entrant := range r.entrants {
		emblems[entrant.Organization] = entrant.Emblem
	}
	delete(emblems, "")
	for _, name := range slices.Sorted(maps.Keys(emblems)) {
		object := organizationObject{identity: identity{idOf(name)}, Name: name}
		if region, err := language.ParseRegion(emblems[name].Country); err == nil {
			object.Country = region.ISO3()
		}
		if logo, small := emblems[name].Logo, picture.SmallEmblem.Size(); logo.URL != "" {
			object.Logo = []fileReference{
				imageAt(logo.URL, "logo", "png", logo.Width, logo.Height), imageAt(logo.Thumbnail, "logo", "png", small.X, small.Y),
			}
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (r *reading) teams(context.Context) (objects []Object, _ error) {
	for _, id := range slices.Sorted(maps.Keys(r.entrants)) {
		entrant, own := r.entrants[id], teamID(r.teamIDs, id)
		// The specification has no row without a rank, so an unofficial team is a hidden one.
		team := teamObject{
			identity: identity{own},
			Label:    own,
			Name:     entrant.Name,
			GroupIDs: []string{},
			Hidden:   entrant.Hidden || entrant.Banned || entrant.Unofficial,
		}
		if entrant.Organization != "" {
			team.OrganizationID = idOf(entrant.Organization)
		}
		if photo := entrant.Photo; photo.URL != "" {
			team.Photo = []fileReference{imageAt(photo.URL, "photo", "jpeg", photo.Width, photo.Height)}
		}
		for _, group := range entrant.Groups {
			team.GroupIDs = append(team.GroupIDs, idOf(group))
		}
		objects = append(objects, team)
	}
	return objects, nil
}

// ownAccount returns the caller's account, or nil for a visitor.
func (r *reading) ownAccount() Object {
	user := r.seat.User
	if user == nil {
		return nil
	}
	account := accountObject{identity: identity{idOf(user.Name)}, Username: user.Name}
	switch {
	case user.IsAdmin():
		account.Type = new("admin")
	case r.seat.Judges():
		account.Type = new("judge")
	case r.seat.Observes():
		account.Type = new("analyst")
	case r.entrants[r.seat.EntrantID()] != nil:
		account.Type, account.TeamID = new("team"), teamID(r.teamIDs, r.seat.EntrantID())
	}
	return account
}

// accounts has the caller's own, and for the jury those of the teams' members.
func (r *reading) accounts(ctx context.Context) (objects []Object, _ error) {
	if own := r.ownAccount(); own != nil {
		objects = append(objects, own)
	}
	if r.view == board.Public {
		return objects, nil
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(r.entrants)), batchSize) {
		members, err := r.contests.Members(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			for _, member := range members[id] {
				if !r.seat.User.Is(member.UserID) {
					objects = append(objects, accountObject{identity{idOf(member.Name)}, member.Name, new("team"), teamID(r.teamIDs, id)})
				}
			}
		}
	}
	return objects, nil
}

func (r *reading) clarifications(ctx context.Context) (objects []Object, _ error) {
	messages, err := r.Service.clarifications.Messages(ctx, r.seat)
	team := func(entrant int64) string {
		if r.entrants[entrant] == nil {
			return ""
		}
		return teamID(r.teamIDs, entrant)
	}
	for _, message := range messages {
		object := clarificationObject{
			identity: identity{key(message.ID)}, FromTeamID: team(message.From()), ToTeamID: team(message.To()),
			Text: message.Text, Time: instant{message.At.Time}, ContestTime: r.contestTime(message.At.Time),
		}
		if message.ReplyTo != 0 {
			object.ReplyToID = key(message.ReplyTo)
		}
		if i := slices.IndexFunc(r.columns, func(task board.Task) bool { return task.ID == message.TaskID }); i >= 0 {
			object.ProblemID = idOf(r.columns[i].Label)
		}
		objects = append(objects, object)
	}
	return objects, err
}
