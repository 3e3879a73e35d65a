CREATE TABLE webhooks (
    id {id},
    contest_id BIGINT NOT NULL,
    -- What the jury chose.
    settings {text} NOT NULL,
    secret {key} NOT NULL,
    -- An administrator's webhook may call addresses that are not public.
    is_trusted BOOLEAN NOT NULL,
    FOREIGN KEY (contest_id) REFERENCES contests (id)
) {options};
CREATE INDEX webhooks_by_contest ON webhooks (contest_id);

-- The unique subject, such as one team's solve of one task, is what has it announced once.
CREATE TABLE webhook_deliveries (
    id {id},
    webhook_id BIGINT NOT NULL,
    subject {key} NOT NULL,
    -- Empty for a subject that needs no message of its own.
    body {text} NOT NULL,
    tries INTEGER NOT NULL,
    -- When it may next be tried; 0 once it is sent or given up.
    due_at BIGINT NOT NULL,
    failure {text} NOT NULL,
    UNIQUE (webhook_id, subject),
    FOREIGN KEY (webhook_id) REFERENCES webhooks (id)
) {options};
