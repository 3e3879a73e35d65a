-- The first submission of the same entrant to the same task with the same content, or 0. Only coursework has one.
ALTER TABLE submissions ADD COLUMN repeats BIGINT NOT NULL DEFAULT 0;

-- Where the best counts, the grade is weighed against the student's others. One of format 1 replaces those before it.
ALTER TABLE grades ADD COLUMN competes BOOLEAN NOT NULL DEFAULT FALSE;
-- The rubric's items and the further points that score is the sum of. A grade without them is the whole mark.
ALTER TABLE grades ADD COLUMN parts {text};

-- A task can be removed without its items, which then go with the contest.
CREATE TABLE rubric_items (
    id {id},
    contest_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    points BIGINT NOT NULL,
    text {text} NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
CREATE INDEX rubric_items_by_task ON rubric_items (contest_id, task_id);

-- The submission that each grader was last handed.
CREATE TABLE grading_turns (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    submission_id BIGINT NOT NULL,
    taken_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
