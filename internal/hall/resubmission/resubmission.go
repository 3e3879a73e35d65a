// Package resubmission says what an entrant has changed since their last submission to a task. It stores nothing, and
// shows only files that the caller could read one by one.
package resubmission

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/difference"
)

// MaxBytes bounds what is compared of two submissions together.
const MaxBytes = 512 << 10

// Changes is what a submission has changed.
type Changes struct {
	Previous int64        `json:"previous,omitempty" doc:"The entrant's last submission to the task before it, if any."`
	Files    []FileChange `json:"files" doc:"Those that differ."`
}

// FileChange is one file, with the earlier version on the left.
type FileChange struct {
	Name     string `json:"name"`
	NotShown bool   `json:"not_shown,omitempty" doc:"It is too large to compare, or is not text."`
	difference.Table
}

// Service compares the submissions of a site.
type Service struct {
	db          *db.DB
	problems    *problem.Service
	submissions *submission.Service
}

// New returns the comparisons of a site.
func New(database *db.DB, problems *problem.Service, submissions *submission.Service) *Service {
	return &Service{db: database, problems: problems, submissions: submissions}
}

// Changes compares a submission that the user may see with the one before it. Flags and quizzes have nothing to compare.
func (s *Service) Changes(ctx context.Context, user *account.User, id int64) (Changes, error) {
	changes := Changes{Files: []FileChange{}}
	sent, err := s.submissions.ByID(ctx, id)
	if err != nil || sent.EntrantID == 0 {
		return changes, err
	}
	target, err := s.problems.ByID(ctx, sent.ProblemID)
	if err != nil || target.Kind.Traits().DecidedBy == spec.ByRequest {
		return changes, err
	}
	found, err := s.db.Find(ctx, &changes.Previous, "SELECT id FROM "+submission.Rows+` s WHERE entrant_id = ? AND task_id = ?
			AND (received_at < ? OR (received_at = ? AND id < ?))
			AND EXISTS (SELECT 1 FROM `+submission.FileRows+" f WHERE f.submission_id = s.id) ORDER BY received_at DESC, id DESC LIMIT 1",
		sent.EntrantID, sent.TaskID, sent.ReceivedAt, sent.ReceivedAt, id)
	if !found {
		return changes, err
	}
	before, err := s.submissions.Source(ctx, user, changes.Previous)
	if err != nil {
		return Changes{}, err
	}
	after, err := s.submissions.Source(ctx, user, id)
	if err != nil {
		return Changes{}, err
	}
	changes.Files, err = compare(pairsOf(before, after))
	return changes, err
}

// pair is a file in both submissions. Either is the zero File where there is none.
type pair struct{ before, after submission.File }

// pairsOf matches files by name, and two single ones whatever they are called.
func pairsOf(before, after []submission.File) (pairs []pair) {
	if len(before) == 1 && len(after) == 1 {
		return []pair{{before[0], after[0]}}
	}
	for _, file := range after {
		pairs = append(pairs, pair{after: file})
	}
	for _, file := range before {
		if i := slices.IndexFunc(after, func(other submission.File) bool { return other.Name == file.Name }); i >= 0 {
			pairs[i].before = file
		} else {
			pairs = append(pairs, pair{before: file})
		}
	}
	return pairs
}

func compare(pairs []pair) ([]FileChange, error) {
	changed, room := []FileChange{}, int64(MaxBytes)
	for _, one := range pairs {
		if one.before.Hash != "" && one.before.Hash == one.after.Hash {
			continue
		}
		change := FileChange{Name: cmp.Or(one.after.Name, one.before.Name), NotShown: true, Table: difference.Table{Rows: []difference.Row{}}}
		if size := one.before.Size + one.after.Size; size <= room {
			room -= size
			before, errBefore := contentOf(one.before)
			after, errAfter := contentOf(one.after)
			if err := cmp.Or(errBefore, errAfter); err != nil {
				return nil, err
			}
			if bytes.Equal(before, after) {
				continue
			}
			if !slices.Contains(before, 0) && !slices.Contains(after, 0) {
				change.NotShown, change.Table = false, difference.OfSources(string(before), string(after))
			}
		}
		if change.NotShown || change.Added+change.Removed > 0 {
			changed = append(changed, change)
		}
	}
	return changed, nil
}

func contentOf(file submission.File) ([]byte, error) {
	if file.Size == 0 {
		return nil, nil
	}
	return file.Head(file.Size)
}
