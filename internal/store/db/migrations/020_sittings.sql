-- An exam binds a member who entered of their own will, and any other only once they have opened its tasks.
ALTER TABLE entrant_members ADD COLUMN is_willing BOOLEAN NOT NULL DEFAULT FALSE;
-- When they opened them, or 0.
ALTER TABLE entrant_members ADD COLUMN opened_at BIGINT NOT NULL DEFAULT 0;
-- The member came into the course by their own act, such as typing its code.
ALTER TABLE course_members ADD COLUMN is_willing BOOLEAN NOT NULL DEFAULT FALSE;
