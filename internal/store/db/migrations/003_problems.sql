CREATE TABLE problems (
    id {id},
    slug {key} NOT NULL,
    slug_key {key} NOT NULL UNIQUE,
    title {text} NOT NULL,
    kind {key} NOT NULL,
    owner_id BIGINT NOT NULL,
    is_public BOOLEAN NOT NULL,
    -- The revision that new judgements use.
    revision_id BIGINT NOT NULL,
    -- False while that revision cannot be judged against; its submissions wait.
    is_ready BOOLEAN NOT NULL,
    -- Statements, attachments and reference solutions: all that does not decide a verdict.
    details {text} NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (owner_id) REFERENCES users (id)
) {options};
CREATE INDEX problems_by_owner ON problems (owner_id, id);

CREATE TABLE problem_revisions (
    id {id},
    problem_id BIGINT NOT NULL,
    document {text} NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (problem_id) REFERENCES problems (id)
) {options};
CREATE INDEX problem_revisions_by_problem ON problem_revisions (problem_id, id);
