-- A rejudge is of one contest or of one problem; the other id is 0.
CREATE TABLE rejudges (
    id {id},
    contest_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    -- Which submissions were chosen, and why.
    request {text} NOT NULL,
    state {key} NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX rejudges_by_subject ON rejudges (contest_id, problem_id, id);

-- The columns from verdict on are filled when the job ends. They repeat the new judgement and the
-- one that counted then, so that a preview reads no results.
CREATE TABLE rejudge_items (
    rejudge_id BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    generation INTEGER NOT NULL,
    verdict SMALLINT NOT NULL DEFAULT 0,
    score BIGINT NOT NULL DEFAULT 0,
    subtasks {text},
    time_ms BIGINT NOT NULL DEFAULT 0,
    memory_kb BIGINT NOT NULL DEFAULT 0,
    old_verdict SMALLINT NOT NULL DEFAULT 0,
    old_score BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (rejudge_id, submission_id),
    FOREIGN KEY (rejudge_id) REFERENCES rejudges (id),
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {clustered};
