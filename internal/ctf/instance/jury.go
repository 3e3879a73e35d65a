package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/ctf/engine"
	"podium/internal/ctf/flagcheck"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Overview is a contest's services as its jury sees them.
type Overview struct {
	Engine    bool      `json:"engine" doc:"Whether the site has one."`
	Trouble   string    `json:"trouble,omitempty" doc:"Why the engine cannot be used at present."`
	Unguarded bool      `json:"unguarded,omitempty" doc:"The operator has turned Podium's firewall off."`
	Over      bool      `json:"over,omitempty" doc:"The contest has ended for all, so nothing is built or run."`
	Services  []Summary `json:"services"`
	Rules
}

// Summary is one task's service.
type Summary struct {
	Task     string     `json:"task"`
	PerTeam  bool       `json:"per_team"`
	Images   []string   `json:"images" doc:"The names of its containers' images, but for those that are built."`
	Image    ImageState `json:"image" enum:"waiting,building,ready,failed" doc:"That of the image which is furthest from ready."`
	Edition  string     `json:"edition" doc:"Changes whenever one of its images does."`
	Internet bool       `json:"internet,omitempty"`
	// Privileges is empty for a service that needs none.
	Privileges string `json:"privileges,omitempty" doc:"Names what it would run with privileges."`
	Allowed    bool   `json:"allowed"`
	LacksFlag  bool   `json:"lacks_flag,omitempty" doc:"It is shared, and every flag belongs to one team."`
	// Shared is nil for a service of which each team has its own, and until the keeper has heard of it.
	Shared  *Listed `json:"shared,omitempty"`
	Running int     `json:"running" doc:"Instances of teams, those that are starting included."`
	Queued  int     `json:"queued"`
	Failed  int     `json:"failed" doc:"Teams whose latest start failed."`
}

// IsDown reports whether a shared service should answer and does not.
func (s Summary) IsDown() bool { return s.Shared != nil && s.Shared.State == Down }

// Listed is an instance as the jury sees it.
type Listed struct {
	ID       int64     `json:"id"`
	Task     string    `json:"task"`
	Entrant  int64     `json:"entrant,omitempty" doc:"None for a shared service and for the jury's trial."`
	Name     string    `json:"name,omitempty"`
	AskedAt  time.Time `json:"asked_at"`
	Restarts int       `json:"restarts" doc:"How often Podium has replaced it."`
	Status
}

// Overview returns the services of the tasks that are not withdrawn.
func (s *Service) Overview(ctx context.Context, seat *contest.Seat) (overview Overview, err error) {
	overview = Overview{Engine: s.on != nil, Unguarded: s.on != nil && s.on.unguarded, Over: seat.IsOver(), Services: []Summary{}}
	if overview.Rules, err = s.Rules(ctx, seat.ID); err != nil {
		return overview, err
	}
	if overview.Trouble, err = s.trouble.Get(ctx, ""); err != nil {
		return overview, err
	}
	wanted, err := s.wantedIn(ctx, seat.Contest)
	if len(wanted) == 0 {
		return overview, err
	}
	images, err := s.imageRows(ctx)
	if err != nil {
		return overview, err
	}
	rows, err := s.selectRows(ctx, "contest_id = ? AND (owner_id = 0 OR state <> 'stopped')", seat.ID)
	for i := 0; i < len(wanted) && err == nil; i++ {
		task, service := wanted[i].task, wanted[i].challenge.Service
		summary := Summary{
			Task: task.Label, PerTeam: service.PerTeam, Images: []string{}, Image: images.stateOf(service), Internet: service.Internet,
			Privileges: privilegeKey(service),
			LacksFlag:  !service.PerTeam && !slices.ContainsFunc(wanted[i].challenge.Flags, isForAll),
		}
		for _, container := range service.Containers() {
			summary.Edition = spec.Digest(summary.Edition + imageName(container))
			if container.Build == nil {
				summary.Images = append(summary.Images, container.Image)
			}
		}
		s.count(&summary, task, rows)
		summary.Allowed, err = s.isAllowed(ctx, service)
		overview.Services = append(overview.Services, summary)
	}
	return overview, err
}

func isForAll(flag spec.Secret) bool { return !flagcheck.PerTeam(flag) }

func (s *Service) count(summary *Summary, task *contest.Task, rows []*row) {
	for _, r := range rows {
		switch {
		case r.TaskID != task.ID || summary.PerTeam == (r.Owner == everyone):
		case r.Owner == everyone:
			summary.Shared = new(s.listed(r, task))
		case r.State == Queued:
			summary.Queued++
		case r.State == Failed:
			summary.Failed++
		default:
			summary.Running++
		}
	}
}

func (s *Service) listed(r *row, task *contest.Task) Listed {
	return Listed{ID: r.ID, Task: task.Label, Entrant: max(0, r.Owner), AskedAt: r.AskedAt.Time, Restarts: r.Restarts, Status: *s.statusOf(r)}
}

