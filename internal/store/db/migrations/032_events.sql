-- What was filled in on entering: by an entrant, with the user 0, or by one person, with the entrant 0.
CREATE TABLE entry_answers (
    contest_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    answers {text} NOT NULL,
    PRIMARY KEY (contest_id, entrant_id, user_id)
) {clustered};

CREATE TABLE contest_pages (
    id {id},
    contest_id BIGINT NOT NULL,
    page {text} NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
CREATE INDEX contest_pages_by_contest ON contest_pages (contest_id);

-- The pictures and other files of a contest's own pages.
CREATE TABLE contest_files (
    contest_id BIGINT NOT NULL,
    name {key} NOT NULL,
    blob_hash {key} NOT NULL,
    size BIGINT NOT NULL,
    PRIMARY KEY (contest_id, name),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {clustered};

-- The name or address with which an imported user signed in to the system that they came from.
CREATE TABLE former_names (
    name_key {key} NOT NULL,
    user_id BIGINT NOT NULL,
    PRIMARY KEY (name_key, user_id)
) {clustered};
