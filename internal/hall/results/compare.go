package results

import (
	"context"
	"maps"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// comparison holds a ledger against the tables. It takes each subject that it finds in a table out
// of the ledger's state, so what stays there has no row.
type comparison struct {
	service *Service
	now     time.Time
	ledger  *ledgerState

	report Report
	// rebuilt is a ledger made from the tables alone, and repairs is what the real one lacks.
	rebuilt, repairs []event.Entry
}

// differ notes a difference. One without repairs stays.
func (c *comparison) differ(subject string, id int64, ledger, stored any, repairs ...event.Entry) {
	c.repairs = append(c.repairs, repairs...)
	c.report.Found++
	if c.report.Found <= MaxReported {
		c.report.Differences = append(c.report.Differences, Difference{subject, id, ledger, stored, len(repairs) > 0})
	}
	if len(repairs) == 0 {
		c.report.Unrepaired++
	}
}

// expect adds an entry that carries the whole state of its subject, and so is its own repair.
func (c *comparison) expect(subject string, id int64, ledger, stored any, entry event.Entry) {
	c.rebuilt = append(c.rebuilt, entry)
	if !same(ledger, stored) {
		c.differ(subject, id, ledger, stored, entry)
	}
}

func (c *comparison) compare(ctx context.Context, contestID int64) error {
	host, err := c.service.contests.ByID(ctx, contestID)
	if err != nil {
		return err
	}
	c.expect("settings", 0, c.ledger.settings, host.Scoring(), event.SetSettings(c.now, host.Scoring()))
	unfrozen, final := event.Unfreeze(c.now), event.Finalize(c.now)
	if host.UnfrozenAt.IsZero() {
		unfrozen = event.Refreeze(c.now)
	}
	if host.FinalizedAt.IsZero() {
		final = event.Reopen(c.now)
	}
	c.expect("unfrozen", 0, c.ledger.unfrozen, !host.UnfrozenAt.IsZero(), unfrozen)
	c.expect("final", 0, c.ledger.final, !host.FinalizedAt.IsZero(), final)
	for _, step := range []func(context.Context, *contest.Contest) error{c.tasks, c.entrants, c.adjustments, c.submissions} {
		if err := step(ctx, host); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) tasks(ctx context.Context, host *contest.Contest) error {
	for _, task := range host.Tasks {
		stored, err := c.service.contests.TaskEntry(ctx, task)
		if err != nil {
			return err
		}
		c.expect("task", task.ID, c.ledger.tasks[task.ID], stored, event.SetTask(c.now, task.ID, stored))
		delete(c.ledger.tasks, task.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(c.ledger.tasks)) {
		if stray := c.ledger.tasks[id]; !stray.Removed {
			c.differ("task", id, stray, nil, event.SetTask(c.now, id, event.Task{Label: stray.Label, Removed: true}))
		}
	}
	return nil
}

func (c *comparison) entrants(ctx context.Context, host *contest.Contest) error {
	entrants, err := c.service.contests.AllEntrants(ctx, host.ID)
	if err != nil {
		return err
	}
	for _, entrant := range entrants {
		c.expect("entrant", entrant.ID, c.ledger.entrants[entrant.ID], entrant.Entry(), event.SetEntrant(c.now, entrant.ID, entrant.Entry()))
		delete(c.ledger.entrants, entrant.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(c.ledger.entrants)) {
		if stray := c.ledger.entrants[id]; !stray.Removed {
			c.differ("entrant", id, stray, nil, event.SetEntrant(c.now, id, event.Entrant{Removed: true}))
		}
	}
	return nil
}

func (c *comparison) adjustments(ctx context.Context, host *contest.Contest) error {
	adjustments, err := c.service.enrolment.Adjustments(ctx, host.ID, 0)
	if err != nil {
		return err
	}
	for _, stored := range adjustments {
		var recorded *event.Adjustment
		if entry, found := c.ledger.adjustments[stored.ID]; found {
			recorded = entry.Detail.Adjustment
		}
		c.expect("adjustment", stored.ID, recorded, stored.Entry(), event.Adjust(stored.CreatedAt.Time, stored.EntrantID, stored.Entry()))
		delete(c.ledger.adjustments, stored.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(c.ledger.adjustments)) {
		entry := c.ledger.adjustments[id]
		// Removing an entrant takes its adjustments along.
		if _, removed := c.ledger.entrants[entry.Entrant]; !removed && !entry.Detail.Adjustment.Revoked {
			c.differ("adjustment", id, entry.Detail.Adjustment, nil, event.Adjust(c.now, entry.Entrant, event.Adjustment{ID: id, Revoked: true}))
		}
	}
	return nil
}

func (c *comparison) submissions(ctx context.Context, host *contest.Contest) error {
	all, err := c.service.submissions.OnBoard(ctx, host)
	if err != nil {
		return err
	}
	c.report.Submissions = len(all)
	for _, stored := range all {
		id, wanted := stored.Submission, receipt{stored.EntrantID, stored.TaskID, stored.ReceivedAt.UTC()}
		c.rebuilt = append(c.rebuilt, stored.Entries()...)
		switch recorded, found := c.ledger.receipts[id]; {
		case !found:
			first := stored.Entries()[0]
			c.differ("submission", id, nil, wanted, first)
			c.ledger.apply(first)
		case recorded != wanted:
			// The fold keeps a submission's first entry, so no later one can move it.
			c.differ("submission", id, recorded, wanted)
		}
		delete(c.ledger.receipts, id)
		if recorded := c.ledger.veils[id]; !recorded.Equal(stored.Veil) {
			c.differ("veil", id, recorded, stored.Veil, event.SetVeil(c.now, id, stored.Veil))
		}
		if err := c.judgement(ctx, host, stored); err != nil {
			return err
		}
		if recorded := c.ledger.rulings[id]; recorded != stored.Ruling && !same(recorded, stored.Ruling) {
			c.differ("ruling", id, recorded, stored.Ruling, event.Rule(c.now, id, stored.Ruling))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.ledger.receipts)) {
		if !c.ledger.rulings[id].Ignored {
			c.differ("submission", id, c.ledger.receipts[id], nil, event.Rule(c.now, id, event.Ruling{Ignored: true}))
		}
	}
	return nil
}

func (c *comparison) judgement(ctx context.Context, host *contest.Contest, stored submission.Scored) (err error) {
	id, wanted := stored.Submission, stored.Judgement
	recorded, found := c.ledger.judgements[id]
	// A flag is worth what its task is, and subtasks count only under rules with partial scores.
	sameScore := stored.Flag ||
		(recorded.Score == wanted.Score && (host.Traits().PassOrFail || slices.Equal(recorded.Subtasks, wanted.Subtasks)))
	switch {
	case recorded.Verdict == wanted.Verdict && sameScore:
	case wanted.Verdict == spec.Unjudged && wanted.Generation > recorded.Generation:
		// Until a rejudge has its result, the earlier one counts.
		c.rebuilt = append(c.rebuilt, event.Judge(c.now, recorded))
	case wanted.Verdict == spec.Unjudged:
		c.differ("judgement", id, recorded, nil)
	case !found:
		c.differ("judgement", id, nil, wanted, event.Judge(c.now, wanted))
	default:
		if wanted.Generation <= recorded.Generation {
			wanted, err = c.service.submissions.Reissue(ctx, wanted, recorded.Generation)
		}
		c.differ("judgement", id, recorded, stored.Judgement, event.Judge(c.now, wanted))
	}
	return err
}
