-- What a worker must be able to do to judge a revision. Those of the first release need nothing.
CREATE TABLE revision_needs (
    revision_id BIGINT NOT NULL,
    name {key} NOT NULL,
    PRIMARY KEY (revision_id, name),
    FOREIGN KEY (revision_id) REFERENCES problem_revisions (id)
) {options};
