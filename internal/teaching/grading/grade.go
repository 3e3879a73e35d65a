// Package grading owns what people add to the judge's results: grades, rubrics, comments on lines and
// their release. It also reads a contest or a course as a teacher does: as a grade book, in plots and for
// likeness. A released grade is its submission's ruling, so the board says which submission counts.
package grading

import (
	"context"
	"net/url"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/inbox"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/store/localcache"
	"podium/internal/teaching/course"
	"podium/internal/teaching/similarity"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// The limits of what is written about one submission.
const (
	MaxRemark   = 20_000
	MaxComments = 500
)

// Service grades the submissions of a site.
type Service struct {
	// ReleaseChanged runs in the transaction that releases a contest's grades or takes them back, and gets its id.
	ReleaseChanged db.Hook[int64]
	// Adjusted runs in the transaction that changes a personal adjustment, which is in no ledger, and gets the contest's id.
	Adjusted db.Hook[int64]
	// HeldResults returns the entries that others would add to a contest's ledger at its release.
	HeldResults func(context.Context, *contest.Contest) ([]event.Entry, error)

	db          *db.DB
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	problems    *problem.Service
	contests    *contest.Service
	queue       *queue.Service
	submissions *submission.Service
	enrolment   *enrolment.Service
	courses     *course.Service
	inbox       *inbox.Service
	// pairs holds comparisons by a hash of all that they depend on.
	pairs *localcache.Cache[[]similarity.Pair]
}

// New returns the grading of a site.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service, contests *contest.Service,
	jobs *queue.Service, submissions *submission.Service, entrants *enrolment.Service, courses *course.Service, messages *inbox.Service,
) *Service {
	return &Service{
		db:          database,
		ledger:      ledgers,
		boards:      boards,
		audit:       log,
		problems:    problems,
		contests:    contests,
		queue:       jobs,
		submissions: submissions,
		enrolment:   entrants,
		courses:     courses,
		inbox:       messages,
		pairs:       localcache.New[[]similarity.Pair](localcache.Limits{Size: 1000}),
	}
}

// Grade is a person's score for a submission.
type Grade struct {
	SubmissionID int64        `json:"-" db:"submission_id"`
	Score        spec.Score   `json:"score" db:"score" doc:"On the problem's own scale, before any late penalty."`
	Verdict      spec.Verdict `json:"-" db:"verdict"`
	Remark       string       `json:"remark,omitempty" db:"remark" doc:"Markdown."`
	By           string       `json:"by" db:"author"`
	At           db.Time      `json:"graded_at" db:"graded_at"`
	Competes     bool         `json:"-" db:"competes"`
	// Parts holds nil for a grade that is the whole mark. Otherwise Score is stored as their sum.
	Parts db.JSON[*Parts] `json:"-" db:"parts"`
}

// Parts is what the part by hand of a mark is made of.
type Parts struct {
	HandScore spec.Score `json:"hand_score"`
	// Items holds ids of the task's rubric, in order.
	Items []int64 `json:"items"`
}

// ruling returns what the grade does once it is released. One without a verdict comes on top of the judge's result.
func (g *Grade) ruling() event.Ruling {
	if g.Verdict == spec.Unjudged {
		return event.Ruling{Added: new(g.Score), Competes: g.Competes}
	}
	return event.Ruling{Verdict: g.Verdict, Score: new(g.Score), Competes: g.Competes}
}

// Breakdown says how a mark comes about.
type Breakdown struct {
	Automatic *spec.Score  `json:"automatic,omitempty" doc:"The judge's score. A written answer has none."`
	ByHand    spec.Score   `json:"by_hand" doc:"The items and hand_score together, up to what graders can give."`
	HandScore spec.Score   `json:"hand_score"`
	Items     []RubricItem `json:"items" doc:"Those that apply."`
}

// Comment is a remark on one line.
type Comment struct {
	ID   int64  `json:"id" db:"id"`
	File int    `json:"file" db:"position" doc:"Counts the submission's files from 0."`
	Line int    `json:"line" db:"line"`
	Text string `json:"text" db:"text"`
	By   string `json:"by" db:"author"`
}

