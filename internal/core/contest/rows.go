package contest

// The views through which other packages' queries read this one's tables.
const (
	// ScheduleRows has each contest's next timed step, which is 0 once none is left.
	ScheduleRows = "(SELECT id, next_step_at FROM contests)"
	// TaskRows has the problem of each task.
	TaskRows = "(SELECT id, contest_id, problem_id, is_judging_stopped FROM tasks)"
	// EntrantRows has each entrant's EntrantDetails.
	EntrantRows = "(SELECT id, contest_id, name_key, details FROM entrants)"
	// MemberRows has the entrant of each user in each contest.
	MemberRows = "(SELECT contest_id, user_id, entrant_id, joined_at FROM entrant_members)"
)
