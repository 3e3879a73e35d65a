-- The submissions that the archive may tell of: those outside contests, and those to public problems
-- in contests whose results are public and final.
CREATE TABLE archive_submissions (
    submission_id BIGINT NOT NULL PRIMARY KEY,
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    -- Its contest tells of solves only, and not of tries.
    only_if_right BOOLEAN NOT NULL,
    -- False while the jury ignores it, or it is such a try.
    is_shown BOOLEAN NOT NULL,
    FOREIGN KEY (submission_id) REFERENCES submissions (id)
) {options};
CREATE INDEX archive_submissions_by_contest ON archive_submissions (contest_id);
CREATE INDEX archive_submissions_by_user ON archive_submissions (user_id, problem_id);
CREATE INDEX archive_submissions_by_problem ON archive_submissions (problem_id, submission_id);

-- The rest follows from those and from the problems, and changes only under the lock of the ranking.
-- That lock is taken last, so there are no foreign keys, whose checks would take others.

-- The public problems. A card holds what a list shows of one.
CREATE TABLE archive_problems (
    problem_id BIGINT NOT NULL PRIMARY KEY,
    card {text} NOT NULL,
    solvers BIGINT NOT NULL,
    tries BIGINT NOT NULL
) {options};

-- How a user has done at a public problem.
CREATE TABLE archive_tallies (
    user_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    is_solved BOOLEAN NOT NULL,
    PRIMARY KEY (user_id, problem_id)
) {clustered};

CREATE TABLE ranking (
    user_id BIGINT NOT NULL PRIMARY KEY,
    solved BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    -- The higher, the earlier in the ranking; 0 for one who has solved nothing.
    sort_key BIGINT NOT NULL
) {options};
CREATE INDEX ranking_in_order ON ranking (sort_key);

-- How many ranked users there are: with each standing (tier 0), with each number solved (tier 1),
-- and in all (tier 2). The one row of tier 2 is the lock.
CREATE TABLE ranking_sizes (
    tier SMALLINT NOT NULL,
    bucket BIGINT NOT NULL,
    size BIGINT NOT NULL,
    PRIMARY KEY (tier, bucket)
) {clustered};
INSERT INTO ranking_sizes (tier, bucket, size) VALUES (2, 0, 0);