// Feedback is all that people have said of a submission.
type Feedback struct {
	Grade    *Grade    `json:"grade"`
	Comments []Comment `json:"comments"`
	// Breakdown is nil unless the grade has a part by hand.
	Breakdown *Breakdown `json:"breakdown,omitempty"`
	// OutOf is the problem's full score and the task's points by hand.
	OutOf         spec.Score `json:"out_of"`
	Released      bool       `json:"released"`
	Regrade       *Regrade   `json:"regrade,omitempty"`
	MayAskRegrade bool       `json:"may_ask_regrade,omitempty"`
}

const selectGrades = "SELECT g.submission_id, g.score, g.verdict, g.remark, u.name AS author, g.graded_at, g.competes, g.parts " +
	"FROM grades g JOIN " + account.UserRows + " u ON u.id = g.user_id "

// Released reports whether a contest's grades count, and are shown to those who earned them.
func (s *Service) Released(ctx context.Context, contestID int64) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT contest_id FROM grade_releases WHERE contest_id = ?", contestID)
}

func (s *Service) grades(ctx context.Context, contestID int64) (grades []Grade, err error) {
	err = s.db.Select(ctx, &grades, selectGrades+"WHERE g.contest_id = ? ORDER BY g.submission_id", contestID)
	return grades, err
}

// GradeOf returns a submission's grade, or nil. Who may see it is the caller's business.
func (s *Service) GradeOf(ctx context.Context, id int64) (*Grade, error) {
	var grade Grade
	if found, err := s.db.Find(ctx, &grade, selectGrades+"WHERE g.submission_id = ?", id); !found {
		return nil, err
	}
	return &grade, nil
}

// Feedback returns the grade and comments of a submission that the user may see. Until the release,
// all but the jury get what they would if there were none.
func (s *Service) Feedback(ctx context.Context, user *account.User, id int64) (feedback Feedback, err error) {
	feedback.Comments = []Comment{}
	graded, err := s.submissions.ByID(ctx, id)
	if err != nil {
		return feedback, err
	}
	view, err := s.submissions.View(ctx, user, graded)
	if err != nil || graded.EntrantID == 0 || view.Withheld {
		return feedback, err
	}
	seat, err := s.contests.SeatByID(ctx, graded.ContestID, user)
	if err != nil {
		return feedback, err
	}
	rubric, err := s.rubricFor(ctx, graded)
	if err != nil {
		return feedback, err
	}
	feedback.OutOf = rubric.OutOf
	if feedback.Regrade, err = s.regradeOf(ctx, seat.Contest, id); err != nil {
		return feedback, err
	}
	feedback.MayAskRegrade = feedback.Regrade == nil && hasMarkToQuestion(seat, view)
	if feedback.Released, err = s.Released(ctx, seat.ID); err != nil || (!feedback.Released && !seat.Observes()) {
		return feedback, err
	}
	if feedback.Grade, err = s.GradeOf(ctx, id); err != nil {
		return feedback, err
	}
	if grade := feedback.Grade; grade != nil && grade.Parts.V != nil {
		feedback.Breakdown = &Breakdown{ByHand: grade.Score, HandScore: grade.Parts.V.HandScore, Items: rubric.applied(grade.Parts.V)}
		if !rubric.Written {
			feedback.Breakdown.Automatic = &view.Automatic
		}
		grade.Score = grade.ruling().Applied(view.Automatic)
	}
	err = s.db.Select(ctx, &feedback.Comments, `SELECT c.id, c.position, c.line, c.text, u.name AS author FROM line_comments c
		JOIN `+account.UserRows+` u ON u.id = c.user_id WHERE c.submission_id = ? ORDER BY c.position, c.line, c.id`, id)
	return feedback, err
}

// Gradable returns a submission of one of the contest's entrants.
func (s *Service) Gradable(ctx context.Context, seat *contest.Seat, id int64) (*submission.Submission, error) {
	graded, err := s.submissions.ByID(ctx, id)
	if fault.Is(err, fault.KindNotFound) || (err == nil && (graded.ContestID != seat.ID || graded.EntrantID == 0)) {
		return nil, fault.NotFound("submission_not_found", "No entrant of this contest has a submission %d.", id)
	}
	return graded, err
}

