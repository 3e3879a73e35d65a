-- The columns beside a document repeat those of its fields that queries need.
CREATE TABLE contests (
    id {id},
    slug_key {key} NOT NULL UNIQUE,
    is_public BOOLEAN NOT NULL,
    -- What the jury chose.
    settings {text} NOT NULL,
    -- What has happened: pauses, timed steps, the unfreeze.
    state {text} NOT NULL,
    -- When the next timed step is due; 0 for none.
    next_step_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL
) {options};
CREATE INDEX contests_by_next_step ON contests (next_step_at);

CREATE TABLE jurors (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    role {key} NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {clustered};
CREATE INDEX jurors_by_user ON jurors (user_id);

CREATE TABLE tasks (
    id {id},
    contest_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    label_key {key} NOT NULL,
    is_judging_stopped BOOLEAN NOT NULL,
    settings {text} NOT NULL,
    UNIQUE (contest_id, label_key),
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (problem_id) REFERENCES problems (id)
) {options};
CREATE INDEX tasks_by_problem ON tasks (problem_id);

CREATE TABLE entrants (
    id {id},
    contest_id BIGINT NOT NULL,
    name_key {key} NOT NULL,
    -- The code with which others join a team; NULL for one who entered alone.
    invitation {key} UNIQUE,
    details {text} NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
CREATE INDEX entrants_by_name ON entrants (contest_id, name_key);

-- The primary key is what keeps a user to one entrant in a contest.
CREATE TABLE entrant_members (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    -- The earliest member is the captain.
    joined_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id),
    FOREIGN KEY (entrant_id) REFERENCES entrants (id)
) {clustered};
CREATE INDEX entrant_members_by_entrant ON entrant_members (entrant_id);
CREATE INDEX entrant_members_by_user ON entrant_members (user_id);

CREATE TABLE adjustments (
    id {id},
    entrant_id BIGINT NOT NULL,
    title {text} NOT NULL,
    score BIGINT NOT NULL,
    penalty INTEGER NOT NULL,
    is_revoked BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (entrant_id) REFERENCES entrants (id)
) {options};
CREATE INDEX adjustments_by_entrant ON adjustments (entrant_id);
