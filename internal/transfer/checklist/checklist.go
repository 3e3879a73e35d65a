// Package checklist finds what would go wrong if a contest ran now. It only reads, and stores nothing.
package checklist

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/ctf/instance"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/store/disk"
	"podium/internal/text/locale"
)

// Level says how bad a finding is.
type Level string

// An Error spoils the contest, and a Warning may be meant. Waiting is a check without a result yet.
const (
	Error   Level = "error"
	Waiting Level = "waiting"
	Warning Level = "warning"
)

var worstFirst = []Level{Error, Waiting, Warning}

// Finding is one thing that would go wrong.
type Finding struct {
	Code  string
	Level Level
	// Task is a label, or empty for the whole contest.
	Task    string
	Message locale.Phrase
	// Path is the page on which the caller can mend it, if there is one.
	Path string
}

// Findings is a contest's checklist, the worst first.
type Findings []Finding

// Count returns how many findings have a level.
func (all Findings) Count(level Level) (count int) {
	for _, finding := range all {
		if finding.Level == level {
			count++
		}
	}
	return count
}

// Grouped gathers the findings of each code, so that one that sixty tasks share does not bury the rest.
func (all Findings) Grouped() (groups []Findings) {
	for _, finding := range all {
		at := slices.IndexFunc(groups, func(group Findings) bool { return group[0].Code == finding.Code })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], finding)
	}
	return groups
}

// Ready reports whether nothing worse than a warning is left.
func (all Findings) Ready() bool { return all.Count(Warning) == len(all) }

// Service checks the contests of a site.
type Service struct {
	disk       disk.Folders
	problems   *problem.Service
	contests   *contest.Service
	queue      *queue.Service
	references *reference.Service
	instances  *instance.Service
}

// New returns the checklist of a site.
func New(
	folders disk.Folders, problems *problem.Service, contests *contest.Service, jobs *queue.Service, references *reference.Service,
	instances *instance.Service,
) *Service {
	return &Service{
		disk:       folders,
		problems:   problems,
		contests:   contests,
		queue:      jobs,
		references: references,
		instances:  instances,
	}
}

type inspection struct {
	*Service
	seat     *contest.Seat
	findings Findings
	// hasCode says that some task needs a worker.
	hasCode bool
	// needs holds, by label, the abilities that a task demands of a worker.
	needs map[string][]string
	// services is read by checkEngine, for the tasks' checks.
	services instance.Overview
	// flagOwners holds the label of the first task with each flag.
	flagOwners map[string]string
}

// For checks the contest of a seat, which must be one on its jury.
func (s *Service) For(ctx context.Context, seat *contest.Seat) (Findings, error) {
	i := &inspection{Service: s, seat: seat, flagOwners: map[string]string{}, needs: map[string][]string{}}
	for _, check := range []func(context.Context) error{i.checkContest, i.checkEngine, i.checkTasks, i.checkWorkers, i.checkDisk} {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(i.findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(worstFirst, a.Level)-slices.Index(worstFirst, b.Level), min(len(a.Task), 1)-min(len(b.Task), 1))
	})
	return i.findings, nil
}

func (i *inspection) find(level Level, code, path string, message locale.Phrase) {
	i.findings = append(i.findings, Finding{Code: code, Level: level, Message: message, Path: path})
}

func (i *inspection) juryPage(name string) string {
	return "/contests/" + url.PathEscape(i.seat.Slug) + "/jury/" + name
}

func (i *inspection) checkContest(ctx context.Context) error {
	c := i.seat.Contest
	opens := func(task *contest.Task) bool {
		return !task.Held && task.Withdrawn == "" && len(task.Requires) == 0 && (task.ReleasesAt == nil || !task.ReleasesAt.After(c.StartsAt))
	}
	if len(c.Tasks) == 0 {
		i.find(Error, "no_tasks", i.juryPage("tasks"), locale.Say("The contest has no tasks."))
	} else if c.Phase() == score.Upcoming && !slices.ContainsFunc(c.Tasks, opens) {
		i.find(Warning, "nothing_opens", i.juryPage("tasks"), locale.Say("No task opens at the start."))
	}
	if c.Phase() == score.Ended {
		i.find(Warning, "ended", "", locale.Say("The end has passed, so new submissions do not score."))
	}
	if c.EntryMode() != contest.EntryJury {
		return nil
	}
	entrants, _, err := i.contests.Entrants(ctx, c.ID, "", db.Page{Limit: 1})
	if len(entrants) == 0 {
		i.find(Error, "no_entrants", i.juryPage("entrants"), locale.Say("Only the jury can enter people, and it has entered nobody."))
	}
	return err
}
