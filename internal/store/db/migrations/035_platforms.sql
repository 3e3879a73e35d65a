-- What is to be sent to other systems, and what became of it.
CREATE TABLE outbox (
    id {id},
    kind {key} NOT NULL,
    -- Messages of one kind and key go in order. Those of one batch are shown together, and rest together after a failure.
    message_key {key} NOT NULL,
    batch {key} NOT NULL,
    -- Whom it is for or about, or 0.
    user_id BIGINT NOT NULL,
    -- Emptied once the message is sent or refused.
    document {text} NOT NULL,
    state {key} NOT NULL,
    is_leased BOOLEAN NOT NULL,
    tries INTEGER NOT NULL,
    failure {text} NOT NULL,
    created_at BIGINT NOT NULL,
    -- The next try, the end of a lease, or when it was sent or refused.
    due_at BIGINT NOT NULL
) {options};
CREATE INDEX outbox_by_turn ON outbox (kind, state, tries, id);
CREATE INDEX outbox_by_key ON outbox (kind, message_key, id);
CREATE INDEX outbox_by_batch ON outbox (batch);

-- Which mail a user wants. One without a row wants all.
CREATE TABLE mail_choices (
    user_id BIGINT NOT NULL PRIMARY KEY,
    choices {text} NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};

-- The provider's id for the person, where Podium must name them to it.
ALTER TABLE identities ADD COLUMN subject {text};

CREATE TABLE lti_platforms (
    id {id},
    -- A hash of the issuer, the client's id and the deployment's.
    registration_key {key} NOT NULL UNIQUE,
    settings {text} NOT NULL
) {options};

-- Spent nonces, links for registering a platform, and launches that wait for a teacher's choice.
CREATE TABLE lti_tickets (
    secret_hash {key} NOT NULL PRIMARY KEY,
    document {text} NOT NULL,
    expires_at BIGINT NOT NULL
) {options};

CREATE TABLE lms_links (
    course_id BIGINT NOT NULL PRIMARY KEY,
    platform_id BIGINT NOT NULL,
    -- A hash of the context's id, which may be too long for a key.
    context_key {key} NOT NULL,
    context {text} NOT NULL,
    UNIQUE (platform_id, context_key),
    FOREIGN KEY (course_id) REFERENCES courses (id),
    FOREIGN KEY (platform_id) REFERENCES lti_platforms (id)
) {options};

-- The role that each member had in the platform at their last launch.
CREATE TABLE lms_roles (
    course_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    role {key} NOT NULL,
    PRIMARY KEY (course_id, user_id)
) {clustered};

-- A homework's column in the platform's grade book.
CREATE TABLE lms_columns (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    course_id BIGINT NOT NULL,
    -- Its address, or empty. A launch has named it, or else it was looked up by the homework and its link.
    line_item {text} NOT NULL,
    is_named BOOLEAN NOT NULL,
    resource_link {text} NOT NULL,
    -- How things stood when the grades were last compared, and when that is due again without a change to the ledger, or 0.
    is_released BOOLEAN NOT NULL,
    reviewed_seq BIGINT NOT NULL,
    review_at BIGINT NOT NULL,
    -- Counts the requests for a comparison, so that one is not lost while another runs.
    requests BIGINT NOT NULL
) {options};
CREATE INDEX lms_columns_by_course ON lms_columns (course_id);

-- The grade that the platform has or is about to get. An out_of of 0 stands for none.
CREATE TABLE lms_grades (
    contest_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    points BIGINT NOT NULL,
    out_of BIGINT NOT NULL,
    -- The time on the last score that may have arrived, or 0.
    stamped_at BIGINT NOT NULL,
    PRIMARY KEY (contest_id, user_id)
) {clustered};
