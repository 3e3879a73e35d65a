-- A document with the medals that were in force when the table was stored.
ALTER TABLE final_tables ADD COLUMN awards {text};
UPDATE final_tables SET awards = (SELECT c.settings FROM contests c WHERE c.id = final_tables.contest_id);

-- Deleting a submission looks for what refers to it.
CREATE INDEX rejudge_items_by_submission ON rejudge_items (submission_id);
CREATE INDEX shared_flags_by_submission ON shared_flags (submission_id);

-- The stored files that nothing referred to at the last sweep, and since when that has been so.
CREATE TABLE unused_files (
    hash {key} NOT NULL PRIMARY KEY,
    unused_since BIGINT NOT NULL
) {options};
CREATE INDEX submission_files_by_blob ON submission_files (blob_hash) {only} blob_hash <> '' {end};

-- The archive's submissions that have had a judge error, of which their problems' editors are told.
CREATE TABLE archive_errors (
    submission_id BIGINT NOT NULL PRIMARY KEY
) {options};
