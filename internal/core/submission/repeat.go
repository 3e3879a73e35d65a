package submission

import (
	"bytes"
	"cmp"
	"context"

	"podium/internal/store/db"
)

// likelyRepeats bounds the earlier submissions that are compared file by file: the latest with the same main file.
const likelyRepeats = 10

// noteRepeat marks a stored draft whose entrant has sent the same bytes in the same language to its task before, so that a
// grade holds for both. The files' names make no difference.
func (s *Service) noteRepeat(ctx context.Context, d *draft) error {
	d.Repeats = 0
	var earlier []struct {
		ID      int64 `db:"id"`
		Repeats int64 `db:"repeats"`
	}
	err := s.db.Select(ctx, &earlier, `SELECT s.id, s.repeats FROM submissions s
		JOIN submission_files theirs ON theirs.submission_id = s.id AND theirs.position = 0
		JOIN submission_files own ON own.submission_id = ? AND own.position = 0
		WHERE s.entrant_id = ? AND s.entrant_id <> 0 AND `+db.Unindexed("s.task_id")+` = ? AND s.id <> ? AND s.language = ?
			AND theirs.blob_hash = own.blob_hash AND theirs.content = own.content
		ORDER BY s.id DESC LIMIT ?`, d.ID, d.EntrantID, d.TaskID, d.ID, d.Language, likelyRepeats)
	for _, one := range earlier {
		files, err := s.Files(ctx, one.ID)
		if err != nil {
			return err
		}
		if same, err := sameContent(files, d.files); err != nil {
			return err
		} else if same {
			d.Repeats = cmp.Or(one.Repeats, one.ID)
			return s.db.Exec(ctx, "UPDATE submissions SET repeats = ? WHERE id = ?", d.Repeats, d.ID)
		}
	}
	return err
}

// sameContent compares the files of two stored submissions. Those in the file store are told by their hashes.
func sameContent(these, those []File) (bool, error) {
	if len(these) != len(those) {
		return false, nil
	}
	for i, this := range these {
		if this.Size != those[i].Size || this.Hash != those[i].Hash {
			return false, nil
		}
		if this.Hash != "" {
			continue
		}
		both, err := Whole([]File{this, those[i]})
		if err != nil || !bytes.Equal(both[0].Content, both[1].Content) {
			return false, err
		}
	}
	return true, nil
}
