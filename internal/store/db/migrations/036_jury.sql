-- The contests that hold their verdicts until a judge confirms them.
CREATE TABLE verifying_contests (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

-- The subject is 'submission' or 'question'.
CREATE TABLE claims (
    contest_id BIGINT NOT NULL,
    subject {key} NOT NULL,
    subject_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    claimed_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, subject, subject_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {clustered};

-- What a judge has taken off the desk's list. The list itself follows from the judgements.
CREATE TABLE dismissed_leads (
    contest_id BIGINT NOT NULL,
    lead_id {key} NOT NULL,
    PRIMARY KEY (contest_id, lead_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {clustered};

-- The country and logo of an organisation. Its entrants repeat them.
CREATE TABLE emblems (
    contest_id BIGINT NOT NULL,
    name_key {key} NOT NULL,
    emblem {text} NOT NULL,
    PRIMARY KEY (contest_id, name_key),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

-- Each submission of the system that a contest shadows.
CREATE TABLE shadowed_submissions (
    contest_id BIGINT NOT NULL,
    origin_id {key} NOT NULL,
    -- What that system says of it.
    origin {text} NOT NULL,
    -- Its copy here, or 0 until its source has come. The trouble says why that could not be had or judged.
    submission_id BIGINT NOT NULL,
    trouble {text} NOT NULL,
    PRIMARY KEY (contest_id, origin_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
