//! Seeded mutations of good input, for each parser of Spile's own. None may panic or pass as genuine.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::harness::*;

on_both_databases!(mutated_urls_cursors_and_tokens_are_refused_or_harmless);

const PIECES: &[&str] = &[
    "",
    " ",
    "\0",
    "\n",
    "é",
    "\u{202e}",
    "😀",
    ".",
    "..",
    ",",
    ":",
    "/",
    "//",
    "\\",
    "@",
    "%",
    "%00",
    "#",
    "?",
    "[",
    "]",
    "::",
    "-",
    "=",
    "'",
    "\"",
    "0",
    "9",
    "0x",
    "A",
    "_",
    "18446744073709551616",
    "999999999999999999",
    "1e400",
    "y",
    "ns",
    "xn--",
];

/// Each differs from `good`.
fn mutations(good: &str, count: usize) -> Vec<String> {
    let mut random = StdRng::seed_from_u64(count as u64);
    let mut mutate = || {
        let mut text: Vec<char> = good.chars().collect();
        for _ in 0..random.random_range(1..=3) {
            let from = random.random_range(0..=text.len());
            let to = text.len().min(from + *[0, 0, 1, 3, 1000].choose(&mut random).unwrap());
            text.splice(from..to, PIECES.choose(&mut random).unwrap().chars());
        }
        String::from_iter(text)
    };
    (0..count).map(|_| mutate()).filter(|text| text.trim() != good).collect()
}

#[test]
fn mutated_settings_ids_and_times_are_read_or_refused() {
    type Parser = fn(&str) -> bool;
    let parsers: [(&str, Parser); 8] = [
        ("500ms,1h 30m,30d", |text| settings::list(settings::duration)(text).is_ok()),
        ("10.0.0.0/8,::1", |text| settings::list(settings::range)(text).is_ok()),
        ("AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=", |text| text.parse::<accounts::SecretKey>().is_ok()),
        ("postgres://user:word@host:5432/name?sslmode=require", |text| text.parse::<db::Location>().is_ok()),
        ("sqlite://data/spile.db?mode=rwc", |text| text.parse::<db::Location>().is_ok()),
        ("app_01jm8z5x7r0004hq2v9e6kbw3c/live", |text| text.parse::<model::Workspace>().is_ok()),
        ("2026-09-19T05:20:00.123+09:00", |text| text.parse::<model::Time>().is_ok()),
        ("1789795200", |text| text.parse::<model::Time>().is_ok_and(|time| time.utc().timestamp() == time.seconds())),
    ];
    for (good, parses) in parsers {
        assert!(parses(good), "{good}");
        assert!(mutations(good, 20_000).iter().filter(|text| !parses(text)).count() > 1000, "{good}");
    }
}

async fn mutated_urls_cursors_and_tokens_are_refused_or_harmless(mut world: World) {
    let platform = world.start().await;
    // Nothing is ever published to this app, so none of its URLs is dialled.
    let unused = platform.partner().await;
    let endpoint = unused.subscribe("https://host.test/", &["*"]).await;
    for url in
        ["https://host.test:443/a?b=c", "https://[2001:db8::1]:8443/"].into_iter().flat_map(|url| mutations(url, 150))
    {
        let answer = endpoint.change(json!({"notification_url": url})).await;
        assert!([200, 400].contains(&answer.status), "{url:?}: {answer:?}");
    }

    let partner = platform.partner().await;
    let event = partner.publish_many("order.paid", 30).await.remove(0);
    let (_, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let member = world.member(&partner, "member@example.com", "owner").await;
    let page = async |cursor: &str| member.call("load_events", json!({"limit": "25", "cursor": cursor})).await;
    let first = member.call("load_events", json!({"limit": "25"})).await.ok();
    let cursor = first.pointer("/list/Ok/cursor").and_then(Value::as_str).unwrap_or_else(|| panic!("{first}"));
    assert!(page(cursor).await.ok()["list"]["Ok"].is_object());
    for cursor in mutations(cursor, 150).iter().filter(|cursor| !cursor.is_empty()) {
        assert!(page(cursor).await.ok()["list"]["Err"].is_object(), "{cursor:?}");
    }
    for token in mutations(&member.confirmation(&event).await, 150) {
        let answer = member.confirm(&event, &token).await;
        assert!(answer.status < 500, "{token:?}: {answer:?}");
    }
    assert_eq!(receiver.count(), 0);
    let link = partner.link("sign_in_links", "new@example.com", "owner").await.text("url");
    for token in mutations(token_of(&link), 100) {
        world.browser().call("redeem_link", json!({"token": token})).await.refused(410, "EXPIRED");
    }
}
