//! Every server function, with what it needs of its caller and a call that succeeds.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    Nothing,
    SignIn,
    /// A session that no sign-in link began.
    Password,
    /// Membership of any organization.
    AnySeat,
    Member,
    Owner,
    Operator,
    /// A developer or an owner of the organization that owns the location.
    Merchant,
    /// Membership, and an app with an order scope.
    AnyOrderScope,
    /// A role, the app's scope if any, and whether a suspended app will do.
    App {
        developer: bool,
        scope: Option<&'static str>,
        while_suspended: bool,
    },
}

use Needs::*;

const LOOK: Needs = App { developer: false, scope: None, while_suspended: true };
const READ: Needs = App { developer: false, scope: Some("webhooks:read"), while_suspended: true };
const CHANGE: Needs = App { developer: true, scope: Some("webhooks:write"), while_suspended: false };
const DISABLE: Needs = App { developer: true, scope: Some("webhooks:write"), while_suspended: true };
const CREATE_KEYS: Needs = App { developer: true, scope: None, while_suspended: false };
const REVOKE_KEYS: Needs = App { developer: true, scope: None, while_suspended: true };
const READ_ORDERS: Needs = App { developer: false, scope: Some("orders:read"), while_suspended: true };
const CHANGE_ORDERS: Needs = App { developer: true, scope: Some("orders:write"), while_suspended: false };

/// The app and environment go with every call. A `$name` is something on the [`Stage`](super::stage::Stage).
pub const FUNCTIONS: &[(&str, Needs, &str)] = &[
    ("load_home", Nothing, ""),
    ("load_link", Nothing, "token=$unused_link"),
    ("redeem_link", Nothing, "token=$link"),
    ("sign_in", Nothing, "email=$operator&password=$password"),
    ("sign_out", Nothing, ""),
    ("request_reset", Nothing, "email=$new_address"),
    ("load_surroundings", SignIn, ""),
    ("load_apps", SignIn, ""),
    ("load_account", SignIn, ""),
    ("load_search", SignIn, "q=$event"),
    ("change_password", Password, "current_password=$password&new_password=$password"),
    ("load_own_audit", AnySeat, ""),
    ("load_audit", Member, "organization=$organization"),
    ("load_members", Member, "organization=$organization"),
    ("invite_member", Owner, "organization=$organization&email=$new_address&role=viewer"),
    ("revoke_invitation", Owner, "organization=$organization&id=$invitation"),
    ("change_role", Owner, "organization=$organization&id=$member&role=developer"),
    ("remove_member", Owner, "organization=$organization&id=$leaver"),
    ("load_endpoints", READ, ""),
    ("load_endpoint", READ, "id=$endpoint"),
    ("load_new_endpoint", READ, ""),
    ("load_deliveries", READ, ""),
    ("load_delivery", READ, "id=$delivery"),
    ("load_events", READ, ""),
    ("load_review", READ, "event=$event"),
    ("load_guide", READ, ""),
    ("create_endpoint", CHANGE, "notification_url=$new_url&event_types[0]=order.paid"),
    ("edit_endpoint", CHANGE, "id=$endpoint&notification_url=$url&event_types[0]=*"),
    ("switch_endpoint", CHANGE, "id=$endpoint&enabled=true"),
    ("switch_endpoint", DISABLE, "id=$endpoint_to_disable&enabled=false"),
    ("delete_endpoint", CHANGE, "id=$endpoint_to_delete"),
    ("send_test", CHANGE, "id=$endpoint"),
    ("check_handler", CHANGE, "id=$endpoint"),
    ("confirm_retry", CHANGE, "id=$event&token=$confirmation"),
    ("rotate_secret", CHANGE, "id=$endpoint"),
    ("end_overlap", CHANGE, "id=$endpoint"),
    ("load_recovery_preview", READ, "id=$endpoint"),
    ("redeliver", CHANGE, "endpoint=$endpoint_to_recover&id=$failure"),
    ("redeliver_failed", CHANGE, "id=$endpoint_to_recover"),
    ("start_recovery", CHANGE, "id=$endpoint_to_recover&since=2020-01-01T00:00&previewed=2020-01-01T00:00"),
    ("cancel_recovery", CHANGE, "endpoint=$endpoint_to_recover&id=$recovery"),
    ("load_keys", LOOK, ""),
    ("create_key", CREATE_KEYS, "name=Another"),
    ("revoke_key", REVOKE_KEYS, "id=$key"),
    ("load_test_orders", AnyOrderScope, "location=$location"),
    ("load_order", READ_ORDERS, "order=$order"),
    ("create_sandbox_location", CHANGE_ORDERS, ""),
    ("create_test_order", CHANGE_ORDERS, "location=$location&once=first"),
    ("mark_paid", CHANGE_ORDERS, "id=$order"),
    ("cancel_as_customer", CHANGE_ORDERS, "id=$order"),
    ("load_locations", SignIn, ""),
    ("load_location_settings", Member, "location=$location"),
    ("load_consent", Member, "location=$location&id=$other_app"),
    ("grant_app", Merchant, "location=$location&app=$other_app&consented=orders:read"),
    ("choose_receiver", Merchant, "location=$location&app=$other_app"),
    ("revoke_app", Merchant, "location=$location&app=$other_app"),
    ("add_printer", Merchant, "location=$location&name=Bar"),
    ("replace_printer_url", Merchant, "location=$location&id=$printer"),
    ("remove_printer", Merchant, "location=$location&id=$printer"),
    ("set_stock", Merchant, "location=$location&item=focaccia&in_stock=false"),
    ("load_all_locations", Operator, ""),
    ("create_location", Operator, "organization=$organization&name=Another"),
    ("edit_location", Operator, "id=$location&name=Renamed&status=paused"),
    ("load_queue_health", Operator, ""),
    ("load_installation_log", Operator, ""),
    ("load_organizations", Operator, ""),
    ("load_organization", Operator, "id=$organization"),
    ("create_organization", Operator, "name=Another"),
    ("invite_to_organization", Operator, "organization=$organization&email=$new_address&role=owner"),
    ("load_all_apps", Operator, ""),
    ("load_app", Operator, "id=$app"),
    ("create_app", Operator, "organization=$organization&name=Another&scopes[0]=webhooks:read"),
    ("edit_app", Operator, "id=$app&name=Renamed&scopes[0]=webhooks:read"),
    ("set_app_status", Operator, "id=$app&status=active"),
    ("load_event_types", Operator, ""),
    ("load_event_type", Operator, "id=order.created"),
    ("save_event_type", Operator, "type=table.freed&description=Freed&scope=&schema=&sample="),
    ("load_platform_keys", Operator, ""),
    ("create_platform_key", Operator, "name=Another"),
    ("revoke_platform_key", Operator, "id=$platform_key"),
];

#[test]
fn every_server_function_has_a_row() {
    use std::collections::BTreeSet;
    let served: BTreeSet<_> = leptos::server_fn::axum::server_fn_paths().map(|(path, _)| path.to_owned()).collect();
    let listed: BTreeSet<_> = FUNCTIONS.iter().map(|(function, ..)| format!("/console/{function}")).collect();
    let unmatched: Vec<_> = served.symmetric_difference(&listed).collect();
    assert!(unmatched.is_empty(), "a function needs a row, and a row a function: {unmatched:?}");
}
