-- The large tables have no foreign keys: checking them would cost more than the writes do.

CREATE TABLE event_types (
    name        TEXT COLLATE "C" PRIMARY KEY,
    description TEXT NOT NULL,
    scope       TEXT,
    schema      TEXT,
    sample      TEXT,
    -- It can no longer be published or subscribed to; its history stays.
    archived    BOOLEAN NOT NULL DEFAULT FALSE,
    -- Raised by each change, so that a node can tell whether its compiled schema is current.
    revision    BIGINT NOT NULL DEFAULT 1
);

-- Built in. Only the operator's app holds their scope.
INSERT INTO event_types (name, description, scope, sample) VALUES
    ('endpoint.failing', 'An endpoint has failed for five minutes with no success.', 'operator:events',
     '{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"attempts_failing"}'),
    ('endpoint.stopped', 'A health rule has disabled or suspended an endpoint.', 'operator:events',
     '{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"retries_exhausted"}'),
    ('endpoint.recovered', 'An endpoint that was failing or stopped is answering again.', 'operator:events',
     '{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"attempt_succeeded"}');

CREATE TABLE endpoints (
    id               UUID PRIMARY KEY,
    -- A deleted endpoint can outlast its app.
    app_id           UUID NOT NULL,
    environment      TEXT NOT NULL,
    url              TEXT NOT NULL,
    event_types      TEXT NOT NULL,
    profile          TEXT NOT NULL,
    description      TEXT,
    -- Encrypted JSON: what an attempt needs and nobody may read back.
    secrets          BYTEA,
    header_names     TEXT NOT NULL DEFAULT '',
    previous_expires_at BIGINT,
    -- Deliveries a second, and the Unix microsecond at which the next may begin.
    rate_limit       BIGINT,
    next_slot        BIGINT NOT NULL DEFAULT 0,
    status           TEXT NOT NULL,
    status_reason    TEXT,
    suspended_at     BIGINT,
    -- Raised by each stop, and the error code that the last stop gives to what was pending.
    epoch            BIGINT NOT NULL DEFAULT 0,
    stopped_with     TEXT,
    -- Since the last success: when attempts failed, and which events used up all of theirs.
    first_failure_at BIGINT,
    last_failure_at  BIGINT,
    exhausted_events TEXT NOT NULL DEFAULT '',
    -- 'failing' or 'stopped': what its people were last told, until they are told that it has recovered.
    alerted          TEXT,
    -- Set for the endpoint that `spile listen` keeps for a key. It is routed to only until that time.
    listener_key_id  UUID,
    listening_until  BIGINT,
    updated_at       BIGINT NOT NULL,
    -- Gone for every caller; the row stays until its history has been removed.
    deleted          BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX endpoints_by_app ON endpoints (app_id, environment, id);
CREATE INDEX failing_endpoints ON endpoints (first_failure_at) WHERE first_failure_at IS NOT NULL;
CREATE UNIQUE INDEX listeners ON endpoints (listener_key_id) WHERE listener_key_id IS NOT NULL AND NOT deleted;
CREATE INDEX deleted_endpoints ON endpoints (id) WHERE deleted;

-- One row, raised by every change to what routing reads, so that a node can tell that what it has read still holds.
CREATE TABLE routing (
    revision BIGINT NOT NULL
);
INSERT INTO routing VALUES (1);
-- Once for a transaction, however many rows it changes.
CREATE FUNCTION raise_routing_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('spile.routing_raised', TRUE) IS DISTINCT FROM 'yes' THEN
        UPDATE routing SET revision = revision + 1;
        PERFORM set_config('spile.routing_raised', 'yes', TRUE);
    END IF;
    RETURN NULL;
END $$;
-- Deferred to the commit, so that this row is the last that any transaction locks.
CREATE CONSTRAINT TRIGGER type_changed AFTER UPDATE ON event_types
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION raise_routing_revision();
CREATE CONSTRAINT TRIGGER app_changed AFTER UPDATE OR DELETE ON apps
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION raise_routing_revision();
CREATE CONSTRAINT TRIGGER endpoint_changed
    AFTER INSERT OR UPDATE OF url, event_types, profile, secrets, status, rate_limit, listening_until, epoch, stopped_with, deleted ON endpoints
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION raise_routing_revision();

-- What an endpoint's status and types became, and when: why an event was not queued for it.
CREATE TABLE endpoint_changes (
    endpoint_id UUID NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    -- Ordered among the ids of events.
    at          UUID NOT NULL,
    status      TEXT NOT NULL,
    event_types TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, at)
);

CREATE TABLE events (
    id          UUID NOT NULL PRIMARY KEY,
    app_id      UUID NOT NULL,
    environment TEXT COLLATE "C" NOT NULL,
    location_id UUID,
    event_type  TEXT COLLATE "C" NOT NULL,
    -- False if the app was suspended at the time.
    routed      BOOLEAN NOT NULL,
    -- Its data is then empty.
    erased      BOOLEAN NOT NULL DEFAULT FALSE,
    -- The order that emitted it; or else the first entry of a publish that several apps got.
    origin_id   UUID,
    -- The id again. Lists sort by this, so that the planner cannot prefer the primary key for them.
    ordinal     UUID GENERATED ALWAYS AS (id) STORED,
    data        BYTEA NOT NULL
);
CREATE INDEX events_by_type ON events (app_id, environment, event_type, ordinal, location_id, erased);
CREATE INDEX events_by_origin ON events (origin_id) WHERE origin_id IS NOT NULL;
CREATE INDEX events_by_location ON events (location_id, app_id, ordinal) WHERE location_id IS NOT NULL;

