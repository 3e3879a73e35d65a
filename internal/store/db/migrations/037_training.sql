-- The course is 0 for a list of the site's.
CREATE TABLE training_lists (
    id {id},
    course_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    title {text} NOT NULL,
    description {text} NOT NULL,
    problems {text} NOT NULL
) {options};
CREATE INDEX training_lists_by_course ON training_lists (course_id);

-- Those who have chosen to show their progress on a list of the site's.
CREATE TABLE training_members (
    list_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    PRIMARY KEY (list_id, user_id),
    FOREIGN KEY (list_id) REFERENCES training_lists (id)
) {options};
