//! Uses the console over HTTP as a browser does, keeping its session cookie.

use std::sync::Arc;

use accounts::Operator;
use parking_lot::Mutex;
use serde_json::{Value, json};
use spile::Node;

use super::{Answer, Api, Fields, Partner, World};

pub const PASSWORD: &str = "correct horse battery";

pub fn token_of(link: &str) -> &str {
    link.trim().rsplit_once("/links/").unwrap_or_else(|| panic!("{link:?} is not a link")).1
}

/// The fields of both objects. Those of `more` win.
pub fn with(mut fields: Value, more: Value) -> Value {
    fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fields
}

/// Its clones share one cookie, like tabs.
#[derive(Clone)]
pub struct Browser {
    api: Api,
    cookie: Arc<Mutex<String>>,
    /// The fields that name an app and environment. They go with every call.
    place: Value,
}

impl Browser {
    pub fn cookie(&self) -> String {
        self.cookie.lock().clone()
    }

    /// Another browser, which holds the cookie as it is now.
    pub fn copy(&self) -> Browser {
        Browser { cookie: Arc::new(Mutex::new(self.cookie())), ..self.clone() }
    }

    pub fn at(&self, partner: &Partner) -> Browser {
        let (app, environment) = (&partner.app_id, partner.environment);
        let place = json!({"app": app, "environment": environment, "workspace": format!("{app}/{environment}")});
        Browser { place, ..self.clone() }
    }

    pub fn naming(&self, field: &str, value: &str) -> Browser {
        Browser { place: with(self.place.clone(), json!({field: value})), ..self.clone() }
    }

    pub fn through(&self, node: &Node) -> Browser {
        Browser { api: self.api.through(node), ..self.clone() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Browser {
        Browser { api: self.api.with_header(name, value), ..self.clone() }
    }

    /// Its forms are answered as they are for a browser that posts them by itself.
    pub fn without_script(&self, on_page: &str) -> Browser {
        self.with_header("accept", "text/html").with_header("referer", &format!("http://127.0.0.1{on_page}"))
    }

    async fn send(&self, method: &str, path: &str, (header, value): (&'static str, &str), body: String) -> Answer {
        let api = self.api.with_header("cookie", &self.cookie()).with_header(header, value);
        let answer = api.send(method, path, body).await;
        if let Some((cookie, _)) = answer.header("set-cookie").split_once(';') {
            *self.cookie.lock() = cookie.into();
        }
        answer
    }

    pub async fn page(&self, path: &str) -> Answer {
        self.send("GET", path, ("accept", "text/html"), String::new()).await
    }

    /// Calls a server function: one that loads with JSON, and any other with a form.
    pub async fn call(&self, function: &str, fields: Value) -> Answer {
        let fields = with(self.place.clone(), fields);
        let (content_type, body) = if function.starts_with("load_") {
            ("application/json", json!({"params": fields}).to_string())
        } else {
            let pairs = fields.as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap()));
            let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
            ("application/x-www-form-urlencoded", form)
        };
        self.send("POST", &format!("/console/{function}"), ("content-type", content_type), body).await
    }

    pub async fn sign_in(&self, email: &str, password: &str) -> Answer {
        self.call("sign_in", json!({"email": email, "password": password})).await
    }

    pub async fn redeem(&self, link: &str, password: &str) -> Answer {
        self.call("redeem_link", json!({"token": token_of(link), "password": password})).await
    }

    pub async fn is_signed_in(&self) -> bool {
        self.call("load_home", json!({})).await.ok() != "/sign-in"
    }

    /// Whether the app's endpoints can be seen.
    pub async fn opens(&self, partner: &Partner) -> bool {
        let answer = self.at(partner).call("load_endpoints", json!({})).await;
        assert!([200, 401, 404].contains(&answer.status), "{answer:?}");
        answer.status == 200
    }

    /// The token that the event's preview carries.
    pub async fn confirmation(&self, event: &str) -> String {
        self.call("load_review", json!({"event": event})).await.ok()["review"]["confirmation"].text("Ok")
    }

    pub async fn confirm(&self, event: &str, token: &str) -> Answer {
        self.call("confirm_retry", json!({"id": event, "token": token})).await
    }
}

impl Partner {
    pub async fn organization(&self) -> String {
        self.platform.get(&format!("/apps/{}", self.app_id)).await.ok().text("organization_id")
    }

    /// Has the platform make one of the organization's `invitations` or `sign_in_links`.
    pub async fn link(&self, kind: &str, email: &str, role: &str) -> Value {
        let path = format!("/organizations/{}/{kind}", self.organization().await);
        self.platform.post(&path, json!({"email": email, "role": role})).await.created()
    }

    pub async fn member_id(&self, email: &str) -> String {
        let members = self.platform.list(&format!("/organizations/{}/members", self.organization().await)).await;
        members.iter().find(|member| member["email"] == email).unwrap().text("id")
    }

    /// A page of this app and environment.
    pub fn page(&self, path: &str) -> String {
        format!("/developers/{}/{}{path}", self.app_id, self.environment)
    }
}

impl World {
    pub fn browser(&self) -> Browser {
        Browser { api: self.visitor(), cookie: Arc::default(), place: json!({}) }
    }

    /// Comes in by a sign-in link, which needs no password.
    pub async fn member(&self, of: &Partner, email: &str, role: &str) -> Browser {
        let browser = self.browser().at(of);
        browser.redeem(&of.link("sign_in_links", email, role).await.text("url"), "").await.ok();
        browser
    }

    /// A verified account that opens nothing yet, whose password is [`PASSWORD`].
    pub async fn account(&self, email: &str) -> Browser {
        let browser = self.operator(email).await;
        self.database.sql(&format!("UPDATE users SET is_operator = FALSE WHERE email = '{email}'")).await;
        browser
    }

    /// A new operator, whose password is [`PASSWORD`].
    pub async fn operator(&self, email: &str) -> Browser {
        let link = self.node().webhooks.accounts.operator_link(&Operator::command_line()).await.unwrap();
        let browser = self.browser();
        browser.call("redeem_link", json!({"token": token_of(&link), "email": email, "password": PASSWORD})).await.ok();
        browser
    }
}
