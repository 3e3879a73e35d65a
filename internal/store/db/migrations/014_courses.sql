CREATE TABLE courses (
    id {id},
    slug_key {key} NOT NULL UNIQUE,
    -- What lets students join; NULL while nobody can.
    join_code {key} UNIQUE,
    settings {text} NOT NULL,
    created_at BIGINT NOT NULL
) {options};

CREATE TABLE course_members (
    course_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    role {key} NOT NULL,
    -- The name on the roster, which the student cannot change.
    display_name {text} NOT NULL,
    section {text} NOT NULL,
    PRIMARY KEY (course_id, user_id),
    FOREIGN KEY (course_id) REFERENCES courses (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {clustered};
CREATE INDEX course_members_by_user ON course_members (user_id);

CREATE TABLE course_contests (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    course_id BIGINT NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (course_id) REFERENCES courses (id)
) {options};
CREATE INDEX course_contests_by_course ON course_contests (course_id);

-- The contests whose settings say that they are exams.
CREATE TABLE exams (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

-- A grade counts, as its submission's ruling, while its contest is in grade_releases.
CREATE TABLE grades (
    submission_id BIGINT NOT NULL PRIMARY KEY,
    contest_id BIGINT NOT NULL,
    score BIGINT NOT NULL,
    verdict SMALLINT NOT NULL,
    remark {text} NOT NULL,
    user_id BIGINT NOT NULL,
    graded_at BIGINT NOT NULL,
    FOREIGN KEY (submission_id) REFERENCES submissions (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX grades_by_contest ON grades (contest_id);

CREATE TABLE grade_releases (
    contest_id BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};

CREATE TABLE line_comments (
    id {id},
    submission_id BIGINT NOT NULL,
    -- Counts the submission's files from 0.
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    text {text} NOT NULL,
    user_id BIGINT NOT NULL,
    FOREIGN KEY (submission_id) REFERENCES submissions (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX line_comments_by_submission ON line_comments (submission_id);
