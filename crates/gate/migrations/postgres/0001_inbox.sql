-- One row for each event that has come. Times are Unix milliseconds.
CREATE TABLE spile_gate_inbox (
    gate       TEXT NOT NULL,
    -- The signed event id, or the business key.
    key        TEXT NOT NULL,
    event_type TEXT NOT NULL,
    state      TEXT NOT NULL,
    -- A random number, new with each claim. Only its holder can change the row.
    holder     BIGINT NOT NULL,
    -- When a claim expires, a queued event is next tried, or a finished one is forgotten.
    due_at     BIGINT NOT NULL,
    attempts   BIGINT NOT NULL,
    -- JSON: the finished steps, each with its result.
    steps      TEXT NOT NULL DEFAULT '{}',
    -- Why it is held or dead.
    reason     TEXT,
    -- The request is kept only while the gate itself must run it again.
    headers    TEXT,
    body       BYTEA,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (gate, key)
);
CREATE INDEX spile_gate_inbox_by_state ON spile_gate_inbox (state, due_at);
