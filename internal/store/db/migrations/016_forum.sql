-- A thread is on the board of a course, of a problem or, where both ids are 0, of the site.
CREATE TABLE threads (
    id {id},
    course_id BIGINT NOT NULL,
    problem_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    title {text} NOT NULL,
    is_pinned BOOLEAN NOT NULL,
    is_locked BOOLEAN NOT NULL,
    is_hidden BOOLEAN NOT NULL,
    replies INTEGER NOT NULL,
    -- The first post carries the title in the search index. The last orders the board.
    first_post_id BIGINT NOT NULL,
    last_post_id BIGINT NOT NULL,
    active_at BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX threads_by_board ON threads (course_id, problem_id, is_pinned, last_post_id);

CREATE TABLE posts (
    id {id},
    thread_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    text {text} NOT NULL,
    is_hidden BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    -- 0 for never.
    edited_at BIGINT NOT NULL,
    FOREIGN KEY (thread_id) REFERENCES threads (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX posts_by_thread ON posts (thread_id, id);

-- Reports that no moderator has dealt with.
CREATE TABLE post_reports (
    id {id},
    post_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    reason {text} NOT NULL,
    UNIQUE (post_id, user_id),
    FOREIGN KEY (post_id) REFERENCES posts (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};

-- A follower is told of the posts after the one that they have read.
CREATE TABLE thread_followers (
    user_id BIGINT NOT NULL,
    thread_id BIGINT NOT NULL,
    read_post_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, thread_id),
    FOREIGN KEY (user_id) REFERENCES users (id),
    FOREIGN KEY (thread_id) REFERENCES threads (id)
) {clustered};
CREATE INDEX thread_followers_by_thread ON thread_followers (thread_id);
