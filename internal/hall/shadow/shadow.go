// Package shadow lets a contest repeat one that runs on another system, the origin, and says where the two disagree. It is
// told the origin's whole state again and again, and makes the contest's times, teams and submissions agree with it. Each
// source is judged here as an ordinary submission, so rejudges, rulings and the board work as ever. The origin's verdicts
// and ranks are only kept beside them. It never calls the origin: a command does, which alone holds the password.
package shadow

import (
	"context"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/hall/claim"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/setting"
)

// Origin is a contest as another system has it now.
type Origin struct {
	URL string `json:"url" maxLength:"2000" doc:"Only shown. The server never calls it."`
	ID  string `json:"id" maxLength:"100"`

	Points            bool       `json:"points,omitempty" doc:"It ranks by score, not by solved problems."`
	StartsAt          time.Time  `json:"starts_at"`
	EndsAt            time.Time  `json:"ends_at"`
	FreezesAt         *time.Time `json:"freezes_at,omitempty"`
	PenaltyMinutes    *int       `json:"penalty_minutes,omitempty"`
	CompileErrorCosts bool       `json:"compile_error_costs,omitempty"`

	Verdicts    []string         `json:"verdicts,omitempty" doc:"The codes of those that it tells apart."`
	Problems    []Problem        `json:"problems,omitempty" maxItems:"1000"`
	Teams       []Team           `json:"teams,omitempty" maxItems:"10000"`
	Submissions []Sent           `json:"submissions,omitempty" maxItems:"50000"`
	Standings   []clics.Standing `json:"standings,omitempty" maxItems:"10000" doc:"Its own scoreboard."`
}

// Problem is one of the origin's. The task of the same label stands for it.
type Problem struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Color string `json:"color,omitempty"`
}

// Team is one of the origin's. The entrant with its id as external id stands for it.
type Team struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	Organization string   `json:"organization,omitempty"`
	Country      string   `json:"country,omitempty"`
	Groups       []string `json:"groups,omitempty"`
	Hidden       bool     `json:"hidden,omitempty"`
}

// Sent is one of the origin's submissions, with the judgement that counts there.
type Sent struct {
	ID      string       `json:"id" maxLength:"100"`
	Team    string       `json:"team"`
	Label   string       `json:"label"`
	At      time.Time    `json:"at"`
	Verdict spec.Verdict `json:"verdict,omitempty"`
	Score   spec.Score   `json:"score,omitempty"`
}

// sameReceipt reports whether two agree in all that a stored submission can never change.
func (s Sent) sameReceipt(other Sent) bool {
	return s.Team == other.Team && s.Label == other.Label && s.At.Equal(other.At)
}

// link is what a contest keeps of its origin, beside the submissions.
type link struct {
	URL       string           `json:"url"`
	ID        string           `json:"id"`
	HeardAt   time.Time        `json:"heard_at"`
	Verdicts  []string         `json:"verdicts"`
	Labels    []string         `json:"labels"`
	Standings []clics.Standing `json:"standings"`
}

// copied is a submission of the origin with its copy here.
type copied struct {
	Origin db.JSON[Sent] `db:"origin"`
	// SubmissionID is 0 until there is a copy, and Trouble says why there is none.
	SubmissionID int64  `db:"submission_id"`
	Trouble      string `db:"trouble"`
}

const selectCopies = "SELECT origin, submission_id, trouble FROM shadowed_submissions WHERE contest_id = ?"

// Service holds the shadows of a site.
type Service struct {
	db          *db.DB
	boards      *live.Boards
	problems    *problem.Service
	contests    *contest.Service
	enrolment   *enrolment.Service
	queue       *queue.Service
	submissions *submission.Service
	claims      *claim.Service
	links       *setting.Store[link]
}

// New returns the shadows in a database.
func New(
	database *db.DB, messages *bus.Bus, boards *live.Boards, problems *problem.Service, contests *contest.Service,
	enrolments *enrolment.Service, jobs *queue.Service, submissions *submission.Service, claims *claim.Service,
) *Service {
	return &Service{
		db: database, boards: boards, problems: problems, contests: contests, enrolment: enrolments, queue: jobs, submissions: submissions,
		claims: claims, links: setting.New[link](database, messages, "shadow"),
	}
}

func key(contestID int64) string { return strconv.FormatInt(contestID, 10) }

// Shadows reports whether a contest has an origin, usually without a query.
func (s *Service) Shadows(ctx context.Context, contestID int64) (bool, error) {
	linked, err := s.links.Get(ctx, key(contestID))
	return linked.URL != "", err
}

// underLock runs work in one transaction that holds a contest's lock, and gives it the contest as it then is.
func (s *Service) underLock(ctx context.Context, seat *contest.Seat, work func(context.Context, *contest.Seat) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.contests.Lock(ctx, []int64{seat.ID}); err != nil {
			return err
		}
		now, err := s.contests.SeatByID(ctx, seat.ID, seat.User)
		if err != nil {
			return err
		}
		return work(ctx, now)
	})
}

// ForgetContest deletes what a contest that is being deleted knows of its origin.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.db.Exec(ctx, "DELETE FROM shadowed_submissions WHERE contest_id = ?", gone.ID); err != nil {
		return err
	}
	return s.links.Delete(ctx, key(gone.ID))
}
