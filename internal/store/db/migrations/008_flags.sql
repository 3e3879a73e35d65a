-- Each entrant's earliest right flag for a task. The primary key is what keeps it to one.
CREATE TABLE solves (
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (entrant_id, task_id)
) {clustered};

-- The key from which a contest's per-team flags are derived. It is made on first demand.
CREATE TABLE flag_keys (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    secret {bytes} NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

-- A submission that held the flag of another entrant, its owner.
CREATE TABLE shared_flags (
    contest_id BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    PRIMARY KEY (contest_id, submission_id),
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {clustered};

-- The primary key is what makes an entrant pay for a hint once. Hints are numbered from 1.
CREATE TABLE hint_purchases (
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    hint INTEGER NOT NULL,
    user_id BIGINT NOT NULL,
    cost BIGINT NOT NULL,
    bought_at BIGINT NOT NULL,
    PRIMARY KEY (entrant_id, task_id, hint)
) {clustered};
