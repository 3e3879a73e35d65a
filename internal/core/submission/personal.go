package submission

import (
	"context"
	"fmt"
	"slices"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// Personal says what the submissions hold of people. An erased one keeps its time and its result. A problem's own solutions are
// nobody's.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "submissions", User: "user_id"},
			{Table: "submissions", User: "handed_in_by"},
			{Table: "submissions", Submission: "id", Erase: "text = '', address = '', retry_key = NULL, retry_digest = NULL"},
			{Table: "submission_files", Submission: "submission_id", Erase: personal.Delete},
		},
		Find:            s.findPerson,
		Export:          s.exportPerson,
		EraseWork:       s.releaseContent,
		ExpireAddresses: s.expireAddresses,
	}
}

type origin struct {
	ID        int64 `db:"id"`
	UserID    int64 `db:"user_id"`
	ContestID int64 `db:"contest_id"`
}

func (s *Service) origins(ctx context.Context, column string, id int64) (sent []origin, err error) {
	err = s.db.Select(ctx, &sent, "SELECT id, user_id, contest_id FROM submissions WHERE "+column+" = ? AND purpose <> ? ORDER BY id", id,
		string(ForReference))
	return sent, err
}

func (s *Service) findPerson(ctx context.Context, person *personal.Person) error {
	sent, err := s.origins(ctx, "user_id", person.UserID)
	for _, one := range sent {
		person.Submissions = append(person.Submissions, one.ID)
		if one.ContestID != 0 {
			person.Contests = append(person.Contests, one.ContestID)
		}
	}
	return err
}

// SentTo returns the ids of all that some people have submitted to a contest or tried in it.
func (s *Service) SentTo(ctx context.Context, contestID int64, by func(userID int64) bool) (ids []int64, _ error) {
	sent, err := s.origins(ctx, "contest_id", contestID)
	for _, one := range sent {
		if by(one.UserID) {
			ids = append(ids, one.ID)
		}
	}
	return ids, err
}

// exported is a submission as its sender gets it.
type exported struct {
	Purpose    Purpose   `json:"purpose"`
	ContestID  int64     `json:"contest_id,omitempty"`
	Language   string    `json:"language,omitempty"`
	Text       string    `json:"text,omitempty"`
	Address    string    `json:"address,omitempty"`
	ReceivedAt time.Time `json:"received_at"`
	// Result is nil for a run, and for what was sent for an entrant that the sender has left.
	Result *Detail `json:"result,omitempty"`
}

// ExportFolder is where a person's export has all about one submission.
func ExportFolder(id int64) string { return fmt.Sprintf("submissions/%d/", id) }

func (s *Service) exportPerson(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
	for _, id := range person.Submissions {
		var sent Submission
		// Runs are deleted as newer ones come.
		if found, err := s.db.Find(ctx, &sent, selectSubmissions+"WHERE s.id = ?", id); err != nil {
			return err
		} else if !found {
			continue
		}
		record := exported{sent.Purpose, sent.ContestID, sent.Language, sent.Text, sent.Address, sent.ReceivedAt.Time, nil}
		if detail, err := s.Detail(ctx, &account.User{ID: person.UserID}, id); err == nil {
			record.Result = &detail
		} else if fault.As(err) == nil || fault.Is(err, fault.KindUnavailable) {
			return err
		}
		if err := archive.JSON(ExportFolder(id)+"submission.json", record); err != nil {
			return err
		}
		files, err := s.namedFiles(ctx, &sent)
		for i := 0; i < len(files) && err == nil; i++ {
			err = exportFile(archive, ExportFolder(id)+"files/", files[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exportFile(archive *personal.Archive, folder string, file File) error {
	to, err := archive.Create(folder + file.Name)
	if err != nil {
		return err
	}
	return file.CopyTo(to)
}

// releaseContent lets go of the stored files, and sets aside what can no longer be judged without them.
func (s *Service) releaseContent(ctx context.Context, work *personal.Work) error {
	for ids := range slices.Chunk(work.Submissions, personal.Batch) {
		var hashes []string
		err := s.db.Select(ctx, &hashes, "SELECT blob_hash FROM submission_files WHERE submission_id IN (?) AND blob_hash <> ''", ids)
		if err != nil {
			return err
		}
		work.Files = append(work.Files, hashes...)
		var waiting []Submission
		err = s.db.Select(ctx, &waiting, `SELECT id, purpose, problem_id, contest_id FROM submissions s WHERE id IN (?) AND verdict = 0
			AND EXISTS (SELECT 1 FROM submission_files f WHERE f.submission_id = s.id)`, ids)
		for i := 0; i < len(waiting) && err == nil; i++ {
			err = s.abandon(ctx, &waiting[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// abandon ignores a submission that would wait for ever, and so keep its contest from being final. One that a person
// decides may have its grade already, or can still get one.
func (s *Service) abandon(ctx context.Context, waiting *Submission) error {
	target, err := s.problems.ByID(ctx, waiting.ProblemID)
	if err != nil || waiting.isRun() || target.Kind.Traits().DecidedBy == spec.ByPerson {
		return err
	}
	var ruling event.Ruling
	_, err = s.settle(ctx, waiting.ID, func(submission *Submission) bool {
		submission.Ruling.V.Ignored = true
		ruling = submission.Ruling.V
		return true
	})
	if err != nil || waiting.Purpose != ForContest {
		return err
	}
	return s.ledger.Append(ctx, waiting.ContestID, event.Rule(time.Now(), waiting.ID, ruling))
}

// expireAddresses writes a few rows at a time, since the first run may find millions.
func (s *Service) expireAddresses(ctx context.Context, before time.Time) error {
	for after := int64(0); ; {
		var ids []int64
		err := s.db.Select(ctx, &ids, "SELECT id FROM submissions WHERE id > ? AND address <> '' AND received_at < ? ORDER BY id LIMIT ?", after,
			db.At(before), personal.Batch)
		if len(ids) == 0 {
			return err
		}
		if err := s.db.Exec(ctx, "UPDATE submissions SET address = '' WHERE id IN (?)", ids); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
}