// Ungrade takes a submission's grade away. A repeat does nothing.
func (s *Service) Ungrade(ctx context.Context, seat *contest.Seat, id int64) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if had, err := s.db.Update(ctx, "DELETE FROM grades WHERE submission_id = ? AND contest_id = ?", id, seat.ID); !had {
			return nil, err
		}
		return s.publish(ctx, seat, id, event.Ruling{}, locale.Say("Took the grade off submission %s.", id))
	})
}

// publish records a change of one grade, and makes it count if the contest's grades are released.
func (s *Service) publish(
	ctx context.Context, seat *contest.Seat, id int64, grade event.Ruling, what locale.Phrase,
) ([]event.Entry, error) {
	if err := s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "submission_graded", Description: what}); err != nil {
		return nil, err
	}
	if released, err := s.Released(ctx, seat.ID); !released {
		return nil, err
	}
	entry, err := s.submissions.Overrule(ctx, id, grade)
	return []event.Entry{entry}, err
}

// KeepGrade keeps a ruling from undoing a grade, which would still be listed as given.
func (s *Service) KeepGrade(ctx context.Context, ruled *submission.Submission) error {
	grade, err := s.GradeOf(ctx, ruled.ID)
	if grade == nil {
		return err
	}
	if ruled.Ruling.V.Verdict != spec.Unjudged {
		return fault.Conflict("already_graded", "Submission %d has a grade. Change that, or take it away first.", ruled.ID)
	}
	released, err := s.Released(ctx, ruled.ContestID)
	if released {
		ignored := ruled.Ruling.V.Ignored
		ruled.Ruling.V = grade.ruling()
		ruled.Ruling.V.Ignored = ignored
	}
	return err
}

// Release makes all of a contest's grades count and shows them, and later ones at once; or takes
// that back. A repeat does nothing.
func (s *Service) Release(ctx context.Context, seat *contest.Seat, release bool) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.release(ctx, seat, release); err != nil {
			return err
		}
		if err := s.contests.NoteRelease(ctx, seat.ID, release); err != nil {
			return err
		}
		return s.ReleaseChanged.Run(ctx, seat.ID)
	})
}

func (s *Service) release(ctx context.Context, seat *contest.Seat, release bool) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		if released, err := s.Released(ctx, seat.ID); err != nil || released == release {
			return nil, err
		}
		grades, err := s.grades(ctx, seat.ID)
		if err != nil {
			return nil, err
		}
		for _, grade := range grades {
			var ruling event.Ruling
			if release {
				ruling = grade.ruling()
			}
			entry, err := s.submissions.Overrule(ctx, grade.SubmissionID, ruling)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
		statement, action := "INSERT INTO grade_releases (contest_id) VALUES (?)", audit.Action{
			Code:        "grades_released",
			Description: locale.Say("Released the grades."),
		}
		if !release {
			statement, action = "DELETE FROM grade_releases WHERE contest_id = ?", audit.Action{
				Code:        "grades_withdrawn",
				Description: locale.Say("Took the grades back."),
			}
		}
		if err := s.db.Exec(ctx, statement, seat.ID); err != nil {
			return nil, err
		}
		if err := s.tellOfRelease(ctx, seat.Contest, release); err != nil {
			return nil, err
		}
		return entries, s.audit.Record(ctx, seat.ID, seat.User, action)
	})
}

func (s *Service) tellOfRelease(ctx context.Context, host *contest.Contest, released bool) error {
	if !released || !host.Traits().Coursework {
		return s.inbox.Withdraw(ctx, inbox.GradesReleased, host.ID)
	}
	var students []int64
	if err := s.db.Select(ctx, &students, "SELECT user_id FROM "+contest.MemberRows+" m WHERE contest_id = ?", host.ID); err != nil {
		return err
	}
	message := inbox.Message{Kind: inbox.GradesReleased, SubjectID: host.ID, Title: host.Title, Path: "/contests/" + url.PathEscape(host.Slug)}
	return s.inbox.Send(ctx, message, students)
}
