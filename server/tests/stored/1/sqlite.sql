PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE _sqlx_migrations (
    version BIGINT PRIMARY KEY,
    description TEXT NOT NULL,
    installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    success BOOLEAN NOT NULL,
    checksum BLOB NOT NULL,
    execution_time BIGINT NOT NULL
);
INSERT INTO "_sqlx_migrations" VALUES(1,'accounts','2027-01-02 09:38:44',1,X'9FE092CAA0F1A1E884408E0AB0B11EB4E92A3C98063BDB52E4615B2A148C9C2D90F6317934D2E8FC5F86EB3EDC6E818B',2137049);
INSERT INTO "_sqlx_migrations" VALUES(2,'delivery','2027-01-02 09:38:44',1,X'FB12017404F74916F13E1A71D4A5E9985EC759947E9AC6437F337093C23548D8E84367375790D20D27403F00848A6186',2169517);
INSERT INTO "_sqlx_migrations" VALUES(3,'orders','2027-01-02 09:38:44',1,X'4C8CB97DF9D6EA3167BDA25FE55462FA0A25C8163C6AAF98E12740196ECF765E83FE8DD847CE728050FBFF21DB263F1D',1399118);
CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    secret_hash  BLOB NOT NULL UNIQUE,
    app_id       BLOB REFERENCES apps ON DELETE CASCADE,
    environment  TEXT,
    name         TEXT NOT NULL,
    hint         TEXT NOT NULL,
    last_used_at BIGINT
) WITHOUT ROWID;
INSERT INTO "api_keys" VALUES(X'01A2D5C40B56000053D6122D3101699E',X'0D364AC2EB2D329EBA39BCA1CE7DB0634F5BDF2A5E096034814EF353D1583ED1',NULL,NULL,'Platform key','spk_…jMt3',1798882724701);
INSERT INTO "api_keys" VALUES(X'01A2D5C40B6B0000FFC3DD69B13CA19A',X'A566E89D2D9A997C8700A3622A87C5F685BBAECB25E6B11C9B879A2C65063B42',X'01A2D5C40B650000034A0AF4004C45C4','test','API key','mpk_test_…EDuV',1798882724757);
CREATE TABLE apps (
    id              BLOB PRIMARY KEY,
    external_id     TEXT UNIQUE,
    organization_id BLOB NOT NULL REFERENCES organizations,
    name            TEXT NOT NULL,
    scopes          TEXT NOT NULL,
    status          TEXT NOT NULL,
    listed          BOOLEAN NOT NULL,
    -- Raised by each suspension; see queue.epoch.
    epoch           BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "apps" VALUES(X'00000000000000000000000000000000',NULL,X'00000000000000000000000000000000','Operator','webhooks:read webhooks:write operator:events','active',0,0);
INSERT INTO "apps" VALUES(X'01A2D5C40B650000034A0AF4004C45C4','kept',X'01A2D5C40B630000F5C77D844AB9E0EE','kept','webhooks:read webhooks:write orders:read orders:write locations:read connections:write','active',0,0);
CREATE TABLE attempts (
    delivery_id      BLOB NOT NULL,
    number           BIGINT NOT NULL,
    attempted_at     BIGINT NOT NULL,
    url              TEXT NOT NULL,
    response_status  BIGINT,
    response_time_ms BIGINT NOT NULL,
    error_code       TEXT,
    response_excerpt BLOB,
    PRIMARY KEY (delivery_id, number, attempted_at)
) WITHOUT ROWID;
INSERT INTO "attempts" VALUES(X'01A2D5C40BA90000F45998B9E384B2D0',1,1798882724778,'http://127.0.0.1:39843/down',503,2,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D5C40BA90001DE5259F6D1B49E6A',1,1798882724778,'http://127.0.0.1:39843/gone',410,3,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D5C40BB000012B6633DC06699D7E',1,1798882724785,'http://127.0.0.1:39843/ok',200,2,NULL,X'');
INSERT INTO "attempts" VALUES(X'01A2D5C40BBB0001A16BC134BDC499CC',1,1798882724795,'http://127.0.0.1:39843/ok',200,2,NULL,X'');
CREATE TABLE audit (
    id              BLOB NOT NULL,
    organization_id BLOB,
    app_id          BLOB,
    environment     TEXT,
    channel         TEXT NOT NULL,
    actor           TEXT NOT NULL,
    action          TEXT NOT NULL,
    subject         TEXT NOT NULL
);
INSERT INTO "audit" VALUES(X'01A2D5C40B56000175B27D31E54D1868',NULL,NULL,NULL,'command','Command line','key.created','spk_…jMt3');
INSERT INTO "audit" VALUES(X'01A2D5C40B640000AE9A5CB2E8E675FE',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','organization.created','org_01mbaw82v3000fbhvxgh5bkr7e');
INSERT INTO "audit" VALUES(X'01A2D5C40B660000760CA5B9A65FC84C',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4',NULL,'platform_key','Platform key (spk_…jMt3)','app.created','app_01mbaw82v500006jgayg04rhe4');
INSERT INTO "audit" VALUES(X'01A2D5C40B680000C13E20FD7C8231B8',NULL,NULL,NULL,'platform_key','Platform key (spk_…jMt3)','organization.deleted','org_01mbaw82ty000bm469mfm3jz9y');
INSERT INTO "audit" VALUES(X'01A2D5C40B6B00019116ED4349F8A460',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','platform_key','Platform key (spk_…jMt3)','key.created','mpk_test_…EDuV');
INSERT INTO "audit" VALUES(X'01A2D5C40B6D000117A88D176E260034',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','member.invited','owner@example.com');
INSERT INTO "audit" VALUES(X'01A2D5C40B8700006A8FA5D357A72434',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'console','owner@example.com','member.joined','owner');
INSERT INTO "audit" VALUES(X'01A2D5C40B8C0001BE54640BD160FA10',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','member.invited','new@example.com');
INSERT INTO "audit" VALUES(X'01A2D5C40B8F0000687CFC5C3E478960',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','location.created','str_01mbaw82we0009257dcgs7k3tt');
INSERT INTO "audit" VALUES(X'01A2D5C40B9200000B7D7A5DB827D4FA',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','grant.saved','app_01mbaw82v500006jgayg04rhe4 at str_01mbaw82we0009257dcgs7k3tt');
INSERT INTO "audit" VALUES(X'01A2D5C40B9600009A56AEF3168EB170',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','connection.changed','str_01mbaw82we0009257dcgs7k3tt');
INSERT INTO "audit" VALUES(X'01A2D5C40B9900016616EF01894ABD68',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'console','owner@example.com','printer.added','Kitchen');
INSERT INTO "audit" VALUES(X'01A2D5C40B9C0002947514F7BC8A052A',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.created','dws_01mbaw82ww000a64x57wfg6je2');
INSERT INTO "audit" VALUES(X'01A2D5C40B9F0001207D955D1DC22FA8',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.created','dws_01mbaw82wy000469heaj4zyq1t');
INSERT INTO "audit" VALUES(X'01A2D5C40BA10002EFCF40ED89E40842',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.created','dws_01mbaw82x10009bbgvrzjd9efm');
INSERT INTO "audit" VALUES(X'01A2D5C40BA500007E375BB91B619EE4',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.secret_rotated','dws_01mbaw82ww000a64x57wfg6je2');
INSERT INTO "audit" VALUES(X'01A2D5C40BBB0000F9F99715EBB81DEA',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.tested','dws_01mbaw82x10009bbgvrzjd9efm');
INSERT INTO "audit" VALUES(X'01A2D5C40F4100015BD938194978F1E4',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','recovery.started','dws_01mbaw82x10009bbgvrzjd9efm');
INSERT INTO "audit" VALUES(X'01A2D5C417160001E689004BC9D4CF14',X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B650000034A0AF4004C45C4','test','api_key','API key (mpk_test_…EDuV)','endpoint.created','dws_01mbaw85rn0001jndvf9fv5z9y');
INSERT INTO "audit" VALUES(X'01A2D5C4171B0000A5BEE15F08D3E74E',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,NULL,'platform_key','Platform key (spk_…jMt3)','grant.saved','app_01mbaw82v500006jgayg04rhe4 at str_01mbaw82we0009257dcgs7k3tt');
CREATE TABLE deliveries (
    event_id        BLOB NOT NULL,
    endpoint_id     BLOB NOT NULL,
    id              BLOB NOT NULL,
    event_type      TEXT NOT NULL,
    kind            TEXT NOT NULL,
    status          TEXT NOT NULL DEFAULT 'pending',
    attempt_count   BIGINT NOT NULL DEFAULT 0,
    error_code      TEXT,
    last_attempt_at BIGINT,
    next_attempt_at BIGINT,
    superseded_by   BLOB,
    redelivery_of   BLOB,
    redelivered_as  BLOB,
    -- Set while a test or replay, which is never in the queue, is being sent.
    lease           BIGINT,
    series          TEXT GENERATED ALWAYS AS (event_type || ' ' || kind || ' ' || status) VIRTUAL,
    PRIMARY KEY (event_id, endpoint_id, id)
) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES(X'01A2D5C40BA80000E1F31FA8472373FC',X'01A2D5C40B9C0000A313A53F1F0349C2',X'01A2D5C40BA90000F45998B9E384B2D0','order.paid','event','pending',1,'NON_2XX',1798882724778,1798882784835,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5C40BA80000E1F31FA8472373FC',X'01A2D5C40B9E000043262E5489FF5C3A',X'01A2D5C40BA90001DE5259F6D1B49E6A','order.paid','event','failed',1,'NON_2XX',1798882724778,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5C40BAF0002CD17AABDEB777EAA',X'01A2D5C40BA1000095AE1BC7E4D4B9F4',X'01A2D5C40BB000012B6633DC06699D7E','order.notification','event','succeeded',1,NULL,1798882724785,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5C40BBA00002ADCC9ACBB556C6D',X'01A2D5C40BA1000095AE1BC7E4D4B9F4',X'01A2D5C40BBB0001A16BC134BDC499CC','webhook.test','test','succeeded',1,NULL,1798882724795,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5C4171C0000015EA55C21FA8ED8',X'01A2D5C4171500001955BB7A5FB2FD3E',X'01A2D5C4171C000169780FF98AB67200','store.provisioned','event','pending',0,NULL,NULL,1798882727708,NULL,NULL,NULL,NULL);
CREATE TABLE endpoint_changes (
    endpoint_id BLOB NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    -- Ordered among the ids of events.
    at          BLOB NOT NULL,
    status      TEXT NOT NULL,
    event_types TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, at)
) WITHOUT ROWID;
INSERT INTO "endpoint_changes" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2',X'01A2D5C40B9C00018E546EB6267A8DDA','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A',X'01A2D5C40B9F00000098308CB91CECE2','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A',X'01A2D5C40BB400009C114113CC7B0FF4','disabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4',X'01A2D5C40BA100011CBE62B496A4B804','enabled','order.notification');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5C4171500001955BB7A5FB2FD3E',X'01A2D5C417160000E27E14BF08DDE962','enabled','store.provisioned');
CREATE TABLE endpoints (
    id               BLOB PRIMARY KEY,
    -- A deleted endpoint can outlast its app.
    app_id           BLOB NOT NULL,
    environment      TEXT NOT NULL,
    url              TEXT NOT NULL,
    event_types      TEXT NOT NULL,
    profile          TEXT NOT NULL,
    description      TEXT,
    -- Encrypted JSON: what an attempt needs and nobody may read back.
    secrets          BLOB,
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
    listener_key_id  BLOB,
    listening_until  BIGINT,
    updated_at       BIGINT NOT NULL,
    -- Gone for every caller; the row stays until its history has been removed.
    deleted          BOOLEAN NOT NULL DEFAULT FALSE
);
INSERT INTO "endpoints" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2',X'01A2D5C40B650000034A0AF4004C45C4','test','http://127.0.0.1:39843/down','order.paid','sayren',NULL,X'0ECD743DF5CB85A01C6FEAB57E09FBE7701B48A869E47CC6EBF3FCC0553083A29EFF225618206EC8793743D6B000E910CBE7453AFF9C88A51AEA850A0A117F46E487352BD67E1318BAF79C70908C285008768F1323A3B4D8156D79E3AE8F833BB41BCC0460E6977A022926B69BE8DCDF8B550077573554A88C851DBDC9B464FD3DB23DE00BE08830CF953E4E474FB369DC09A9A384B20C9EAB07B2194F5456B7395FD2D7CBE360D604D43650CFCE7129A964636558319040666610ADD67784FEFE63D5EC717657DE46140781114F26','X-Token',1798969124773,NULL,0,'enabled',NULL,NULL,0,NULL,1798882724778,1798882724778,'',NULL,NULL,NULL,1798882724773,0);
INSERT INTO "endpoints" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A',X'01A2D5C40B650000034A0AF4004C45C4','test','http://127.0.0.1:39843/gone','order.paid','standard',NULL,X'06E471C8702B6409B9C5345961B90F63D3925A4AB0786BC96B39981E50827C097F799DC2F12721333BEBD87637DEB2C0A46D727CBD2CC122D6BEB66BD0F79C587152243079F9D97F148E9D36DB0FC59964B2F4794AE4DE5D5F1C2AB7BF001D9239F3D326368364A588E05B98E825C1388D6F5F99AAF0AE9F9DEF954CD81733F2C6F07D0BE859FB3FEF357BE2CD621F5ACA6FACCA6C181C','X-Token',NULL,NULL,0,'disabled','gone',NULL,1,'WEBHOOK_DISABLED',1798882724778,1798882724778,'','stopped',NULL,NULL,1798882724788,0);
INSERT INTO "endpoints" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4',X'01A2D5C40B650000034A0AF4004C45C4','test','http://127.0.0.1:39843/ok','order.notification','maple',NULL,X'D165F292CB0FF933D67AC8CDF13464ACD364905882D1703D05932DA9B2D4F1BB0C8A9D5D6B7CE651994772B1E27DCDB297927549716218E18A6E1BACB1A2DFE7CE4B178E649BD32EBDEA3C31CAE774DC28AA25389DBCF950FE18475D84CA5D52CA8E57B60C7E18862F65B94801E30D9C9A677B68416D27ED609A23D6A89467AA8CBFB5B549BDEEE73393D3EA3BBB085BBCED2539','X-Token',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,NULL,NULL,1798882724769,0);
INSERT INTO "endpoints" VALUES(X'01A2D5C4171500001955BB7A5FB2FD3E',X'01A2D5C40B650000034A0AF4004C45C4','test','https://listen.invalid/key_01mbaw82vb000fzgyxd6rks8ct','store.provisioned','maple','spile listen',X'69821FBBE6D6BF1A3C0702C3A36BA4CEE1E38E5F3AA937AEA8318F09A19B3E6AF7845A07808517E8D49B20C9D4F72079849BDD2F370E304B437EC706AC633E3CB562E55D68B66B5B4A6B2D6286437922AFFD0147A8D345CC37BA6A9789E10751D778C7170BEA15BE61B7FEDE7ADC46B6CCB5D6940447357222497388BBF7F3DF34E4','',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,X'01A2D5C40B6B0000FFC3DD69B13CA19A',1798882742704,1798882727701,0);
CREATE TABLE erasure_parts (
    id              BLOB PRIMARY KEY,
    kind            TEXT NOT NULL,
    organization_id BLOB NOT NULL,
    erasure_id      BLOB NOT NULL REFERENCES erasures,
    is_erased       BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
INSERT INTO "erasure_parts" VALUES(X'01A2D5C40B5E0000BA10C9A3E8397D3E','organization',X'01A2D5C40B5E0000BA10C9A3E8397D3E',X'01A2D5C40B68000141D679BE627C8066',1);
INSERT INTO "erasure_parts" VALUES(X'01A2D5C40B62000031665F5FCD31C468','app',X'01A2D5C40B5E0000BA10C9A3E8397D3E',X'01A2D5C40B68000141D679BE627C8066',1);
CREATE TABLE erasures (
    id           BLOB PRIMARY KEY,
    subject      TEXT NOT NULL,
    completed_at BIGINT
) WITHOUT ROWID;
INSERT INTO "erasures" VALUES(X'01A2D5C40B68000141D679BE627C8066','org_01mbaw82ty000bm469mfm3jz9y',1798882725685);
CREATE TABLE event_types (
    name        TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    scope       TEXT,
    schema      TEXT,
    sample      TEXT,
    -- It can no longer be published or subscribed to; its history stays.
    archived    BOOLEAN NOT NULL DEFAULT FALSE,
    -- Raised by each change, so that a node can tell whether its compiled schema is current.
    revision    BIGINT NOT NULL DEFAULT 1
);
INSERT INTO "event_types" VALUES('endpoint.failing','An endpoint has failed for five minutes with no success.','operator:events',NULL,'{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"attempts_failing"}',0,1);
INSERT INTO "event_types" VALUES('endpoint.stopped','A health rule has disabled or suspended an endpoint.','operator:events',NULL,'{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"retries_exhausted"}',0,1);
INSERT INTO "event_types" VALUES('endpoint.recovered','An endpoint that was failing or stopped is answering again.','operator:events',NULL,'{"app_id":"app_01jm8z5x7r0004hq2v9e6kbw3c","app_external_id":null,"environment":"live","endpoint_id":"dws_01jm8z5x7r0004hq2v9e6kbw3c","reason":"attempt_succeeded"}',0,1);
INSERT INTO "event_types" VALUES('order.validation_requested','An order waits for you to say whether it can be made. Sent only to endpoints that name this type.','orders:read','{"type":"object","properties":{"id":{"type":"string"},"order_id":{"type":"string"},"location_id":{"type":"string"},"livemode":{"type":"boolean"},"created":{"type":"integer"},"fulfillment_type":{"type":"string"},"external_id":{"type":["string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}},"line_items":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"menu_entity_id":{"type":["string","null"]},"quantity":{"type":"integer"},"base_price":{"type":"integer"},"modifiers":{"type":"array"}}}},"totals":{"type":"object","properties":{"currency":{"type":"string"},"subtotal":{"type":"integer"},"tax":{"type":"integer"},"tip":{"type":"integer"},"total":{"type":"integer"}}}},"if":{"required":["order_id"]},"else":{"required":["id"]}}','{"id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","order_id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","livemode":false,"created":1789795200,"fulfillment_type":"pickup","external_id":null,"notes":"No basil, please.","customer":{"name":"Test customer","phone_last_four":"0100"},"line_items":[{"name":"Margherita","menu_entity_id":"margherita","quantity":2,"base_price":1450,"modifiers":[]}],"totals":{"currency":"USD","subtotal":2900,"tax":254,"tip":400,"total":3554}}',0,1);
INSERT INTO "event_types" VALUES('order.notification','An order is ready for you to accept or deny. Carries its content, but not its live status or payment.','orders:read','{"type":"object","properties":{"id":{"type":"string"},"order_id":{"type":"string"},"location_id":{"type":"string"},"livemode":{"type":"boolean"},"created":{"type":"integer"},"fulfillment_type":{"type":"string"},"external_id":{"type":["string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}},"line_items":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"menu_entity_id":{"type":["string","null"]},"quantity":{"type":"integer"},"base_price":{"type":"integer"},"modifiers":{"type":"array"}}}},"totals":{"type":"object","properties":{"currency":{"type":"string"},"subtotal":{"type":"integer"},"tax":{"type":"integer"},"tip":{"type":"integer"},"total":{"type":"integer"}}}},"if":{"required":["order_id"]},"else":{"required":["id"]}}','{"id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","order_id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","livemode":false,"created":1789795200,"fulfillment_type":"pickup","external_id":null,"notes":"No basil, please.","customer":{"name":"Test customer","phone_last_four":"0100"},"line_items":[{"name":"Margherita","menu_entity_id":"margherita","quantity":2,"base_price":1450,"modifiers":[]}],"totals":{"currency":"USD","subtotal":2900,"tax":254,"tip":400,"total":3554}}',0,1);
INSERT INTO "event_types" VALUES('order.created','An order was recorded. Carries a summary that names no customer.','orders:read','{"type":"object","properties":{"order_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"fulfillment_type":{"type":"string"},"total":{"type":"integer"},"currency":{"type":"string"}},"required":["order_id"]}','{"order_id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"PENDING","fulfillment_type":"pickup","total":3554,"currency":"USD"}',0,1);
INSERT INTO "event_types" VALUES('order.paid','An order was paid for.','orders:read','{"type":"object","properties":{"order_id":{"type":"string"},"location_id":{"type":"string"},"total":{"type":"integer"},"currency":{"type":"string"}},"required":["order_id"]}','{"order_id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","total":3554,"currency":"USD"}',0,1);
INSERT INTO "event_types" VALUES('order.cancelled','An order was rejected, or cancelled by the store or the customer.','orders:read','{"type":"object","properties":{"order_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"reason":{"type":["string","null"]}},"required":["order_id"]}','{"order_id":"ord_01jm8z5x7r0004hq2v9e6kbw3c","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"CUSTOMER_CANCELLED","reason":null}',0,1);
INSERT INTO "event_types" VALUES('booking.created','A guest asked for a table.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"requested","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.confirmed','The restaurant confirmed a booking.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"confirmed","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.updated','A booking''s time, party or notes changed.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"confirmed","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.cancelled','A booking was cancelled.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"cancelled","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.declined','The restaurant declined a booking.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"declined","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.seated','A booked party was seated.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"seated","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.completed','A booked party finished its visit.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"completed","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('booking.no_show','A booked party did not come.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"booking_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"starts_at":{"type":["integer","string","null"]},"notes":{"type":["string","null"]},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["booking_id"]},"else":{"required":["id"]}}','{"id":"bkg_4821","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"no_show","party_size":4,"starts_at":1789840800}',0,1);
INSERT INTO "event_types" VALUES('waitlist_entry.created','A party joined the waitlist.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"waitlist_entry_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"quoted_minutes":{"type":"integer"},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["waitlist_entry_id"]},"else":{"required":["id"]}}','{"id":"wle_0937","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"waiting","party_size":2,"quoted_minutes":20}',0,1);
INSERT INTO "event_types" VALUES('waitlist_entry.notified','A waiting party was told that its table is ready.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"waitlist_entry_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"quoted_minutes":{"type":"integer"},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["waitlist_entry_id"]},"else":{"required":["id"]}}','{"id":"wle_0937","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"notified","party_size":2,"quoted_minutes":20}',0,1);
INSERT INTO "event_types" VALUES('waitlist_entry.seated','A waiting party was seated.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"waitlist_entry_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"quoted_minutes":{"type":"integer"},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["waitlist_entry_id"]},"else":{"required":["id"]}}','{"id":"wle_0937","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"seated","party_size":2,"quoted_minutes":20}',0,1);
INSERT INTO "event_types" VALUES('waitlist_entry.removed','A party left the waitlist, or was taken off it.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"waitlist_entry_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"quoted_minutes":{"type":"integer"},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["waitlist_entry_id"]},"else":{"required":["id"]}}','{"id":"wle_0937","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"removed","party_size":2,"quoted_minutes":20}',0,1);
INSERT INTO "event_types" VALUES('waitlist_entry.expired','A waiting party did not come back in time.','bookings:read','{"type":"object","properties":{"id":{"type":"string"},"waitlist_entry_id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"party_size":{"type":"integer"},"quoted_minutes":{"type":"integer"},"customer":{"type":"object","properties":{"name":{"type":["string","null"]},"phone_last_four":{"type":["string","null"]}}}},"if":{"required":["waitlist_entry_id"]},"else":{"required":["id"]}}','{"id":"wle_0937","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"expired","party_size":2,"quoted_minutes":20}',0,1);
INSERT INTO "event_types" VALUES('store.provisioned','A merchant granted your app a location.',NULL,'{"type":"object","properties":{"id":{"type":"string"},"location_id":{"type":"string"},"name":{"type":"string"},"scopes":{"type":"array","items":{"type":"string"}}},"if":{"required":["location_id"]},"else":{"required":["id"]}}','{"id":"str_01jm8ycq2a0001t7n3x5d8fr0g","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","name":"Sample location","scopes":["orders:read","locations:read"]}',0,1);
INSERT INTO "event_types" VALUES('store.deprovisioned','A merchant revoked your app''s grant on a location.',NULL,'{"type":"object","properties":{"id":{"type":"string"},"location_id":{"type":"string"}},"if":{"required":["location_id"]},"else":{"required":["id"]}}','{"id":"str_01jm8ycq2a0001t7n3x5d8fr0g","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g"}',0,1);
INSERT INTO "event_types" VALUES('store.status.changed','A location that you are connected to became active, paused or inactive.',NULL,'{"type":"object","properties":{"id":{"type":"string"},"location_id":{"type":"string"},"status":{"type":"string"},"previous_status":{"type":"string"}},"if":{"required":["location_id"]},"else":{"required":["id"]}}','{"id":"str_01jm8ycq2a0001t7n3x5d8fr0g","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","status":"paused","previous_status":"active"}',0,1);
INSERT INTO "event_types" VALUES('menu.sync.completed','A menu that you uploaded has replaced the location''s.',NULL,'{"type":"object","properties":{"id":{"type":"string"},"location_id":{"type":"string"},"item_count":{"type":"integer"}},"if":{"required":["location_id"]},"else":{"required":["id"]}}','{"id":"str_01jm8ycq2a0001t7n3x5d8fr0g","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","item_count":42}',0,1);
INSERT INTO "event_types" VALUES('menu.sync.failed','A menu that you uploaded was refused, and nothing changed.',NULL,'{"type":"object","properties":{"id":{"type":"string"},"location_id":{"type":"string"},"errors":{"type":"array"}},"if":{"required":["location_id"]},"else":{"required":["id"]}}','{"id":"str_01jm8ycq2a0001t7n3x5d8fr0g","location_id":"str_01jm8ycq2a0001t7n3x5d8fr0g","errors":[{"field":"items[3].price","code":"INVALID","message":"Use a whole number of cents, 0 or more."}]}',0,1);
CREATE TABLE events (
    id          BLOB NOT NULL PRIMARY KEY,
    app_id      BLOB NOT NULL,
    environment TEXT NOT NULL,
    location_id BLOB,
    event_type  TEXT NOT NULL,
    -- False if the app was suspended at the time.
    routed      BOOLEAN NOT NULL,
    -- Its data is then empty.
    erased      BOOLEAN NOT NULL DEFAULT FALSE,
    -- The order that emitted it; or else the first entry of a publish that several apps got.
    origin_id   BLOB,
    -- The id again. Lists sort by this, so that the planner cannot prefer the primary key for them.
    ordinal     BLOB GENERATED ALWAYS AS (id) VIRTUAL,
    data        BLOB NOT NULL
);
INSERT INTO "events" VALUES(X'01A2D5C40B940000F8491BFFC26FF78A',X'01A2D5C40B650000034A0AF4004C45C4','test',X'01A2D5C40B8E00009114ED6432798F5A','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D626177383277653030303932353764636773376B337474222C226C6F636174696F6E5F6964223A227374725F30316D626177383277653030303932353764636773376B337474222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164222C22636F6E6E656374696F6E733A7772697465225D7D');
INSERT INTO "events" VALUES(X'01A2D5C40BA80000E1F31FA8472373FC',X'01A2D5C40B650000034A0AF4004C45C4','test',NULL,'order.paid',1,0,NULL,X'7B226F726465725F6964223A225C7530303030222C226E223A312E31307D');
INSERT INTO "events" VALUES(X'01A2D5C40BAF000184B0845C7ACBF000',X'01A2D5C40B650000034A0AF4004C45C4','test',X'01A2D5C40B8E00009114ED6432798F5A','order.created',1,0,X'01A2D5C40BAF0000D0F15B8942B740EA',X'7B2263757272656E6379223A22555344222C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226C6F636174696F6E5F6964223A227374725F30316D626177383277653030303932353764636773376B337474222C226F726465725F6964223A226F72645F30316D6261773832786630303064317761766835316265673761222C22737461747573223A2250454E44494E47222C22746F74616C223A3435307D');
INSERT INTO "events" VALUES(X'01A2D5C40BAF0002CD17AABDEB777EAA',X'01A2D5C40B650000034A0AF4004C45C4','test',X'01A2D5C40B8E00009114ED6432798F5A','order.notification',1,0,X'01A2D5C40BAF0000D0F15B8942B740EA',X'7B2263726561746564223A313739383838323732342C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C2265787465726E616C5F6964223A6E756C6C2C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226964223A226F72645F30316D6261773832786630303064317761766835316265673761222C226C696E655F6974656D73223A5B7B22626173655F7072696365223A3435302C226D656E755F656E746974795F6964223A6E756C6C2C226D6F64696669657273223A5B5D2C226E616D65223A22536F7570222C227175616E74697479223A317D5D2C226C6976656D6F6465223A66616C73652C226C6F636174696F6E5F6964223A227374725F30316D626177383277653030303932353764636773376B337474222C226E6F746573223A6E756C6C2C226F626A656374223A226F72646572222C226F726465725F6964223A226F72645F30316D6261773832786630303064317761766835316265673761222C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D');
INSERT INTO "events" VALUES(X'01A2D5C40BB60000221A1B9D67399068',X'00000000000000000000000000000000','live',NULL,'endpoint.stopped',1,0,NULL,X'7B226170705F65787465726E616C5F6964223A226B657074222C226170705F6964223A226170705F30316D6261773832763530303030366A67617967303472686534222C22656E64706F696E745F6964223A226477735F30316D626177383277793030303436396865616A347A79713174222C22656E7669726F6E6D656E74223A2274657374222C22726561736F6E223A22676F6E65227D');
INSERT INTO "events" VALUES(X'01A2D5C4171C0000015EA55C21FA8ED8',X'01A2D5C40B650000034A0AF4004C45C4','test',X'01A2D5C40B8E00009114ED6432798F5A','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D626177383277653030303932353764636773376B337474222C226C6F636174696F6E5F6964223A227374725F30316D626177383277653030303932353764636773376B337474222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164225D7D');
CREATE TABLE grants (
    location_id BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    app_id      BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    scopes      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (location_id, app_id)
) WITHOUT ROWID;
INSERT INTO "grants" VALUES(X'01A2D5C40B8E00009114ED6432798F5A',X'01A2D5C40B650000034A0AF4004C45C4','webhooks:read webhooks:write orders:read orders:write locations:read',1798882724754);
CREATE TABLE idempotency_keys (
    name        TEXT PRIMARY KEY,
    fingerprint BLOB NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);
INSERT INTO "idempotency_keys" VALUES('once',X'7187040C495FB33729A50602840E956E49AAE8C56E7DAE9CD68B3CBED9EE1FE4','[{"object":"event","id":"evt_01mbaw82x8000e3wrzn13j6wzw","app_id":"app_01mbaw82v500006jgayg04rhe4"}]',1798972724776);
CREATE TABLE installation (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "installation" VALUES('first_catalog','restaurant');
INSERT INTO "installation" VALUES('secret_key_check','bnVsbA.EvdqRuFzUiV_QAhPvSPZ67AzeLRLSSnviwT1LO5sr7o');
CREATE TABLE leases (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    expires_at BIGINT NOT NULL
);
INSERT INTO "leases" VALUES(1,1798882754666);
CREATE TABLE links (
    id              BLOB PRIMARY KEY,
    token_hash      BLOB NOT NULL UNIQUE,
    kind            TEXT NOT NULL,
    organization_id BLOB REFERENCES organizations ON DELETE CASCADE,
    user_id         BLOB REFERENCES users ON DELETE CASCADE,
    email           TEXT,
    role            TEXT,
    -- The console's page that a sign-in link leads to.
    next            TEXT,
    -- Only its addressee has seen it, so following it proves the address.
    mailed          BOOLEAN NOT NULL,
    expires_at      BIGINT NOT NULL
) WITHOUT ROWID;
INSERT INTO "links" VALUES(X'01A2D5C40B4D0000C7D475532D7D4D46',X'22917D39ACFECF335367EC6F896599E21BC2F18D52392874A2B6ADBF360E9550','operator_link',NULL,NULL,NULL,NULL,NULL,0,1798886324685);
INSERT INTO "links" VALUES(X'01A2D5C40B8C0000450351027201FF80',X'3F3A0DA07E0CFF4221751895F51E957B8A23CFB467E78CC800C980A10563DDF2','invitation',X'01A2D5C40B630000F5C77D844AB9E0EE',NULL,'new@example.com','owner',NULL,0,1799487524748);
CREATE TABLE locations (
    id               BLOB PRIMARY KEY,
    external_id      TEXT UNIQUE,
    organization_id  BLOB NOT NULL REFERENCES organizations,
    name             TEXT NOT NULL,
    environment      TEXT NOT NULL,
    status           TEXT NOT NULL,
    -- The one granted app that receives its orders.
    connected_app_id BLOB,
    -- Set for a sandbox location that a partner made for this app.
    made_for_app_id  BLOB
) WITHOUT ROWID;
INSERT INTO "locations" VALUES(X'01A2D5C40B8E00009114ED6432798F5A',NULL,X'01A2D5C40B630000F5C77D844AB9E0EE','Quay','test','active',X'01A2D5C40B650000034A0AF4004C45C4',NULL);
CREATE TABLE members (
    organization_id BLOB NOT NULL REFERENCES organizations ON DELETE CASCADE,
    user_id         BLOB NOT NULL REFERENCES users ON DELETE CASCADE,
    role            TEXT NOT NULL,
    PRIMARY KEY (organization_id, user_id)
) WITHOUT ROWID;
INSERT INTO "members" VALUES(X'01A2D5C40B630000F5C77D844AB9E0EE',X'01A2D5C40B860000DFB4DA6597F43FB2','owner');
CREATE TABLE menus (
    location_id BLOB PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    -- JSON.
    items       BLOB NOT NULL
);
INSERT INTO "menus" VALUES(X'01A2D5C40B8E00009114ED6432798F5A',X'5B7B226964223A226D617267686572697461222C226E616D65223A224D617267686572697461222C227072696365223A313435302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A22666F636163636961222C226E616D65223A22466F636163636961222C227072696365223A3635302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A226C656D6F6E616465222C226E616D65223A224C656D6F6E616465222C227072696365223A3430302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B7B226E616D65223A2253697A65222C227265717569726564223A747275652C226F7074696F6E73223A5B7B226E616D65223A22536D616C6C222C227072696365223A307D2C7B226E616D65223A224C61726765222C227072696365223A3130307D5D7D5D7D5D');
CREATE TABLE order_sequences (
    app_id        BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    last_order_id BLOB NOT NULL,
    PRIMARY KEY (app_id, environment)
) WITHOUT ROWID;
INSERT INTO "order_sequences" VALUES(X'01A2D5C40B650000034A0AF4004C45C4','test',X'01A2D5C40BAF0000D0F15B8942B740EA');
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
INSERT INTO "orders" VALUES(X'01A2D5C40BAF0000D0F15B8942B740EA',X'01A2D5C40B8E00009114ED6432798F5A',X'01A2D5C40B650000034A0AF4004C45C4','test','ACCEPTED',NULL,'skipped',1,'UNPAID',NULL,NULL,X'01A2D5C40BAF0002CD17AABDEB777EAA',X'7B22636F6E74656E74223A7B2266756C66696C6C6D656E745F74797065223A227069636B7570222C2265787465726E616C5F6964223A6E756C6C2C226E6F746573223A6E756C6C2C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C226C696E655F6974656D73223A5B7B226E616D65223A22536F7570222C226D656E755F656E746974795F6964223A6E756C6C2C227175616E74697479223A312C22626173655F7072696365223A3435302C226D6F64696669657273223A5B5D7D5D2C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D2C227061796D656E745F70726F7669646572223A227061795F61745F73746F7265227D');
CREATE TABLE organizations (
    id          BLOB PRIMARY KEY,
    -- The platform's own id for it, as for an app and a location.
    external_id TEXT UNIQUE,
    name        TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "organizations" VALUES(X'00000000000000000000000000000000',NULL,'Operators');
INSERT INTO "organizations" VALUES(X'01A2D5C40B630000F5C77D844AB9E0EE','kept','kept');
CREATE TABLE outbox (
    id        BLOB PRIMARY KEY,
    recipient TEXT NOT NULL,
    subject   TEXT NOT NULL,
    body      TEXT NOT NULL,
    due_at    BIGINT NOT NULL
);
INSERT INTO "outbox" VALUES(X'01A2D5C40BB5000096A7164C298321FC','owner@example.com','A webhook endpoint of kept (Sandbox) was stopped','http://127.0.0.1:39843/gone
dws_01mbaw82wy000469heaj4zyq1t

Disabled because it answered 410 Gone. New events are not sent to it. Nothing is lost: once it is repaired, use Recover.

http://127.0.0.1:39027/developers/app_01mbaw82v500006jgayg04rhe4/test/webhooks/endpoints
',1798882845671);
CREATE TABLE printers (
    id           BLOB PRIMARY KEY,
    location_id  BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    last_poll_at BIGINT
) WITHOUT ROWID;
INSERT INTO "printers" VALUES(X'01A2D5C40B99000031AFB499FAE6EFDE',X'01A2D5C40B8E00009114ED6432798F5A','Kitchen',X'168128540D995D77894AC7D4ECAA5EBFFF4B9DB7FA5FBDAA637B63D97DA9AF58',NULL);
CREATE TABLE queue (
    event_id    BLOB NOT NULL,
    endpoint_id BLOB NOT NULL,
    delivery_id BLOB NOT NULL,
    -- apps.epoch * 2^32 + endpoints.epoch when it was routed. Once either is raised, it is never sent.
    epoch       BIGINT NOT NULL,
    due_at      BIGINT NOT NULL,
    -- 0 while no node is sending it.
    lease       BIGINT NOT NULL,
    -- How much of a lane it takes, by the size of its event.
    weight      BIGINT NOT NULL,
    attempts    BIGINT NOT NULL DEFAULT 0,
    -- The location whose grant it needs.
    location_id BLOB,
    recovery_id BLOB,
    PRIMARY KEY (event_id, endpoint_id)
) WITHOUT ROWID;
INSERT INTO "queue" VALUES(X'01A2D5C40BA80000E1F31FA8472373FC',X'01A2D5C40B9C0000A313A53F1F0349C2',X'01A2D5C40BA90000F45998B9E384B2D0',0,1798882784835,0,1,1,NULL,NULL);
INSERT INTO "queue" VALUES(X'01A2D5C4171C0000015EA55C21FA8ED8',X'01A2D5C4171500001955BB7A5FB2FD3E',X'01A2D5C4171C000169780FF98AB67200',0,1798882727708,1,1,0,X'01A2D5C40B8E00009114ED6432798F5A',NULL);
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    uses       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "quotas" VALUES('api app_01mbaw82v500006jgayg04rhe4 test','[1798882724794]',1798882784794);
CREATE TABLE recoveries (
    id          BLOB PRIMARY KEY,
    endpoint_id BLOB NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    epoch       BIGINT NOT NULL,
    -- NULL for one that is limited to failures.
    since       BIGINT,
    -- It has yet to look at the events from cursor up to until.
    cursor      BLOB NOT NULL,
    until       BLOB NOT NULL,
    status      TEXT NOT NULL,
    -- What its preview counted.
    failed      BIGINT NOT NULL,
    missed      BIGINT NOT NULL,
    pending     BIGINT NOT NULL,
    -- How many events it has queued or hurried, and how many of those have arrived.
    taken       BIGINT NOT NULL DEFAULT 0,
    succeeded   BIGINT NOT NULL DEFAULT 0,
    -- How many it keeps waiting in the queue.
    stretch     BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "recoveries" VALUES(X'01A2D5C40F4100002549FE2EA355E544',X'01A2D5C40BA1000095AE1BC7E4D4B9F4',0,0,X'01A2D5C40F3F0000DC8AB4C263C96F00',X'01A2D5C40F3F0000DC8AB4C263C96F00','completed',0,0,0,0,0,0);
CREATE TABLE relay (
    id          BLOB PRIMARY KEY,
    endpoint_id BLOB NOT NULL,
    taken       BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at  BIGINT NOT NULL,
    outcome     BLOB,
    request     BLOB NOT NULL
);
INSERT INTO "relay" VALUES(X'01A2D5C4171D00001852D1DA3D77BECC',X'01A2D5C4171500001955BB7A5FB2FD3E',0,1798882742709,NULL,X'7B226964223A22726C795F30316D6261773835727830303031676D70687638797166667063222C2268656164657273223A5B5B22636F6E74656E742D74797065222C226170706C69636174696F6E2F6A736F6E225D2C5B226D61706C652D776562686F6F6B2D6964222C226576745F30316D626177383572773030303032716E356267677A6E337072225D2C5B226D61706C652D776562686F6F6B2D7369676E6174757265222C22743D313739383838323732372C76313D35623839396330393265346132343635376639303934313931363138383739313639376230643731663565333638616263616233336436373165343666353832225D5D2C22626F6479223A227B5C226F626A6563745C223A5C226576656E745C222C5C2269645C223A5C226576745F30316D626177383572773030303032716E356267677A6E3370725C222C5C22747970655C223A5C2273746F72652E70726F766973696F6E65645C222C5C22637265617465645C223A313739383838323732372C5C22646174615C223A7B5C2269645C223A5C227374725F30316D626177383277653030303932353764636773376B3374745C222C5C226C6F636174696F6E5F69645C223A5C227374725F30316D626177383277653030303932353764636773376B3374745C222C5C226E616D655C223A5C22517561795C222C5C2273636F7065735C223A5B5C22776562686F6F6B733A726561645C222C5C22776562686F6F6B733A77726974655C222C5C226F72646572733A726561645C222C5C226F72646572733A77726974655C222C5C226C6F636174696F6E733A726561645C225D7D7D222C2274696D656F75745F6D73223A31353030307D');
CREATE TABLE routing (
    revision BIGINT NOT NULL
);
INSERT INTO "routing" VALUES(13);
CREATE TABLE sessions (
    id_hash    BLOB PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "sessions" VALUES(X'EEF7F04BC36CEFBBC87CC64EBF3883114A2570CE8158CB3CAADD546C305CEF31','[{"identity":{"only":null,"session_epoch":0,"user_id":"usr_01mbaw82w6000dzd6tcpbz8fxj"}},[2027,16,9,38,44,745767053,0,0,0]]',1800092324744);
CREATE TABLE tallies (
    endpoint_id     BLOB NOT NULL,
    event_type      TEXT NOT NULL,
    span            TEXT NOT NULL,
    start           BIGINT NOT NULL,
    pending         BIGINT NOT NULL,
    succeeded       BIGINT NOT NULL,
    failed          BIGINT NOT NULL,
    attempts        BIGINT NOT NULL,
    failed_attempts BIGINT NOT NULL,
    PRIMARY KEY (endpoint_id, event_type, span, start)
) WITHOUT ROWID;
INSERT INTO "tallies" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2','*','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2','*','ever',0,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2','*','hour',1798880400000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2','order.paid','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9C0000A313A53F1F0349C2','order.paid','hour',1798880400000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A','*','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A','*','ever',0,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A','*','hour',1798880400000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A','order.paid','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40B9E000043262E5489FF5C3A','order.paid','hour',1798880400000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','*','day',1798848000000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','*','ever',0,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','*','hour',1798880400000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','order.notification','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','order.notification','hour',1798880400000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','webhook.test','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5C40BA1000095AE1BC7E4D4B9F4','webhook.test','hour',1798880400000,0,1,0,1,0);
CREATE TABLE tally_log (
    id      INTEGER PRIMARY KEY,
    changes TEXT NOT NULL
);
INSERT INTO "tally_log" VALUES(1,'[["dws_01mbaw85rn0001jndvf9fv5z9y","store.provisioned",1798880400,[1,0,0,0,0]]]');
CREATE TABLE tickets (
    id         BLOB PRIMARY KEY,
    printer_id BLOB NOT NULL REFERENCES printers ON DELETE CASCADE,
    order_id   BLOB NOT NULL,
    is_void    BOOLEAN NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    failures   BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "tickets" VALUES(X'01A2D5C40BB000008FEA26FFEC1A606E',X'01A2D5C40B99000031AFB499FAE6EFDE',X'01A2D5C40BAF0000D0F15B8942B740EA',0,'queued',0);
CREATE TABLE users (
    id              BLOB PRIMARY KEY,
    email           TEXT NOT NULL,
    -- Set for an unverified account: the organization whose invitation made it.
    unverified_for  BLOB,
    password_hash   TEXT,
    -- Raised to end every session.
    session_epoch   BIGINT NOT NULL DEFAULT 0,
    is_operator     BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
INSERT INTO "users" VALUES(X'01A2D5C40B860000DFB4DA6597F43FB2','owner@example.com',X'01A2D5C40B630000F5C77D844AB9E0EE','$argon2id$v=19$m=19456,t=2,p=1$zdTYU3ZBb9FrOqUBpooaFA$SIBGNA/uKy68zkJqBLVBt456W2dVDHInHj9IRgDGQb8',0,0);
CREATE UNIQUE INDEX users_by_email ON users (email, unverified_for);
CREATE UNIQUE INDEX verified_users ON users (email) WHERE unverified_for IS NULL;
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX links_by_organization ON links (organization_id, id);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
CREATE INDEX apps_by_organization ON apps (organization_id, id);
CREATE INDEX api_keys_by_app ON api_keys (app_id, id);
CREATE INDEX outbox_by_due ON outbox (due_at, id);
CREATE UNIQUE INDEX audit_by_organization ON audit (organization_id, id);
CREATE INDEX locations_by_organization ON locations (organization_id, id);
CREATE INDEX locations_by_maker ON locations (made_for_app_id) WHERE made_for_app_id IS NOT NULL;
CREATE INDEX grants_by_app ON grants (app_id, location_id);
CREATE INDEX endpoints_by_app ON endpoints (app_id, environment, id);
CREATE INDEX failing_endpoints ON endpoints (first_failure_at) WHERE first_failure_at IS NOT NULL;
CREATE UNIQUE INDEX listeners ON endpoints (listener_key_id) WHERE listener_key_id IS NOT NULL AND NOT deleted;
CREATE INDEX deleted_endpoints ON endpoints (id) WHERE deleted;
CREATE TRIGGER type_changed AFTER UPDATE ON event_types BEGIN UPDATE routing SET revision = revision + 1; END;
CREATE TRIGGER app_changed AFTER UPDATE ON apps BEGIN UPDATE routing SET revision = revision + 1; END;
CREATE TRIGGER app_deleted AFTER DELETE ON apps BEGIN UPDATE routing SET revision = revision + 1; END;
CREATE TRIGGER endpoint_created AFTER INSERT ON endpoints BEGIN UPDATE routing SET revision = revision + 1; END;
CREATE TRIGGER endpoint_changed
    AFTER UPDATE OF url, event_types, profile, secrets, status, rate_limit, listening_until, epoch, stopped_with, deleted ON endpoints
    BEGIN UPDATE routing SET revision = revision + 1; END;
CREATE INDEX events_by_type ON events (app_id, environment, event_type, ordinal, location_id, erased);
CREATE INDEX events_by_origin ON events (origin_id) WHERE origin_id IS NOT NULL;
CREATE INDEX events_by_location ON events (location_id, app_id, ordinal) WHERE location_id IS NOT NULL;
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);
CREATE INDEX deliveries_by_series ON deliveries (endpoint_id, series, id DESC);
CREATE INDEX deliveries_being_sent ON deliveries (lease) WHERE lease IS NOT NULL;
CREATE INDEX queue_waiting ON queue (endpoint_id, epoch, due_at) WHERE lease = 0;
CREATE INDEX queue_by_location ON queue (location_id, endpoint_id) WHERE lease = 0 AND location_id IS NOT NULL;
CREATE INDEX queue_by_recovery ON queue (recovery_id, due_at) WHERE recovery_id IS NOT NULL;
CREATE INDEX queue_leased ON queue (lease) WHERE lease <> 0;
CREATE INDEX recoveries_by_endpoint ON recoveries (endpoint_id, id);
CREATE INDEX running_recoveries ON recoveries (id) WHERE status = 'running';
CREATE INDEX relay_by_endpoint ON relay (endpoint_id, id);
CREATE INDEX orders_by_app ON orders (app_id, environment, ordinal, location_id);
CREATE INDEX orders_by_location ON orders (location_id, app_id, ordinal);
CREATE INDEX open_orders ON orders (location_id, app_id) WHERE status IN ('PENDING', 'ACCEPTED', 'READY');
CREATE INDEX orders_by_deadline ON orders (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX printers_by_location ON printers (location_id);
CREATE INDEX tickets_by_order ON tickets (order_id);
CREATE INDEX tickets_by_printer ON tickets (printer_id, state, id);
CREATE INDEX erasure_parts_in_order ON erasure_parts (is_erased, erasure_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('leases',1);
COMMIT;
