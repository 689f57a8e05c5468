//! Calls every server function as every kind of caller. No answer may hold a planted marker.

use super::{
    functions::{FUNCTIONS, Needs},
    stage::{OPERATOR, Stage},
};
use crate::harness::*;

on_both_databases!(
    someone_signed_out_can_only_come_in,
    another_organization_finds_nothing,
    each_role_can_do_what_it_may_and_no_more,
    a_suspended_app_can_be_read_and_stopped,
    an_app_needs_the_scope_whoever_asks,
    an_operator_administers_and_opens_apps_and_is_no_member,
);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Caller {
    SignedOut,
    /// The owner of another organization.
    Stranger,
    Operator,
    Member(&'static str),
    OwnerOfSuspended,
    OwnerWithScopes(&'static [&'static str]),
}

use Caller::*;

/// The code that the caller is refused with, if any.
fn refusal(needs: Needs, caller: Caller) -> Option<&'static str> {
    match (needs, caller) {
        (Needs::Nothing, _) => None,
        (_, SignedOut) => Some("UNAUTHORIZED"),
        (Needs::SignIn, _)
        | (Needs::Password | Needs::Operator | Needs::AnyOrderScope | Needs::App { .. }, Operator)
        | (Needs::AnySeat, Stranger) => None,
        (Needs::Password, _) => Some("FORBIDDEN"),
        (Needs::Operator, _) | (Needs::AnyOrderScope, OwnerWithScopes([])) | (_, Stranger | Operator) => {
            Some("NOT_FOUND")
        }
        (Needs::Owner, Member("viewer" | "developer")) => Some("FORBIDDEN"),
        (Needs::App { developer: true, .. } | Needs::Merchant, Member("viewer")) => Some("FORBIDDEN"),
        (Needs::App { while_suspended: false, .. }, OwnerOfSuspended) => Some("APP_SUSPENDED"),
        (Needs::App { scope: Some(scope), .. }, OwnerWithScopes(held)) if !held.contains(&scope) => {
            Some("INSUFFICIENT_SCOPE")
        }
        _ => None,
    }
}

async fn call_everything_as(callers: &[Caller], mut world: World) {
    world.set(&settings::RETRY_SCHEDULE, "1h");
    world.mailbox().await;
    let platform = world.start().await;
    world.operator(OPERATOR).await;
    let elsewhere = platform.partner().await;
    for &caller in callers {
        let stage = Stage::set(&world, &platform).await;
        match caller {
            OwnerOfSuspended => stage.partner.change_app(json!({"status": "suspended"})).await,
            OwnerWithScopes(scopes) => stage.partner.change_app(json!({"scopes": scopes})).await,
            _ => {}
        }
        let enter = async || {
            let browser = match caller {
                SignedOut => world.browser(),
                Stranger => world.member(&elsewhere, "caller@example.com", "owner").await,
                Operator => world.operator(&format!("{}@example.com", rand::random::<u64>())).await,
                Member(role) => world.member(&stage.partner, "caller@example.com", role).await,
                _ => world.member(&stage.partner, "caller@example.com", "owner").await,
            };
            browser.at(&stage.partner)
        };
        let effects = async || {
            (
                world.database.count("audit WHERE action <> 'app.opened'").await,
                world.database.count("events").await,
                stage.requests_sent().await,
            )
        };
        let mut browser = enter().await;
        for &(function, needs, row) in FUNCTIONS {
            let (cookie, before) = (browser.cookie(), effects().await);
            let answer = browser.call(function, stage.fields(row, &browser).await).await;
            let (body, expected) = (answer.with_status(answer.status), refusal(needs, caller));
            let refused = (answer.status != 200).then(|| body.text("code"));
            assert_eq!(refused.as_deref(), expected, "{function} as {caller:?}: {body}");
            if expected.is_some() || function.starts_with("load_") {
                assert_eq!(effects().await, before, "{function} as {caller:?} did something");
            }
            if matches!(caller, SignedOut | Stranger) {
                assert!(!answer.text.contains(&stage.partner.app_id), "{function} as {caller:?}: {body}");
            }
            assert_eq!(answer.header("cache-control"), "no-store");
            stage.assert_no_marker_in(&answer);
            // The functions that send again share a quota, and there are more of them than it allows in a minute.
            if expected.is_none() && ["confirm_retry", "start_recovery"].contains(&function) {
                world.clock.advance(std::time::Duration::from_mins(1));
            }
            if browser.cookie() != cookie {
                browser = enter().await;
            }
        }
    }
}

async fn someone_signed_out_can_only_come_in(world: World) {
    call_everything_as(&[SignedOut], world).await;
}

async fn another_organization_finds_nothing(world: World) {
    call_everything_as(&[Stranger], world).await;
}

async fn each_role_can_do_what_it_may_and_no_more(world: World) {
    call_everything_as(&["viewer", "developer", "owner"].map(Member), world).await;
}

async fn a_suspended_app_can_be_read_and_stopped(world: World) {
    call_everything_as(&[OwnerOfSuspended], world).await;
}

async fn an_app_needs_the_scope_whoever_asks(world: World) {
    call_everything_as(&[OwnerWithScopes(&[]), OwnerWithScopes(&["webhooks:read", "orders:read"])], world).await;
}

async fn an_operator_administers_and_opens_apps_and_is_no_member(world: World) {
    call_everything_as(&[Operator], world).await;
}
