//! Signing in and out, the throttle on guesses, and changing and resetting a password.

use std::time::Duration;

use crate::harness::*;

on_both_databases!(
    signing_in_and_out_renews_the_session_id,
    ten_wrong_guesses_stop_an_address_whether_or_not_it_has_an_account,
    a_password_that_opens_a_later_account_counts_as_a_wrong_guess,
    a_new_password_ends_other_sessions,
    a_reset_by_mail_or_by_command_is_good_once_and_ends_every_session,
);
only_on!(Sqlite: the_throttle_on_a_client_believes_only_trusted_proxies);

const EMAIL: &str = "member@example.com";
const NEW_PASSWORD: &str = "another long password";

async fn signing_in_and_out_renews_the_session_id(mut world: World) {
    world.start().await;
    world.operator(EMAIL).await;
    let browser = world.browser();
    // A refused form gives a session to someone who is signed out.
    assert_eq!(browser.without_script("/sign-in").sign_in(EMAIL, NEW_PASSWORD).await.status, 303);
    let page = browser.copy().page("/sign-in").await;
    assert!(page.text.contains(EMAIL) && !page.text.contains(NEW_PASSWORD));
    let known_beforehand = browser.copy();
    assert!(!known_beforehand.cookie().is_empty());

    let form = json!({"email": " Member@Example.com ", "password": PASSWORD, "next": "//elsewhere.example"});
    assert_eq!(browser.call("sign_in", form).await.ok()["goto"], "/admin");
    assert!(!known_beforehand.is_signed_in().await);
    world.restart().await;
    let copy = browser.copy();
    assert!(copy.is_signed_in().await);
    browser.call("sign_out", json!({})).await.ok();
    assert!(!browser.is_signed_in().await && !copy.is_signed_in().await);
}

async fn ten_wrong_guesses_stop_an_address_whether_or_not_it_has_an_account(mut world: World) {
    world.start().await;
    world.operator(EMAIL).await;
    world.clock.stop();
    let browser = world.browser();
    let guess = async |status, code| {
        let (known, unknown) =
            tokio::join!(browser.sign_in(EMAIL, "wrong"), browser.sign_in("unknown@example.com", "wrong"));
        assert_eq!(known.refused(status, code).text, unknown.text);
    };
    for _ in 0..9 {
        guess(401, "UNAUTHORIZED").await;
    }
    world.browser().sign_in(EMAIL, PASSWORD).await.ok();
    guess(401, "UNAUTHORIZED").await;
    guess(429, "RATE_LIMITED").await;
    world.clock.advance(Duration::from_secs(5 * 60 - 1));
    browser.sign_in(&EMAIL.to_uppercase(), PASSWORD).await.refused(429, "RATE_LIMITED");
    world.clock.advance(Duration::from_secs(2));
    browser.sign_in(EMAIL, PASSWORD).await.ok();
}

async fn a_password_that_opens_a_later_account_counts_as_a_wrong_guess(mut world: World) {
    let partner = world.start().await.partner().await;
    let claimant = world.browser();
    claimant.redeem(&partner.link("invitations", EMAIL, "viewer").await.text("url"), NEW_PASSWORD).await.ok();
    world.operator(EMAIL).await;
    world.clock.stop();
    for _ in 0..10 {
        claimant.sign_in(EMAIL, NEW_PASSWORD).await.ok();
    }
    claimant.sign_in(EMAIL, NEW_PASSWORD).await.refused(429, "RATE_LIMITED");
}

async fn a_new_password_ends_other_sessions(mut world: World) {
    world.start().await;
    let (here, elsewhere) = (world.operator(EMAIL).await, world.browser());
    elsewhere.sign_in(EMAIL, PASSWORD).await.ok();
    let copy = here.copy();
    let change = async |current| {
        here.call("change_password", json!({"current_password": current, "new_password": NEW_PASSWORD})).await
    };
    change("wrong").await.invalid("current_password", "INVALID");
    assert!(elsewhere.is_signed_in().await);
    change(PASSWORD).await.ok();
    assert!(here.is_signed_in().await && !elsewhere.is_signed_in().await && !copy.is_signed_in().await);
    elsewhere.sign_in(EMAIL, PASSWORD).await.refused(401, "UNAUTHORIZED");
    elsewhere.sign_in(EMAIL, NEW_PASSWORD).await.ok();
}

async fn a_reset_by_mail_or_by_command_is_good_once_and_ends_every_session(mut world: World) {
    let mailbox = world.mailbox().await;
    world.start().await;
    let (old, browser) = (world.operator(EMAIL).await, world.browser());
    let ask = async |email| world.browser().call("request_reset", json!({"email": email})).await.ok();
    let by_command = async |email| world.spile(&["user", "reset-link", email]).await;
    assert_eq!(ask("unknown@example.com").await, ask(EMAIL).await);
    let (mailed, outdone) = (mailbox.link_for(EMAIL).await, by_command(EMAIL).await.printed());
    assert!(old.is_signed_in().await);
    browser.redeem(&mailed, NEW_PASSWORD).await.ok();
    assert!(browser.is_signed_in().await && !old.is_signed_in().await);
    for spent in [mailed, outdone] {
        old.redeem(&spent, PASSWORD).await.refused(410, "EXPIRED");
    }
    old.sign_in(EMAIL, PASSWORD).await.refused(401, "UNAUTHORIZED");

    by_command("unknown@example.com").await.failed_saying("no account");
    old.redeem(&by_command(EMAIL).await.printed(), PASSWORD).await.ok();
    assert!(!browser.is_signed_in().await);
    browser.sign_in(EMAIL, PASSWORD).await.ok();

    ask(EMAIL).await;
    let late = mailbox.link_for(EMAIL).await;
    world.clock.advance(Duration::from_secs(3601));
    old.redeem(&late, NEW_PASSWORD).await.refused(410, "EXPIRED");
    assert!(mailbox.is_empty());
}

async fn the_throttle_on_a_client_believes_only_trusted_proxies(mut world: World) {
    world.start().await;
    world.clock.stop();
    let browser = world.browser();
    let guess = async |forwarded_for: &str| {
        let email = format!("{}@example.com", rand::random::<u64>());
        browser.with_header("x-forwarded-for", forwarded_for).sign_in(&email, "wrong").await.status
    };
    for number in 0..50 {
        assert_eq!(guess(&format!("192.0.2.{number}")).await, 401);
    }
    assert_eq!(guess("192.0.2.200").await, 429);

    // 127.0.0.1 has now used up its guesses. The other addresses only ever appear in the header.
    world.set(&settings::TRUSTED_PROXIES, "127.0.0.1/32");
    world.restart().await;
    assert_eq!(guess("192.0.2.200").await, 401);
    assert_eq!(guess("127.0.0.1, 192.0.2.200").await, 401);
    assert_eq!(guess("unknown").await, 429);
    assert_eq!(guess("192.0.2.200, unknown").await, 429);
    assert_eq!(guess("192.0.2.200, 127.0.0.1").await, 401);
}
