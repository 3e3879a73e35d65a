// Package writeup owns the accounts of their solutions that entrants hand in after the end, which the jury reads before it
// gives prizes. They change no score.
package writeup

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/score"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Limits of one entrant's write-ups.
const (
	MaxFiles      = 200
	MaxFileBytes  = 32 << 20
	MaxTotalBytes = 128 << 20
)

// Terms is what the jury asks for.
type Terms struct {
	Closed       bool       `json:"closed,omitempty" doc:"Takes no write-ups."`
	DueAt        *time.Time `json:"due_at,omitempty" doc:"None by default."`
	Instructions string     `json:"instructions,omitempty" doc:"Markdown."`
}

// WriteUp is one file that an entrant has handed in.
type WriteUp struct {
	ID          int64   `json:"id" db:"id"`
	Entrant     int64   `json:"entrant" db:"entrant_id"`
	EntrantName string  `json:"entrant_name"`
	TaskID      int64   `json:"-" db:"task_id"`
	Task        string  `json:"task,omitempty" doc:"Empty for one of the whole contest."`
	Name        string  `json:"name" db:"name"`
	Hash        string  `json:"-" db:"blob_hash"`
	Size        int64   `json:"size" db:"size"`
	SentAt      db.Time `json:"sent_at" db:"sent_at"`
}

// File returns the write-up as it is stored.
func (w WriteUp) File() spec.File {
	return spec.File{Name: w.Name, Blob: spec.Blob{Hash: w.Hash, Size: w.Size}}
}

// Path is its place in an archive, which no other has. Names are users' text, so none can leave its folder.
func (w WriteUp) Path() string {
	return path.Join(fmt.Sprint(w.Entrant, "-", cmp.Or(name.Slug(w.EntrantName), "team")), w.Task, w.Name)
}

// Service holds the write-ups of a site.
type Service struct {
	// Discarded gets the file of a write-up that is replaced or removed. No row says any more whose it was, so an erasure would miss it.
	Discarded db.Hook[[]string]

	db       *db.DB
	blobs    *blob.Dir
	contests *contest.Service
	terms    *setting.Store[Terms]
	// uploads counts by entrant, since a file that is replaced stays on the disk for a while.
	uploads *limit.Limiter
}

// New returns the write-ups in a database.
func New(database *db.DB, messages *bus.Bus, blobs *blob.Dir, contests *contest.Service) *Service {
	return &Service{
		db: database, blobs: blobs, contests: contests, terms: setting.New[Terms](database, messages, "write-ups"),
		uploads: limit.New(MaxFiles, 10*time.Minute).Across(messages, "write-ups"),
	}
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// Terms returns a contest's, usually without a query. Only one that shows challenges takes write-ups.
func (s *Service) Terms(ctx context.Context, host *contest.Contest) (Terms, error) {
	terms, err := s.terms.Get(ctx, key(host.ID))
	terms.Closed = terms.Closed || !host.Traits().Tiles
	return terms, err
}

// UpdateTerms stores what a judge does to the terms.
func (s *Service) UpdateTerms(ctx context.Context, seat *contest.Seat, apply func(*Terms) error) (terms Terms, err error) {
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		terms, err = s.terms.Update(ctx, key(e.ID), func(terms *Terms) error {
			before := *terms
			if err := apply(terms); err != nil {
				return err
			}
			if terms.DueAt != nil && !terms.DueAt.After(e.EndsAt) {
				return fault.Invalid("invalid_schedule", "Write-ups must be due after the contest's end.")
			}
			e.Record("write_ups_changed", "", audit.WithChanges(locale.Say("Changed the terms for write-ups."), before, *terms))
			return name.Prose(locale.Say("The text"), terms.Instructions, name.MaxProse)
		})
		return err
	})
	return terms, err
}

// Admit refuses a caller who cannot hand in or take back a write-up now.
func (s *Service) Admit(ctx context.Context, seat *contest.Seat) error {
	terms, err := s.Terms(ctx, seat.Contest)
	switch now := time.Now(); {
	case err != nil:
		return err
	case seat.Entrant == nil:
		return contest.ErrNotEntered
	case terms.Closed:
		return fault.Conflict("write_ups_closed", "This contest takes no write-ups.")
	case seat.Clock(seat.Entrant).Phase(now) != score.Ended:
		return fault.Conflict("not_ended", "Write-ups can be handed in once the contest has ended.")
	case terms.DueAt != nil && now.After(*terms.DueAt):
		return fault.Conflict("write_ups_closed", "The time for write-ups is over.")
	}
	return seat.RefuseIfBanned()
}

// HandIn stores a file for the caller's entrant, in place of any of that name for that task. The label may be empty.
func (s *Service) HandIn(ctx context.Context, seat *contest.Seat, label, fileName string, content io.Reader) (sent WriteUp, err error) {
	if err := s.Admit(ctx, seat); err != nil {
		return sent, err
	}
	if !spec.ValidFileName(fileName) || strings.Contains(fileName, "/") {
		return sent, fault.Invalid("invalid_file_name", "%q cannot be the name of an attachment.", fileName)
	}
	sent = WriteUp{Entrant: seat.Entrant.ID, EntrantName: seat.Entrant.Name, Name: fileName}
	if label != "" {
		task, err := seat.OpenTask(label)
		if err != nil {
			return sent, err
		}
		sent.TaskID, sent.Task = task.ID, task.Label
	}
	if wait := s.uploads.Take(key(sent.Entrant)); wait > 0 {
		return sent, fault.TooFast(wait, "too_many_changes", "You have made many changes. Try again in %d s.", fault.Seconds(wait))
	}
	stored, err := s.blobs.Put(content)
	if err != nil {
		return sent, err
	} else if stored.Size == 0 {
		return sent, fault.Invalid("empty_submission", "The file %s is empty.", fileName)
	}
	sent.Hash, sent.Size, sent.SentAt = stored.Hash, stored.Size, db.Now()
	err = s.db.Tx(ctx, func(ctx context.Context) error { return s.store(ctx, seat, &sent) })
	return sent, err
}

