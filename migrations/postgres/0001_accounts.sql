-- Ids are 16 bytes that start with their time of creation. Times are Unix milliseconds.

-- Facts about the installation itself, such as a check of its secret key.
CREATE TABLE installation (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE organizations (
    id          UUID PRIMARY KEY,
    -- The platform's own id for it, as for an app and a location.
    external_id TEXT UNIQUE,
    name        TEXT NOT NULL
);

CREATE TABLE users (
    id              UUID PRIMARY KEY,
    email           TEXT NOT NULL,
    -- Set for an unverified account: the organization whose invitation made it.
    unverified_for  UUID,
    password_hash   TEXT,
    -- Raised to end every session.
    session_epoch   BIGINT NOT NULL DEFAULT 0,
    is_operator     BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE UNIQUE INDEX users_by_email ON users (email, unverified_for);
CREATE UNIQUE INDEX verified_users ON users (email) WHERE unverified_for IS NULL;

CREATE TABLE members (
    organization_id UUID NOT NULL REFERENCES organizations ON DELETE CASCADE,
    user_id         UUID NOT NULL REFERENCES users ON DELETE CASCADE,
    role            TEXT NOT NULL,
    PRIMARY KEY (organization_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Invitations, sign-in links, password resets and operators' links. Each is good once.
CREATE TABLE links (
    id              UUID PRIMARY KEY,
    token_hash      BYTEA NOT NULL UNIQUE,
    kind            TEXT NOT NULL,
    organization_id UUID REFERENCES organizations ON DELETE CASCADE,
    user_id         UUID REFERENCES users ON DELETE CASCADE,
    email           TEXT,
    role            TEXT,
    -- The console's page that a sign-in link leads to.
    next            TEXT,
    -- Only its addressee has seen it, so following it proves the address.
    mailed          BOOLEAN NOT NULL,
    expires_at      BIGINT NOT NULL
);
CREATE INDEX links_by_organization ON links (organization_id, id);

CREATE TABLE sessions (
    id_hash    BYTEA PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

CREATE TABLE apps (
    id              UUID PRIMARY KEY,
    external_id     TEXT UNIQUE,
    organization_id UUID NOT NULL REFERENCES organizations,
    name            TEXT NOT NULL,
    scopes          TEXT NOT NULL,
    status          TEXT NOT NULL,
    listed          BOOLEAN NOT NULL,
    -- Raised by each suspension; see queue.epoch.
    epoch           BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX apps_by_organization ON apps (organization_id, id);

-- The lowest id is written org_operator and app_operator. That app gets the operator's own events.
INSERT INTO organizations (id, name) VALUES ('00000000-0000-0000-0000-000000000000', 'Operators');
INSERT INTO apps (id, organization_id, name, scopes, status, listed)
    SELECT id, id, 'Operator', 'webhooks:read webhooks:write operator:events', 'active', FALSE FROM organizations;

-- A platform key has no app and no environment.
CREATE TABLE api_keys (
    id           UUID PRIMARY KEY,
    secret_hash  BYTEA NOT NULL UNIQUE,
    app_id       UUID REFERENCES apps ON DELETE CASCADE,
    environment  TEXT,
    name         TEXT NOT NULL,
    hint         TEXT NOT NULL,
    last_used_at BIGINT
);
CREATE INDEX api_keys_by_app ON api_keys (app_id, id);

-- The times of a quota's uses within its window, as a JSON list.
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    uses       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE outbox (
    id        UUID PRIMARY KEY,
    recipient TEXT NOT NULL,
    subject   TEXT NOT NULL,
    body      TEXT NOT NULL,
    due_at    BIGINT NOT NULL
);
CREATE INDEX outbox_by_due ON outbox (due_at, id);

-- organization_id is NULL for what concerns the whole installation.
CREATE TABLE audit (
    id              UUID NOT NULL,
    organization_id UUID,
    app_id          UUID,
    environment     TEXT,
    channel         TEXT NOT NULL,
    actor           TEXT NOT NULL,
    action          TEXT NOT NULL,
    subject         TEXT NOT NULL
);
CREATE UNIQUE INDEX audit_by_organization ON audit (organization_id, id);

CREATE TABLE locations (
    id               UUID PRIMARY KEY,
    external_id      TEXT UNIQUE,
    organization_id  UUID NOT NULL REFERENCES organizations,
    name             TEXT NOT NULL,
    environment      TEXT NOT NULL,
    status           TEXT NOT NULL,
    -- The one granted app that receives its orders.
    connected_app_id UUID,
    -- Set for a sandbox location that a partner made for this app.
    made_for_app_id  UUID
);
CREATE INDEX locations_by_organization ON locations (organization_id, id);
CREATE INDEX locations_by_maker ON locations (made_for_app_id) WHERE made_for_app_id IS NOT NULL;

CREATE TABLE grants (
    location_id UUID NOT NULL REFERENCES locations ON DELETE CASCADE,
    app_id      UUID NOT NULL REFERENCES apps ON DELETE CASCADE,
    scopes      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (location_id, app_id)
);
CREATE INDEX grants_by_app ON grants (app_id, location_id);
