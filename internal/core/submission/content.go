package submission

import (
	"context"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Limits of one submission, whatever its problem allows.
const (
	MaxFiles = spec.MaxHandInFiles
	MaxBytes = spec.HandInKB << 10
)

// Attempt is what a Decider is asked about.
type Attempt struct {
	Revision *spec.Revision
	// Flag or Files is what was sent, as the kind says.
	Flag  string
	Files []File
	// Task is nil outside contests, and EntrantID is 0 for one who has not entered.
	Task                 *contest.Task
	ContestID, EntrantID int64
	// Seat is nil outside contests.
	Seat    *contest.Seat
	UserID  int64
	Purpose Purpose
}

// Decision is a Decider's answer.
type Decision struct {
	// Verdict is spec.Unjudged for a result that is held back. The kind gives it later, through Replace.
	Verdict spec.Verdict
	Score   spec.Score
	// Part marks a flag that is right, of a challenge that needs more.
	Part bool
	// Files, unless nil, are stored in the place of those that were sent.
	Files []File
	// Stored, unless nil, is called in the transaction that stores the submission.
	Stored func(context.Context, *Submission) error
}

// Decider judges, within the request and before any lock is taken, what is sent to a kind of problem.
// If it refuses, nothing is stored.
type Decider func(context.Context, Attempt) (Decision, error)

// DecideWith gives a kind that is decided by the request its Decider. It is called before the site serves.
func (s *Service) DecideWith(kind spec.Kind, decide Decider) { s.deciders[kind] = decide }

// takeContent gives a draft what was sent, or refuses what its kind of problem does not take. If the
// kind is decided by the request, the draft gets its result too.
func (s *Service) takeContent(ctx context.Context, d *draft, target *problem.Problem, request Request) error {
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	d.kind = revision.Kind.Traits()
	if d.kind.Sends == spec.SendsFlag {
		err = d.takeFlag(request)
	} else {
		err = s.takeFiles(ctx, d, revision, request)
	}
	if err != nil || d.kind.DecidedBy != spec.ByRequest {
		return err
	}
	attempt := Attempt{Revision: revision, Flag: d.Text, Files: d.files, Task: d.task, ContestID: d.ContestID}
	attempt.Seat, attempt.UserID, attempt.Purpose = d.seat, d.UserID, d.Purpose
	if d.seat != nil {
		attempt.EntrantID = d.seat.EntrantID()
	}
	decision, err := s.deciders[revision.Kind](ctx, attempt)
	d.JudgedVerdict, d.JudgedScore, d.Part, d.stored = decision.Verdict, decision.Score, decision.Part, decision.Stored
	if decision.Files != nil {
		d.files = decision.Files
	}
	return err
}

func (d *draft) takeFlag(request Request) error {
	// A flag's verdict is part of its own entry, which counts as generation 0.
	d.Text, d.Generation = spec.TrimFlag(request.Flag), 0
	switch {
	case len(request.Files) > 0 && d.task != nil:
		return fault.Invalid("flag_expected", "Task %s takes a flag, not a program.", d.task.Label)
	case len(request.Files) > 0:
		return fault.Invalid("flag_expected", "This problem takes a flag, not a program.")
	case d.Text == "":
		return fault.Invalid("empty_submission", "The flag is empty. Paste it and send it again.")
	case len(d.Text) > spec.MaxFlagBytes:
		return fault.TooLarge("flag_too_long", "A flag can have at most %d bytes.", spec.MaxFlagBytes)
	case strings.ContainsRune(d.Text, 0):
		// The database would refuse it too, but only after others' writes had joined its transaction.
		return fault.Invalid("invalid_text", "Text must be UTF-8 and cannot hold a NUL character.")
	}
	return nil
}

func (s *Service) takeFiles(ctx context.Context, d *draft, revision *spec.Revision, request Request) error {
	switch {
	case request.Flag != "" && d.task != nil:
		return fault.Invalid("program_expected", "Task %s takes a program, not a flag.", d.task.Label)
	case request.Flag != "":
		return fault.Invalid("program_expected", "This problem takes a program, not a flag.")
	}
	if d.Purpose == ForPractice {
		if err := checkPractice(revision); err != nil {
			return err
		}
	}
	var allowed []string
	if d.seat != nil {
		allowed = d.seat.Languages
	}
	err := s.CheckFiles(ctx, revision, allowed, &request)
	d.Language, d.files = request.Language, request.Files
	return err
}

// checkPractice refuses practice that would wait for ever: nothing says that anyone will grade it, or
// finish the problem. A time limit that is being derived comes by itself, so that is worth the wait.
func checkPractice(revision *spec.Revision) error {
	switch {
	case revision.Kind.Traits().DecidedBy == spec.ByPerson:
		return fault.Conflict("graded_by_hand",
			"This problem is graded by hand, so it can only be handed in by an entrant, and not for practice.")
	case revision.Unfinished() == nil:
		return nil
	case len(revision.Tests) == 0:
		return fault.Conflict("not_ready", "This problem has no tests, so nothing can be judged.")
	}
	return fault.Conflict("not_ready", "The setter has not finished this problem, so nothing can be judged.")
}

// CheckFiles puts a request's files and language into their stored form, or refuses those that a revision
// does not take. With no allowed languages, all are.
func (s *Service) CheckFiles(ctx context.Context, revision *spec.Revision, allowed []string, request *Request) (err error) {
	sends, limitKB := revision.Kind.Traits().Sends, min(revision.Limits.SourceKB, MaxBytes>>10)
	if sends == spec.SendsOutputs {
		if request.Files, err = unzipOutputs(request, revision, limitKB); err != nil {
			return err
		}
	}
	if sends == spec.SendsFiles {
		if request.Files, err = placeFiles(request, revision.Suite); err != nil {
			return err
		}
	}
	if err := checkNamesAndSizes(request.Files, limitKB); err != nil {
		return err
	}
	if sends != spec.SendsProgram {
		request.Language = ""
		return nil
	}
	languages, err := s.queue.LanguagesAmong(ctx, allowed)
	if err != nil {
		return err
	}
	ids := make([]string, len(languages))
	for i, language := range languages {
		ids[i] = language.ID
	}
	if !slices.Contains(ids, request.Language) {
		return fault.Invalid("unknown_language", "The language %q is not offered here. Use one of: %s.", request.Language,
			strings.Join(ids, ", "))
	}
	return nil
}

func checkNamesAndSizes(files []File, limitKB int64) error {
	if len(files) > MaxFiles {
		return fault.TooLarge("too_many_files", "A submission can have at most %d files.", MaxFiles)
	}
	var total int64
	for i, file := range files {
		total += file.Size
		if (file.Name != "" || len(files) > 1) && !spec.ValidFileName(file.Name) {
			return fault.Invalid("invalid_file_name", "%q cannot be the name of a submitted file.", file.Name)
		}
		for _, other := range files[:i] {
			if strings.HasPrefix(other.Name+"/", file.Name+"/") || strings.HasPrefix(file.Name, other.Name+"/") {
				return fault.Invalid("invalid_file_name", "The files %q and %q would take the same place.", other.Name, file.Name)
			}
		}
	}
	if total == 0 {
		return fault.Invalid("empty_submission", "The submission is empty. Send source code or a file.")
	}
	if total > limitKB<<10 {
		return fault.TooLarge("source_too_large", "The submission has %d KiB, and this problem takes at most %d KiB.", (total+1023)>>10, limitKB)
	}
	return nil
}