// List returns a contest's instances that have not been stopped, the latest first.
func (s *Service) List(ctx context.Context, seat *contest.Seat, page db.Page) (all []Listed, next int64, err error) {
	rows, err := s.selectRows(ctx, "contest_id = ? AND state <> 'stopped' AND id < ? ORDER BY id DESC LIMIT ?", seat.ID, page.Below(),
		page.Fetch())
	rows, next = db.Cut(page, rows, func(r *row) int64 { return r.ID })
	for _, r := range rows {
		task := seat.TaskByID(r.TaskID)
		if task == nil {
			continue
		}
		one := s.listed(r, task)
		entrant, err := s.contests.EntrantIfAny(ctx, seat.ID, one.Entrant)
		if err != nil {
			return nil, 0, err
		}
		if entrant != nil {
			one.Name = entrant.Name
		}
		all = append(all, one)
	}
	return all, next, err
}

func (s *Service) byID(ctx context.Context, seat *contest.Seat, id int64) (*row, *contest.Task, error) {
	rows, err := s.selectRows(ctx, "id = ? AND contest_id = ?", id, seat.ID)
	if len(rows) == 0 || seat.TaskByID(rows[0].TaskID) == nil || s.on == nil {
		return nil, nil, cmp.Or(err, fault.NotFound("instance_not_found", "The contest has no instance %d.", id))
	}
	return rows[0], seat.TaskByID(rows[0].TaskID), nil
}

// refuseUnlessEntrusted keeps the logs of a borrowed challenge shut, since they may show its flag.
func (s *Service) refuseUnlessEntrusted(ctx context.Context, seat *contest.Seat, task *contest.Task) error {
	placed, err := s.contests.ProblemOf(ctx, task)
	if err == nil && !seat.Entrusted(task, placed) {
		return fault.Forbidden("not_editor", "Only the problem's owner or an administrator can do that.")
	}
	return err
}

// Logs is what an instance has written.
type Logs struct {
	Present string `json:"log" doc:"The end of what its containers have written."`
	Earlier string `json:"earlier,omitempty" doc:"That of the last run which was given up, with the reason."`
}

// Logs returns those of an instance.
func (s *Service) Logs(ctx context.Context, seat *contest.Seat, id int64) (logs Logs, err error) {
	r, task, err := s.byID(ctx, seat, id)
	if err != nil {
		return logs, err
	}
	if err := s.refuseUnlessEntrusted(ctx, seat, task); err != nil {
		return logs, err
	}
	if r.State.Live() {
		logs.Present = s.logOf(ctx, r.Run, nil)
	}
	err = s.db.Get(ctx, &logs.Earlier, "SELECT last_log FROM instances WHERE id = ?", id)
	return logs, err
}

// logOf returns a run's log, followed by the failure, if any, and by what kept it from being read.
func (s *Service) logOf(ctx context.Context, run string, failure error) string {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	written, err := s.on.Engine.Log(ctx, run)
	all := engine.Tail{Most: 4 * engine.LogBytes}
	fmt.Fprint(&all, written)
	if err := errors.Join(failure, err); err != nil {
		fmt.Fprintln(&all, err)
	}
	text, _ := all.Text()
	return text
}

// RestartByJury replaces any instance with a fresh one of the challenge as it is now.
func (s *Service) RestartByJury(ctx context.Context, seat *contest.Seat, id int64) error {
	seen, task, err := s.byID(ctx, seat, id)
	if err != nil {
		return err
	}
	challenge, err := s.serviceOf(ctx, task)
	if challenge == nil || !seen.State.Live() || seen.State == Queued {
		return cmp.Or(err, errNotStarted)
	}
	made, err := s.recipeFor(ctx, seat.ID, task, challenge, seen.Owner)
	if err != nil {
		return err
	}
	return s.change(ctx, seen, func(ctx context.Context, r *row) error {
		r.renew(made)
		if err := s.givePorts(ctx, r); err != nil {
			return err
		}
		return s.record(ctx, seat, "instance_restarted", locale.Say("Restarted an instance of %s.", task.Label))
	})
}

// StopByJury ends a team's instance, which the team may start again.
func (s *Service) StopByJury(ctx context.Context, seat *contest.Seat, id int64) error {
	seen, task, err := s.byID(ctx, seat, id)
	if err != nil {
		return err
	}
	if seen.Owner == everyone {
		return fault.Conflict("service_shared", "A shared service runs as long as its task does. Withdraw the task to stop it.")
	}
	return s.change(ctx, seen, func(ctx context.Context, r *row) error {
		r.end(Stopped, byJury)
		return s.record(ctx, seat, "instance_stopped", locale.Say("Stopped an instance of %s.", task.Label))
	})
}

func (s *Service) record(ctx context.Context, seat *contest.Seat, code string, description locale.Phrase) error {
	return s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: code, Description: description})
}
