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
INSERT INTO "_sqlx_migrations" VALUES(1,'accounts','2027-01-02 16:43:22',1,X'9FE092CAA0F1A1E884408E0AB0B11EB4E92A3C98063BDB52E4615B2A148C9C2D90F6317934D2E8FC5F86EB3EDC6E818B',2082448);
INSERT INTO "_sqlx_migrations" VALUES(2,'delivery','2027-01-02 16:43:22',1,X'F17D8B55D1DB567F9A93443E548A7BBD5734C208EDE5DFEA9934D049B7C529C20FF6B79AE9A2DC54CFE352C2919FD86D',2517066);
INSERT INTO "_sqlx_migrations" VALUES(3,'orders','2027-01-02 16:43:22',1,X'4C8CB97DF9D6EA3167BDA25FE55462FA0A25C8163C6AAF98E12740196ECF765E83FE8DD847CE728050FBFF21DB263F1D',1375202);
CREATE TABLE api_keys (
    id           BLOB PRIMARY KEY,
    secret_hash  BLOB NOT NULL UNIQUE,
    app_id       BLOB REFERENCES apps ON DELETE CASCADE,
    environment  TEXT,
    name         TEXT NOT NULL,
    hint         TEXT NOT NULL,
    last_used_at BIGINT
) WITHOUT ROWID;
INSERT INTO "api_keys" VALUES(X'01A2D748CCC30000398E27F879C01A44',X'67DD89B071C14ED2598C09E7FA4DF9F36F740A7D8B217110326E8861C7207447',NULL,NULL,'Platform key','spk_…K5Kr',1798908202186);
INSERT INTO "api_keys" VALUES(X'01A2D748CCDA0000D06E4CD1260CA604',X'0382AB491C0BDF484E8957CCF750A338E6E7D7D1E540E7B157BBCE52AB3A87A6',X'01A2D748CCD300001BE471D359F48468','test','API key','mpk_test_…KTjM',1798908202252);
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
INSERT INTO "apps" VALUES(X'01A2D748CCD300001BE471D359F48468','kept',X'01A2D748CCD1000061E814AF0241F0F8','kept','webhooks:read webhooks:write orders:read orders:write locations:read connections:write','active',0,0);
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
INSERT INTO "attempts" VALUES(X'01A2D748CD2600011E46743588F0A0AA',1,1798908202279,'http://127.0.0.1:44297/down',503,4,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D748CD260002F150636616E77A96',1,1798908202279,'http://127.0.0.1:44297/gone',410,4,'NON_2XX',X'');
INSERT INTO "attempts" VALUES(X'01A2D748CD2E000130D05B39291C11D8',1,1798908202288,'http://127.0.0.1:44297/ok',200,3,NULL,X'');
INSERT INTO "attempts" VALUES(X'01A2D748CD3D0001E1643B045EDD9AE4',1,1798908202302,'http://127.0.0.1:44297/ok',200,2,NULL,X'');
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
INSERT INTO "audit" VALUES(X'01A2D748CCC30001514CBDEEF0CC0F1E',NULL,NULL,NULL,'command','Command line','key.created','spk_…K5Kr');
INSERT INTO "audit" VALUES(X'01A2D748CCD10001FC406BD269989DFC',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','organization.created','org_01mbbmhk6h00063t0mnw143w7r');
INSERT INTO "audit" VALUES(X'01A2D748CCD400009FC90785F229C9B0',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468',NULL,'platform_key','Platform key (spk_…K5Kr)','app.created','app_01mbbmhk6k0001qs3htdcz9138');
INSERT INTO "audit" VALUES(X'01A2D748CCD700002FAFCA6195B470DC',NULL,NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','organization.deleted','org_01mbbmhk6b0000cmwhsv7jgddg');
INSERT INTO "audit" VALUES(X'01A2D748CCDB00006D992A9CB344FAEE',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','platform_key','Platform key (spk_…K5Kr)','key.created','mpk_test_…KTjM');
INSERT INTO "audit" VALUES(X'01A2D748CCDD000081AE79AA5CFD7DA4',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','member.invited','owner@example.com');
INSERT INTO "audit" VALUES(X'01A2D748CCFC0000F769D708E035DEFC',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'console','owner@example.com','member.joined','owner');
INSERT INTO "audit" VALUES(X'01A2D748CD02000086E6B56ED429B3B2',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','member.invited','new@example.com');
INSERT INTO "audit" VALUES(X'01A2D748CD04000040F6FFDA5C8ED0AC',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','location.created','str_01mbbmhk83000435dj0sdkyjxg');
INSERT INTO "audit" VALUES(X'01A2D748CD080000922728F316D79B40',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','grant.saved','app_01mbbmhk6k0001qs3htdcz9138 at str_01mbbmhk83000435dj0sdkyjxg');
INSERT INTO "audit" VALUES(X'01A2D748CD0E0000A4EE47F2813C81F0',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','connection.changed','str_01mbbmhk83000435dj0sdkyjxg');
INSERT INTO "audit" VALUES(X'01A2D748CD120000750F36C184B8237C',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'console','owner@example.com','printer.added','Kitchen');
INSERT INTO "audit" VALUES(X'01A2D748CD1700006D6795053D73E8B8',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.created','dws_01mbbmhk8p0004nv8fxy8pxwkt');
INSERT INTO "audit" VALUES(X'01A2D748CD1B0001FA76B507D4F387B6',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.created','dws_01mbbmhk8t0005brjhq8y2gep0');
INSERT INTO "audit" VALUES(X'01A2D748CD1F0001E0E3BF56D6681D08',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.created','dws_01mbbmhk8y000bd41a5y9c43cp');
INSERT INTO "audit" VALUES(X'01A2D748CD220000AE7E8BEFE11A1A20',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.secret_rotated','dws_01mbbmhk8p0004nv8fxy8pxwkt');
INSERT INTO "audit" VALUES(X'01A2D748CD3D00009D84AEC78B480D70',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.tested','dws_01mbbmhk8y000bd41a5y9c43cp');
INSERT INTO "audit" VALUES(X'01A2D748D0B90000E27808D517BB02DE',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','recovery.started','dws_01mbbmhk8y000bd41a5y9c43cp');
INSERT INTO "audit" VALUES(X'01A2D748D88F00001591C6E06BE3AC02',X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCD300001BE471D359F48468','test','api_key','API key (mpk_test_…KTjM)','endpoint.created','dws_01mbbmhp4e0000fttskq1wfj8j');
INSERT INTO "audit" VALUES(X'01A2D748D8950000644799C7375F5A3E',X'01A2D748CCD1000061E814AF0241F0F8',NULL,NULL,'platform_key','Platform key (spk_…K5Kr)','grant.saved','app_01mbbmhk6k0001qs3htdcz9138 at str_01mbbmhk83000435dj0sdkyjxg');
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
INSERT INTO "deliveries" VALUES(X'01A2D748CD2600009746FD252BF6D436',X'01A2D748CD1600004AED0FEF916EF27A',X'01A2D748CD2600011E46743588F0A0AA','order.paid','event','pending',1,'NON_2XX',1798908202279,1798908267666,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D748CD2600009746FD252BF6D436',X'01A2D748CD1A000055E251BA3C283AC0',X'01A2D748CD260002F150636616E77A96','order.paid','event','failed',1,'NON_2XX',1798908202279,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D748CD2D00023AB4C3B652ACDDF6',X'01A2D748CD1E0000B6902A2F92C20D96',X'01A2D748CD2E000130D05B39291C11D8','order.notification','event','succeeded',1,NULL,1798908202288,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D748CD3A00005B1993F9FC58A87F',X'01A2D748CD1E0000B6902A2F92C20D96',X'01A2D748CD3D0001E1643B045EDD9AE4','webhook.test','test','succeeded',1,NULL,1798908202302,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "deliveries" VALUES(X'01A2D748D8960000455704C74B0B2204',X'01A2D748D88E000007EB599DC3C7C912',X'01A2D748D89600014B8C401D1A95FE9A','store.provisioned','event','pending',0,NULL,NULL,1798908205206,NULL,NULL,NULL,NULL);
CREATE TABLE endpoint_changes (
    endpoint_id BLOB NOT NULL REFERENCES endpoints ON DELETE CASCADE,
    -- Ordered among the ids of events.
    at          BLOB NOT NULL,
    status      TEXT NOT NULL,
    event_types TEXT NOT NULL,
    PRIMARY KEY (endpoint_id, at)
) WITHOUT ROWID;
INSERT INTO "endpoint_changes" VALUES(X'01A2D748CD1600004AED0FEF916EF27A',X'01A2D748CD16000186804A0AEF15E366','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D748CD1A000055E251BA3C283AC0',X'01A2D748CD1B00008ACCEE990CF9D568','enabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D748CD1A000055E251BA3C283AC0',X'01A2D748CD3300001A04EAB3B2BCD9AC','disabled','order.paid');
INSERT INTO "endpoint_changes" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96',X'01A2D748CD1F00006CCE40DFC5207116','enabled','order.notification');
INSERT INTO "endpoint_changes" VALUES(X'01A2D748D88E000007EB599DC3C7C912',X'01A2D748D88E0001FED1AADEACABD770','enabled','store.provisioned');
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
INSERT INTO "endpoints" VALUES(X'01A2D748CD1600004AED0FEF916EF27A',X'01A2D748CCD300001BE471D359F48468','test','http://127.0.0.1:44297/down','order.paid','sayren',NULL,X'D2043E678285B97BD26CBE4751A9B85B2002708FF64EB85560C3216F6EEE20C2F47553967207258C67346609E5DE09466C4D5FB1C04D241558AB91F5D6BE504C30DFB5372F579BA0D3E760D2E9D89EC6C7F6E446ED9AF105CFAF039104570944E504368A283740A18F9CBCCBD8D549A3BA794F56AA3B26B30F581B45992AEC4F377EC67EAA978619AA84F746334C012C7675369901AF888AA85222849B7DA8E0E9FD574391313FAA0D10C17FDE7D3398E3D56EC7009F15FB48242BD3102ADCFF72171E1260C90F265E8CE43C6124F3','X-Token',1798994602274,NULL,0,'enabled',NULL,NULL,0,NULL,1798908202279,1798908202279,'',NULL,NULL,NULL,1798908202274,0);
INSERT INTO "endpoints" VALUES(X'01A2D748CD1A000055E251BA3C283AC0',X'01A2D748CCD300001BE471D359F48468','test','http://127.0.0.1:44297/gone','order.paid','standard',NULL,X'C1EF3324D127E20FD22E0ED637A08E82AD235237B247931CB1240CBB28E7FB3A1B7BACA2E972BC6A9AC296486EA06BB51F8132B8E7C7D5FEE5869380028C7640A652EDD0EE02EF32CD67BE021707A19AADDEA4DEE9BC2BFA68F49557D84414066A151E4BA278227BF1D104A995A41569112E1EE0DF0911207AF92CA1529899D0C7A547317B6ECD42B4E963254E47C908ABF81FBC7ED8D9','X-Token',NULL,NULL,0,'disabled','gone',NULL,1,'WEBHOOK_DISABLED',1798908202279,1798908202279,'','stopped',NULL,NULL,1798908202291,0);
INSERT INTO "endpoints" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96',X'01A2D748CCD300001BE471D359F48468','test','http://127.0.0.1:44297/ok','order.notification','maple',NULL,X'A618657FB229F6BA568F113FE53D7237076F5BE9311B72E8A2F97471BD77107A2121BE9540CE963FB2BA75205F837762E21DC84063FFA1AA61CB80A7F85ECBA4166FD2AE3D28352806AFC6C3B262665A25EB2DDA3F1465380617210A42F2CF1501AD15F01D0A3F9F1B2589CD9DC9F91653CC96F8E255F701C1868862B581CEDCB7D77861D75C898F13F75C49CC8EBEE7B36CD235','X-Token',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,NULL,NULL,1798908202271,0);
INSERT INTO "endpoints" VALUES(X'01A2D748D88E000007EB599DC3C7C912',X'01A2D748CCD300001BE471D359F48468','test','https://listen.invalid/key_01mbbmhk6t000d0vjct4k0s9g4','store.provisioned','maple','spile listen',X'1807EAA609EB80A41788CCB002E1DCF8BA9A9BD963C3318327483AF5F36CC9CCFB4D87977EAFA2F83E1991C9AEC79B0BB6603B8A1820D7A96221B725EAC4256810EAE26292CB9482C96B5712C0849E5C20AA789F51C020D3EF399B43B82036B600CEDE2174DB599652D5770CA94B3B38AAAC51259265F95E02786D6E29BB09CF3D16','',NULL,NULL,0,'enabled',NULL,NULL,0,NULL,NULL,NULL,'',NULL,X'01A2D748CCDA0000D06E4CD1260CA604',1798908220200,1798908205198,0);
CREATE TABLE erasure_parts (
    id              BLOB PRIMARY KEY,
    kind            TEXT NOT NULL,
    organization_id BLOB NOT NULL,
    erasure_id      BLOB NOT NULL REFERENCES erasures,
    is_erased       BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
INSERT INTO "erasure_parts" VALUES(X'01A2D748CCCB0000065391CECF2835B0','organization',X'01A2D748CCCB0000065391CECF2835B0',X'01A2D748CCD700013EA0F696A320CF80',1);
INSERT INTO "erasure_parts" VALUES(X'01A2D748CCCF0000191BAF41076A776A','app',X'01A2D748CCCB0000065391CECF2835B0',X'01A2D748CCD700013EA0F696A320CF80',1);
CREATE TABLE erasures (
    id           BLOB PRIMARY KEY,
    subject      TEXT NOT NULL,
    completed_at BIGINT
) WITHOUT ROWID;
INSERT INTO "erasures" VALUES(X'01A2D748CCD700013EA0F696A320CF80','org_01mbbmhk6b0000cmwhsv7jgddg',1798908203165);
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
INSERT INTO "events" VALUES(X'01A2D748CD0900006041176D83506A0E',X'01A2D748CCD300001BE471D359F48468','test',X'01A2D748CD0300004195B2065B3F4BB0','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226C6F636174696F6E5F6964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164222C22636F6E6E656374696F6E733A7772697465225D7D');
INSERT INTO "events" VALUES(X'01A2D748CD2600009746FD252BF6D436',X'01A2D748CCD300001BE471D359F48468','test',NULL,'order.paid',1,0,NULL,X'7B226F726465725F6964223A225C7530303030222C226E223A312E31307D');
INSERT INTO "events" VALUES(X'01A2D748CD2D00011E37F09C66319E64',X'01A2D748CCD300001BE471D359F48468','test',X'01A2D748CD0300004195B2065B3F4BB0','order.created',1,0,X'01A2D748CD2D0000383B8CB9A04A34B0',X'7B2263757272656E6379223A22555344222C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226C6F636174696F6E5F6964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226F726465725F6964223A226F72645F30316D62626D686B39643030303367657763713667346D643567222C22737461747573223A2250454E44494E47222C22746F74616C223A3435307D');
INSERT INTO "events" VALUES(X'01A2D748CD2D00023AB4C3B652ACDDF6',X'01A2D748CCD300001BE471D359F48468','test',X'01A2D748CD0300004195B2065B3F4BB0','order.notification',1,0,X'01A2D748CD2D0000383B8CB9A04A34B0',X'7B2263726561746564223A313739383930383230322C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C2265787465726E616C5F6964223A6E756C6C2C2266756C66696C6C6D656E745F74797065223A227069636B7570222C226964223A226F72645F30316D62626D686B39643030303367657763713667346D643567222C226C696E655F6974656D73223A5B7B22626173655F7072696365223A3435302C226D656E755F656E746974795F6964223A6E756C6C2C226D6F64696669657273223A5B5D2C226E616D65223A22536F7570222C227175616E74697479223A317D5D2C226C6976656D6F6465223A66616C73652C226C6F636174696F6E5F6964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226E6F746573223A6E756C6C2C226F626A656374223A226F72646572222C226F726465725F6964223A226F72645F30316D62626D686B39643030303367657763713667346D643567222C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D');
INSERT INTO "events" VALUES(X'01A2D748CD3500003CE1D6EF3280B950',X'00000000000000000000000000000000','live',NULL,'endpoint.stopped',1,0,NULL,X'7B226170705F65787465726E616C5F6964223A226B657074222C226170705F6964223A226170705F30316D62626D686B366B30303031717333687464637A39313338222C22656E64706F696E745F6964223A226477735F30316D62626D686B38743030303562726A687138793267657030222C22656E7669726F6E6D656E74223A2274657374222C22726561736F6E223A22676F6E65227D');
INSERT INTO "events" VALUES(X'01A2D748D8960000455704C74B0B2204',X'01A2D748CCD300001BE471D359F48468','test',X'01A2D748CD0300004195B2065B3F4BB0','store.provisioned',1,0,NULL,X'7B226964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226C6F636174696F6E5F6964223A227374725F30316D62626D686B3833303030343335646A3073646B796A7867222C226E616D65223A2251756179222C2273636F706573223A5B22776562686F6F6B733A72656164222C22776562686F6F6B733A7772697465222C226F72646572733A72656164222C226F72646572733A7772697465222C226C6F636174696F6E733A72656164225D7D');
CREATE TABLE grants (
    location_id BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    app_id      BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    scopes      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (location_id, app_id)
) WITHOUT ROWID;
INSERT INTO "grants" VALUES(X'01A2D748CD0300004195B2065B3F4BB0',X'01A2D748CCD300001BE471D359F48468','webhooks:read webhooks:write orders:read orders:write locations:read',1798908202247);
CREATE TABLE idempotency_keys (
    name        TEXT PRIMARY KEY,
    fingerprint BLOB NOT NULL,
    answer      TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);
INSERT INTO "idempotency_keys" VALUES('once',X'8D1F6DF0880C0BA109D471FCE4910E8AD01151A9B6DA15BA83B9A2E671CAA423','[{"object":"event","id":"evt_01mbbmhk960009ehqx4mnzdn1p","app_id":"app_01mbbmhk6k0001qs3htdcz9138"}]',1798998202278);
CREATE TABLE installation (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "installation" VALUES('first_catalog','restaurant');
INSERT INTO "installation" VALUES('secret_key_check','bnVsbA.g09FsVhhRfZArvX1mVmoA-0o2S2vZY7iFGLjbd5FxCA');
CREATE TABLE leases (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    expires_at BIGINT NOT NULL
);
INSERT INTO "leases" VALUES(1,1798908232145);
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
INSERT INTO "links" VALUES(X'01A2D748CCB9000058194E8C624D5974',X'D3B6733C58DAA8E1AE7AC509F229C2F4D510A1A09BAF00DE80F16C2CCAC24C55','operator_link',NULL,NULL,NULL,NULL,NULL,0,1798911802169);
INSERT INTO "links" VALUES(X'01A2D748CD010000237601559C3210AA',X'A8EA0D708C61D0FFF212B8EF5A5292809FDEAAFA2832F338A3B7CFEEFD883338','invitation',X'01A2D748CCD1000061E814AF0241F0F8',NULL,'new@example.com','owner',NULL,0,1799513002241);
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
INSERT INTO "locations" VALUES(X'01A2D748CD0300004195B2065B3F4BB0',NULL,X'01A2D748CCD1000061E814AF0241F0F8','Quay','test','active',X'01A2D748CCD300001BE471D359F48468',NULL);
CREATE TABLE members (
    organization_id BLOB NOT NULL REFERENCES organizations ON DELETE CASCADE,
    user_id         BLOB NOT NULL REFERENCES users ON DELETE CASCADE,
    role            TEXT NOT NULL,
    PRIMARY KEY (organization_id, user_id)
) WITHOUT ROWID;
INSERT INTO "members" VALUES(X'01A2D748CCD1000061E814AF0241F0F8',X'01A2D748CCFB000061FE5E74100010D4','owner');
CREATE TABLE menus (
    location_id BLOB PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    -- JSON.
    items       BLOB NOT NULL
);
INSERT INTO "menus" VALUES(X'01A2D748CD0300004195B2065B3F4BB0',X'5B7B226964223A226D617267686572697461222C226E616D65223A224D617267686572697461222C227072696365223A313435302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A22666F636163636961222C226E616D65223A22466F636163636961222C227072696365223A3635302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B5D7D2C7B226964223A226C656D6F6E616465222C226E616D65223A224C656D6F6E616465222C227072696365223A3430302C22696E5F73746F636B223A747275652C226D6F6469666965725F67726F757073223A5B7B226E616D65223A2253697A65222C227265717569726564223A747275652C226F7074696F6E73223A5B7B226E616D65223A22536D616C6C222C227072696365223A307D2C7B226E616D65223A224C61726765222C227072696365223A3130307D5D7D5D7D5D');
CREATE TABLE order_sequences (
    app_id        BLOB NOT NULL REFERENCES apps ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    last_order_id BLOB NOT NULL,
    PRIMARY KEY (app_id, environment)
) WITHOUT ROWID;
INSERT INTO "order_sequences" VALUES(X'01A2D748CCD300001BE471D359F48468','test',X'01A2D748CD2D0000383B8CB9A04A34B0');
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
INSERT INTO "orders" VALUES(X'01A2D748CD2D0000383B8CB9A04A34B0',X'01A2D748CD0300004195B2065B3F4BB0',X'01A2D748CCD300001BE471D359F48468','test','ACCEPTED',NULL,'skipped',1,'UNPAID',NULL,NULL,X'01A2D748CD2D00023AB4C3B652ACDDF6',X'7B22636F6E74656E74223A7B2266756C66696C6C6D656E745F74797065223A227069636B7570222C2265787465726E616C5F6964223A6E756C6C2C226E6F746573223A6E756C6C2C22637573746F6D6572223A7B226E616D65223A22437573746F6D6572222C2270686F6E655F6C6173745F666F7572223A6E756C6C7D2C226C696E655F6974656D73223A5B7B226E616D65223A22536F7570222C226D656E755F656E746974795F6964223A6E756C6C2C227175616E74697479223A312C22626173655F7072696365223A3435302C226D6F64696669657273223A5B5D7D5D2C22746F74616C73223A7B2263757272656E6379223A22555344222C22737562746F74616C223A3435302C22746178223A302C22746970223A302C22746F74616C223A3435307D7D2C227061796D656E745F70726F7669646572223A227061795F61745F73746F7265227D');
CREATE TABLE organizations (
    id          BLOB PRIMARY KEY,
    -- The platform's own id for it, as for an app and a location.
    external_id TEXT UNIQUE,
    name        TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "organizations" VALUES(X'00000000000000000000000000000000',NULL,'Operators');
INSERT INTO "organizations" VALUES(X'01A2D748CCD1000061E814AF0241F0F8','kept','kept');
CREATE TABLE outbox (
    id        BLOB PRIMARY KEY,
    recipient TEXT NOT NULL,
    subject   TEXT NOT NULL,
    body      TEXT NOT NULL,
    due_at    BIGINT NOT NULL
);
INSERT INTO "outbox" VALUES(X'01A2D748CD34000042D11DCA4F816350','owner@example.com','A webhook endpoint of kept (Sandbox) was stopped','http://127.0.0.1:44297/gone
dws_01mbbmhk8t0005brjhq8y2gep0

Disabled because it answered 410 Gone. New events are not sent to it. Nothing is lost: once it is repaired, use Recover.

http://127.0.0.1:46671/developers/app_01mbbmhk6k0001qs3htdcz9138/test/webhooks/endpoints
',1798908323150);
CREATE TABLE printers (
    id           BLOB PRIMARY KEY,
    location_id  BLOB NOT NULL REFERENCES locations ON DELETE CASCADE,
    name         TEXT NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    last_poll_at BIGINT
) WITHOUT ROWID;
INSERT INTO "printers" VALUES(X'01A2D748CD110000767136B5E2F1F4E2',X'01A2D748CD0300004195B2065B3F4BB0','Kitchen',X'398C8EE37D59F7C8AC3427B699FFE161F5196048B532F5B7F490ED16EFE22AE3',NULL);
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
INSERT INTO "queue" VALUES(X'01A2D748CD2600009746FD252BF6D436',X'01A2D748CD1600004AED0FEF916EF27A',X'01A2D748CD2600011E46743588F0A0AA',0,1798908267666,0,1,1,NULL,NULL);
INSERT INTO "queue" VALUES(X'01A2D748D8960000455704C74B0B2204',X'01A2D748D88E000007EB599DC3C7C912',X'01A2D748D89600014B8C401D1A95FE9A',0,1798908205206,1,1,0,X'01A2D748CD0300004195B2065B3F4BB0',NULL);
CREATE TABLE quotas (
    name       TEXT PRIMARY KEY,
    uses       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "quotas" VALUES('api app_01mbbmhk6k0001qs3htdcz9138 test','[1798908202301]',1798908262301);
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
    succeeded   BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "recoveries" VALUES(X'01A2D748D0B80000E3C5C87FA5EB8B58',X'01A2D748CD1E0000B6902A2F92C20D96',0,0,X'01A2D748D0B60000235B8A0FFC81945C',X'01A2D748D0B60000235B8A0FFC81945C','completed',0,0,0,0,0);
CREATE TABLE relay (
    id          BLOB PRIMARY KEY,
    endpoint_id BLOB NOT NULL,
    taken       BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at  BIGINT NOT NULL,
    outcome     BLOB,
    request     BLOB NOT NULL
);
INSERT INTO "relay" VALUES(X'01A2D748D8980000FE4351CBE4BBFD4A',X'01A2D748D88E000007EB599DC3C7C912',0,1798908220208,NULL,X'7B226964223A22726C795F30316D62626D68703472303030667767746873666A62717A6161222C2268656164657273223A5B5B22636F6E74656E742D74797065222C226170706C69636174696F6E2F6A736F6E225D2C5B226D61706C652D776562686F6F6B2D6964222C226576745F30316D62626D6870347030303034616E72347278356770386734225D2C5B226D61706C652D776562686F6F6B2D7369676E6174757265222C22743D313739383930383230352C76313D61353064363562376532313036346165356331653938653839646534633038346531636533393934643233303962393730373166613931303465396538663839225D5D2C22626F6479223A227B5C226F626A6563745C223A5C226576656E745C222C5C2269645C223A5C226576745F30316D62626D6870347030303034616E723472783567703867345C222C5C22747970655C223A5C2273746F72652E70726F766973696F6E65645C222C5C22637265617465645C223A313739383930383230352C5C22646174615C223A7B5C2269645C223A5C227374725F30316D62626D686B3833303030343335646A3073646B796A78675C222C5C226C6F636174696F6E5F69645C223A5C227374725F30316D62626D686B3833303030343335646A3073646B796A78675C222C5C226E616D655C223A5C22517561795C222C5C2273636F7065735C223A5B5C22776562686F6F6B733A726561645C222C5C22776562686F6F6B733A77726974655C222C5C226F72646572733A726561645C222C5C226F72646572733A77726974655C222C5C226C6F636174696F6E733A726561645C225D7D7D222C2274696D656F75745F6D73223A31353030307D');
CREATE TABLE routing (
    revision BIGINT NOT NULL
);
INSERT INTO "routing" VALUES(13);
CREATE TABLE sessions (
    id_hash    BLOB PRIMARY KEY,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "sessions" VALUES(X'69F78162108C0A49EB127B43900E467665D2DC30CDB4C61234320DAC5EEA754A','[{"identity":{"only":null,"session_epoch":0,"user_id":"usr_01mbbmhk7v00063zjyeg80046m"}},[2027,16,16,43,22,239309590,0,0,0]]',1800117802237);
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
INSERT INTO "tallies" VALUES(X'01A2D748CD1600004AED0FEF916EF27A','*','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1600004AED0FEF916EF27A','*','ever',0,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1600004AED0FEF916EF27A','*','hour',1798905600000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1600004AED0FEF916EF27A','order.paid','day',1798848000000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1600004AED0FEF916EF27A','order.paid','hour',1798905600000,1,0,0,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1A000055E251BA3C283AC0','*','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1A000055E251BA3C283AC0','*','ever',0,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1A000055E251BA3C283AC0','*','hour',1798905600000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1A000055E251BA3C283AC0','order.paid','day',1798848000000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1A000055E251BA3C283AC0','order.paid','hour',1798905600000,0,0,1,1,1);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','*','day',1798848000000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','*','ever',0,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','*','hour',1798905600000,0,2,0,2,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','order.notification','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','order.notification','hour',1798905600000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','webhook.test','day',1798848000000,0,1,0,1,0);
INSERT INTO "tallies" VALUES(X'01A2D748CD1E0000B6902A2F92C20D96','webhook.test','hour',1798905600000,0,1,0,1,0);
CREATE TABLE tally_log (
    id      INTEGER PRIMARY KEY,
    changes TEXT NOT NULL
);
INSERT INTO "tally_log" VALUES(1,'[["dws_01mbbmhp4e0000fttskq1wfj8j","store.provisioned",1798905600,[1,0,0,0,0]]]');
CREATE TABLE tickets (
    id         BLOB PRIMARY KEY,
    printer_id BLOB NOT NULL REFERENCES printers ON DELETE CASCADE,
    order_id   BLOB NOT NULL,
    is_void    BOOLEAN NOT NULL,
    state      TEXT NOT NULL DEFAULT 'queued',
    failures   BIGINT NOT NULL DEFAULT 0
) WITHOUT ROWID;
INSERT INTO "tickets" VALUES(X'01A2D748CD2E0000E68C31BDB5ED2B10',X'01A2D748CD110000767136B5E2F1F4E2',X'01A2D748CD2D0000383B8CB9A04A34B0',0,'queued',0);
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
INSERT INTO "users" VALUES(X'01A2D748CCFB000061FE5E74100010D4','owner@example.com',X'01A2D748CCD1000061E814AF0241F0F8','$argon2id$v=19$m=19456,t=2,p=1$khgo/e3jfbXLB95cr2jGJg$YQmt1oO6mn9mkfU6C4RgQu+7GHG5n6sL1YIvOXZkbYs',0,0);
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
