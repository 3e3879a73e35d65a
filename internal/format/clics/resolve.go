package clics

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// record resolves the objects' references.
func (o *objects) record() (*Record, error) {
	contest := o.contest.value
	if contest == nil {
		return nil, fault.Invalid("no_contest", "The record has no contest object. Download the feed again, from its beginning.")
	}
	r := &Record{ID: string(contest.ID), Name: string(cmp.Or(contest.FormalName, contest.Name, contest.ID))}
	if err := r.setSettings(contest, o.start()); err != nil {
		return nil, err
	}
	if o.unknown.count > 0 {
		r.warn("%d events are left out, as their type is unknown: %s", o.unknown.count, strings.Join(o.unknown.types, ", "))
	}
	for _, language := range o.languages.list() {
		r.Languages = append(r.Languages, Language{string(language.id), string(cmp.Or(language.object.Name, language.id))})
	}
	r.addProblems(o)
	r.addTeams(o)
	if err := r.addSubmissions(o); err != nil {
		return nil, err
	}
	return r, nil
}

// start returns when the contest began. Only contest times matter to the result, so a record that
// does not say gets an arbitrary day.
func (o *objects) start() time.Time {
	if start := o.contest.value.StartTime; !start.IsZero() {
		return start.Time
	}
	if state := o.state.value; state != nil && !state.Started.IsZero() {
		return state.Started.Time
	}
	for _, s := range o.submissions.list() {
		if s.object.ContestTime.set && !s.object.Time.IsZero() {
			return s.object.Time.Add(-s.object.ContestTime.Duration)
		}
	}
	return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
}

func (c *contestObject) rules() event.Rules {
	if strings.EqualFold(c.ScoreboardType, "score") {
		return event.IOI
	}
	return event.ICPC
}

func (r *Record) setSettings(contest *contestObject, start time.Time) error {
	duration := contest.Duration.Duration
	if duration <= 0 {
		return fault.Invalid("no_duration", "The contest object has no duration. Give it one, like \"5:00:00\".")
	}
	r.Settings = event.Settings{Rules: contest.rules(), StartsAt: start, EndsAt: start.Add(duration)}
	if frozen := min(contest.FreezeDuration.Duration, duration); frozen > 0 {
		r.Settings.FreezesAt = new(r.Settings.EndsAt.Add(-frozen))
	}
	if penalty := contest.PenaltyTime; penalty.set && r.Settings.Rules == event.ICPC {
		r.Settings.PenaltyMinutes = new(int(penalty.Duration / time.Minute))
		if penalty.Duration%time.Minute != 0 {
			r.warn("the penalty of %s is cut to whole minutes", penalty.Duration)
		}
	}
	return score.ValidateSettings(r.Settings)
}

func (r *Record) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// names hands out names that differ in more than case.
type names map[string]bool

func (taken names) claim(wanted, id scalar) string {
	name := string(cmp.Or(wanted, id))
	for taken[strings.ToLower(name)] {
		name += "-" + string(id)
	}
	taken[strings.ToLower(name)] = true
	return name
}

var rgbPattern = regexp.MustCompile(`^#([[:xdigit:]]{3}){1,2}$`)

func (r *Record) addProblems(o *objects) {
	problems := o.problems.list()
	slices.SortStableFunc(problems, func(a, b numbered[problemObject]) int {
		return cmp.Compare(a.object.Ordinal, b.object.Ordinal)
	})
	labels := names{}
	for i, problem := range problems {
		p := problem.object
		r.Problems = append(r.Problems, Problem{
			ID: string(problem.id), TimeLimit: time.Duration(min(max(p.TimeLimit, 0), 1e6) * decimal(time.Second)),
			Task: event.Task{
				Label: labels.claim(p.Label, problem.id), Title: string(p.Name), Order: i,
				Color: rgbPattern.FindString(p.RGB), FullScore: max(0, boundedScore(p.MaxScore)),
			},
		})
	}
}

