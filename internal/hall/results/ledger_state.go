package results

import (
	"time"

	"podium/internal/model/event"
)

// ledgerState is the last word of a ledger on each of its subjects.
type ledgerState struct {
	settings        *event.Settings
	unfrozen, final bool
	tasks           map[int64]*event.Task
	entrants        map[int64]*event.Entrant
	adjustments     map[int64]event.Entry
	receipts        map[int64]receipt
	judgements      map[int64]event.Judgement
	rulings         map[int64]event.Ruling
	veils           map[int64]*event.Veil
	// carried holds the entries that have no table to be checked against, such as steps and hints.
	carried []event.Entry
}

// receipt is what never changes about a submission.
type receipt struct {
	Entrant    int64     `json:"entrant"`
	Task       int64     `json:"task"`
	ReceivedAt time.Time `json:"received_at"`
}

func newLedgerState() *ledgerState {
	return &ledgerState{
		tasks: map[int64]*event.Task{}, entrants: map[int64]*event.Entrant{}, adjustments: map[int64]event.Entry{},
		receipts: map[int64]receipt{}, judgements: map[int64]event.Judgement{}, rulings: map[int64]event.Ruling{},
		veils: map[int64]*event.Veil{},
	}
}

func (l *ledgerState) apply(entry event.Entry) {
	var detail event.Detail
	if entry.Detail != nil {
		detail = *entry.Detail
	}
	switch entry.Kind {
	case event.KindSettings:
		l.settings = detail.Settings
	case event.KindUnfreeze:
		l.unfrozen = !detail.Undone
	case event.KindFinal:
		l.final = !detail.Undone
	case event.KindTask:
		l.tasks[entry.Task] = detail.Task
	case event.KindEntrant:
		l.entrants[entry.Entrant] = detail.Entrant
	case event.KindAdjustment:
		l.adjustments[detail.Adjustment.ID] = entry
	case event.KindSubmission, event.KindFlag:
		if _, known := l.receipts[entry.Submission]; !known {
			l.receipts[entry.Submission] = receipt{entry.Entrant, entry.Task, entry.Time()}
		}
		if entry.Kind == event.KindFlag {
			l.judge(event.Judgement{Submission: entry.Submission, Verdict: entry.Verdict})
		}
	case event.KindJudgement:
		l.judge(event.Judgement{
			Submission: entry.Submission, Generation: entry.Generation, Verdict: entry.Verdict, Score: entry.Score, Subtasks: detail.Subtasks,
		})
	case event.KindRejudge:
		for _, judgement := range detail.Judgements {
			l.judge(judgement)
		}
	case event.KindRuling:
		l.rulings[entry.Submission] = *detail.Ruling
	case event.KindVeil:
		l.veils[entry.Submission] = detail.Veil
	default:
		l.carried = append(l.carried, entry)
	}
}

func (l *ledgerState) judge(judgement event.Judgement) {
	if old, judged := l.judgements[judgement.Submission]; !judged || judgement.Generation > old.Generation {
		l.judgements[judgement.Submission] = judgement
	}
}
