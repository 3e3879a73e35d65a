-- A user's authenticator.
CREATE TABLE second_factors (
    user_id BIGINT NOT NULL PRIMARY KEY,
    -- In base 32. Codes cannot be checked against a hash of it.
    secret {key} NOT NULL,
    -- The half minute of the last code that was taken. No code up to that one is taken again.
    last_step BIGINT NOT NULL,
    -- A JSON list of the SHA-256 of each unused recovery code.
    recovery_hashes {text} NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};

-- Of a session: where it began, and whether it has given a code. Its label names the browser.
ALTER TABLE credentials ADD COLUMN address {key} NOT NULL DEFAULT '';
ALTER TABLE credentials ADD COLUMN gave_code BOOLEAN NOT NULL DEFAULT FALSE;

-- The device on which each student has begun an exam that allows only one, and the last other one that was refused.
CREATE TABLE exam_devices (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    device_key {key} NOT NULL,
    browser {key} NOT NULL,
    address {key} NOT NULL,
    tied_at BIGINT NOT NULL,
    refused_browser {key} NOT NULL,
    refused_address {key} NOT NULL,
    -- 0 if none was.
    refused_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
