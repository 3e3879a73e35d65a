CREATE TABLE regrade_requests (
    id {id},
    submission_id BIGINT NOT NULL UNIQUE,
    contest_id BIGINT NOT NULL,
    text {text} NOT NULL,
    asked_at BIGINT NOT NULL,
    -- Empty, and the time 0, until the staff have answered.
    answer {text} NOT NULL,
    answered_at BIGINT NOT NULL,
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {options};
CREATE INDEX regrade_requests_by_contest ON regrade_requests (contest_id, id);
