// Package grading owns what people add to the judge's results: grades, comments on lines and their
// release. It also reads a contest or a course as a teacher does: as a grade book, in plots and for
// likeness. A released grade is its submission's ruling, so it computes no score of its own.
package grading

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/store/localcache"
	"podium/internal/teaching/course"
	"podium/internal/teaching/similarity"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// The limits of what is written about one submission.
const (
	MaxRemark   = 20_000
	MaxComments = 500
)

// Service grades the submissions of a site.
type Service struct {
	db          *db.DB
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	problems    *problem.Service
	contests    *contest.Service
	queue       *queue.Service
	submissions *submission.Service
	courses     *course.Service
	// pairs holds comparisons by a hash of all that they depend on.
	pairs *localcache.Cache[[]similarity.Pair]
}

// New returns the grading of a site.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service, contests *contest.Service,
	jobs *queue.Service, submissions *submission.Service, courses *course.Service,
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
		courses:     courses,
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
	// OutOf is the problem's full score.
	OutOf    spec.Score `json:"out_of"`
	Released bool       `json:"released"`
}

const selectGrades = "SELECT g.submission_id, g.score, g.verdict, g.remark, u.name AS author, g.graded_at FROM " +
	"grades g JOIN " + account.UserRows + " u ON u.id = g.user_id "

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

func (s *Service) fullScore(ctx context.Context, graded *submission.Submission) (spec.Score, error) {
	target, err := s.contests.ProblemIn(ctx, graded.ContestID, graded.ProblemID)
	if err != nil {
		return 0, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return 0, err
	}
	return revision.MaxScore(), nil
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
	if feedback.OutOf, err = s.fullScore(ctx, graded); err != nil {
		return feedback, err
	}
	if feedback.Released, err = s.Released(ctx, seat.ID); err != nil || (!feedback.Released && !seat.Observes()) {
		return feedback, err
	}
	if feedback.Grade, err = s.GradeOf(ctx, id); err != nil {
		return feedback, err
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

// Grade gives a submission a score and a remark, in place of any earlier ones.
func (s *Service) Grade(ctx context.Context, seat *contest.Seat, id int64, score spec.Score, remark string) error {
	if err := name.Prose(locale.Say("The remark"), remark, MaxRemark); err != nil {
		return err
	}
	caller := ctx
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		graded, err := s.Gradable(ctx, seat, id)
		if err != nil {
			return nil, err
		}
		if err := s.cautionIfTooLate(ctx, caller, seat, graded); err != nil {
			return nil, err
		}
		full, err := s.fullScore(ctx, graded)
		if err != nil || score < 0 || score > full {
			return nil, cmp.Or(err, fault.Invalid("invalid_score", "The score must be from 0 to %s.", full))
		}
		verdict := graded.JudgedVerdict
		if score == full {
			verdict = spec.Accepted
		} else if verdict == spec.Unjudged || verdict == spec.SystemError || seat.Traits().PassOrFail {
			verdict = spec.WrongAnswer
		}
		description := locale.Say("Graded submission %s with %s.", id, score)
		if old, err := s.GradeOf(ctx, id); err != nil {
			return nil, err
		} else if old != nil {
			description = audit.WithOld(description, old.Score)
		}
		if err := s.db.Exec(ctx, "DELETE FROM grades WHERE submission_id = ?", id); err != nil {
			return nil, err
		}
		err = s.db.Exec(ctx,
			"INSERT INTO grades (submission_id, contest_id, score, verdict, remark, user_id, graded_at) VALUES (?, ?, ?, ?, ?, ?, ?)", id, seat.ID,
			int64(score), int64(verdict), remark, seat.User.ID, db.Now())
		if err != nil {
			return nil, err
		}
		return s.publish(ctx, seat, id, verdict, &score, description)
	})
}

// Ungrade takes a submission's grade away. A repeat does nothing.
func (s *Service) Ungrade(ctx context.Context, seat *contest.Seat, id int64) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if had, err := s.db.Update(ctx, "DELETE FROM grades WHERE submission_id = ? AND contest_id = ?", id, seat.ID); !had {
			return nil, err
		}
		return s.publish(ctx, seat, id, spec.Unjudged, nil, locale.Say("Took the grade off submission %s.", id))
	})
}

// publish records a change of one grade, and makes it count if the contest's grades are released.
func (s *Service) publish(
	ctx context.Context, seat *contest.Seat, id int64, verdict spec.Verdict, score *spec.Score, what locale.Phrase,
) ([]event.Entry, error) {
	if err := s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "submission_graded", Description: what}); err != nil {
		return nil, err
	}
	if released, err := s.Released(ctx, seat.ID); !released {
		return nil, err
	}
	entry, err := s.submissions.Overrule(ctx, id, verdict, score)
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
		ruled.Ruling.V.Verdict, ruled.Ruling.V.Score = grade.Verdict, &grade.Score
	}
	return err
}

// Release makes all of a contest's grades count and shows them, and later ones at once; or takes
// that back. A repeat does nothing.
func (s *Service) Release(ctx context.Context, seat *contest.Seat, release bool) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		if released, err := s.Released(ctx, seat.ID); err != nil || released == release {
			return nil, err
		}
		grades, err := s.grades(ctx, seat.ID)
		if err != nil {
			return nil, err
		}
		for _, grade := range grades {
			verdict, score := grade.Verdict, &grade.Score
			if !release {
				verdict, score = spec.Unjudged, nil
			}
			entry, err := s.submissions.Overrule(ctx, grade.SubmissionID, verdict, score)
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
		return entries, s.audit.Record(ctx, seat.ID, seat.User, action)
	})
}
