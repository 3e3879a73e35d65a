// Package triage finds what deserves a judge's look in a contest: a run near the time limit, a first solve, a task that
// everyone fails on one test. It works these leads out afresh from the judgements, confirmed or not, and owns only the
// list of those that a judge has dismissed.
package triage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Topic is the notice that the jury's pages get when a lead is dismissed.
const Topic = "leads"

// MaxLeads bounds a list.
const MaxLeads = 100

// Reason says why something deserves a look.
type Reason string

// The reasons.
const (
	CommonFailure Reason = "common_failure"
	FirstSolve    Reason = "first_solve"
	NearTimeLimit Reason = "near_time_limit"
)

// Lead is one thing to look at.
type Lead struct {
	ID         string    `json:"id"`
	Reason     Reason    `json:"reason" doc:"common_failure, first_solve or near_time_limit."`
	Task       string    `json:"task"`
	Submission int64     `json:"submission" doc:"For a common failure, the latest that shows it."`
	Name       string    `json:"name" doc:"That submission's entrant."`
	ReceivedAt time.Time `json:"received_at"`
	TimeMS     int64     `json:"time_ms,omitempty"`
	LimitMS    int64     `json:"limit_ms,omitempty" doc:"With the language's factor."`
	Test       int       `json:"test,omitempty" doc:"The number of the test on which they fail."`
	Failing    int       `json:"failing,omitempty" doc:"The entrants whose latest try fails on it."`
	Trying     int       `json:"trying,omitempty" doc:"The entrants whose latest try was looked at."`
}

// Service finds the leads of a site's contests.
type Service struct {
	db       *db.DB
	boards   *live.Boards
	problems *problem.Service
	contests *contest.Service
	queue    *queue.Service
}

// New returns the triage of a site.
func New(database *db.DB, boards *live.Boards, problems *problem.Service, contests *contest.Service, jobs *queue.Service) *Service {
	return &Service{db: database, boards: boards, problems: problems, contests: contests, queue: jobs}
}

// run is a submission with the judgement that counts, or that will once it is confirmed.
type run struct {
	ID         int64                 `db:"id"`
	TaskID     int64                 `db:"task_id"`
	EntrantID  int64                 `db:"entrant_id"`
	Language   string                `db:"language"`
	ReceivedAt db.Time               `db:"received_at"`
	Generation int32                 `db:"generation"`
	Verdict    spec.Verdict          `db:"verdict"`
	TimeMS     int64                 `db:"time_ms"`
	Ruling     db.JSON[event.Ruling] `db:"ruling"`
	// Unconfirmed runs have their time only in their whole result.
	Unconfirmed bool `db:"is_unconfirmed"`
	entrant     *contest.Entrant
}

func (r *run) solves() bool { return cmp.Or(r.Ruling.V.Verdict, r.Verdict) == spec.Accepted }

// Leads returns, for the jury, what no judge has dismissed: common failures first, and then the newest.
func (s *Service) Leads(ctx context.Context, host *contest.Contest) ([]Lead, error) {
	byTask, err := s.runs(ctx, host)
	if err != nil {
		return nil, err
	}
	leads := []Lead{}
	for _, task := range host.Tasks {
		if len(byTask[task.ID]) == 0 || task.Withdrawn != "" {
			continue
		}
		found, err := s.leadsOf(ctx, task, byTask[task.ID])
		if err != nil {
			return nil, err
		}
		leads = append(leads, found...)
	}
	var dismissed []string
	if err := s.db.Select(ctx, &dismissed, "SELECT lead_id FROM dismissed_leads WHERE contest_id = ?", host.ID); err != nil {
		return nil, err
	}
	leads = slices.DeleteFunc(leads, func(lead Lead) bool { return slices.Contains(dismissed, lead.ID) })
	slices.SortStableFunc(leads, func(a, b Lead) int { return cmp.Or(b.Failing-a.Failing, b.ReceivedAt.Compare(a.ReceivedAt)) })
	return leads[:min(len(leads), MaxLeads)], nil
}

// runs returns, by task and in order of receipt, the judged programs that bear on the ranking.
func (s *Service) runs(ctx context.Context, host *contest.Contest) (map[int64][]*run, error) {
	var all []*run
	err := s.db.Select(ctx, &all, `SELECT s.id, s.task_id, s.entrant_id, s.language, s.received_at, s.generation, g.verdict, s.time_ms,
			s.ruling, s.judged_verdict = 0 AS is_unconfirmed
		FROM `+submission.Rows+" s JOIN "+queue.JudgementRows+` g ON g.submission_id = s.id AND g.generation = s.generation
		WHERE s.contest_id = ? AND s.entrant_id <> 0 ORDER BY s.received_at, s.id`, host.ID)
	if len(all) == 0 {
		return nil, err
	}
	entrants, err := s.contests.AllEntrants(ctx, host.ID)
	ranked := map[int64]*contest.Entrant{}
	for _, entrant := range entrants {
		if entrant.IsRanked() && !entrant.Banned {
			ranked[entrant.ID] = entrant
		}
	}
	byTask := map[int64][]*run{}
	for _, one := range all {
		one.entrant = ranked[one.EntrantID]
		if one.entrant != nil && !one.Ruling.V.Ignored && host.Clock(one.entrant).InTime(one.ReceivedAt.Time) {
			byTask[one.TaskID] = append(byTask[one.TaskID], one)
		}
	}
	return byTask, err
}

// Dismiss takes a lead off the list for the whole jury.
func (s *Service) Dismiss(ctx context.Context, seat *contest.Seat, id string) error {
	leads, err := s.Leads(ctx, seat.Contest)
	if !slices.ContainsFunc(leads, func(lead Lead) bool { return lead.ID == id }) {
		return cmp.Or(err, fault.NotFound("lead_not_found", "That is no longer on the list."))
	}
	defer s.boards.Notify(seat.ID, live.Jury, Topic)
	_, err = s.db.InsertNewRows(ctx, "dismissed_leads (contest_id, lead_id)", [][]any{{seat.ID, id}})
	return err
}

// ForgetContest deletes what was dismissed in a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM dismissed_leads WHERE contest_id = ?", gone.ID)
}
