-- The revisions that keep some test from students.
CREATE TABLE hiding_revisions (
    revision_id BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (revision_id) REFERENCES problem_revisions (id)
) {options};

-- What a student sees in place of a result that has hidden tests.
ALTER TABLE submissions ADD COLUMN veil {text};
