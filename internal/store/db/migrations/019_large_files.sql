-- A large submitted file lies in the file store under blob_hash, and its content here is empty.
ALTER TABLE submission_files ADD COLUMN blob_hash {key} NOT NULL DEFAULT '';
ALTER TABLE submission_files ADD COLUMN blob_size BIGINT NOT NULL DEFAULT 0;
