CREATE TABLE menus (
    location_id BLOB PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    -- JSON.
    items       BLOB NOT NULL
);

CREATE TABLE orders (
    id              BLOB NOT NULL PRIMARY KEY,
    -- The id again, as in events.
    ordinal         BLOB GENERATED ALWAYS AS (id) VIRTUAL,
    location_id     BLOB NOT NULL,
    -- The app that received it, which it stays with.
    app_id          BLOB NOT NULL,
    environment     TEXT NOT NULL,
    status          TEXT NOT NULL,
    reason          TEXT,
    validation      TEXT NOT NULL,
    notified        BOOLEAN NOT NULL,
    payment_status  TEXT NOT NULL,
    -- When the partner's time to answer runs out, while it is waited for.
    deadline        BIGINT,
    reason_detail   TEXT,
    -- The event that first notified the app.
    notification_id BLOB,
    -- JSON: what the platform gave.
    content         BLOB NOT NULL
);
CREATE INDEX orders_by_app ON orders (app_id, environment, ordinal, location_id);
CREATE INDEX orders_by_location ON orders (location_id, app_id, ordinal);
CREATE INDEX open_orders ON orders (location_id, app_id) WHERE status IN ('PENDING', 'ACCEPTED', 'READY');
CREATE INDEX orders_by_deadline ON orders (deadline) WHERE deadline IS NOT NULL;

-- A new order's id is made under this row's lock, which is held to the commit. So an app's orders
-- commit in the order of their ids, and a reader who follows them misses none.
CREATE TABLE order_sequences (
    app_id        BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    last_order_id BLOB NOT NULL,
    PRIMARY KEY (app_id, environment)
) WITHOUT ROWID;

CREATE TABLE printers (
    id           BLOB PRIMARY KEY,
    location_id  BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    last_poll_at BIGINT
) WITHOUT ROWID;
CREATE INDEX printers_by_location ON printers (location_id);

-- A ticket's text is made from its order when the printer asks for it.
CREATE TABLE tickets (
    id         BLOB PRIMARY KEY,
    printer_id BLOB NOT NULL REFERENCES printers ON DELETE CASCADE,
    order_id   BLOB NOT NULL,
    is_void    BOOLEAN NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    failures   BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX tickets_by_order ON tickets (order_id);
CREATE INDEX tickets_by_printer ON tickets (printer_id, state, id);

-- Jobs that erase what a deleted app or organization left.
CREATE TABLE erasures (
    id           BLOB PRIMARY KEY,
    subject      TEXT NOT NULL,
    completed_at BIGINT
) WITHOUT ROWID;

-- Each app, location and organization whose rows are yet to be erased, or to be looked for one last time.
CREATE TABLE erasure_parts (
    id              BLOB PRIMARY KEY,
    kind            TEXT NOT NULL,
    organization_id BLOB NOT NULL,
    erasure_id      BLOB NOT NULL REFERENCES erasures,
    is_erased       BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
CREATE INDEX erasure_parts_in_order ON erasure_parts (is_erased, erasure_id);
