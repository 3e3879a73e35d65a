-- A draining worker finishes what it holds, and then takes only the jobs that are pinned to it.
ALTER TABLE workers ADD COLUMN is_draining BOOLEAN NOT NULL DEFAULT FALSE;
-- The only worker that may take the job, or 0 for any.
ALTER TABLE jobs ADD COLUMN pinned_to BIGINT NOT NULL DEFAULT 0;
CREATE INDEX judgements_by_time ON judgements (judged_at, worker_id);

-- What an administrator has set in place of the workers' own factors.
CREATE TABLE time_factors (
    language {key} NOT NULL PRIMARY KEY,
    percent INTEGER NOT NULL
) {options};

-- Files that every problem may use: testlib.h.
CREATE TABLE shared_files (
    name {key} NOT NULL PRIMARY KEY,
    hash {key} NOT NULL,
    size BIGINT NOT NULL
) {options};
