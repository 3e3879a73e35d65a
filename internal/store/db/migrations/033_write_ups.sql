-- The task is 0 for a write-up of the whole contest.
CREATE TABLE write_ups (
    id {id},
    contest_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    name {text} NOT NULL,
    blob_hash {key} NOT NULL,
    size BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
CREATE INDEX write_ups_by_entrant ON write_ups (contest_id, entrant_id);
