//! Who may do what with an app. The core enforces this; the console uses it to explain a control.

use serde::{Deserialize, Serialize};

use crate::{App, AppStatus, Code, Environment, Problem, Role, Workspace};

pub mod scope {
    pub const WEBHOOKS_READ: &str = "webhooks:read";
    pub const WEBHOOKS_WRITE: &str = "webhooks:write";
    pub const ORDERS_READ: &str = "orders:read";
    pub const ORDERS_WRITE: &str = "orders:write";
    pub const BOOKINGS_READ: &str = "bookings:read";
    pub const LOCATIONS_READ: &str = "locations:read";
    pub const CONNECTIONS_WRITE: &str = "connections:write";
    pub const MENUS_WRITE: &str = "menus:write";

    /// Of the operator's own events. No other app can be given it.
    pub const OPERATOR_EVENTS: &str = "operator:events";

    /// An event type can name others.
    pub const BUILT_IN: [&str; 8] = [
        WEBHOOKS_READ,
        WEBHOOKS_WRITE,
        ORDERS_READ,
        ORDERS_WRITE,
        BOOKINGS_READ,
        LOCATIONS_READ,
        CONNECTIONS_WRITE,
        MENUS_WRITE,
    ];

    pub fn in_plain_words(scope: &str) -> String {
        let words = match scope {
            WEBHOOKS_READ => "See its own endpoints, deliveries and events",
            WEBHOOKS_WRITE => "Change its own endpoints, and send to them",
            ORDERS_READ => "See orders",
            ORDERS_WRITE => "Accept, deny and update orders",
            BOOKINGS_READ => "See bookings and the waitlist",
            LOCATIONS_READ => "See a location's name and status",
            CONNECTIONS_WRITE => "Make itself the app that takes a location's orders",
            MENUS_WRITE => "Replace a location's menu",
            _ => return format!("Receive the events that need {scope}"),
        };
        words.to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Right {
    role: Role,
    scope: Option<&'static str>,
    while_suspended: bool,
}

impl Right {
    pub const READ: Right = Right::reading(scope::WEBHOOKS_READ);
    /// Changing endpoints, and sending.
    pub const CHANGE: Right = Right::changing(scope::WEBHOOKS_WRITE);
    pub const DISABLE: Right = Right { while_suspended: true, ..Right::CHANGE };

    /// What any member or key of the app may see.
    pub const UNSCOPED_READ: Right = Right { scope: None, ..Right::READ };
    pub const CREATE_KEYS: Right = Right { scope: None, ..Right::CHANGE };
    /// A leaked key must be revocable whatever the app's state.
    pub const REVOKE_KEYS: Right = Right { scope: None, ..Right::DISABLE };

    pub fn scope(self) -> Option<&'static str> {
        self.scope
    }

    pub const fn reading(scope: &'static str) -> Right {
        Right { role: Role::Viewer, scope: Some(scope), while_suspended: true }
    }

    pub const fn changing(scope: &'static str) -> Right {
        Right { role: Role::Developer, scope: Some(scope), while_suspended: false }
    }
}

/// Where a caller stands with an app. A key stands as a developer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub app: App,
    pub environment: Environment,
    pub role: Role,
}

impl Standing {
    pub fn workspace(&self) -> Workspace {
        Workspace { app_id: self.app.id, environment: self.environment }
    }

    pub fn deals_in_orders(&self) -> bool {
        self.app.scopes.has(scope::ORDERS_READ) || self.app.scopes.has(scope::ORDERS_WRITE)
    }

    pub fn require(&self, right: Right) -> Result<(), Problem> {
        if self.role < right.role {
            let message = "Viewers cannot change or send anything. Ask an owner to make you a developer.";
            return Err(Problem::new(Code::Forbidden, message));
        }
        if let Some(scope) = right.scope.filter(|scope| !self.app.scopes.has(scope)) {
            let message = format!("This app does not hold the {scope} scope. The platform's operator can add it.");
            return Err(Problem::new(Code::InsufficientScope, message));
        }
        if self.app.status == AppStatus::Suspended && !right.while_suspended {
            let message = "This app is suspended: it can only be read, and its endpoints disabled. The platform's operator can lift that.";
            return Err(Problem::new(Code::AppSuspended, message));
        }
        Ok(())
    }
}
