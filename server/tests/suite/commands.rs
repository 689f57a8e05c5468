//! The command line and its settings.

use std::{fs, os::unix::fs::PermissionsExt};

use accounts::SecretKey;

use crate::harness::*;

on_both_databases!(
    a_platform_key_is_printed_alone_before_or_beside_a_server,
    a_key_that_does_not_match_the_database_stops_start_up,
    making_a_key_first_leaves_the_catalogue_to_the_server,
    a_removed_operator_is_signed_out,
);
only_on!(
    Sqlite: a_second_server_on_one_file_is_refused,
    a_bad_setting_stops_start_up_with_its_name,
    the_data_folder_is_private_and_holds_no_secret_in_the_clear,
);
only_on!(Postgres: postgres_needs_a_secret_key);

async fn a_platform_key_is_printed_alone_before_or_beside_a_server(world: World) {
    let before = world.platform_key_from_command().await;
    let mut server = world.serve().await;
    assert!(server.line().await.contains("first operator"));
    for platform in [before, world.platform_key_from_command().await] {
        assert!(platform.key.starts_with("spk_") && !platform.key.contains(char::is_whitespace));
        platform.get("/apps").await.ok();
    }
}

async fn a_key_that_does_not_match_the_database_stops_start_up(mut world: World) {
    world.platform_key_from_command().await;
    world.set(&settings::SECRET_KEY, &SecretKey::generate().to_base64());
    world.spile(&["serve"]).await.failed_saying("SPILE_SECRET_KEY");
}

async fn postgres_needs_a_secret_key(mut world: World) {
    world.set(&settings::SECRET_KEY, "");
    world.spile(&["serve"]).await.failed_saying("SPILE_SECRET_KEY is required");
}

async fn a_second_server_on_one_file_is_refused(world: World) {
    let _first = world.serve().await;
    world.spile(&["serve"]).await.failed_saying("another Spile is serving");
    let by_url = ["serve", "--database-url", &world.database.url];
    world.spile(&by_url).await.failed_saying("another Spile is serving");
    assert_eq!(world.visitor().get("/readyz").await.status, 200);
}

async fn a_bad_setting_stops_start_up_with_its_name(mut world: World) {
    let taken = Receiver::answering(Reply::Status(200)).await.address.to_string();
    for (flag, value, words) in [
        ("--listen", "8080", "SPILE_LISTEN: expected an address and a port"),
        ("--listen", &taken, "SPILE_LISTEN: cannot listen"),
        ("--public-url", "example.test", "SPILE_PUBLIC_URL: expected a URL"),
        ("--database-url", "spile.db", "SPILE_DATABASE_URL: expected postgres://"),
        ("--database-url", "sqlite:///dev/null/spile.db", "SPILE_DATABASE_URL: cannot make the folder"),
        ("--allow-targets", "127.0.0.1/33", "SPILE_ALLOW_TARGETS: expected CIDR"),
        ("--extra-ca-file", "absent.pem", "SPILE_EXTRA_CA_FILE: cannot read"),
        ("--default-profile", "oak", "SPILE_DEFAULT_PROFILE: "),
        ("--catalog", "absent.json", "SPILE_CATALOG: expected restaurant"),
        ("--retry-schedule", "10s,soon", "SPILE_RETRY_SCHEDULE: expected a length of time"),
        ("--attempt-timeout", "0s", "SPILE_ATTEMPT_TIMEOUT: expected a length of time"),
        ("--retention", "29d", "SPILE_RETENTION: expected at least 30d"),
        ("--egress-proxy", "proxy:3128", "SPILE_EGRESS_PROXY: expected a URL"),
        ("--trusted-proxies", "all", "SPILE_TRUSTED_PROXIES: expected CIDR"),
        ("--login-url", "/login", "SPILE_LOGIN_URL: expected a URL"),
        ("--brand-color", "red;}", "SPILE_BRAND_COLOR: expected a colour"),
        ("--brand-logo", "absent.png", "SPILE_BRAND_LOGO: cannot read"),
        ("--log", "verbose", "SPILE_LOG: expected a level"),
        ("--log-format", "xml", "SPILE_LOG_FORMAT: "),
    ] {
        world.spile(&["serve", flag, value]).await.failed_saying(words);
    }
    world.set(&settings::SECRET_KEY, "too-short-a-secret");
    let ended = world.spile(&["serve"]).await;
    assert!(!ended.stderr.contains("too-short-a-secret"));
    ended.failed_saying("SPILE_SECRET_KEY: ");
}

async fn the_data_folder_is_private_and_holds_no_secret_in_the_clear(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    world.stop().await;

    let folder = world.folder.join("data");
    assert_eq!(fs::metadata(&folder).unwrap().permissions().mode() & 0o077, 0);
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    let stored = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(stored.contains(&receiver.url()));
    for secret in [&platform.key, &partner.key, &endpoint.secret] {
        assert!(!stored.contains(secret));
    }
}

async fn making_a_key_first_leaves_the_catalogue_to_the_server(mut world: World) {
    let platform = world.platform_key_from_command().await;
    world.set(&settings::CATALOG, "none");
    world.restart().await;
    assert!(platform.list("/event_types").await.is_empty());
}

async fn a_removed_operator_is_signed_out(mut world: World) {
    world.start().await;
    let (leaver, stayer) = (world.operator("a@example.com").await, world.operator("b@example.com").await);
    world.spile(&["user", "remove-operator", "A@example.com"]).await.printed();
    assert!(!leaver.is_signed_in().await && stayer.is_signed_in().await);
    leaver.sign_in("a@example.com", PASSWORD).await.refused(401, "UNAUTHORIZED");
    world.spile(&["user", "remove-operator", "a@example.com"]).await.failed_saying("no such operator");
}
