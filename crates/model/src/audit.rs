//! Who changed or sent what.

use serde::{Deserialize, Serialize};

use crate::{AuditId, Environment, Time, text_enum};

text_enum! {
    /// How an actor reached Spile.
    pub enum Channel {
        Console = "console",
        AppKey = "api_key",
        PlatformKey = "platform_key",
        Command = "command",
    }
}

macro_rules! actions {
    ($($variant:ident = $word:literal, $phrase:literal;)+) => {
        text_enum! { pub enum Action { $($variant = $word),+ } }

        impl Action {
            pub fn phrase(self) -> &'static str {
                match self { $(Action::$variant => $phrase),+ }
            }
        }
    };
}

actions! {
    OrganizationCreated = "organization.created", "Created the organization";
    MemberInvited = "member.invited", "Invited a member";
    InvitationRevoked = "invitation.revoked", "Revoked an invitation";
    SignInLinkCreated = "sign_in_link.created", "Made a sign-in link";
    MemberJoined = "member.joined", "Joined";
    RoleChanged = "member.role_changed", "Changed a role";
    MemberRemoved = "member.removed", "Removed a member";
    OperatorAdded = "operator.added", "Became an operator";
    OperatorRemoved = "operator.removed", "Removed an operator";
    AppCreated = "app.created", "Created an app";
    AppUpdated = "app.updated", "Changed an app";
    AppSuspended = "app.suspended", "Suspended an app";
    AppActivated = "app.activated", "Lifted an app's suspension";
    AppOpened = "app.opened", "Opened an app as an operator";
    AppDeleted = "app.deleted", "Deleted an app";
    OrganizationDeleted = "organization.deleted", "Deleted an organization";
    EventErased = "event.erased", "Erased an event's data";
    CustomerErased = "order.customer_erased", "Erased an order's customer";
    EventTypeArchived = "event_type.archived", "Archived an event type";
    KeyCreated = "key.created", "Created a key";
    KeyRevoked = "key.revoked", "Revoked a key";
    EventTypeSaved = "event_type.saved", "Saved an event type";
    EndpointCreated = "endpoint.created", "Created an endpoint";
    EndpointUpdated = "endpoint.updated", "Edited an endpoint";
    EndpointEnabled = "endpoint.enabled", "Enabled an endpoint";
    EndpointDisabled = "endpoint.disabled", "Disabled an endpoint";
    EndpointDeleted = "endpoint.deleted", "Deleted an endpoint";
    SecretRotated = "endpoint.secret_rotated", "Rotated a secret";
    OverlapEnded = "endpoint.overlap_ended", "Ended the old secret early";
    Redelivered = "delivery.redelivered", "Redelivered a failure";
    RecoveryStarted = "recovery.started", "Started a recovery";
    RecoveryCancelled = "recovery.cancelled", "Cancelled a recovery";
    LocationCreated = "location.created", "Created a location";
    LocationUpdated = "location.updated", "Changed a location";
    AppGranted = "grant.saved", "Granted an app";
    AppRevoked = "grant.revoked", "Revoked an app";
    ReceiverChanged = "connection.changed", "Changed the order receiver";
    MenuReplaced = "menu.replaced", "Replaced a menu";
    StockChanged = "menu.stock_changed", "Switched an item's stock";
    PrinterAdded = "printer.added", "Added a printer";
    PrinterUrlReplaced = "printer.url_replaced", "Replaced a printer's URL";
    PrinterRemoved = "printer.removed", "Removed a printer";
    TestOrderCreated = "test_order.created", "Created a test order";
    TestOrderChanged = "test_order.changed", "Played a test order's customer";
    OrderResent = "order.resent", "Resent an order's notification";
    HandlerChecked = "endpoint.checked", "Checked a handler";
    TestSent = "endpoint.tested", "Sent a test";
    EventReplayed = "event.replayed", "Replayed an event";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::FromRow))]
pub struct AuditEntry {
    pub id: AuditId,
    #[cfg_attr(feature = "server", sqlx(rename = "id", try_from = "AuditId"))]
    pub at: Time,
    pub channel: Channel,
    /// An e-mail address, or a key's name and hint.
    pub actor: String,
    pub action: Action,
    /// The id or address that was acted on.
    pub subject: String,
    pub app_name: Option<String>,
    pub environment: Option<Environment>,
}
