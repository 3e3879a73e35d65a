package shadow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Report says where a contest and its origin disagree.
type Report struct {
	Origin  string    `json:"origin"`
	HeardAt time.Time `json:"heard_at"`
	// Each of the origin's submissions is in one of these three counts, or in one of the first two lists.
	Agreed       int `json:"agreed"`
	WaitingHere  int `json:"waiting_here" doc:"Not fetched or not judged here yet."`
	WaitingThere int `json:"waiting_there" doc:"Judged here, but without a verdict in the origin's feed."`

	Verdicts      []VerdictDifference `json:"verdicts"`
	Unjudged      []Unjudged          `json:"unjudged" doc:"Those whose source could not be had or was refused."`
	Ranks         []RankDifference    `json:"ranks"`
	RanksCompared int                 `json:"ranks_compared" doc:"The rows of the origin's scoreboard."`
	MissingTasks  []string            `json:"missing_tasks" doc:"The origin's labels that no task has."`
}

// Differs reports whether anything disagrees, or could not be compared.
func (r *Report) Differs() bool { return len(r.Verdicts)+len(r.Unjudged)+len(r.Ranks) > 0 }

// Subject names one of the origin's submissions.
type Subject struct {
	OriginID string `json:"origin_id"`
	Team     string `json:"team"`
	Task     string `json:"task"`
}

// VerdictDifference is a submission that was judged otherwise here.
type VerdictDifference struct {
	Subject
	Submission int64  `json:"submission" doc:"Its copy here."`
	There      Result `json:"there"`
	Here       Result `json:"here"`
	// Scoring is false for two rejections that cost the same.
	Scoring bool `json:"scoring" doc:"It can change the standings."`
}

// Result is a verdict with its score, which is 0 in a contest that has none.
type Result struct {
	Verdict spec.Verdict `json:"verdict"`
	Score   spec.Score   `json:"score,omitempty"`
}

// Unjudged is a submission that has no copy here.
type Unjudged struct {
	Subject
	Trouble string `json:"trouble"`
}

// RankDifference is a team that stands otherwise here.
type RankDifference struct {
	Name  string          `json:"name"`
	There clics.Standing  `json:"there"`
	Here  *clics.Standing `json:"here,omitempty" doc:"Absent if it has no rank here."`
}

// Report compares a contest with its origin as that was last heard of. It holds frozen results, so it is for the jury.
func (s *Service) Report(ctx context.Context, host *contest.Contest) (Report, error) {
	linked, err := s.links.Get(ctx, key(host.ID))
	if linked.URL == "" {
		return Report{}, cmp.Or(err, fault.NotFound("no_shadow", "This contest shadows no other. Start that with podium contest shadow."))
	}
	report := Report{
		Origin: linked.URL, HeardAt: linked.HeardAt, Verdicts: []VerdictDifference{}, Unjudged: []Unjudged{}, Ranks: []RankDifference{},
		MissingTasks: slices.DeleteFunc(append([]string{}, linked.Labels...), func(label string) bool { return host.Task(label) != nil }),
	}
	entrants, err := s.entrantsByTeam(ctx, host.ID)
	if err != nil {
		return report, err
	}
	if err := s.compareVerdicts(ctx, host, linked, entrants, &report); err != nil {
		return report, err
	}
	// The board is read last, so that it has every verdict that has been counted.
	if err := s.boards.Sync(host.ID); err != nil {
		return report, err
	}
	var rows []board.Row
	err = s.boards.Read(ctx, host.ID, func(b *board.Board) { rows = b.Table(board.Jury, "").Rows })
	report.compareRanks(linked.Standings, rows, entrants, host.Traits().Points)
	return report, err
}

func nameOf(entrants map[string]*contest.Entrant, team string) string {
	if entrant := entrants[name.ForeignLine(team)]; entrant != nil {
		return entrant.Name
	}
	return team
}

