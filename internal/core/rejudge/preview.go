package rejudge

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

// Summary is a rejudge as lists show it.
type Summary struct {
	ID        int64     `json:"id"`
	State     State     `json:"state" doc:"open, applied or discarded."`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	Request
}

// Summary returns the rejudge as lists show it.
func (r *Rejudge) Summary() Summary {
	return Summary{r.ID, r.State, r.Author, r.CreatedAt.Time, r.Request.V}
}

// Preview is what a rejudge would change, or has.
type Preview struct {
	Summary
	Contest   string `json:"contest,omitempty"`
	Problem   string `json:"problem,omitempty"`
	MayDecide bool   `json:"may_decide"`
	Outdated  bool   `json:"outdated,omitempty" doc:"It is open, and the judging has changed since it ran."`
	Progress
	// Changes holds one page of the submissions whose verdict or score differs, newest first.
	Changes []VerdictChange `json:"changes"`
	Next    int64           `json:"next,omitempty" doc:"The after of the next page of changes."`
	Ranks   []RankChange    `json:"ranks" doc:"The rows of the jury's boards that would change. Empty unless the rejudge is finished and open."`
}

// Progress counts a rejudge's submissions.
type Progress struct {
	Total   int `json:"total" db:"total"`
	Judged  int `json:"judged" db:"judged"`
	Changed int `json:"changed" db:"changed"`
	Failed  int `json:"failed" db:"failed" doc:"Those that got SE. They keep their old result."`
}

// VerdictChange is a submission for which the judge has said something else.
type VerdictChange struct {
	Submission  int64        `json:"submission"`
	Contest     string       `json:"contest,omitempty"`
	Task        string       `json:"task,omitempty"`
	Name        string       `json:"name" doc:"The entrant, or else the user."`
	Language    string       `json:"language,omitempty"`
	OldVerdict  spec.Verdict `json:"old_verdict"`
	OldScore    spec.Score   `json:"old_score"`
	Verdict     spec.Verdict `json:"verdict"`
	Score       spec.Score   `json:"score"`
	Ruled       bool         `json:"ruled,omitempty" doc:"The jury has ruled on it, and that stays."`
	Explanation string       `json:"explanation,omitempty" doc:"The first failed test and its message, or why the judge failed."`
}

// RankChange is a row of a board before and after.
type RankChange struct {
	Contest string   `json:"contest"`
	Entrant int64    `json:"entrant"`
	Name    string   `json:"name"`
	Before  Standing `json:"before"`
	After   Standing `json:"after"`
}

// Standing holds the figures of a row.
type Standing struct {
	Rank    int        `json:"rank"`
	Solved  int        `json:"solved"`
	Penalty int        `json:"penalty"`
	Score   spec.Score `json:"score"`
}

const itemDiffers = "verdict <> 0 AND (verdict <> old_verdict OR score <> old_score)"

// Preview returns a rejudge to the jury of all that it touches.
func (s *Service) Preview(ctx context.Context, user *account.User, id int64, page db.Page) (preview Preview, err error) {
	rejudge, err := s.open(ctx, user, id)
	if err != nil {
		return preview, err
	}
	preview = Preview{Summary: rejudge.Summary(), MayDecide: rejudge.mayDecide, Ranks: []RankChange{}}
	if rejudge.ContestID != 0 {
		preview.Contest = rejudge.seats[0].Slug
	} else {
		target, err := s.problems.ByID(ctx, rejudge.ProblemID)
		if err != nil {
			return preview, err
		}
		preview.Problem = target.Slug
	}
	err = s.db.Get(ctx, &preview.Progress, `SELECT COUNT(*) AS total, COUNT(CASE WHEN verdict <> 0 THEN 1 END) AS judged,
			COUNT(CASE WHEN verdict <> ? AND `+itemDiffers+` THEN 1 END) AS changed, COUNT(CASE WHEN verdict = ? THEN 1 END) AS failed
		FROM rejudge_items WHERE rejudge_id = ?`, int64(spec.SystemError), int64(spec.SystemError), id)
	if err != nil {
		return preview, err
	}
	if rejudge.State == Open {
		if preview.Outdated, err = s.outdated(ctx, id); err != nil {
			return preview, err
		}
	}
	preview.Changes, preview.Next, err = s.verdictChanges(ctx, user, id, page)
	if err != nil || rejudge.State != Open || preview.Judged < preview.Total {
		return preview, err
	}
	results, err := s.heldResults(ctx, id)
	if err != nil {
		return preview, err
	}
	judgements := judgementsByContest(results)
	for _, seat := range rejudge.seats {
		changes, err := s.rankChanges(ctx, seat, judgements[seat.ID])
		if err != nil {
			return preview, err
		}
		preview.Ranks = append(preview.Ranks, changes...)
	}
	return preview, nil
}

