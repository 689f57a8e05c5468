//! An app with one of everything that a server function or a page can name, and with markers planted in it.

use accounts::Operator;

use crate::harness::*;

pub const PAYLOAD: &str = "marker-in-a-payload";
pub const RESPONSE: &str = "marker-in-a-response";
const HEADER: &str = "marker-in-a-header";
/// Whoever sets a stage makes this operator.
pub const OPERATOR: &str = "operator@example.com";

pub struct Stage {
    pub partner: Partner,
    pub receiver: Receiver,
    /// What no browser may receive.
    markers: Vec<String>,
    pub names: Value,
}

impl Stage {
    pub async fn set(world: &World, platform: &Platform) -> Stage {
        let shop = platform.shop().await;
        let (partner, order, merchant) = (shop.partner.clone(), shop.place().await, shop.owner(world).await);
        let printer_url = merchant.call("add_printer", json!({"name": "Kitchen"})).await.ok()["detail"].text("secret");
        // It has a receiver of its own, because what is queued for it arrives in its own time.
        let (to_recover, _) = partner.endpoint_with(json!({"event_types": ["menu.*"]}), Reply::Status(500)).await;
        let recovery = to_recover.recover().await;
        let failure = to_recover.give_up_on(&partner.publish("menu.sync.failed").await).await;
        let (headers, reply) = (json!({"AUTHORIZATION": HEADER}), Reply::with_body(500, "", RESPONSE.as_bytes()));
        let (endpoint, receiver) = partner.endpoint_with(json!({"headers": headers}), reply).await;
        let data = with(partner.event("order.created")["data"].clone(), json!({"note": PAYLOAD}));
        let event = partner.publish_data("order.created", &data.to_string()).await.accepted().remove(0);
        let delivery = endpoint.delivery(&event, json!({"response_status": 500})).await;
        assert!(delivery.to_string().contains(RESPONSE), "{delivery}");
        partner.get(&format!("/webhook_events/{event}")).await.saying(PAYLOAD);

        let spare = async |path| partner.subscribe(&format!("{}/{path}", receiver.url()), &["order.paid"]).await.id;
        let member = async |email| {
            world.member(&partner, email, "viewer").await;
            partner.member_id(email).await
        };
        let link = async || {
            token_of(&partner.link("sign_in_links", "guest@example.com", "viewer").await.text("url")).to_owned()
        };
        world.member(&partner, "founder@example.com", "owner").await;
        let platform_key = world.node().webhooks.accounts.create_platform_key(&Operator::command_line(), None).await;
        let names = json!({
            "app": partner.app_id,
            "organization": partner.organization().await,
            "endpoint": endpoint.id,
            "endpoint_to_disable": spare("disable").await,
            "endpoint_to_delete": spare("delete").await,
            "endpoint_to_recover": to_recover.id,
            "recovery": recovery["id"],
            "failure": failure,
            "location": shop.id,
            "order": order,
            "printer": merchant.call("load_location_settings", json!({})).await.ok()["printers"][0]["id"],
            "other_app": shop.onlooker().await.app_id,
            "url": receiver.url(),
            "new_url": format!("{}/new", receiver.url()),
            "event": event,
            "delivery": delivery["id"],
            "key": platform.key_for(&partner.app_id, "test").await.key_id,
            "platform_key": json!(platform_key.unwrap())["id"],
            "invitation": partner.link("invitations", "invited@example.com", "viewer").await["id"],
            "member": member("member@example.com").await,
            "leaver": member("leaver@example.com").await,
            "link": link().await,
            "unused_link": link().await,
            "new_address": format!("{}@example.com", partner.app_id),
            "operator": OPERATOR,
            "password": PASSWORD,
        });
        let secrets = [
            PAYLOAD,
            RESPONSE,
            HEADER,
            CUSTOMER,
            "$argon2",
            &printer_url,
            &endpoint.secret,
            &partner.key,
            &platform.key,
        ];
        Stage { markers: secrets.map(String::from).into(), partner, receiver, names }
    }

    /// The fields of a row of [`FUNCTIONS`](super::functions::FUNCTIONS).
    pub async fn fields(&self, row: &str, caller: &Browser) -> Value {
        let mut fields = json!({});
        for (field, value) in form_urlencoded::parse(row.as_bytes()) {
            fields[&*field] = json!(match value.strip_prefix('$') {
                Some("confirmation") => {
                    let preview = caller.call("load_review", json!({"event": self.names["event"]})).await;
                    let preview = preview.with_status(preview.status);
                    preview["review"]["confirmation"]["Ok"].as_str().unwrap_or("none").to_owned()
                }
                Some(name) => self.names.text(name),
                None => value.into_owned(),
            });
        }
        fields
    }

    /// Without a location's events, which follow in their own time from the calls that emit them.
    pub async fn requests_sent(&self) -> usize {
        let requests = self.receiver.received(0).await;
        requests.iter().filter(|request| !request.body.contains(r#""location_id":"str_"#)).count()
    }

    #[track_caller]
    pub fn assert_no_marker_in(&self, answer: &Answer) {
        let received = format!("{answer:?}");
        for marker in &self.markers {
            assert!(!received.contains(marker), "{marker} is in {received}");
        }
    }
}
