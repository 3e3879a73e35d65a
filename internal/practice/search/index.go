package search

import (
	"context"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/practice/forum"
	"podium/internal/store/db"
)

// The kinds of subject in the index. The numbers are stored.
const (
	problemKind = 1
	postKind    = 2
)

const (
	// maxTerms bounds the different terms of one subject. Those that first appear later are left out.
	maxTerms = 20_000
	// typicalLength, in terms, is that of a text whose counts are taken at face value.
	typicalLength = 200
	// A term weighs less than textWeight for the text, however often it stands there, and at least
	// titleWeight for the title. So a term weighs more in a title than in any text.
	textWeight, titleWeight = 1000, 1000
)

// weigh returns a subject's terms with their weights. A weight depends on the subject alone, as the
// frequency part of BM25 does: one that knew how rare a word is would tell of texts that the reader
// may not open.
func weigh(title, text string) map[string]int {
	counts, length := map[string]int{}, 0
	for t := range tokens(text) {
		length++
		if len(counts) < maxTerms || counts[t.term] > 0 {
			counts[t.term]++
		}
	}
	weights := make(map[string]int, len(counts))
	for term, count := range counts {
		// count / (count + 1.2 * (0.25 + 0.75 * length / typicalLength)), in whole numbers.
		weights[term] = max(1, textWeight*10*typicalLength*count/(10*typicalLength*count+3*typicalLength+9*length))
	}
	inTitle := map[string]bool{}
	for t := range tokens(title) {
		inTitle[t.term] = true
	}
	for term := range inTitle {
		weights[term] += titleWeight + titleWeight/len(inTitle)
	}
	return weights
}

// index stores a subject's terms, in the transaction that changes it and holds its lock. Only those
// that differ are written, since most changes to a problem leave its words alone.
func (s *Service) index(ctx context.Context, kind int, id int64, title, text string) error {
	var stored []struct {
		Term   string `db:"term"`
		Weight int    `db:"weight"`
	}
	// The primary key would walk all terms of the kind.
	err := s.db.Select(ctx, &stored, "SELECT term, weight FROM search_terms WHERE subject_id = ? AND "+db.Unindexed("kind")+" = ?", id, kind)
	if err != nil {
		return err
	}
	weights := weigh(title, text)
	var stale []string
	for _, row := range stored {
		if weights[row.Term] == row.Weight {
			delete(weights, row.Term)
		} else {
			stale = append(stale, row.Term)
		}
	}
	for terms := range slices.Chunk(stale, 400) {
		err := s.db.Exec(ctx, "DELETE FROM search_terms WHERE kind = ? AND term IN (?) AND subject_id = ?", kind, terms, id)
		if err != nil {
			return err
		}
	}
	var rows [][]any
	for _, term := range slices.Sorted(maps.Keys(weights)) {
		rows = append(rows, []any{kind, term, id, weights[term]})
	}
	return s.db.InsertRows(ctx, "search_terms (kind, term, subject_id, weight)", rows)
}

// IndexPost follows a post that has been written or changed.
func (s *Service) IndexPost(ctx context.Context, post forum.Writing) error {
	return s.index(ctx, postKind, post.ID, post.Title, post.Text)
}

// IndexProblem follows a problem that has been saved. It takes only what all who may read the problem are shown. Its tags and its
// slug are for the archive, and in a contest they would be hints.
func (s *Service) IndexProblem(ctx context.Context, saved *problem.Problem) error {
	titles, texts := []string{saved.Title}, []string{saved.Source}
	for _, statement := range saved.Statements {
		titles, texts = append(titles, statement.Title), append(texts, statement.Markdown)
	}
	if saved.Public {
		titles, texts = append(titles, saved.Slug), append(texts, saved.Tags...)
	}
	return s.index(ctx, problemKind, saved.ID, strings.Join(titles, "\n"), strings.Join(texts, "\n"))
}

// ForgetPosts takes posts that are being deleted out of the index.
func (s *Service) ForgetPosts(ctx context.Context, ids []int64) error {
	return s.forget(ctx, postKind, ids)
}

// ForgetProblem takes a problem that is being deleted out of the index.
func (s *Service) ForgetProblem(ctx context.Context, gone *problem.Problem) error {
	return s.forget(ctx, problemKind, []int64{gone.ID})
}

func (s *Service) forget(ctx context.Context, kind int, ids []int64) error {
	return s.db.Exec(ctx, "DELETE FROM search_terms WHERE subject_id IN (?) AND "+db.Unindexed("kind")+" = ?", ids, kind)
}