func (s *Service) verdictChanges(ctx context.Context, user *account.User, rejudgeID int64, page db.Page) ([]VerdictChange, int64, error) {
	type item struct {
		SubmissionID int64        `db:"submission_id"`
		Generation   int32        `db:"generation"`
		Verdict      spec.Verdict `db:"verdict"`
		Score        spec.Score   `db:"score"`
		OldVerdict   spec.Verdict `db:"old_verdict"`
		OldScore     spec.Score   `db:"old_score"`
	}
	var items []item
	err := s.db.Select(ctx, &items, `SELECT submission_id, generation, verdict, score, old_verdict, old_score FROM rejudge_items
		WHERE rejudge_id = ? AND submission_id < ? AND (verdict = ? OR `+itemDiffers+") ORDER BY submission_id DESC LIMIT ?",
		rejudgeID, page.Below(), int64(spec.SystemError), page.Fetch())
	if err != nil {
		return nil, 0, err
	}
	items, next := db.Cut(page, items, func(i item) int64 { return i.SubmissionID })
	changes := make([]VerdictChange, len(items))
	for i, item := range items {
		sent, err := s.submissions.ByID(ctx, item.SubmissionID)
		if err != nil {
			return nil, 0, err
		}
		view, err := s.submissions.View(ctx, user, sent)
		if err != nil {
			return nil, 0, err
		}
		judgement, err := s.queue.Judgement(ctx, item.SubmissionID, item.Generation)
		if err != nil {
			return nil, 0, err
		}
		changes[i] = VerdictChange{
			Submission: view.ID, Contest: view.Contest, Task: view.Task, Name: view.User, Language: view.Language,
			OldVerdict: item.OldVerdict, OldScore: item.OldScore, Verdict: item.Verdict, Score: item.Score,
			Ruled: view.Overridden || view.Ignored,
		}
		if view.ReadsSecrets {
			changes[i].Explanation = judgement.Explanation()
		}
		if view.EntrantName != "" {
			changes[i].Name = view.EntrantName
		}
	}
	return changes, next, nil
}

func (s *Service) rankChanges(ctx context.Context, seat *contest.Seat, judgements []event.Judgement) (changes []RankChange, err error) {
	var (
		now     *board.Page
		changed *board.Board
	)
	err = s.boards.Read(ctx, seat.ID, func(b *board.Board) { now, changed = b.Table(board.Jury, ""), b.With() })
	if err != nil {
		return nil, err
	}
	changed.Apply(event.Rejudge(time.Now(), judgements))
	standing := func(row board.Row) Standing { return Standing{row.Rank, row.Solved, row.Penalty, row.Score} }
	before := make(map[int64]Standing, len(now.Rows))
	for _, row := range now.Rows {
		before[row.Entrant] = standing(row)
	}
	for _, row := range changed.Table(board.Jury, "").Rows {
		if after := standing(row); after != before[row.Entrant] {
			changes = append(changes, RankChange{seat.Slug, row.Entrant, row.Name, before[row.Entrant], after})
		}
	}
	return changes, nil
}

// Reword puts the judge's own messages into the reader's language.
func (p *Preview) Reword(language locale.Language) {
	for i := range p.Changes {
		p.Changes[i].Explanation = language.Reword(p.Changes[i].Explanation)
	}
}
