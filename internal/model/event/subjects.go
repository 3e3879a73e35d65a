package event

import (
	"time"

	"podium/internal/model/spec"
)

// Task is a problem's place in a contest.
type Task struct {
	Label string `json:"label"`
	// Title is shown on the board and in the feed of bloods.
	Title string `json:"title,omitempty"`
	// Order sorts the board's columns; equal ones go by id.
	Order    int    `json:"order,omitempty"`
	Category string `json:"category,omitempty"`
	// Color is a CSS colour such as "#ff8800".
	Color string `json:"color,omitempty"`
	// Points is nil for the rules' usual value: 500 falling towards 50 under ctf, and FullScore
	// under ioi and oi, where judged scores are otherwise scaled to Points.Initial.
	Points *Points `json:"points,omitempty"`
	// FullScore is the most that a judgement of the problem can give; 0 means spec.FullScore.
	FullScore spec.Score `json:"full_score,omitempty"`
	// HandPoints is what graders of homework can give on top of FullScore, on the same scale.
	HandPoints spec.Score `json:"hand_points,omitempty"`
	// ReleasesAt is nil for a task that opens at the start.
	ReleasesAt *time.Time `json:"releases_at,omitempty"`
	// Held keeps a task unreleased, whatever the time, until the jury releases it by hand.
	Held      bool       `json:"held,omitempty"`
	Withdrawn Withdrawal `json:"withdrawn,omitempty"`
	Removed   bool       `json:"removed,omitempty"`
}

// Withdrawal says what becomes of the points of a task that was withdrawn. It is empty otherwise.
type Withdrawal string

// The ways to withdraw a task.
const (
	KeepPoints Withdrawal = "keep"
	VoidPoints Withdrawal = "void"
)

// Curve names the way in which a task's value falls as it is solved.
type Curve string

// The curves.
const (
	Static      Curve = "static"
	Reciprocal  Curve = "reciprocal"
	Linear      Curve = "linear"
	Parabolic   Curve = "parabolic"
	Exponential Curve = "exponential"
)

// Points is a task's value as a function of its solves.
type Points struct {
	Curve   Curve      `json:"curve"`
	Initial spec.Score `json:"initial"`
	Minimum spec.Score `json:"minimum,omitempty"`
	Decay   float64    `json:"decay,omitempty"`
}

// Entrant is a user or a team in a contest. Reasons for a ban or a mark stay in the audit log.
type Entrant struct {
	Name         string `json:"name"`
	Organization string `json:"organization,omitempty"`
	// OrganizationKind is a word such as "school" or "company".
	OrganizationKind string `json:"organization_kind,omitempty"`
	// Avatar is the URL of a picture.
	Avatar string `json:"avatar,omitempty"`
	Emblem
	Photo Picture `json:"photo,omitzero"`
	// Groups names the groups, each of which has a board of its own.
	Groups  []string `json:"groups,omitempty"`
	Banned  bool     `json:"banned,omitempty"`
	Cheated bool     `json:"cheated,omitempty"`
	Hidden  bool     `json:"hidden,omitempty"`
	// Unofficial entrants have a row but no rank, and count for neither values nor bloods.
	Unofficial bool `json:"unofficial,omitempty"`
	// StartsAt and EndsAt, where set, take the place of the contest's.
	StartsAt *time.Time `json:"starts_at,omitempty"`
	EndsAt   *time.Time `json:"ends_at,omitempty"`
	// ExtraMinutes moves the entrant's due time and end.
	ExtraMinutes int `json:"extra_minutes,omitempty"`
	// TimerEndsAt, where it comes before the entrant's end, takes its place. ExtraMinutes does not move it.
	TimerEndsAt *time.Time `json:"timer_ends_at,omitempty"`
	Removed     bool       `json:"removed,omitempty"`
}

// Emblem is what stands for an organisation beside its name.
type Emblem struct {
	Country string  `json:"country,omitempty" doc:"The two letters of ISO 3166-1."`
	Logo    Picture `json:"logo,omitzero" required:"false"`
}

// Picture is a logo or a photo. The zero value is none.
type Picture struct {
	URL       string `json:"url"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Thumbnail string `json:"thumbnail" doc:"The URL of a small square one."`
}

// Judgement is one result for a submission.
type Judgement struct {
	Submission int64        `json:"submission"`
	Generation int32        `json:"generation"`
	Verdict    spec.Verdict `json:"verdict"`
	Score      spec.Score   `json:"score,omitempty"`
	Subtasks   []spec.Score `json:"subtasks,omitempty"`
}

// Ruling is the jury's word on a submission. It outranks every judgement, later ones too.
type Ruling struct {
	Ignored bool `json:"ignored,omitempty"`
	// Verdict overrides the judge's unless it is spec.Unjudged. Without a Score, an accept then
	// gives the full score and any other verdict none.
	Verdict spec.Verdict `json:"verdict,omitempty"`
	Score   *spec.Score  `json:"score,omitempty"`
	// Added is a grade's part by hand, of either sign. It comes on top of whatever the judge gives, in place of a Verdict.
	Added *spec.Score `json:"added,omitempty"`
	// Competes marks a grade that is weighed against the entrant's other grades where the best counts. Any other ruling,
	// such as a grade of the first release, takes the place of all submissions before it.
	Competes bool `json:"competes,omitempty"`
}

// Applied returns a score of the judge under the ruling's Score and Added.
func (r Ruling) Applied(judged spec.Score) spec.Score {
	switch {
	case r.Score != nil:
		return *r.Score
	case r.Added != nil:
		return max(0, judged+*r.Added)
	}
	return judged
}

// Adjustment is an award or a penalty. Score counts under ioi, oi and ctf, Penalty under icpc.
type Adjustment struct {
	// ID is unique among the entrant's adjustments; an entry with the same one replaces this.
	ID    int64      `json:"id"`
	Score spec.Score `json:"score,omitempty"`
	// Penalty is in minutes.
	Penalty int `json:"penalty,omitempty"`
	// Title is shown to everyone on the entrant's page.
	Title   string `json:"title,omitempty"`
	Revoked bool   `json:"revoked,omitempty"`
}
