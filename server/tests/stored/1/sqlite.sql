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
INSERT INTO "_sqlx_migrations" VALUES(1,'accounts','2027-01-02 10:20:10',1,X'9FE092CAA0F1A1E884408E0AB0B11EB4E92A3C98063BDB52E4615B2A148C9C2D90F6317934D2E8FC5F86EB3EDC6E818B',1980185);
INSERT INTO "_sqlx_migrations" VALUES(2,'delivery','2027-01-02 10:20:10',1,X'FB12017404F74916F13E1A71D4A5E9985EC759947E9AC6437F337093C23548D8E84367375790D20D27403F00848A6186',2374563);
INSERT INTO "_sqlx_migrations" VALUES(3,'orders','2027-01-02 10:20:10',1,X'4C8CB97DF9D6EA3167BDA25FE55462FA0A25C8163C6AAF98E12740196ECF765E83FE8DD847CE728050FBFF21DB263F1D',1499518);
CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    secret_hash  BLOB NOT NULL UNIQUE,
    app_id       BLOB REFERENCES apps ON DELETE CASCADE,
    environment  TEXT,
    name         TEXT NOT NULL,
    hint         TEXT NOT NULL,
    last_used_at BIGINT
) WITHOUT ROWID;
INSERT INTO "api_keys" VALUES(X'01A2D5E9F97D0000B1BB8FC2764CCF56',X'E9E7C8B0DCE1CC1B7534863E6F93AB6D38694876F76CD4FE8934990EFF390179',NULL,NULL,'Platform key','spk_…NPD4',1798885210502);
INSERT INTO "api_keys" VALUES(X'01A2D5E9F99500002A2CE7AC3B9D6A52',X'7C6DF99696EBF7DACE673EFCD0F040809EC6C21E152F25D1AE5A7B6130A5F3CE',X'01A2D5E9F98F000037AC58CE479CE00A','test','API key','mpk_test_…XgRA',1798885210564);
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
INSERT INTO "apps" VALUES(X'01A2D5E9F98F000037AC58CE479CE00A','kept',X'01A2D5E9F98D000022FF4708840C4748','kept','webhooks:read webhooks:write orders:read orders:write locations:read connections:write','active',0,0);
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
INSERT INTO "attempts" VALUES(X'01A2D5E9F9D5000114241BA878530A8C',1,1798885210584,'http://127.0.0.1:40223/down',503,2,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D5E9F9D500027945EC518CD3DB3C',1,1798885210582,'http://127.0.0.1:40223/gone',410,3,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D5E9F9DD00019BA49E01426ED7E2',1,1798885210592,'http://127.0.0.1:40223/ok',200,1,NULL,X'');
INSERT INTO "attempts" VALUES(X'01A2D5E9F9EA0001A45AC6B5E150761C',1,1798885210603,'http://127.0.0.1:40223/ok',200,1,NULL,X'');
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
INSERT INTO "audit" VALUES(X'01A2D5E9F97D0001FE5F4330BDF074BA',NULL,NULL,NULL,'command','Command line','key.created','spk_…NPD4');
INSERT INTO "audit" VALUES(X'01A2D5E9F98D00012AD959C9D2EBE4AA',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','organization.created','org_01mbaykycd00025zt71220rht8');
INSERT INTO "audit" VALUES(X'01A2D5E9F98F0001CBE9DCBADBDFDCF0',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A',NULL,'platform_key','Platform key (spk_…NPD4)','app.created','app_01mbaykycf0003fb2rss3ssr0a');
INSERT INTO "audit" VALUES(X'01A2D5E9F99200006B757A9B4A084BBC',NULL,NULL,NULL,'platform_key','Platform key (spk_…NPD4)','organization.deleted','org_01mbaykyc70000tdrsywxrkexc');
INSERT INTO "audit" VALUES(X'01A2D5E9F995000137FAB38AB5C23642',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','platform_key','Platform key (spk_…NPD4)','key.created','mpk_test_…XgRA');
INSERT INTO "audit" VALUES(X'01A2D5E9F99700011D9539957BC2E00E',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','member.invited','owner@example.com');
INSERT INTO "audit" VALUES(X'01A2D5E9F9B60000BCB38C5B1B13AD6A',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'console','owner@example.com','member.joined','owner');
INSERT INTO "audit" VALUES(X'01A2D5E9F9BB0001789EFEB66B45F4A0',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','member.invited','new@example.com');
INSERT INTO "audit" VALUES(X'01A2D5E9F9BD0001AEE30FA173AB58F4',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','location.created','str_01mbaykydx000byc8gst829qst');
INSERT INTO "audit" VALUES(X'01A2D5E9F9C10000B9DB9196452EA1FE',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','grant.saved','app_01mbaykycf0003fb2rss3ssr0a at str_01mbaykydx000byc8gst829qst');
INSERT INTO "audit" VALUES(X'01A2D5E9F9C500007662D25F18F3A738',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','connection.changed','str_01mbaykydx000byc8gst829qst');
INSERT INTO "audit" VALUES(X'01A2D5E9F9C800002C931572AC161C86',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'console','owner@example.com','printer.added','Kitchen');
INSERT INTO "audit" VALUES(X'01A2D5E9F9CB000150C6B13A69B85D2A',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.created','dws_01mbaykyea0004yr0764cfdj36');
INSERT INTO "audit" VALUES(X'01A2D5E9F9CE00019E33D3324B73B0D4',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.created','dws_01mbaykyed00052d1rq9ye91jc');
INSERT INTO "audit" VALUES(X'01A2D5E9F9D000025EBBC39ECC3AAE76',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.created','dws_01mbaykyeg00047zhpwgc69qq4');
INSERT INTO "audit" VALUES(X'01A2D5E9F9D2000095A7691BA4E4A402',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.secret_rotated','dws_01mbaykyea0004yr0764cfdj36');
INSERT INTO "audit" VALUES(X'01A2D5E9F9EA00009A28E275424C5E9C',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.tested','dws_01mbaykyeg00047zhpwgc69qq4');
INSERT INTO "audit" VALUES(X'01A2D5E9FD61000100228C751A2EAEE8',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','recovery.started','dws_01mbaykyeg00047zhpwgc69qq4');
INSERT INTO "audit" VALUES(X'01A2D5EA053700015F033651961E8640',X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F98F000037AC58CE479CE00A','test','api_key','API key (mpk_test_…XgRA)','endpoint.created','dws_01mbaym19p000fcc8warp1gj8g');
INSERT INTO "audit" VALUES(X'01A2D5EA053C00006FDDDEC9FFDBD36E',X'01A2D5E9F98D000022FF4708840C4748',NULL,NULL,'platform_key','Platform key (spk_…NPD4)','grant.saved','app_01mbaykycf0003fb2rss3ssr0a at str_01mbaykydx000byc8gst829qst');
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
INSERT INTO "deliveries" VALUES(X'01A2D5E9F9D50000E8E570277532CBAA',X'01A2D5E9F9CA00004F60073118F6C866',X'01A2D5E9F9D5000114241BA878530A8C','order.paid','event','pending',1,'NON_2XX',1798885210584,1798885271178,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5E9F9D50000E8E570277532CBAA',X'01A2D5E9F9CD0000513438BA7CE4864C',X'01A2D5E9F9D500027945EC518CD3DB3C','order.paid','event','failed',1,'NON_2XX',1798885210582,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5E9F9DC0002D41013ED1FDDF020',X'01A2D5E9F9D0000043FE36E41864DEE4',X'01A2D5E9F9DD00019BA49E01426ED7E2','order.notification','event','succeeded',1,NULL,1798885210592,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5E9F9E90000CBE3E0DBBE2702AB',X'01A2D5E9F9D0000043FE36E41864DEE4',X'01A2D5E9F9EA0001A45AC6B5E150761C','webhook.test','test','succeeded',1,NULL,1798885210603,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D5EA053D00006293BD600A2E6868',X'01A2D5EA05360000F6311C562C184910',X'01A2D5EA053D0001CC9029D786B288AC','store.provisioned','event','pending',0,NULL,NULL,1798885213501,NULL,NULL,NULL,NULL);
CREATE TABLE endpoint_changes (
    endpoint_id BLOB NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    -- Ordered among the ids of events.
    at          BLOB NOT NULL,
    status      TEXT NOT NULL,
    event_types TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, at)
) WITHOUT ROWID;
INSERT INTO "endpoint_changes" VALUES(X'01A2D5E9F9CA00004F60073118F6C866',X'01A2D5E9F9CB0000EE9F391CD48094EC','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C',X'01A2D5E9F9CE00009D26B5BB0215FA5E','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C',X'01A2D5E9F9E3000030939981D22DE5A4','disabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4',X'01A2D5E9F9D0000115692B2210DFBCFC','enabled','order.notification');
INSERT INTO "endpoint_changes" VALUES(X'01A2D5EA05360000F6311C562C184910',X'01A2D5EA0537000004AD518160F8588E','enabled','store.provisioned');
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
INSERT INTO "endpoints" VALUES(X'01A2D5E9F9CA00004F60073118F6C866',X'01A2D5E9F98F000037AC58CE479CE00A','test','http://127.0.0.1:40223/down','order.paid','sayren',NULL,X'F556E912F38931416E43FF2DE20CCCCB426AF469AB18334ACC0CAC51F482BB7AF9D45F8197083E2EAB939E97C2F5A6CC3562C0CE2F7D6455F9CEB9478ACF4521E105B2513E07B8418962A4936649FCCC5C162452F355E79927EB0FB0393C535EA33094E74F0EE92A922EEE5E996FF79F2F62FA05F7D583DECC5DADF1EA7DDC3D84B4A47A4831E690528863698B30715A154CF1C578218AE18EC15DC85AA96001ED49D025E5B1D6CF84A1F3AECE08F6F983743DBB469D2B1C13B06AD5965DEC09FF9268BCD9A3EACF4C4F56DF3BE7EB','X-Token',1798971610578,NULL,0,'enabled',NULL,NULL,0,NULL,1798885210584,1798885210584,'',NULL,NULL,NULL,1798885210578,0);
INSERT INTO "endpoints" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C',X'01A2D5E9F98F000037AC58CE479CE00A','test','http://127.0.0.1:40223/gone','order.paid','standard',NULL,X'9207D7EF228AD50B27852E1ECE8A3E35A569387868CA2663BAC91F20F92DE98192E3F404FD6535F5388BFB5D8CDFCAFB1EDE08BC7C4AE45837F82016FFA8EAC24D3CE07717A34622F6697C98ED6E8287CAE28BEDBDFC1D7EA7241D0881940AFCBA627D1C984CBAF668C2DBDE3DFE0261795D1B4A859D4D4B986C3D386DF9BD97448EC8EF5DDA70645ED3DEA2F4E974A0A7A095C73320DF','X-Token',NULL,NULL,0,'disabled','gone',NULL,1,'WEBHOOK_DISABLED',1798885210582,1798885210582,'','stopped',NULL,NULL,1798885210595,0);
INSERT INTO "endpoints" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4',X'01A2D5E9F98F000037AC58CE479CE00A','test','http://127.0.0.1:40223/ok','order.notification','maple',NULL,X'E664D0ECDE2447F85C4170913344AB175657692F0833B20A1F349E2EEB9382476776EFC6752030EC3415F74C7ECE90AC6A5FB014407AE49E0771473DB47E7A989C094EBFB1AED56BD59935948A9235C75EA284DBACDFA36CBCC3422AAFC0F08BAC80571FE2BA81EFD812D6C71897DA629EBF56548659D3531C13A3F909A5D076E2196302BB34A8DE38D7FBB0E3E62695C69C29A8','X-Token',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,NULL,NULL,1798885210576,0);
INSERT INTO "endpoints" VALUES(X'01A2D5EA05360000F6311C562C184910',X'01A2D5E9F98F000037AC58CE479CE00A','test','https://listen.invalid/key_01mbaykycn0002mb77ngxsttjj','store.provisioned','maple','spile listen',X'64704AE52F0FCB1B5E462D47436F4D67677AB42BE01399F85D716FB78D740C610460EB8205D512BEF85DD9BE46ED2295050C99546DA5F221D821B81DDB58212CAC06B6E016ED3E031E8447DE69A2911A308F46C073096C829D2BD11B187D8D8C8A62230E151019B362DC7607AB9CDD6ECF51BC571733C9DB3938FC04E1DB70E03FD9','',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,X'01A2D5E9F99500002A2CE7AC3B9D6A52',1798885228495,1798885213494,0);
CREATE TABLE erasure_parts (
    id              BLOB PRIMARY KEY,
    kind            TEXT NOT NULL,
    organization_id BLOB NOT NULL,
    erasure_id      BLOB NOT NULL REFERENCES erasures,
    is_erased       BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
INSERT INTO "erasure_parts" VALUES(X'01A2D5E9F98700000D3719F73B89BBAC','organization',X'01A2D5E9F98700000D3719F73B89BBAC',X'01A2D5E9F9920001FFC1C8E11E478E68',1);
INSERT INTO "erasure_parts" VALUES(X'01A2D5E9F98B0000153E39E2CFB9A372','app',X'01A2D5E9F98700000D3719F73B89BBAC',X'01A2D5E9F9920001FFC1C8E11E478E68',1);
CREATE TABLE erasures (
    id           BLOB PRIMARY KEY,
    subject      TEXT NOT NULL,
    completed_at BIGINT
) WITHOUT ROWID;
INSERT INTO "erasures" VALUES(X'01A2D5E9F9920001FFC1C8E11E478E68','org_01mbaykyc70000tdrsywxrkexc',1798885211481);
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
INSERT INTO "events" VALUES(X'01A2D5E9F9C200001A8DAC5A478375FE',X'01A2D5E9F98F000037AC58CE479CE00A','test',X'01A2D5E9F9BD0000BF3110CE9024DF3A','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226C6F636174696F6E5F6964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164222C22636F6E6E656374696F6E733A7772697465225D7D');
INSERT INTO "events" VALUES(X'01A2D5E9F9D50000E8E570277532CBAA',X'01A2D5E9F98F000037AC58CE479CE00A','test',NULL,'order.paid',1,0,NULL,X'7B226F726465725F6964223A225C7530303030222C226E223A312E31307D');
INSERT INTO "events" VALUES(X'01A2D5E9F9DC0001D489CE8D63150C56',X'01A2D5E9F98F000037AC58CE479CE00A','test',X'01A2D5E9F9BD0000BF3110CE9024DF3A','order.created',1,0,X'01A2D5E9F9DC0000965C4EB9C37D925C',X'7B2263757272656E6379223A22555344222C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226C6F636174696F6E5F6964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226F726465725F6964223A226F72645F30316D6261796B79657730303039637132657137317176346A77222C22737461747573223A2250454E44494E47222C22746F74616C223A3435307D');
INSERT INTO "events" VALUES(X'01A2D5E9F9DC0002D41013ED1FDDF020',X'01A2D5E9F98F000037AC58CE479CE00A','test',X'01A2D5E9F9BD0000BF3110CE9024DF3A','order.notification',1,0,X'01A2D5E9F9DC0000965C4EB9C37D925C',X'7B2263726561746564223A313739383838353231302C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C2265787465726E616C5F6964223A6E756C6C2C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226964223A226F72645F30316D6261796B79657730303039637132657137317176346A77222C226C696E655F6974656D73223A5B7B22626173655F7072696365223A3435302C226D656E755F656E746974795F6964223A6E756C6C2C226D6F64696669657273223A5B5D2C226E616D65223A22536F7570222C227175616E74697479223A317D5D2C226C6976656D6F6465223A66616C73652C226C6F636174696F6E5F6964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226E6F746573223A6E756C6C2C226F626A656374223A226F72646572222C226F726465725F6964223A226F72645F30316D6261796B79657730303039637132657137317176346A77222C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D');
INSERT INTO "events" VALUES(X'01A2D5E9F9E500000FBA155DA88B172A',X'00000000000000000000000000000000','live',NULL,'endpoint.stopped',1,0,NULL,X'7B226170705F65787465726E616C5F6964223A226B657074222C226170705F6964223A226170705F30316D6261796B79636630303033666232727373337373723061222C22656E64706F696E745F6964223A226477735F30316D6261796B79656430303035326431727139796539316A63222C22656E7669726F6E6D656E74223A2274657374222C22726561736F6E223A22676F6E65227D');
INSERT INTO "events" VALUES(X'01A2D5EA053D00006293BD600A2E6868',X'01A2D5E9F98F000037AC58CE479CE00A','test',X'01A2D5E9F9BD0000BF3110CE9024DF3A','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226C6F636174696F6E5F6964223A227374725F30316D6261796B79647830303062796338677374383239717374222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164225D7D');
CREATE TABLE grants (
    location_id BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    app_id      BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    scopes      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (location_id, app_id)
) WITHOUT ROWID;
INSERT INTO "grants" VALUES(X'01A2D5E9F9BD0000BF3110CE9024DF3A',X'01A2D5E9F98F000037AC58CE479CE00A','webhooks:read webhooks:write orders:read orders:write locations:read',1798885210560);
CREATE TABLE idempotency_keys (
    name        TEXT PRIMARY KEY,
    fingerprint BLOB NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);
INSERT INTO "idempotency_keys" VALUES('once',X'734EF8C9A936102D7A009940B863BADB3DE1B4A808CCC32287227D8DDB62718F','[{"object":"event","id":"evt_01mbaykyen000ehsbg4xtk5jxa","app_id":"app_01mbaykycf0003fb2rss3ssr0a"}]',1798975210581);
CREATE TABLE installation (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "installation" VALUES('first_catalog','restaurant');
INSERT INTO "installation" VALUES('secret_key_check','bnVsbA.au8sehN3bak1Hnr28Hs8-mYZnbKuJXeQ6WhAcxQjziQ');
CREATE TABLE leases (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    expires_at BIGINT NOT NULL
);
INSERT INTO "leases" VALUES(1,1798885240458);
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
INSERT INTO "links" VALUES(X'01A2D5E9F9750000A542AB79946BDECE',X'0C04A031645A2E0A251F868A677786978C783D29AA949415DC762DEC42222AE9','operator_link',NULL,NULL,NULL,NULL,NULL,0,1798888810485);
INSERT INTO "links" VALUES(X'01A2D5E9F9BB0000FA7C84A2BF9FE1D0',X'4E932C3A9B30ED7F164D74FE45E34A5273A92C26E586D4853B577AD60AEB4E47','invitation',X'01A2D5E9F98D000022FF4708840C4748',NULL,'new@example.com','owner',NULL,0,1799490010555);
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
INSERT INTO "locations" VALUES(X'01A2D5E9F9BD0000BF3110CE9024DF3A',NULL,X'01A2D5E9F98D000022FF4708840C4748','Quay','test','active',X'01A2D5E9F98F000037AC58CE479CE00A',NULL);
CREATE TABLE members (
    organization_id BLOB NOT NULL REFERENCES organizations ON DELETE CASCADE,
    user_id         BLOB NOT NULL REFERENCES users ON DELETE CASCADE,
    role            TEXT NOT NULL,
    PRIMARY KEY (organization_id, user_id)
) WITHOUT ROWID;
INSERT INTO "members" VALUES(X'01A2D5E9F98D000022FF4708840C4748',X'01A2D5E9F9B50000B565139CEF089ECC','owner');
CREATE TABLE menus (
    location_id BLOB PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    -- JSON.
    items       BLOB NOT NULL
);
INSERT INTO "menus" VALUES(X'01A2D5E9F9BD0000BF3110CE9024DF3A',X'5B7B226964223A226D617267686572697461222C226E616D65223A224D617267686572697461222C227072696365223A313435302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A22666F636163636961222C226E616D65223A22466F636163636961222C227072696365223A3635302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A226C656D6F6E616465222C226E616D65223A224C656D6F6E616465222C227072696365223A3430302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B7B226E616D65223A2253697A65222C227265717569726564223A747275652C226F7074696F6E73223A5B7B226E616D65223A22536D616C6C222C227072696365223A307D2C7B226E616D65223A224C61726765222C227072696365223A3130307D5D7D5D7D5D');
CREATE TABLE order_sequences (
    app_id        BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    last_order_id BLOB NOT NULL,
    PRIMARY KEY (app_id, environment)
) WITHOUT ROWID;
INSERT INTO "order_sequences" VALUES(X'01A2D5E9F98F000037AC58CE479CE00A','test',X'01A2D5E9F9DC0000965C4EB9C37D925C');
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
INSERT INTO "orders" VALUES(X'01A2D5E9F9DC0000965C4EB9C37D925C',X'01A2D5E9F9BD0000BF3110CE9024DF3A',X'01A2D5E9F98F000037AC58CE479CE00A','test','ACCEPTED',NULL,'skipped',1,'UNPAID',NULL,NULL,X'01A2D5E9F9DC0002D41013ED1FDDF020',X'7B22636F6E74656E74223A7B2266756C66696C6C6D656E745F74797065223A227069636B7570222C2265787465726E616C5F6964223A6E756C6C2C226E6F746573223A6E756C6C2C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C226C696E655F6974656D73223A5B7B226E616D65223A22536F7570222C226D656E755F656E746974795F6964223A6E756C6C2C227175616E74697479223A312C22626173655F7072696365223A3435302C226D6F64696669657273223A5B5D7D5D2C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D2C227061796D656E745F70726F7669646572223A227061795F61745F73746F7265227D');
CREATE TABLE organizations (
    id          BLOB PRIMARY KEY,
    -- The platform's own id for it, as for an app and a location.
    external_id TEXT UNIQUE,
    name        TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "organizations" VALUES(X'00000000000000000000000000000000',NULL,'Operators');
INSERT INTO "organizations" VALUES(X'01A2D5E9F98D000022FF4708840C4748','kept','kept');
CREATE TABLE outbox (
    id        BLOB PRIMARY KEY,
    recipient TEXT NOT NULL,
    subject   TEXT NOT NULL,
    body      TEXT NOT NULL,
    due_at    BIGINT NOT NULL
);
INSERT INTO "outbox" VALUES(X'01A2D5E9F9E40000DDF10B3496192234','owner@example.com','A webhook endpoint of kept (Sandbox) was stopped','http://127.0.0.1:40223/gone
dws_01mbaykyed00052d1rq9ye91jc

Disabled because it answered 410 Gone. New events are not sent to it. Nothing is lost: once it is repaired, use Recover.

http://127.0.0.1:45335/developers/app_01mbaykycf0003fb2rss3ssr0a/test/webhooks/endpoints
',1798885331469);
CREATE TABLE printers (
    id           BLOB PRIMARY KEY,
    location_id  BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    last_poll_at BIGINT
) WITHOUT ROWID;
INSERT INTO "printers" VALUES(X'01A2D5E9F9C700005C1472C66E94FB46',X'01A2D5E9F9BD0000BF3110CE9024DF3A','Kitchen',X'A7903A78C238560393A3EBE3C361AAE157D3DD4A95E61A2FC5ECCDC405BEDCED',NULL);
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
INSERT INTO "queue" VALUES(X'01A2D5E9F9D50000E8E570277532CBAA',X'01A2D5E9F9CA00004F60073118F6C866',X'01A2D5E9F9D5000114241BA878530A8C',0,1798885271178,0,1,1,NULL,NULL);
INSERT INTO "queue" VALUES(X'01A2D5EA053D00006293BD600A2E6868',X'01A2D5EA05360000F6311C562C184910',X'01A2D5EA053D0001CC9029D786B288AC',0,1798885213501,1,1,0,X'01A2D5E9F9BD0000BF3110CE9024DF3A',NULL);
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    uses       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "quotas" VALUES('api app_01mbaykycf0003fb2rss3ssr0a test','[1798885210601]',1798885270601);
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
INSERT INTO "recoveries" VALUES(X'01A2D5E9FD610000C91C1159C85CEA70',X'01A2D5E9F9D0000043FE36E41864DEE4',0,0,X'01A2D5E9FD6000007F94D76D749A6BC8',X'01A2D5E9FD6000007F94D76D749A6BC8','completed',0,0,0,0,0,0);
CREATE TABLE relay (
    id          BLOB PRIMARY KEY,
    endpoint_id BLOB NOT NULL,
    taken       BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at  BIGINT NOT NULL,
    outcome     BLOB,
    request     BLOB NOT NULL
);
INSERT INTO "relay" VALUES(X'01A2D5EA053E0000FD7319ED8AE846BA',X'01A2D5EA05360000F6311C562C184910',0,1798885228502,NULL,X'7B226964223A22726C795F30316D6261796D31397930303066747772737870356567686E74222C2268656164657273223A5B5B22636F6E74656E742D74797065222C226170706C69636174696F6E2F6A736F6E225D2C5B226D61706C652D776562686F6F6B2D6964222C226576745F30316D6261796D31397830303036353478786330353277743338225D2C5B226D61706C652D776562686F6F6B2D7369676E6174757265222C22743D313739383838353231332C76313D64333135353538653231613563366337643931303265333261323938623730616138636337653962313464646263663436656333393335363430616637646632225D5D2C22626F6479223A227B5C226F626A6563745C223A5C226576656E745C222C5C2269645C223A5C226576745F30316D6261796D313978303030363534787863303532777433385C222C5C22747970655C223A5C2273746F72652E70726F766973696F6E65645C222C5C22637265617465645C223A313739383838353231332C5C22646174615C223A7B5C2269645C223A5C227374725F30316D6261796B796478303030627963386773743832397173745C222C5C226C6F636174696F6E5F69645C223A5C227374725F30316D6261796B796478303030627963386773743832397173745C222C5C226E616D655C223A5C22517561795C222C5C2273636F7065735C223A5B5C22776562686F6F6B733A726561645C222C5C22776562686F6F6B733A77726974655C222C5C226F72646572733A726561645C222C5C226F72646572733A77726974655C222C5C226C6F636174696F6E733A726561645C225D7D7D222C2274696D656F75745F6D73223A31353030307D');
CREATE TABLE routing (
    revision BIGINT NOT NULL
);
INSERT INTO "routing" VALUES(13);
CREATE TABLE sessions (
    id_hash    BLOB PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "sessions" VALUES(X'FA55CA4047776A492FCC6BD1A7E05E3DD4FB4B5B7140A1A3DC981B738A6DD1D7','[{"identity":{"only":null,"session_epoch":0,"user_id":"usr_01mbaykydn000bas8kkkqgh7pc"}},[2027,16,10,20,10,553202897,0,0,0]]',1800094810551);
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
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CA00004F60073118F6C866','*','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CA00004F60073118F6C866','*','ever',0,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CA00004F60073118F6C866','*','hour',1798884000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CA00004F60073118F6C866','order.paid','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CA00004F60073118F6C866','order.paid','hour',1798884000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C','*','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C','*','ever',0,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C','*','hour',1798884000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C','order.paid','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9CD0000513438BA7CE4864C','order.paid','hour',1798884000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','*','day',1798848000000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','*','ever',0,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','*','hour',1798884000000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','order.notification','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','order.notification','hour',1798884000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','webhook.test','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D5E9F9D0000043FE36E41864DEE4','webhook.test','hour',1798884000000,0,1,0,1,0);
CREATE TABLE tally_log (
    id      INTEGER PRIMARY KEY,
    changes TEXT NOT NULL
);
INSERT INTO "tally_log" VALUES(1,'[["dws_01mbaym19p000fcc8warp1gj8g","store.provisioned",1798884000,[1,0,0,0,0]]]');
CREATE TABLE tickets (
    id         BLOB PRIMARY KEY,
    printer_id BLOB NOT NULL REFERENCES printers ON DELETE CASCADE,
    order_id   BLOB NOT NULL,
    is_void    BOOLEAN NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    failures   BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "tickets" VALUES(X'01A2D5E9F9DD0000A6B648B686571ABE',X'01A2D5E9F9C700005C1472C66E94FB46',X'01A2D5E9F9DC0000965C4EB9C37D925C',0,'queued',0);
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
INSERT INTO "users" VALUES(X'01A2D5E9F9B50000B565139CEF089ECC','owner@example.com',X'01A2D5E9F98D000022FF4708840C4748','$argon2id$v=19$m=19456,t=2,p=1$BXurMOJuUyRKR7DJQYEc/A$rxYUF4Ap2ElH+mG12Ru6g4wulRsWC12pXyyPQWHaIsI',0,0);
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
