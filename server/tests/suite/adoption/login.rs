//! A platform's own login: where links land, where the signed-out go, and removing a member.

use crate::harness::*;

on_both_databases!(
    a_link_lands_on_a_local_page,
    the_signed_out_go_to_the_login_and_operators_do_not,
    a_removed_member_is_out_at_once,
    a_reset_is_no_way_around_the_login
);

async fn a_link_lands_on_a_local_page(mut world: World) {
    let platform = world.start().await;
    platform.post("/organizations", json!({"name": "Own", "external_id": "c1"})).await.created();
    let app = json!({"name": "Own", "external_id": "c1", "organization_id": "c1", "scopes": ALL_SCOPES});
    let app = platform.post("/apps", app).await.created().text("id");
    let link = async |next| {
        platform
            .post("/organizations/c1/sign_in_links", json!({"email": "a@example.com", "role": "viewer", "next": next}))
            .await
    };
    for elsewhere in ["https://other.test/", "//other.test", "/\\other.test", "developers", "/a\r\nb"] {
        link(elsewhere).await.invalid("next", "INVALID");
    }
    let url = link("/developers/c1/live/webhooks/events?range=7d").await.created().text("url");
    let (browser, links) = (world.browser(), "/organizations/c1/sign_in_links");
    let listed = platform.list(links).await.remove(0);
    assert_eq!(platform.get(&format!("{links}/{}", listed.text("id"))).await.ok(), listed);
    let landing = browser.redeem(&url, "").await.ok().text("goto");
    platform.get(&format!("{links}/{}", listed.text("id"))).await.refused(404, "NOT_FOUND");
    assert_eq!(landing, format!("/developers/{app}/live/webhooks/events?range=7d"));
    assert_eq!(browser.page(&landing).await.status, 200);

    let by_external_id = "/developers/c1/live/webhooks/events?range=7d";
    assert_eq!(browser.page(by_external_id).await.header("location"), landing);
    assert!(
        world.browser().page(by_external_id).await.header("location").starts_with("/sign-in?next=%2Fdevelopers%2Fc1")
    );
    let stranger = world.member(&platform.partner().await, "b@example.com", "owner").await.page(by_external_id).await;
    assert!(stranger.status == 404 && !stranger.text.contains(&app));
}

async fn the_signed_out_go_to_the_login_and_operators_do_not(mut world: World) {
    world.set(&settings::LOGIN_URL, "https://own.test/login?from=hooks");
    world.start().await;
    for (page, sent_to) in [
        ("/", "https://own.test/login?from=hooks"),
        ("/developers?a=b", "https://own.test/login?from=hooks&next=%2Fdevelopers%3Fa%3Db"),
        ("/admin/apps", "/sign-in?next=%2Fadmin%2Fapps"),
    ] {
        assert_eq!(world.browser().page(page).await.header("location"), sent_to);
    }
    let page = world.browser().page("/sign-in").await;
    assert!(page.text.contains("Password") && page.text.contains(r#"href="https://own.test/login?from=hooks""#));
}

async fn a_removed_member_is_out_at_once(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let (here, elsewhere) =
        (world.member(&partner, "a@example.com", "owner").await, world.member(&other, "a@example.com", "owner").await);
    let (invited, unspent) =
        (world.browser(), partner.link("sign_in_links", "a@example.com", "owner").await.text("url"));
    invited.redeem(&partner.link("invitations", "a@example.com", "viewer").await.text("url"), PASSWORD).await.ok();

    let path = format!("/organizations/{}/members/A%40Example.com", partner.organization().await);
    platform.delete(&path).await.ok().assert_has(json!({"id": "a@example.com", "deleted": true}));
    assert!(!here.opens(&partner).await && !invited.opens(&partner).await && elsewhere.opens(&other).await);
    world.browser().redeem(&unspent, "").await.refused(410, "EXPIRED");
    platform.delete(&path).await.refused(404, "NOT_FOUND");
}

async fn a_reset_is_no_way_around_the_login(mut world: World) {
    world.set(&settings::LOGIN_URL, "https://own.test/login");
    let mailbox = world.mailbox().await;
    let partner = world.start().await.partner().await;
    world.member(&partner, "guest@example.com", "owner").await;
    world.operator("operator@example.com").await;
    for email in ["guest@example.com", "operator@example.com"] {
        world.browser().call("request_reset", json!({"email": email})).await.ok();
    }
    assert_eq!(mailbox.next().await.0, "operator@example.com");
    a_quiet_moment().await;
    assert!(mailbox.is_empty());
}