func (s *Service) store(ctx context.Context, seat *contest.Seat, sent *WriteUp) error {
	if err := s.contests.Lock(ctx, []int64{seat.ID}); err != nil {
		return err
	}
	earlier, err := s.list(ctx, seat, "AND entrant_id = ?", sent.Entrant)
	if err != nil {
		return err
	}
	count, bytes := 1, sent.Size
	for _, other := range earlier {
		if name.Key(other.Path()) != name.Key(sent.Path()) {
			count, bytes = count+1, bytes+other.Size
		} else if err := s.discard(ctx, other); err != nil {
			return err
		}
	}
	if count > MaxFiles || bytes > MaxTotalBytes {
		return fault.TooLarge("too_many_files", "An entrant's write-ups can have at most %d files and %d MiB. Remove one first.",
			MaxFiles, MaxTotalBytes>>20)
	}
	sent.ID, err = s.db.Insert(ctx,
		"INSERT INTO write_ups (contest_id, entrant_id, user_id, task_id, name, blob_hash, size, sent_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		seat.ID, sent.Entrant, seat.User.ID, sent.TaskID, sent.Name, sent.Hash, sent.Size, sent.SentAt)
	return err
}

// list leaves out the write-ups of entrants that have been removed.
func (s *Service) list(ctx context.Context, seat *contest.Seat, condition string, args ...any) (found []WriteUp, err error) {
	var all []WriteUp
	err = s.db.Select(ctx, &all, "SELECT id, entrant_id, task_id, name, blob_hash, size, sent_at FROM write_ups WHERE contest_id = ? "+
		condition+" ORDER BY entrant_id, id", append([]any{seat.ID}, args...)...)
	for _, one := range all {
		entrant, err := s.contests.EntrantIfAny(ctx, seat.ID, one.Entrant)
		if err != nil {
			return nil, err
		}
		if task := seat.TaskByID(one.TaskID); task != nil {
			one.Task = task.Label
		}
		if entrant != nil {
			one.EntrantName = entrant.Name
			found = append(found, one)
		}
	}
	return found, err
}

// List returns the write-ups of the caller's entrant, or for the jury all, by entrant.
func (s *Service) List(ctx context.Context, seat *contest.Seat) ([]WriteUp, error) {
	if seat.Observes() {
		return s.list(ctx, seat, "")
	}
	return s.list(ctx, seat, "AND entrant_id = ?", seat.EntrantID())
}

// One returns a write-up that List would.
func (s *Service) One(ctx context.Context, seat *contest.Seat, id int64) (WriteUp, error) {
	found, err := s.list(ctx, seat, "AND id = ?", id)
	if len(found) == 0 || !seat.Observes() && found[0].Entrant != seat.EntrantID() {
		return WriteUp{}, cmp.Or(err, fault.NotFound("write_up_not_found", "There is no such write-up, or it is not yours."))
	}
	return found[0], err
}

// Remove deletes a write-up: its entrant's while they are taken, or any for a judge.
func (s *Service) Remove(ctx context.Context, seat *contest.Seat, id int64) error {
	gone, err := s.One(ctx, seat, id)
	if err != nil {
		return err
	}
	if !seat.Judges() {
		if gone.Entrant != seat.EntrantID() {
			return fault.Forbidden("not_jury", "Only the contest's jury can do that.")
		}
		if err := s.Admit(ctx, seat); err != nil {
			return err
		}
		return s.discard(ctx, gone)
	}
	return s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		e.Record("write_up_removed", "", locale.Say("Removed the file %s.", gone.Path()))
		return s.discard(ctx, gone)
	})
}

func (s *Service) discard(ctx context.Context, gone WriteUp) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.db.Exec(ctx, "DELETE FROM write_ups WHERE id = ?", gone.ID); err != nil {
			return err
		}
		return s.Discarded.Run(ctx, []string{gone.Hash})
	})
}

// Zip writes write-ups as one archive, with a folder for each entrant.
func (s *Service) Zip(to io.Writer, all []WriteUp) error {
	archive := zip.NewWriter(to)
	for _, one := range all {
		if err := s.blobs.AddToZip(archive, one.Path(), one.Hash); err != nil {
			return err
		}
	}
	return archive.Close()
}

// FilesInUse names each stored file that is a write-up.
func (s *Service) FilesInUse(ctx context.Context, keep func(hash string)) error {
	var hashes []string
	err := s.db.Select(ctx, &hashes, "SELECT DISTINCT blob_hash FROM write_ups")
	for _, hash := range hashes {
		keep(hash)
	}
	return err
}

// ForgetContest deletes the write-ups of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.terms.Delete(ctx, key(gone.ID)); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM write_ups WHERE contest_id = ?", gone.ID)
}
