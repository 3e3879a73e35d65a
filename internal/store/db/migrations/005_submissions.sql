-- What was sent never changes. The columns from generation on repeat the judgement that counts,
-- so that lists need no join.
CREATE TABLE submissions (
    id {id},
    purpose {key} NOT NULL,
    user_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    -- These three are 0 where there is none. Only a submission whose purpose is 'contest' has an entrant.
    contest_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    language {key} NOT NULL,
    -- The flag that was sent, the path of a reference solution, or the input of a run.
    text {text} NOT NULL,
    address {key} NOT NULL,
    received_at BIGINT NOT NULL,
    -- Hashes of the user's id with their Idempotency-Key, and of the request that it came with.
    retry_key {key},
    retry_digest {key},
    generation INTEGER NOT NULL,
    judged_verdict SMALLINT NOT NULL,
    score BIGINT NOT NULL,
    time_ms BIGINT NOT NULL,
    memory_kb BIGINT NOT NULL,
    ruling {text},
    -- The ruling's verdict if it has one, and otherwise the judged one.
    verdict SMALLINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id),
    FOREIGN KEY (problem_id) REFERENCES problems (id)
) {options};
CREATE INDEX submissions_by_contest ON submissions (contest_id, id);
CREATE INDEX submissions_by_entrant ON submissions (entrant_id, id);
CREATE UNIQUE INDEX submissions_by_retry_key ON submissions (retry_key) {only} retry_key IS NOT NULL {end};
-- Each of these would cost a contest's submission one more page to sync. A query that wants one repeats its condition.
CREATE INDEX submissions_by_user ON submissions (user_id, id) {only} purpose <> 'contest' {end};
CREATE INDEX submissions_by_problem ON submissions (problem_id, id) {only} purpose <> 'contest' {end};

CREATE TABLE submission_files (
    submission_id BIGINT NOT NULL,
    position INTEGER NOT NULL,
    name {text} NOT NULL,
    content {bytes} NOT NULL,
    PRIMARY KEY (submission_id, position),
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {options};

CREATE TABLE workers (
    id {id},
    name {key} NOT NULL,
    -- For the worker inside a server, which needs no token, this holds the server's identity.
    token_hash {key} NOT NULL UNIQUE,
    is_revoked BOOLEAN NOT NULL,
    -- What the worker last said of itself: slots, sandbox, languages.
    report {text} NOT NULL,
    seen_at BIGINT NOT NULL,
    -- A draining worker finishes what it holds, and then takes only the jobs that are pinned to it.
    is_draining BOOLEAN NOT NULL DEFAULT FALSE
) {options};

-- The primary key is what keeps a job to one result.
CREATE TABLE judgements (
    submission_id BIGINT NOT NULL,
    generation INTEGER NOT NULL,
    revision_id BIGINT NOT NULL,
    worker_id BIGINT NOT NULL,
    verdict SMALLINT NOT NULL,
    score BIGINT NOT NULL,
    result {text} NOT NULL,
    -- Why the judge failed, for a verdict of SE.
    failure {text} NOT NULL,
    judged_at BIGINT NOT NULL,
    PRIMARY KEY (submission_id, generation),
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {options};
CREATE INDEX judgements_by_time ON judgements (judged_at, worker_id);

-- The queue. A row is deleted by the transaction that stores its judgement.
CREATE TABLE jobs (
    id {id},
    submission_id BIGINT NOT NULL,
    generation INTEGER NOT NULL,
    -- Jobs go by priority, lowest first, and then by turn.
    priority SMALLINT NOT NULL,
    turn BIGINT NOT NULL,
    -- Whose jobs take turns: an entrant's id, or a user's negated.
    owner BIGINT NOT NULL,
    -- The secret of the present lease, or empty.
    lease {key} NOT NULL,
    -- When the lease ends or, after a failure, when the same worker may try again.
    held_until BIGINT NOT NULL,
    worker_id BIGINT NOT NULL,
    revision_id BIGINT NOT NULL,
    leases INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    -- The rejudge that waits for the job, or 0.
    rejudge_id BIGINT NOT NULL DEFAULT 0,
    -- The only worker that may take the job, or 0 for any.
    pinned_to BIGINT NOT NULL DEFAULT 0,
    UNIQUE (submission_id, generation),
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {options};
CREATE INDEX jobs_in_order ON jobs (priority, turn, id);
CREATE INDEX jobs_by_owner ON jobs (owner, priority, turn);
CREATE INDEX jobs_by_hold ON jobs (held_until);
