package grading

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/teaching/similarity"
)

// MaxPairs bounds the pairs that are listed for one task.
const MaxPairs = 100

// Author is whose submission is compared.
type Author struct {
	Submission int64  `json:"submission"`
	Entrant    int64  `json:"entrant"`
	User       string `json:"user"`
	Name       string `json:"name"`
	Cheated    bool   `json:"cheated,omitempty"`
}

// Likeness is two entrants' submissions to one task. It is a suggestion, and changes nothing.
type Likeness struct {
	Task    string `json:"task"`
	Percent int    `json:"percent"`
	First   Author `json:"first"`
	Second  Author `json:"second"`
}

// Alike compares the submissions that count, within each task or within the one of that label,
// and returns the most alike first.
func (s *Service) Alike(ctx context.Context, seat *contest.Seat, label string) ([]Likeness, error) {
	var only *contest.Task
	marks, err := s.Marks(ctx, seat.Contest, "")
	if err == nil && label != "" {
		only, err = seat.OpenTask(label)
	}
	if err != nil {
		return nil, err
	}
	submissions, err := s.submissions.WithFiles(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	byID := make(map[int64]*submission.Submission, len(submissions))
	for _, one := range submissions {
		byID[one.ID] = one
	}
	alike := []Likeness{}
	for i, column := range marks.Tasks {
		task := seat.TaskByID(column.ID)
		if task == nil || (only != nil && task != only) {
			continue
		}
		var (
			authors []Author
			counted []*submission.Submission
		)
		for _, row := range marks.Rows {
			if one := byID[row.Cells[i].Submission]; one != nil {
				counted, authors = append(counted, one), append(authors, Author{one.ID, row.ID, row.User, row.Name, row.Entrant.Cheated})
			}
		}
		pairs, err := s.pairsAmong(ctx, seat.ID, task.ProblemID, counted)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			alike = append(alike, Likeness{task.Label, int(math.Round(100 * pair.Score)), authors[pair.First], authors[pair.Second]})
		}
	}
	slices.SortStableFunc(alike, func(a, b Likeness) int { return cmp.Compare(b.Percent, a.Percent) })
	return alike[:min(len(alike), MaxPairs)], nil
}

// pairsAmong compares submissions to a problem, once for as long as they and what the problem gives to all stay the same.
func (s *Service) pairsAmong(
	ctx context.Context, contestID, problemID int64, counted []*submission.Submission,
) ([]similarity.Pair, error) {
	target, err := s.contests.ProblemIn(ctx, contestID, problemID)
	// All right answers to a quiz are alike.
	if err != nil || target.Kind.Traits().AsksQuestions() {
		return nil, err
	}
	ids := make([]int64, len(counted))
	for i, one := range counted {
		ids[i] = one.ID
	}
	key := sha256.New()
	if err := json.NewEncoder(key).Encode([]any{target.RevisionID, target.Statements, target.Attachments, ids}); err != nil {
		return nil, err
	}
	return s.pairs.Load(ctx, string(key.Sum(nil)), func(ctx context.Context) ([]similarity.Pair, error) {
		index, err := s.indexFor(ctx, contestID, problemID)
		if err != nil {
			return nil, err
		}
		for _, one := range counted {
			source, err := s.sourceOf(ctx, one)
			if err != nil {
				return nil, err
			}
			index.Add(source)
		}
		return slices.Clone(index.Pairs(MaxPairs)), nil
	})
}

// indexFor returns an index that ignores a problem's starters, and the source files attached to it.
func (s *Service) indexFor(ctx context.Context, contestID, problemID int64) (*similarity.Index, error) {
	target, err := s.contests.ProblemIn(ctx, contestID, problemID)
	if err != nil {
		return nil, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return nil, err
	}
	var starters []similarity.Source
	for language, harness := range revision.Harness {
		starters = append(starters, similarity.Source{Language: language, Text: harness.Starter})
	}
	// Written answers often quote their question.
	for _, statement := range target.Statements {
		starters = append(starters, similarity.Source{Text: statement.Markdown})
	}
	for _, file := range target.Attachments {
		for _, language := range s.queue.Catalog() {
			if slices.Contains(language.Extensions, path.Ext(file.Name)) {
				text, err := s.problems.Excerpt(file.Blob, similarity.MaxBytes)
				if err != nil {
					return nil, err
				}
				starters = append(starters, similarity.Source{Language: language.ID, Text: text})
			}
		}
	}
	return similarity.NewIndex(starters...), nil
}

// sourceOf joins a submission's files, leaving out those that are no text, such as a PDF.
func (s *Service) sourceOf(ctx context.Context, one *submission.Submission) (similarity.Source, error) {
	files, err := s.submissions.Files(ctx, one.ID)
	var texts []string
	room, language := int64(similarity.MaxBytes), one.Language
	for _, file := range files {
		language = cmp.Or(language, s.queue.LanguageOf(file.Name))
		head, err := file.Head(room)
		if err != nil {
			return similarity.Source{}, err
		}
		if !bytes.Contains(head, []byte{0}) && !bytes.HasPrefix(head, []byte("%PDF")) {
			texts, room = append(texts, string(head)), room-int64(len(head))
		}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Join(texts, "\n"))
	return similarity.Source{Language: language, Text: strings.ToValidUTF8(text[:min(len(text), similarity.MaxBytes)], "\uFFFD")}, err
}

// Side is one of two submissions that are laid side by side.
type Side struct {
	submission.View
	Text   string `json:"text" doc:"Its files, joined."`
	Shared []int  `json:"shared_lines"`
}

// Compare returns two submissions, each with the lines that also stand in the other.
func (s *Service) Compare(ctx context.Context, seat *contest.Seat, first, second int64) (sides [2]Side, err error) {
	var (
		sources [2]similarity.Source
		one     *submission.Submission
	)
	for i, id := range []int64{first, second} {
		if one, err = s.Gradable(ctx, seat, id); err != nil {
			return sides, err
		}
		if sides[i].View, err = s.submissions.View(ctx, seat.User, one); err != nil {
			return sides, err
		}
		if sources[i], err = s.sourceOf(ctx, one); err != nil {
			return sides, err
		}
	}
	index, err := s.indexFor(ctx, one.ContestID, one.ProblemID)
	if err != nil {
		return sides, err
	}
	for i := range sides {
		sides[i].Text, sides[i].Shared = sources[i].Text, append([]int{}, index.SharedLines(sources[i], sources[1-i])...)
	}
	return sides, nil
}
