//! What holds for every page and form: metadata only, markup as text, and the protective headers.

use super::stage::{OPERATOR, Stage};
use crate::harness::*;

on_both_databases!(
    every_page_is_private_holds_no_marker_and_shows_markup_as_text,
    an_asset_comes_in_the_best_encoding_that_is_asked_for,
    a_post_from_another_site_is_refused,
    without_script_a_new_secret_is_shown_once_and_never_in_a_url,
);

const MARKUP: &str = "</script><blink>\"'";

async fn every_page_is_private_holds_no_marker_and_shows_markup_as_text(mut world: World) {
    let platform = world.start().await;
    let (stage, operator) = (Stage::set(&world, &platform).await, world.operator(OPERATOR).await);
    let partner = &stage.partner;
    let owner = world.member(partner, "owner@example.com", "owner").await;
    let stranger = world.member(&platform.partner().await, "stranger@example.com", "owner").await;
    let [organization, endpoint, event, delivery, location, order, app] =
        ["organization", "endpoint", "event", "delivery", "location", "order", "app"]
            .map(|name| stage.names.text(name));
    partner.change_app(json!({"name": MARKUP})).await;
    let url = format!("{}?{MARKUP}", stage.receiver.url());
    let edit = json!({"id": endpoint, "notification_url": url, "description": MARKUP, "event_types[0]": "*"});
    owner.call("edit_endpoint", with(edit, json!({"headers[keep][]": "AUTHORIZATION"}))).await.ok();
    owner.call("create_key", json!({"name": MARKUP})).await.ok();
    operator.call("create_organization", json!({"name": MARKUP})).await.ok();
    platform.patch(&format!("/locations/{location}"), json!({"name": format!("</title>{MARKUP}")})).await.ok();
    let menu = json!({"items": [{"id": MARKUP, "name": MARKUP, "price": 1}]});
    platform.put(&format!("/locations/{location}/menu"), menu).await.ok();
    owner.call("add_printer", json!({"location": location, "name": MARKUP})).await.ok();

    let of_the_app = [
        "/webhooks/endpoints",
        "/webhooks/endpoints?dialog=create",
        &format!("/webhooks/endpoints?dialog=edit&id={endpoint}"),
        &format!("/webhooks/endpoints?dialog=delete&id={endpoint}"),
        &format!("/webhooks/endpoints?dialog=recover&id={endpoint}"),
        &format!("/webhooks/endpoints?dialog=rotate&id={endpoint}"),
        "/webhooks/deliveries",
        &format!("/webhooks/deliveries?dialog=delivery&id={delivery}"),
        "/webhooks/events",
        &format!("/webhooks/events/{event}"),
        "/webhooks/guide",
        "/keys",
        "/test-orders",
        "/test-orders?dialog=create",
        &format!("/orders/{order}"),
    ];
    let of_the_organization = ["members", "audit"].map(|page| format!("/organizations/{organization}/{page}"));
    let of_the_location = ["", "?dialog=grant", &format!("?dialog=consent&id={app}"), "?dialog=add-printer"]
        .map(|dialog| format!("/locations/{location}/settings/integrations{dialog}"));
    let of_members = [&of_the_app.map(|path| partner.page(path))[..], &of_the_organization, &of_the_location].concat();
    let of_operators = ["", "/organizations", "/apps", "/locations", "/event-types", "/keys", "/audit"]
        .map(|page| format!("/admin{page}"));
    let of_anyone = ["/developers", "/account", "/locations"].map(String::from);

    let mut showing_markup = 0;
    for (reader, paths) in [(&owner, &of_members[..]), (&owner, &of_anyone), (&operator, &of_operators)] {
        for path in paths {
            let page = reader.page(path).await;
            assert_eq!((page.status, page.header("cache-control")), (200, "no-store"), "{path}");
            let policy = page.header("content-security-policy");
            assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors 'none'"), "{path}");
            assert!(!policy.contains("'unsafe-"), "{policy}");
            assert!(!page.text.contains("<blink"), "{page:?}");
            showing_markup += usize::from(page.text.contains("&lt;blink&gt;"));
            stage.assert_no_marker_in(&page);
        }
    }
    let search = owner.page("/search?q=%3Cblink%3E").await;
    assert!(search.status == 404 && !search.text.contains("<blink"), "{search:?}");
    assert!(showing_markup >= of_the_app.len(), "only {showing_markup} pages show the markup at all");
    for path in of_members.iter().chain(&of_operators) {
        let (foreign, signed_out) = (stranger.page(path).await, world.browser().page(path).await);
        assert_eq!((foreign.status, signed_out.status), (404, 303), "{path}");
        assert!(signed_out.header("location").starts_with("/sign-in"), "{path}");
        assert!(!foreign.text.contains("blink") && !signed_out.text.contains("blink"), "{path}");
    }
}

async fn an_asset_comes_in_the_best_encoding_that_is_asked_for(mut world: World) {
    world.start().await;
    let page = world.browser().page("/sign-in").await.text;
    let path = page.split('"').find(|part| part.ends_with("/console.css")).unwrap();
    let fetch = async |accepted| world.visitor().with_header("accept-encoding", accepted).get(path).await;
    let (plain, gzip, brotli) = (fetch("identity").await, fetch("gzip, deflate").await, fetch("gzip, br").await);
    assert_eq!([&plain, &gzip, &brotli].map(|asset| asset.header("content-encoding")), ["", "gzip", "br"]);
    assert!(plain.text.contains(":root") && gzip.text.starts_with('\x1f'));
}

async fn a_post_from_another_site_is_refused(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, receiver) = partner.endpoint_answering(Reply::Status(200)).await;
    let member = world.member(&partner, "developer@example.com", "developer").await;
    let test = async |name, value| member.with_header(name, value).call("send_test", json!({"id": endpoint.id})).await;
    for (name, value) in [
        ("origin", "https://elsewhere.example"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        assert_eq!(test(name, value).await.status, 403, "{name}: {value}");
    }
    assert_eq!(receiver.count(), 0);
    test("sec-fetch-site", "same-origin").await.ok();
    assert_eq!(receiver.count(), 1);
}

async fn without_script_a_new_secret_is_shown_once_and_never_in_a_url(mut world: World) {
    let partner = world.start().await.partner().await;
    let (member, keys) = (world.member(&partner, "developer@example.com", "developer").await, partner.page("/keys"));
    let posted = member.without_script(&keys).call("create_key", json!({"name": "Another"})).await;
    assert_eq!((posted.status, posted.header("location")), (303, &*keys));
    let stored = world.database.count("sessions WHERE data LIKE '%result%' AND data NOT LIKE '%mpk_test_%'").await;
    assert_eq!(stored, 1);

    let page = member.page(&keys).await.text;
    let words = page.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let secret = words.filter(|word| word.starts_with("mpk_test_")).max_by_key(|word| word.len()).unwrap();
    partner.with_key(secret).get("/me").await.ok();
    assert!(!member.page(&keys).await.text.contains(secret));

    for elsewhere in ["//elsewhere.example", "https://elsewhere.example", "/\\elsewhere.example"] {
        let posted = member.without_script(&keys).call("create_key", json!({"_then": elsewhere})).await;
        assert_eq!(posted.header("location"), keys);
    }
}