func boundedScore(points decimal) spec.Score {
	most := spec.MaxScore.Points()
	return spec.RoundScore(min(max(float64(points), -most), most))
}

func (r *Record) addTeams(o *objects) {
	for _, organization := range o.organizations.list() {
		org := organization.object
		r.Organizations = append(r.Organizations,
			Organization{string(organization.id), string(org.Name), string(org.FormalName), org.Country})
	}
	groups, groupNames := map[scalar]Group{}, names{}
	addGroup := func(id scalar, object groupObject) {
		groups[id] = Group{string(id), groupNames.claim(object.Name, id), object.Hidden}
		r.Groups = append(r.Groups, groups[id])
	}
	for _, group := range o.groups.list() {
		addGroup(group.id, group.object)
	}
	for _, team := range o.teams.list() {
		t := team.object
		organization := o.organizations.items[t.OrganizationID].object
		entrant := event.Entrant{
			Name:         string(cmp.Or(t.DisplayName, t.Name, team.id)),
			Organization: string(cmp.Or(organization.FormalName, organization.Name)),
			Hidden:       t.Hidden,
		}
		for _, id := range t.GroupIDs {
			if _, declared := groups[id]; !declared {
				addGroup(id, groupObject{})
			}
			entrant.Groups = append(entrant.Groups, groups[id].Name)
			entrant.Hidden = entrant.Hidden || groups[id].Hidden
		}
		r.Teams = append(r.Teams, Team{
			ID: string(team.id), Label: string(t.Label), ICPCID: string(t.ICPCID),
			OrganizationID: string(o.organizations.items[t.OrganizationID].id), CountryCode: organization.Country, Entrant: entrant,
		})
	}
}

func (r *Record) addSubmissions(o *objects) error {
	teams, problems := map[scalar]int{}, map[scalar]int{}
	for i, team := range r.Teams {
		teams[scalar(team.ID)] = i
	}
	for i, problem := range r.Problems {
		problems[scalar(problem.ID)] = i
	}
	types, judgements, strays := r.newVerdicts(o), currentJudgements(o), 0
	for _, declared := range o.judgementTypes.list() {
		if verdict, _ := types.of(declared.id); !slices.Contains(r.Verdicts, verdict) {
			r.Verdicts = append(r.Verdicts, verdict)
		}
	}
	for _, submission := range o.submissions.list() {
		object := submission.object
		team, hasTeam := teams[object.TeamID]
		problem, hasProblem := problems[object.ProblemID]
		if !hasTeam || !hasProblem {
			strays++
			continue
		}
		s := Submission{ID: string(submission.id), LanguageID: string(object.LanguageID), Team: team, Problem: problem}
		s.Source, s.EntryPoint = string(object.Files), string(object.EntryPoint)
		switch {
		case object.ContestTime.set:
			s.At = r.Settings.StartsAt.Add(object.ContestTime.Duration)
		case object.Time.IsZero():
			return fault.Invalid("no_submission_time", "Submission %s has neither a contest_time nor a time.", s.ID)
		default:
			s.At = object.Time.Time
		}
		if judgement := judgements[submission.id].object; judgement.TypeID != "" {
			s.Verdict, s.Ignored = types.of(judgement.TypeID)
			if judgement.Score != nil {
				s.Score = boundedScore(*judgement.Score)
			} else if s.Verdict == spec.Accepted {
				s.Score = score.FullScore(&r.Problems[problem].Task)
			}
		}
		r.Submissions = append(r.Submissions, s)
	}
	slices.SortStableFunc(r.Submissions, func(a, b Submission) int {
		return cmp.Or(a.At.Compare(b.At), compareNumbers(scalar(a.ID), scalar(b.ID)))
	})
	if strays > 0 {
		r.warn("%d submissions are left out, as their team or problem is not in the record", strays)
	}
	return nil
}
