-- A job repeats what the queue needs of its submission, so that the queue reads no table above it.
-- The requester builds the job and takes its result: submission, rejudge, reference or run.
ALTER TABLE jobs ADD COLUMN requester {key} NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN user_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN problem_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN contest_id BIGINT NOT NULL DEFAULT 0;
-- The task of a submission that is on a board, or 0.
ALTER TABLE jobs ADD COLUMN board_task_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN language {key} NOT NULL DEFAULT '';

UPDATE jobs SET
    requester = (SELECT CASE
        WHEN jobs.rejudge_id <> 0 THEN 'rejudge'
        WHEN s.purpose = 'reference' THEN 'reference'
        WHEN s.purpose IN ('samples', 'input') THEN 'run'
        ELSE 'submission' END FROM submissions s WHERE s.id = jobs.submission_id),
    user_id = (SELECT s.user_id FROM submissions s WHERE s.id = jobs.submission_id),
    problem_id = (SELECT s.problem_id FROM submissions s WHERE s.id = jobs.submission_id),
    contest_id = (SELECT s.contest_id FROM submissions s WHERE s.id = jobs.submission_id),
    board_task_id = (SELECT CASE WHEN s.entrant_id <> 0 THEN s.task_id ELSE 0 END FROM submissions s WHERE s.id = jobs.submission_id),
    language = (SELECT s.language FROM submissions s WHERE s.id = jobs.submission_id);

-- Nothing read this: the fold takes each entrant's earliest right flag from the ledger.
DROP TABLE solves;
