CREATE TABLE users (
    id {id},
    name {key} NOT NULL,
    name_key {key} NOT NULL UNIQUE,
    display_name {text} NOT NULL,
    email {key} NOT NULL,
    -- Empty for an account that cannot sign in with a password.
    password_hash {key} NOT NULL,
    role {key} NOT NULL,
    -- The hash of a picture, or empty.
    avatar {key} NOT NULL,
    is_suspended BOOLEAN NOT NULL,
    -- What made the account, such as sign-up or contest:7, and on whose word (0 for nobody's).
    origin {key} NOT NULL,
    created_by BIGINT NOT NULL,
    -- In lower case, the address that a list gave or a mail confirmed at creation. It never changes.
    vouched_email {key} NOT NULL,
    created_at BIGINT NOT NULL
) {options};
CREATE INDEX users_by_role ON users (role);
CREATE INDEX users_by_origin ON users (origin);
CREATE INDEX users_by_vouched_email ON users (vouched_email);

-- Who a user is at an OpenID provider or in a directory.
CREATE TABLE identities (
    -- The SHA-256 of the provider and of its id for the person, which may be too long for a key.
    subject_hash {key} NOT NULL PRIMARY KEY,
    provider {key} NOT NULL,
    user_id BIGINT NOT NULL,
    UNIQUE (user_id, provider),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};

-- Where users have signed in from.
CREATE TABLE user_addresses (
    user_id BIGINT NOT NULL,
    address {key} NOT NULL,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, address),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {clustered};

-- Sessions, API tokens and one-time links. Only the SHA-256 of each secret is kept.
CREATE TABLE credentials (
    id {id},
    -- NULL for the link that creates the first administrator.
    user_id BIGINT,
    kind {key} NOT NULL,
    secret_hash {key} NOT NULL UNIQUE,
    label {text} NOT NULL,
    created_at BIGINT NOT NULL,
    -- 0 for never.
    expires_at BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX credentials_by_user ON credentials (user_id, kind);

CREATE TABLE audit_entries (
    id {id},
    -- NULL for what concerns the whole site.
    contest_id BIGINT,
    -- NULL for what Podium or a command did.
    user_id BIGINT,
    action {key} NOT NULL,
    description {text} NOT NULL,
    reason {text} NOT NULL,
    happened_at BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX audit_entries_by_contest ON audit_entries (contest_id, id);
