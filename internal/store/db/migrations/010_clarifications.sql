-- Questions, answers and announcements. Entrants and tasks can be removed, so they are no foreign keys.
CREATE TABLE clarifications (
    id {id},
    contest_id BIGINT NOT NULL,
    -- The question that this answers, or 0.
    reply_to BIGINT NOT NULL,
    -- 0 for what concerns no one task.
    task_id BIGINT NOT NULL,
    -- Who asked, or who is answered; 0 for an announcement to everyone.
    entrant_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    is_question BOOLEAN NOT NULL,
    -- A question becomes public with its first public answer.
    is_public BOOLEAN NOT NULL,
    is_waiting BOOLEAN NOT NULL,
    text {text} NOT NULL,
    sent_at BIGINT NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id),
    FOREIGN KEY (user_id) REFERENCES users (id)
) {options};
CREATE INDEX clarifications_by_contest ON clarifications (contest_id, id);
CREATE INDEX clarifications_waiting ON clarifications (contest_id, is_waiting, entrant_id);
CREATE INDEX clarifications_by_question ON clarifications (reply_to);
