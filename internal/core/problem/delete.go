package problem

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Delete removes a problem, in the transaction that holds its lock. That no contest has it is the business
// of contest.Service.DeleteProblem. Its files go when the store is swept.
func (s *Service) Delete(ctx context.Context, gone *Problem) error {
	if err := s.Deleting.Run(ctx, gone); err != nil {
		return err
	}
	s.problems.Forget(ctx, strconv.FormatInt(gone.ID, 10))
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM revision_needs WHERE revision_id IN (SELECT id FROM problem_revisions WHERE problem_id = ?)",
		"DELETE FROM hiding_revisions WHERE revision_id IN (SELECT id FROM problem_revisions WHERE problem_id = ?)",
		"DELETE FROM problem_revisions WHERE problem_id = ?", "DELETE FROM problems WHERE id = ?",
	}, gone.ID)
}

var anyHash = regexp.MustCompile(`[0-9a-f]{64}`)

// FilesInUse names each stored file that a problem, any of its revisions or the site's testlib.h refers to. It
// takes all that looks like a hash, so that a new field of a document cannot be forgotten here.
func (s *Service) FilesInUse(ctx context.Context, keep func(hash string)) error {
	visit := func(rows *sqlx.Rows) error {
		var text string
		err := rows.Scan(&text)
		for _, hash := range anyHash.FindAllString(text, -1) {
			keep(strings.Clone(hash))
		}
		return err
	}
	for _, query := range []string{"SELECT details FROM problems", "SELECT document FROM problem_revisions", "SELECT hash FROM shared_files"} {
		if err := s.db.Each(ctx, visit, query); err != nil {
			return err
		}
	}
	return nil
}