func (s *Service) compareVerdicts(
	ctx context.Context, host *contest.Contest, linked link, entrants map[string]*contest.Entrant, report *Report,
) error {
	copies, err := s.copies(ctx, host.ID)
	if err != nil {
		return err
	}
	var rows []struct {
		ID      int64                 `db:"id"`
		Verdict spec.Verdict          `db:"verdict"`
		Score   spec.Score            `db:"score"`
		Ruling  db.JSON[event.Ruling] `db:"ruling"`
	}
	err = s.db.Select(ctx, &rows, "SELECT id, verdict, score, ruling FROM "+submission.Rows+" s WHERE contest_id = ?", host.ID)
	judged := make(map[int64]Result, len(rows))
	for _, row := range rows {
		judged[row.ID] = Result{row.Verdict, row.Ruling.V.Applied(row.Score)}
	}
	inOrder := slices.SortedFunc(maps.Values(copies), func(a, b copied) int {
		return cmp.Or(a.Origin.V.At.Compare(b.Origin.V.At), len(a.Origin.V.ID)-len(b.Origin.V.ID), cmp.Compare(a.Origin.V.ID, b.Origin.V.ID))
	})
	for _, one := range inOrder {
		sent, here := one.Origin.V, judged[one.SubmissionID]
		subject, there := Subject{sent.ID, nameOf(entrants, sent.Team), labelOf(sent.Label)}, Result{sent.Verdict, sent.Score}
		if !host.Traits().Points {
			here.Score, there.Score = 0, 0
		}
		switch {
		case one.Trouble != "":
			report.Unjudged = append(report.Unjudged, Unjudged{subject, one.Trouble})
		case here.Verdict == spec.Unjudged:
			report.WaitingHere++
		case there.Verdict == spec.Unjudged:
			report.WaitingThere++
		case there == Result{linked.wouldCall(here.Verdict), here.Score}:
			report.Agreed++
		default:
			report.Verdicts = append(report.Verdicts, VerdictDifference{subject, one.SubmissionID, there, here, !scoreAlike(host, there, here)})
		}
	}
	return err
}

// coarser holds what the specification calls the verdicts that a system need not tell apart.
var coarser = map[spec.Verdict]spec.Verdict{spec.MemoryLimit: spec.RuntimeError, spec.OutputLimit: spec.WrongAnswer}

// wouldCall returns a verdict as the origin would give it.
func (l link) wouldCall(verdict spec.Verdict) spec.Verdict {
	if slices.Contains(l.Verdicts, verdict.String()) {
		return verdict
	}
	return cmp.Or(coarser[verdict], verdict)
}

func scoreAlike(host *contest.Contest, a, b Result) bool {
	settled := func(r Result) bool { return r.Verdict != spec.Accepted && r.Verdict != spec.SystemError }
	return settled(a) && settled(b) && a.Score == b.Score &&
		(host.Traits().Points || score.Costs(&host.Options, a.Verdict) == score.Costs(&host.Options, b.Verdict))
}

// compareRanks ranks, of the rows here, only those that the origin's scoreboard has. That may leave out whole groups.
func (r *Report) compareRanks(theirs []clics.Standing, rows []board.Row, entrants map[string]*contest.Entrant, points bool) {
	teams := map[int64]string{}
	for _, there := range theirs {
		if entrant := entrants[name.ForeignLine(there.Team)]; entrant != nil {
			teams[entrant.ID] = there.Team
		}
	}
	figures := func(standing clics.Standing) clics.Standing {
		if points {
			standing.Solved, standing.Penalty = 0, 0
		} else {
			standing.Score = 0
		}
		return standing
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row board.Row) bool { return teams[row.Entrant] == "" || row.Rank == 0 })
	ours, rank := map[string]*clics.Standing{}, 0
	for i, row := range rows {
		if i == 0 || row.Rank != rows[i-1].Rank {
			rank = i + 1
		}
		team := teams[row.Entrant]
		ours[team] = new(figures(clics.Standing{Team: team, Rank: rank, Solved: row.Solved, Penalty: row.Penalty, Score: row.Score}))
	}
	r.RanksCompared = len(theirs)
	for _, there := range theirs {
		if here := ours[there.Team]; here == nil || *here != figures(there) {
			r.Ranks = append(r.Ranks, RankDifference{nameOf(entrants, there.Team), figures(there), here})
		}
	}
}

// Reword puts the troubles into the reader's language.
func (r *Report) Reword(language locale.Language) {
	for i := range r.Unjudged {
		r.Unjudged[i].Trouble = language.Reword(r.Unjudged[i].Trouble)
	}
}
