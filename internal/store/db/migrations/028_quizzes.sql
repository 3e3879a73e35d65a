-- What an entrant has answered in a quiz so far.
CREATE TABLE quiz_drafts (
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    contest_id BIGINT NOT NULL,
    -- Who gave the last answer, and when.
    user_id BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    answers {text} NOT NULL,
    -- It has changed since it was last handed in, and is handed in when the entrant's time ends.
    is_open BOOLEAN NOT NULL,
    PRIMARY KEY (entrant_id, task_id)
) {options};
CREATE INDEX quiz_drafts_open ON quiz_drafts (is_open);