CREATE TABLE idempotency_keys (
    name        TEXT COLLATE "C" PRIMARY KEY,
    fingerprint BYTEA NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);

CREATE TABLE deliveries (
    event_id        UUID NOT NULL,
    endpoint_id     UUID NOT NULL,
    id              UUID NOT NULL,
    event_type      TEXT NOT NULL,
    kind            TEXT NOT NULL,
    status          TEXT NOT NULL DEFAULT 'pending',
    attempt_count   BIGINT NOT NULL DEFAULT 0,
    error_code      TEXT,
    last_attempt_at BIGINT,
    next_attempt_at BIGINT,
    superseded_by   UUID,
    redelivery_of   UUID,
    redelivered_as  UUID,
    -- Set while a test or replay, which is never in the queue, is being sent.
    lease           BIGINT,
    series          TEXT COLLATE "C" GENERATED ALWAYS AS (event_type || ' ' || kind || ' ' || status) STORED,
    PRIMARY KEY (event_id, endpoint_id, id)
);
-- Lists step over a dead index entry for each delivery that was pending, until a vacuum.
ALTER TABLE deliveries SET (autovacuum_vacuum_scale_factor = 0.01);
-- One index serves every list and filter, by merging series. Newest first, so that a delivery that
-- goes from pending to succeeded moves within a page.
CREATE INDEX deliveries_by_series ON deliveries (endpoint_id, series, id DESC);
CREATE INDEX deliveries_being_sent ON deliveries (lease) WHERE lease IS NOT NULL;

-- The time is part of the key because a node that lost its lease may report an attempt whose number
-- its successor has used too.
CREATE TABLE attempts (
    delivery_id      UUID NOT NULL,
    number           BIGINT NOT NULL,
    attempted_at     BIGINT NOT NULL,
    url              TEXT NOT NULL,
    response_status  BIGINT,
    response_time_ms BIGINT NOT NULL,
    error_code       TEXT,
    response_excerpt BYTEA,
    PRIMARY KEY (delivery_id, number, attempted_at)
);

-- What is pending, and nothing else.
CREATE TABLE queue (
    event_id    UUID NOT NULL,
    endpoint_id UUID NOT NULL,
    delivery_id UUID NOT NULL,
    -- apps.epoch * 2^32 + endpoints.epoch when it was routed. Once either is raised, it is never sent.
    epoch       BIGINT NOT NULL,
    due_at      BIGINT NOT NULL,
    -- 0 while no node is sending it.
    lease       BIGINT NOT NULL,
    -- How much of a lane it takes, by the size of its event.
    weight      BIGINT NOT NULL,
    attempts    BIGINT NOT NULL DEFAULT 0,
    -- The location whose grant it needs.
    location_id UUID,
    recovery_id UUID,
    PRIMARY KEY (event_id, endpoint_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX queue_waiting ON queue (endpoint_id, epoch, due_at) WHERE lease = 0;
CREATE INDEX queue_by_location ON queue (location_id, endpoint_id) WHERE lease = 0 AND location_id IS NOT NULL;
CREATE INDEX queue_by_recovery ON queue (recovery_id, due_at) WHERE recovery_id IS NOT NULL;
CREATE INDEX queue_leased ON queue (lease) WHERE lease <> 0;

CREATE TABLE recoveries (
    id          UUID PRIMARY KEY,
    endpoint_id UUID NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    epoch       BIGINT NOT NULL,
    -- NULL for one that is limited to failures.
    since       BIGINT,
    -- It has yet to look at the events from cursor up to until.
    cursor      UUID NOT NULL,
    until       UUID NOT NULL,
    status      TEXT NOT NULL,
    -- What its preview counted.
    failed      BIGINT NOT NULL,
    missed      BIGINT NOT NULL,
    pending     BIGINT NOT NULL,
    -- How many events it has queued or hurried, and how many of those have arrived.
    taken       BIGINT NOT NULL DEFAULT 0,
    succeeded   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX recoveries_by_endpoint ON recoveries (endpoint_id, id);
CREATE INDEX running_recoveries ON recoveries (id) WHERE status = 'running';

-- Attempts in flight to listeners: each signed request, and then its outcome. Both are JSON.
CREATE TABLE relay (
    id          UUID PRIMARY KEY,
    endpoint_id UUID NOT NULL,
    taken       BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at  BIGINT NOT NULL,
    outcome     BYTEA,
    request     BYTEA NOT NULL
);
CREATE INDEX relay_by_endpoint ON relay (endpoint_id, id);

-- expires_at is by the database's own clock.
CREATE TABLE leases (
    id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- Each commit appends its changes to the counts here, as JSON; they are folded into tallies later.
CREATE TABLE tally_log (
    id      BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    changes TEXT NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- Deliveries by their time of creation, and attempts by their own. event_type '*' is every type.
CREATE TABLE tallies (
    endpoint_id     UUID NOT NULL,
    event_type      TEXT COLLATE "C" NOT NULL,
    span            TEXT COLLATE "C" NOT NULL,
    start           BIGINT NOT NULL,
    pending         BIGINT NOT NULL,
    succeeded       BIGINT NOT NULL,
    failed          BIGINT NOT NULL,
    attempts        BIGINT NOT NULL,
    failed_attempts BIGINT NOT NULL,
    PRIMARY KEY (endpoint_id, event_type, span, start)
);
