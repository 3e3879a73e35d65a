-- Who issued a password link, whose right is checked again when it is used. It is 0 if its own user asked.
ALTER TABLE credentials ADD COLUMN issuer_id BIGINT NOT NULL DEFAULT 0;
UPDATE credentials SET issuer_id = (SELECT u.created_by FROM users u WHERE u.id = credentials.user_id) WHERE kind = 'password';

-- What the name looks like. It is empty until a new name is first compared with it.
ALTER TABLE entrants ADD COLUMN look_key {key} NOT NULL DEFAULT '';
CREATE INDEX entrants_by_look ON entrants (contest_id, look_key);

-- Homework that has left its course still loses the jurors who leave the course's staff.
ALTER TABLE course_contests ADD COLUMN is_removed BOOLEAN NOT NULL DEFAULT FALSE;
