package submission

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// Status says how far a submission has come.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Judging Status = "judging"
	Done    Status = "done"
)

// View is a submission as one caller may see it, and the API's form of it.
type View struct {
	ID      int64   `json:"id"`
	Purpose Purpose `json:"purpose" doc:"contest, or practice for one that counts on no board."`
	Contest string  `json:"contest,omitempty"`
	Task    string  `json:"task,omitempty"`
	// Problem is the slug, for those who may open the problem outside the contest.
	Problem     string    `json:"problem,omitempty"`
	Title       string    `json:"title"`
	User        string    `json:"user"`
	HandedInBy  string    `json:"handed_in_by,omitempty" doc:"The teacher who sent it for the user."`
	Entrant     int64     `json:"entrant,omitempty"`
	EntrantName string    `json:"entrant_name,omitempty"`
	Language    string    `json:"language,omitempty"`
	Flag        string    `json:"flag,omitempty" doc:"What was sent. Only the jury sees it."`
	Part        bool      `json:"part,omitempty" doc:"Beside WA: the flag is right, but the challenge needs more."`
	ReceivedAt  time.Time `json:"received_at"`
	Expired     bool      `json:"expired" doc:"It came after the end, and does not score."`
	Late        bool      `json:"late,omitempty" doc:"It came after the due time."`
	LatePercent int       `json:"late_percent,omitempty" doc:"How much of the score it loses for that."`
	ByHand      bool      `json:"by_hand,omitempty" doc:"No judge runs it: it is pending until a person's grade is released."`
	Repeats     int64     `json:"repeats,omitempty" doc:"The first submission with the same content. A grade holds for later ones too."`

	Status  Status        `json:"status" doc:"pending, judging or done."`
	Verdict *spec.Verdict `json:"verdict"`
	Score   *spec.Score   `json:"score"`
	// Withheld results are always done, since even the time that judging took says something.
	Withheld    bool   `json:"withheld,omitempty" doc:"The rules hide the result for now."`
	Held        bool   `json:"held,omitempty" doc:"It gets its result when the grades are released."`
	Unconfirmed bool   `json:"unconfirmed,omitempty" doc:"Its verdict waits for a judge to confirm it. Only the jury is told."`
	Provisional bool   `json:"provisional,omitempty" doc:"The verdict and the score leave out tests that are shown later."`
	Ignored     bool   `json:"ignored,omitempty" doc:"The jury has taken it out of the scoring."`
	Overridden  bool   `json:"overridden,omitempty" doc:"The result is the jury's, not the judge's."`
	Graded      bool   `json:"graded,omitempty" doc:"A person has scored this homework, or this written answer."`
	TimeMS      *int64 `json:"time_ms,omitempty"`
	MemoryKB    *int64 `json:"memory_kb,omitempty"`

	// Automatic is as much of the judge's score as the caller may see.
	Automatic spec.Score `json:"-"`
	// ReadsSecrets says that the caller may read what a checker or a failing judge says of hidden tests.
	ReadsSecrets bool `json:"-"`
}

// View returns a submission as the user may see it.
func (s *Service) View(ctx context.Context, user *account.User, submission *Submission) (View, error) {
	seen, err := s.visibilityFor(ctx, user, submission)
	if err != nil {
		return View{}, err
	}
	return s.view(ctx, user, submission, seen)
}

// Receipt is View for the reply to a submission's own author, who is told that it is stored even
// if the jury has moved them out of its entrant since.
func (s *Service) Receipt(ctx context.Context, seat *contest.Seat, submission *Submission) (View, error) {
	seen, err := s.visibilityFor(ctx, seat.User, submission)
	if fault.As(err) != nil {
		seen, err = visibility{seat: seat, withheld: true}, nil
	}
	if err != nil {
		return View{}, err
	}
	return s.view(ctx, seat.User, submission, seen)
}

func (s *Service) view(ctx context.Context, user *account.User, submission *Submission, seen visibility) (View, error) {
	view := View{ID: submission.ID, Purpose: submission.Purpose, Language: submission.Language, ReceivedAt: submission.ReceivedAt.Time}
	author, err := s.accounts.ByID(ctx, submission.UserID)
	if err != nil {
		return view, err
	}
	if submission.HandedInBy != 0 {
		teacher, err := s.accounts.ByID(ctx, submission.HandedInBy)
		if err != nil {
			return view, err
		}
		view.HandedInBy = teacher.Name
	}
	target, err := s.problemFor(ctx, user, submission)
	if err != nil {
		return view, err
	}
	view.User, view.Title, view.ByHand = author.Name, target.Title, target.Kind.Traits().DecidedBy == spec.ByPerson
	wrong := submission.JudgedVerdict != spec.Accepted && !submission.Part
	if target.Kind.Traits().Sends == spec.SendsFlag && (seen.secrets() || (seen.jury && wrong)) {
		view.Flag = submission.Text
	}
	if target.VisibleTo(user) {
		view.Problem = target.Slug
	}
	if seen.seat != nil {
		if err := s.placeInContest(ctx, &view, submission, seen.seat); err != nil {
			return view, err
		}
	}
	view.ReadsSecrets = seen.secrets()
	view.Held = target.Kind.Traits().DecidedBy == spec.ByRequest && submission.Verdict() == spec.Unjudged
	submission, view.Provisional = submission.under(seen)
	seen.withheld = seen.withheld || view.Held && !seen.jury || view.Provisional && submission.Verdict() == spec.Unjudged
	view.showResult(submission, seen)
	return view, nil
}

func (s *Service) placeInContest(ctx context.Context, view *View, submission *Submission, seat *contest.Seat) error {
	view.Contest = seat.Slug
	if task := seat.TaskByID(submission.TaskID); task != nil {
		view.Task = task.Label
	}
	if submission.EntrantID == 0 {
		return nil
	}
	entrant, err := s.contests.Entrant(ctx, seat.ID, submission.EntrantID)
	if err == nil {
		view.Entrant, view.EntrantName = entrant.ID, entrant.Name
		view.Repeats = submission.Repeats
		clock := seat.Clock(entrant)
		view.Expired = !clock.InTime(view.ReceivedAt)
		if !view.Expired {
			view.Late, view.LatePercent = clock.Late(view.ReceivedAt), clock.LatePercent(&seat.Options, view.ReceivedAt)
		}
	}
	return err
}

func (v *View) showResult(submission *Submission, seen visibility) {
	v.Ignored = submission.Ruling.V.Ignored
	switch {
	case seen.withheld:
		v.Status, v.Withheld = Done, true
	case submission.Verdict() != spec.Unjudged:
		v.Status, v.Verdict, v.Score = Done, new(submission.Verdict()), new(submission.Score())
		v.Part = submission.Part && submission.Verdict() == spec.WrongAnswer
		v.Automatic = submission.JudgedScore
		v.Overridden = submission.Ruling.V.Verdict != spec.Unjudged
		v.Graded = submission.Ruling.V.Added != nil ||
			v.Overridden && (v.ByHand || (seen.seat != nil && seen.seat.Traits().Coursework && submission.Ruling.V.Score != nil))
		if seen.feedback != contest.FeedbackVerdict && submission.MemoryKB+submission.TimeMS > 0 {
			v.TimeMS, v.MemoryKB = &submission.TimeMS, &submission.MemoryKB
		}
	default:
		v.Status, v.Unconfirmed = submission.Status(), seen.jury && submission.Unconfirmed
	}
}
