CREATE TABLE menus (
    location_id UUID PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    -- JSON.
    items       BYTEA NOT NULL
);

CREATE TABLE orders (
    id              UUID NOT NULL PRIMARY KEY,
    -- The id again, as in events.
    ordinal         UUID GENERATED ALWAYS AS (id) STORED,
    location_id     UUID NOT NULL,
    -- The app that received it, which it stays with.
    app_id          UUID NOT NULL,
    environment     TEXT COLLATE "C" NOT NULL,
    status          TEXT NOT NULL,
    reason          TEXT,
    validation      TEXT NOT NULL,
    notified        BOOLEAN NOT NULL,
    payment_status  TEXT NOT NULL,
    -- When the partner's time to answer runs out, while it is waited for.
    deadline        BIGINT,
    reason_detail   TEXT,
    -- The event that first notified the app.
    notification_id UUID,
    -- JSON: what the platform gave.
    content         BYTEA NOT NULL
);
CREATE INDEX orders_by_app ON orders (app_id, environment, ordinal, location_id);
CREATE INDEX orders_by_location ON orders (location_id, app_id, ordinal);
CREATE INDEX open_orders ON orders (location_id, app_id) WHERE status IN ('PENDING', 'ACCEPTED', 'READY');
CREATE INDEX orders_by_deadline ON orders (deadline) WHERE deadline IS NOT NULL;

-- A new order's id is made under this row's lock, which is held to the commit. So an app's orders
-- commit in the order of their ids, and a reader who follows them misses none.
CREATE TABLE order_sequences (
    app_id        UUID NOT NULL REFERENCES apps ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    last_order_id UUID NOT NULL,
    PRIMARY KEY (app_id, environment)
);

CREATE TABLE printers (
    id           UUID PRIMARY KEY,
    location_id  UUID NOT NULL REFERENCES locations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    token_hash   BYTEA NOT NULL UNIQUE,
    last_poll_at BIGINT
);
CREATE INDEX printers_by_location ON printers (location_id);

-- A ticket's text is made from its order when the printer asks for it.
CREATE TABLE tickets (
    id         UUID PRIMARY KEY,
    printer_id UUID NOT NULL REFERENCES printers ON DELETE CASCADE,
    order_id   UUID NOT NULL,
    is_void    BOOLEAN NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    failures   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX tickets_by_order ON tickets (order_id);
CREATE INDEX tickets_by_printer ON tickets (printer_id, state, id);

-- Jobs that erase what a deleted app or organization left.
CREATE TABLE erasures (
    id           UUID PRIMARY KEY,
    subject      TEXT NOT NULL,
    completed_at BIGINT
);

-- Each app, location and organization whose rows are yet to be erased, or to be looked for one last time.
CREATE TABLE erasure_parts (
    id              UUID PRIMARY KEY,
    kind            TEXT NOT NULL,
    organization_id UUID NOT NULL,
    erasure_id      UUID NOT NULL REFERENCES erasures,
    is_erased       BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX erasure_parts_in_order ON erasure_parts (is_erased, erasure_id);
