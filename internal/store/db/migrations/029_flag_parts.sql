-- The flag is one of a challenge that needs them all.
ALTER TABLE submissions ADD COLUMN is_part BOOLEAN NOT NULL DEFAULT FALSE;

-- Someone who was taken out of an entrant after it had begun to compete.
CREATE TABLE former_members (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    entrant_id BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id, entrant_id)
) {clustered};
