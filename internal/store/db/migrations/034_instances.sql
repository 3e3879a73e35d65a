-- What should run for a task. The engine is made to agree with this.
CREATE TABLE instances (
    id {id},
    contest_id BIGINT NOT NULL,
    task_id BIGINT NOT NULL,
    -- An entrant; 0 for a service that all share, and -1 for the jury's trial.
    owner_id BIGINT NOT NULL,
    state {key} NOT NULL,
    -- Why it has stopped or failed.
    cause {key} NOT NULL,
    -- The random name of its containers, which is new for each start.
    run {key} NOT NULL,
    -- The service and the flag as they were at the start.
    recipe {text} NOT NULL,
    ports {text} NOT NULL,
    asked_at BIGINT NOT NULL,
    -- 0 while it waits for room, and for a shared service.
    expires_at BIGINT NOT NULL,
    -- Runs that were given up: since it last answered, and in all.
    failures INTEGER NOT NULL,
    restarts INTEGER NOT NULL,
    -- What the last run that was given up had written.
    last_log {text} NOT NULL,
    UNIQUE (task_id, owner_id)
) {options};
CREATE INDEX instances_by_state ON instances (state);
CREATE INDEX instances_by_contest ON instances (contest_id, owner_id);

-- The images that services need, by their names or by the digests of their builds.
CREATE TABLE service_images (
    name {key} NOT NULL,
    state {key} NOT NULL,
    -- What the engine calls it.
    engine_name {text} NOT NULL,
    -- The end of the log of its build, and how many bytes came before that.
    log_end {text} NOT NULL,
    log_dropped BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    PRIMARY KEY (name)
) {options};

-- One row. Its lock puts all starts in one order, and its holder is the node that talks to the engine.
CREATE TABLE instance_keeper (
    id INTEGER NOT NULL,
    -- The label of all that this site makes on an engine.
    site {key} NOT NULL,
    holder {key} NOT NULL,
    held_until BIGINT NOT NULL,
    PRIMARY KEY (id)
) {options};
