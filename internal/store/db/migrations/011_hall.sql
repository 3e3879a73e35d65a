-- Small documents that a person sets in a page, such as the site's name.
CREATE TABLE settings (
    name {key} NOT NULL PRIMARY KEY,
    document {text} NOT NULL
) {options};

-- Avatars and the logo. Anyone may read them, so they are kept apart from the blobs.
CREATE TABLE pictures (
    hash {key} NOT NULL PRIMARY KEY,
    png {bytes} NOT NULL
) {options};

-- The balloons that have been handed out. Which are due follows from the board.
CREATE TABLE balloons (
    contest_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    handed_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, entrant_id, task_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {clustered};

CREATE TABLE printouts (
    id {id},
    contest_id BIGINT NOT NULL,
    -- Entrants can be removed, so this is no foreign key.
    entrant_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    name {text} NOT NULL,
    text {text} NOT NULL,
    pages INTEGER NOT NULL,
    status {key} NOT NULL,
    -- What the command said when it failed.
    failure {text} NOT NULL,
    sent_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX printouts_by_entrant ON printouts (contest_id, entrant_id);
CREATE INDEX printouts_by_status ON printouts (status, id);
