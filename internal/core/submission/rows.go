package submission

import "podium/internal/core/queue"

const sharedColumns = `id, purpose, user_id, problem_id, contest_id, task_id, entrant_id, language, text, received_at,
	generation, judged_verdict, verdict, score, time_ms, memory_kb, is_part, ruling`

// IsUnconfirmed is the condition on a submission s whose judgement is stored but does not count yet, since its contest
// waits for a judge to confirm it.
const IsUnconfirmed = "(s.judged_verdict = 0 AND EXISTS (SELECT 1 FROM " + queue.JudgementRows +
	" u WHERE u.submission_id = s.id AND u.generation = s.generation))"

// offBoard is the condition of the indexes by user and by problem. A query needs it to use them.
const offBoard = "purpose <> 'contest'"

// The views through which other packages' queries read this one's tables. They hold the whole truth, so
// who may see what is their reader's business.
const (
	// Rows has every submission. It is found quickly by its id, its contest or its entrant.
	Rows = "(SELECT " + sharedColumns + " FROM submissions)"
	// OffBoardRows has those that are on no board, which are also found quickly by user or by problem.
	OffBoardRows = "(SELECT " + sharedColumns + " FROM submissions WHERE " + offBoard + ")"
	// FileRows has a row for each submitted file.
	FileRows = "(SELECT submission_id FROM submission_files)"
)
