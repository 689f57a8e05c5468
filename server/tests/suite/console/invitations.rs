//! Becoming a member by a link, and ceasing to be one.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    a_mailed_invitation_makes_a_verified_account_once_within_7_days,
    a_shown_invitation_neither_reaches_nor_locks_out_the_real_owner,
    an_invitation_never_opens_an_account_that_exists,
    a_sign_in_link_opens_one_organization_for_10_minutes,
    a_change_of_role_or_a_removal_holds_at_once,
    a_removed_unverified_member_can_be_invited_afresh,
    the_first_operator_comes_by_a_printed_link,
);

const EMAIL: &str = "invited@example.com";
const OTHER_PASSWORD: &str = "another long password";

async fn invite(world: &World, to: &Partner, email: &str) -> Answer {
    let owner = world.member(to, "owner@example.com", "owner").await;
    owner
        .call("invite_member", json!({"organization": to.organization().await, "email": email, "role": "viewer"}))
        .await
}

async fn members_page(member: &Browser, of: &Partner) -> Value {
    member.call("load_members", json!({"organization": of.organization().await})).await.ok()
}

async fn is_verified(member: &Browser, of: &Partner) -> bool {
    let page = members_page(member, of).await;
    page.items("members").iter().find(|member| member["id"] == page["me"]).unwrap()["verified"] == true
}

async fn a_mailed_invitation_makes_a_verified_account_once_within_7_days(mut world: World) {
    let mailbox = world.mailbox().await;
    let partner = world.start().await.partner().await;
    world.clock.stop();
    assert_eq!(invite(&world, &partner, EMAIL).await.ok()["detail"], Value::Null);
    let link = mailbox.link_for(EMAIL).await;
    invite(&world, &partner, "late@example.com").await.ok();
    let late = mailbox.link_for("late@example.com").await;
    invite(&world, &partner, "nobody@example.com").await.refused(503, "UNAVAILABLE");

    world.clock.advance(Duration::from_secs(7 * 86_400 - 1));
    let browser = world.browser();
    assert_eq!(browser.page(&format!("/links/{}", token_of(&link))).await.status, 200);
    browser.redeem(&link, "1234567").await.invalid("password", "INVALID");
    browser.redeem(&link, "12345678").await.ok();
    assert!(is_verified(&browser, &partner).await);
    assert_eq!(members_page(&browser, &partner).await.items("invitations").len(), 1);
    world.browser().redeem(&link, PASSWORD).await.refused(410, "EXPIRED");
    world.clock.advance(Duration::from_secs(2));
    world.browser().redeem(&late, PASSWORD).await.refused(410, "EXPIRED");
}

async fn a_shown_invitation_neither_reaches_nor_locks_out_the_real_owner(mut world: World) {
    let platform = world.start().await;
    let (claiming, real) = (platform.partner().await, platform.partner().await);
    let (claimant, owner) = (world.browser(), world.browser());
    claimant.redeem(&invite(&world, &claiming, EMAIL).await.ok()["detail"].text("secret"), OTHER_PASSWORD).await.ok();
    assert!(!is_verified(&claimant, &claiming).await);

    let mailbox = world.mailbox().await;
    world.restart().await;
    invite(&world, &real, EMAIL).await.ok();
    owner.redeem(&mailbox.link_for(EMAIL).await, PASSWORD).await.ok();
    assert!(is_verified(&owner, &real).await);
    for (browser, password, own, foreign) in
        [(claimant, OTHER_PASSWORD, &claiming, &real), (owner, PASSWORD, &real, &claiming)]
    {
        assert!(!browser.opens(foreign).await);
        browser.sign_in(EMAIL, password).await.ok();
        assert!(browser.opens(own).await && !browser.opens(foreign).await);
    }
}

async fn an_invitation_never_opens_an_account_that_exists(mut world: World) {
    let mailbox = world.mailbox().await;
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let (account, visitor) = (world.account(EMAIL).await, world.browser());
    invite(&world, &partner, EMAIL).await.ok();
    let link = mailbox.link_for(EMAIL).await;
    assert!(!account.opens(&partner).await);
    visitor.redeem(&link, OTHER_PASSWORD).await.refused(409, "CONFLICT");
    assert!(!visitor.is_signed_in().await);
    visitor.sign_in(EMAIL, OTHER_PASSWORD).await.refused(401, "UNAUTHORIZED");
    account.redeem(&link, OTHER_PASSWORD).await.ok();
    visitor.sign_in(EMAIL, PASSWORD).await.ok();
    assert!(visitor.opens(&partner).await);

    // Someone signed in redeems into the account in use, whatever address the link names.
    let shown = async || other.link("invitations", "alias@example.com", "viewer").await.text("url");
    account.redeem(&shown().await, "").await.ok();
    assert!(visitor.opens(&other).await);
    assert_eq!(world.database.count("users WHERE email = 'alias@example.com'").await, 0);

    // An organization has one unverified account for an address.
    world.browser().redeem(&shown().await, PASSWORD).await.ok();
    world.browser().redeem(&shown().await, OTHER_PASSWORD).await.refused(409, "CONFLICT");
}

