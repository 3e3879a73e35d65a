-- The inverted index. Kind 1 is a problem and kind 2 a post.
CREATE TABLE search_terms (
    kind SMALLINT NOT NULL,
    term {key} NOT NULL,
    subject_id BIGINT NOT NULL,
    weight INTEGER NOT NULL,
    PRIMARY KEY (kind, term, subject_id)
) {clustered};
CREATE INDEX search_terms_by_subject ON search_terms (subject_id);
