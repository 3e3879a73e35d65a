package ctfd

import (
	"cmp"
	"slices"

	"podium/internal/model/event"
	"podium/internal/text/fault"
)

// addSubmissions takes what is correct from the table of solves, as CTFd's board does. Only an export
// without any falls back on the submissions' own types.
func (b *builder) addSubmissions() error {
	solves := map[int64]deedRow{}
	for _, row := range b.solves {
		solves[row.ID.id()] = row
	}
	seen, strays := map[int64]bool{}, 0
	for _, row := range b.submissions {
		id := row.ID.id()
		if seen[id] || id <= 0 || row.Date.IsZero() {
			return fault.Invalid("invalid_submission", "Submission %d in submissions.json lacks a date, or an id of its own.", id)
		}
		seen[id] = true
		solve, correct := solves[id]
		if len(solves) == 0 {
			correct = row.Type == "correct"
		}
		// CTFd did not check the one, and an administrator took back the other. Neither is an attempt there.
		if !correct && (row.Type == "ratelimited" || row.Type == "discard") {
			continue
		}
		challenge := b.challenge(cmp.Or(solve.ChallengeID, row.ChallengeID))
		user := cmp.Or(solve.UserID, row.UserID)
		account := b.account(user, cmp.Or(solve.TeamID, row.TeamID))
		if challenge == nil || account == 0 {
			strays++
			continue
		}
		b.WasPlayed = b.WasPlayed || !b.isOffBoard[account]
		if correct && challenge.Held && !b.isOffBoard[account] {
			challenge.Held, challenge.Withdrawn = false, event.KeepPoints
		}
		b.Submissions = append(b.Submissions, Submission{
			ID: id, Challenge: challenge.ID, Account: account, User: b.user(user),
			At: row.Date.Time, Provided: string(row.Provided), Correct: correct, Partial: row.Type == "partial",
		})
	}
	for _, row := range b.solves {
		if !seen[row.ID.id()] {
			return fault.Invalid("invalid_submission", "Solve %d has no row in submissions.json, which holds its time. Export the site again.",
				row.ID.id())
		}
	}
	slices.SortFunc(b.Submissions, func(x, y Submission) int { return cmp.Or(x.At.Compare(y.At), cmp.Compare(x.ID, y.ID)) })
	if strays > 0 {
		b.warn("%d submissions are left out, as their account or challenge is not in the export", strays)
	}
	return nil
}

func (b *builder) addAwards() {
	for _, row := range b.awards {
		if account := b.account(row.UserID, row.TeamID); account != 0 {
			b.Awards = append(b.Awards, Award{
				Account: account, At: cmp.Or(row.Date.Time, b.Settings.StartsAt),
				Adjustment: event.Adjustment{ID: row.ID.id(), Score: row.Value.score(), Title: string(row.Name)},
			})
		}
	}
	for _, row := range b.unlocks {
		if account := b.account(row.UserID, row.TeamID); account != 0 && row.Type == "hints" && b.isHint[row.Target.id()] {
			b.Unlocks = append(b.Unlocks, Unlock{account, row.Target.id(), cmp.Or(row.Date.Time, b.Settings.StartsAt)})
		}
	}
}
