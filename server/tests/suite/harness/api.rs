//! Calls a node over HTTP with one key, and checks the answers' shapes.

use std::{
    net::SocketAddr,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use reqwest::{Client, header::HeaderMap};
use serde_json::Value;
use spile::Node;

use super::PATIENCE;

/// Where requests go now.
pub type Front = Arc<Mutex<Option<SocketAddr>>>;

/// A kept-alive connection would belong to the runtime of the test that opened it.
static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    let client = Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
    client.pool_max_idle_per_host(0).timeout(PATIENCE).build().unwrap()
});

#[derive(Clone)]
pub struct Api {
    front: Front,
    prefix: &'static str,
    pub key: String,
    headers: Vec<(&'static str, String)>,
}

impl Api {
    pub(super) fn new(front: Front, prefix: &'static str, key: &str) -> Self {
        Api { front, prefix, key: key.into(), headers: Vec::new() }
    }

    pub fn with_key(&self, key: &str) -> Api {
        Api { key: key.into(), ..self.clone() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Api {
        Api { headers: [&self.headers[..], &[(name, value.into())]].concat(), ..self.clone() }
    }

    pub fn under(&self, prefix: &'static str) -> Api {
        Api { prefix, ..self.clone() }
    }

    pub fn through(&self, node: &Node) -> Api {
        self.at(node.address)
    }

    pub fn at(&self, address: SocketAddr) -> Api {
        Api { front: Arc::new(Mutex::new(Some(address))), ..self.clone() }
    }

    /// Fails if no whole answer comes. Like `curl -d`, it does not say that the body is JSON.
    pub async fn try_send(&self, method: &str, path: &str, body: String) -> reqwest::Result<Answer> {
        let address = self.front.lock().expect("a node has been started");
        let url = format!("http://{address}{}{path}", self.prefix);
        let mut request = CLIENT.request(method.parse().unwrap(), url).body(body);
        if !self.key.is_empty() {
            request = request.bearer_auth(&self.key);
        }
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value.as_bytes()));
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Answer { call: format!("{method} {path}"), status, headers, text: response.text().await? })
    }

    pub async fn send(&self, method: &str, path: &str, body: impl ToString) -> Answer {
        self.try_send(method, path, body.to_string()).await.unwrap()
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "").await
    }

    pub async fn post(&self, path: &str, body: impl ToString) -> Answer {
        self.send("POST", path, body).await
    }

    pub async fn put(&self, path: &str, body: impl ToString) -> Answer {
        self.send("PUT", path, body).await
    }

    pub async fn patch(&self, path: &str, body: impl ToString) -> Answer {
        self.send("PATCH", path, body).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        self.send("DELETE", path, "").await
    }

    /// Every row of a list, page after page.
    pub async fn list(&self, path: &str) -> Vec<Value> {
        let (mut rows, mut next) = (Vec::<Value>::new(), path.to_owned());
        loop {
            let page = self.get(&next).await.ok();
            assert_eq!(page["object"], "list");
            assert!(rows.is_empty() || !page.items("data").is_empty(), "{path} promised more than it has");
            rows.extend_from_slice(page.items("data"));
            if page["has_more"] == false {
                return rows;
            }
            let separator = if path.contains('?') { '&' } else { '?' };
            let following = format!("{path}{separator}starting_after={}", rows.last().unwrap().text("id"));
            assert_ne!(std::mem::replace(&mut next, following), next, "the list does not move on");
        }
    }

    pub async fn ids(&self, path: &str) -> Vec<String> {
        self.list(path).await.iter().map(|row| row.text("id")).collect()
    }
}

#[derive(Debug)]
pub struct Answer {
    call: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn with_status(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}: {}", self.call, self.text);
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        self.with_status(200)
    }

    #[track_caller]
    pub fn created(&self) -> Value {
        self.with_status(201)
    }

    /// The ids of the events.
    #[track_caller]
    pub fn accepted(&self) -> Vec<String> {
        self.with_status(202).items("data").iter().map(|entry| entry.text("id")).collect()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> &Self {
        let problem = self.with_status(status);
        assert_eq!(problem["code"], code, "{}: {}", self.call, self.text);
        assert!(!problem.text("message").is_empty());
        self
    }

    /// Among the refusal's `field_errors`.
    #[track_caller]
    pub fn blames(&self, field: &str, code: &str) -> &Self {
        let problem = self.with_status(self.status);
        let errors = problem.items("field_errors");
        let found = errors.iter().find(|error| error["field"] == field && error["code"] == code);
        let found = found.unwrap_or_else(|| panic!("expected {code} on {field} from {}: {}", self.call, self.text));
        assert!(!found.text("message").is_empty());
        self
    }

    #[track_caller]
    pub fn invalid(&self, field: &str, code: &str) -> &Self {
        self.refused(400, "VALIDATION_FAILED").blames(field, code)
    }

    #[track_caller]
    pub fn saying(&self, words: &str) {
        assert!(self.text.contains(words), "expected {words:?} from {}: {}", self.call, self.text);
    }
}

/// Reads the fields of a JSON object, and shows the whole of it when one is not as expected.
pub trait Fields {
    fn text(&self, field: &str) -> String;
    fn number(&self, field: &str) -> i64;
    fn items(&self, field: &str) -> &[Value];
    /// Whether it has each of `expected`'s fields, with that value.
    fn has(&self, expected: &Value) -> bool;
    fn assert_has(&self, expected: Value);
}

impl Fields for Value {
    #[track_caller]
    fn text(&self, field: &str) -> String {
        self[field].as_str().unwrap_or_else(|| panic!("no text {field} in {self}")).into()
    }

    #[track_caller]
    fn number(&self, field: &str) -> i64 {
        self[field].as_i64().unwrap_or_else(|| panic!("no number {field} in {self}"))
    }

    #[track_caller]
    fn items(&self, field: &str) -> &[Value] {
        self[field].as_array().unwrap_or_else(|| panic!("no list {field} in {self}"))
    }

    fn has(&self, expected: &Value) -> bool {
        expected.as_object().unwrap().iter().all(|(field, value)| self.get(field) == Some(value))
    }

    #[track_caller]
    fn assert_has(&self, expected: Value) {
        assert!(self.has(&expected), "expected {expected} in {self}");
    }
}
