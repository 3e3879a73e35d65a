-- A writer locks its contest's counter before anything else, and numbers its entries from it.
CREATE TABLE ledger_counters (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    last_seq BIGINT NOT NULL
) {options};

-- An id that an entry does not use is 0.
CREATE TABLE ledger_entries (
    contest_id BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    format SMALLINT NOT NULL,
    kind SMALLINT NOT NULL,
    happened_at BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    generation INTEGER NOT NULL,
    verdict SMALLINT NOT NULL,
    score BIGINT NOT NULL,
    detail {text},
    PRIMARY KEY (contest_id, seq)
) {clustered};
