-- The replies to recent requests that came with an Idempotency-Key. A submission has its key in its own row.
CREATE TABLE retries (
    -- Hashes of the user's id with the key, and of the request that it came with.
    retry_key {key} NOT NULL PRIMARY KEY,
    digest {key} NOT NULL,
    reply {text} NOT NULL,
    created_at BIGINT NOT NULL
) {options};