async fn a_sign_in_link_opens_one_organization_for_10_minutes(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let account = world.account(EMAIL).await;
    world.member(&other, EMAIL, "owner").await;
    world.clock.stop();
    let link = async || partner.link("sign_in_links", EMAIL, "viewer").await.text("url");
    let (link, late, confined) = (link().await, link().await, world.browser());
    world.clock.advance(Duration::from_secs(10 * 60 - 1));
    confined.redeem(&link, "").await.ok();
    world.browser().redeem(&link, "").await.refused(410, "EXPIRED");
    world.clock.advance(Duration::from_secs(2));
    world.browser().redeem(&late, "").await.refused(410, "EXPIRED");

    assert!(account.opens(&partner).await && account.opens(&other).await);
    assert!(confined.opens(&partner).await && !confined.opens(&other).await);
    confined.call("load_queue_health", json!({})).await.refused(404, "NOT_FOUND");
    let lesser = other.link("invitations", EMAIL, "viewer").await.text("url");
    confined.redeem(&lesser, "").await.refused(409, "CONFLICT");
    assert!(!confined.opens(&other).await);
}

async fn a_change_of_role_or_a_removal_holds_at_once(mut world: World) {
    let partner = world.start().await.partner().await;
    let organization = partner.organization().await;
    let leaver = world.member(&partner, "owner@example.com", "owner").await;
    let who = json!({"organization": organization, "id": partner.member_id("owner@example.com").await});
    leaver.call("remove_member", who.clone()).await.refused(409, "CONFLICT");
    let way_back = invite(&world, &partner, EMAIL).await.ok()["detail"].text("secret");

    let successor = world.member(&partner, "successor@example.com", "owner").await;
    leaver.call("create_key", json!({})).await.ok();
    successor.call("change_role", with(who.clone(), json!({"role": "viewer"}))).await.ok();
    leaver.call("create_key", json!({})).await.refused(403, "FORBIDDEN");
    assert!(leaver.opens(&partner).await);
    successor.call("remove_member", who).await.ok();
    assert!(!leaver.opens(&partner).await);
    world.browser().redeem(&way_back, PASSWORD).await.refused(410, "EXPIRED");

    let invitation = partner.link("invitations", EMAIL, "viewer").await;
    successor.call("revoke_invitation", json!({"organization": organization, "id": invitation["id"]})).await.ok();
    world.browser().redeem(&invitation.text("url"), PASSWORD).await.refused(410, "EXPIRED");
}

async fn a_removed_unverified_member_can_be_invited_afresh(mut world: World) {
    let partner = world.start().await.partner().await;
    let shown = async || invite(&world, &partner, EMAIL).await.ok()["detail"].text("secret");
    let (removed, newcomer) = (world.browser(), world.browser());
    removed.redeem(&shown().await, PASSWORD).await.ok();
    let reset = world.spile(&["user", "reset-link", EMAIL]).await.printed();
    let who = json!({"organization": partner.organization().await, "id": partner.member_id(EMAIL).await});
    world.member(&partner, "owner@example.com", "owner").await.call("remove_member", who).await.ok();

    newcomer.redeem(&shown().await, OTHER_PASSWORD).await.ok();
    assert!(newcomer.opens(&partner).await && !removed.opens(&partner).await);
    removed.redeem(&reset, PASSWORD).await.refused(410, "EXPIRED");
    removed.sign_in(EMAIL, PASSWORD).await.refused(401, "UNAUTHORIZED");
}

async fn the_first_operator_comes_by_a_printed_link(mut world: World) {
    world.set(&settings::PUBLIC_URL, "https://hooks.example.com");
    let mut server = world.serve().await;
    assert!(server.line().await.contains("first operator"));
    let first = server.line().await;
    assert!(first.starts_with("https://hooks.example.com/links/"), "{first}");
    let command = async || world.spile(&["user", "operator-link"]).await.printed();
    let follow = async |link: &str, email: &str| {
        let browser = world.browser();
        let fields = json!({"token": token_of(link), "email": email, "password": PASSWORD});
        (browser.call("redeem_link", fields).await, browser.page("/admin").await.status)
    };
    let left_in_a_log = command().await;
    let (redeemed, admin) = follow(&first, "first@example.com").await;
    assert_eq!(admin, 200);
    for part in ["__Host-", "Secure", "HttpOnly", "SameSite=Lax"] {
        assert!(redeemed.header("set-cookie").contains(part), "{redeemed:?}");
    }
    for spent in [first, left_in_a_log] {
        follow(&spent, "second@example.com").await.0.refused(410, "EXPIRED");
    }
    assert_eq!(follow(&command().await, "second@example.com").await.1, 200);
}
