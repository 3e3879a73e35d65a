-- The member of a team or a group who sent it.
ALTER TABLE write_ups ADD COLUMN user_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE regrade_requests ADD COLUMN user_id BIGINT NOT NULL DEFAULT 0;

-- The courses that erase their students' work, so many days after their last homework has ended.
CREATE TABLE course_retention (
    course_id BIGINT NOT NULL PRIMARY KEY,
    days INTEGER NOT NULL,
    -- The time of which the members were told, when they were, and when the work went. Each is 0 until then.
    planned_at BIGINT NOT NULL,
    told_at BIGINT NOT NULL,
    erased_at BIGINT NOT NULL,
    FOREIGN KEY (course_id) REFERENCES courses (id)
) {options};
