-- A change to final results adds a table; the earlier ones stay.
CREATE TABLE final_tables (
    contest_id BIGINT NOT NULL,
    -- Counts a contest's tables from 1.
    number BIGINT NOT NULL,
    -- The last ledger entry up to which this table is known to hold.
    ledger_seq BIGINT NOT NULL,
    -- The SHA-256 of the table's JSON, and that JSON under gzip.
    digest {key} NOT NULL,
    document {bytes} NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, number),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

-- A user's latest virtual run. It consists of what they submitted to the contest meanwhile.
CREATE TABLE virtual_runs (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {clustered};
