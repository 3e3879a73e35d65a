-- The teacher who handed a submission in for its student, or 0.
ALTER TABLE submissions ADD COLUMN handed_in_by BIGINT NOT NULL DEFAULT 0;

-- What one student gets on top of their group's mark. It counts for them while the contest is in grade_releases.
CREATE TABLE personal_adjustments (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    points BIGINT NOT NULL,
    reason {text} NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX personal_adjustments_by_user ON personal_adjustments (user_id);

-- What a user has been told and has not yet read.
CREATE TABLE inbox_messages (
    id {id},
    user_id BIGINT NOT NULL,
    kind {key} NOT NULL,
    -- The id of a contest, a thread or a submission, as the kind says.
    subject_id BIGINT NOT NULL,
    title {text} NOT NULL,
    path {text} NOT NULL,
    sent_at BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX inbox_messages_by_user ON inbox_messages (user_id, id);
CREATE INDEX inbox_messages_by_subject ON inbox_messages (kind, subject_id);
