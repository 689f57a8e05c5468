//! `spile listen` brings a sandbox's deliveries to a local handler.

use std::{process::Stdio, time::Duration};

use tokio::process::Command;

use crate::harness::*;

on_both_databases!(
    an_event_a_test_and_a_replay_reach_the_local_handler_and_are_recorded,
    it_is_the_same_from_run_to_run_and_not_routed_to_in_between,
    it_carries_on_through_a_restart,
    listening_needs_a_sandbox_key_with_both_scopes_and_its_own_requests,
);
only_on!(Postgres: it_works_through_a_node_that_does_not_make_the_attempt);

struct Listener {
    process: Process,
    /// What it says to verify with: the secret, the endpoint's id and its URL.
    printed: [String; 3],
}

fn listen_command(world: &World, server: &str, partner: &Partner, handler: &Receiver) -> Command {
    let mut command = world.command(&["listen", "--server", server, "--forward-to", &handler.url()]);
    command.env("SPILE_API_KEY", &partner.key);
    command
}

fn node_url(world: &World) -> String {
    format!("http://{}", world.node().address)
}

impl Listener {
    async fn start(command: &mut Command) -> Listener {
        let (mut process, mut words) = (Process::spawn(command.stderr(Stdio::null())), Vec::new());
        for _ in 0..5 {
            words.push(process.line().await.rsplit(' ').next().unwrap().to_owned());
        }
        Listener { process, printed: [1, 2, 3].map(|line| words[line].clone()) }
    }

    fn endpoint(&self, partner: &Partner) -> Endpoint {
        partner.endpoint_from(json!({"subscription": {"id": self.printed[1]}, "signing_secret": self.printed[0]}))
    }
}

async fn an_event_a_test_and_a_replay_reach_the_local_handler_and_are_recorded(mut world: World) {
    let partner = world.start().await.partner().await;
    let handler = Receiver::answering(Reply::with_body(200, "", b"thanks")).await;
    let mut listener = Listener::start(&mut listen_command(&world, &node_url(&world), &partner, &handler)).await;
    let endpoint = listener.endpoint(&partner);
    handler.next([Reply::Status(500)]);
    let event = partner.publish("order.paid").await;
    let failed = endpoint.delivery(&event, json!({"status": "pending", "response_status": 500})).await;
    assert!(listener.process.line().await.starts_with(&format!("{event}  order.paid  500")));
    world.clock.advance_past(failed.number("next_attempt_at"));
    let delivery = endpoint.delivery(&event, json!({"status": "succeeded", "attempt_count": 2})).await;
    assert!(delivery.to_string().contains("thanks"), "{delivery}");
    endpoint.test("").await.ok().assert_has(json!({"delivered": true, "response_status": 200}));
    // A replay skips an endpoint that has the event already.
    handler.next([Reply::Status(500)]);
    let lacking = partner.publish("order.paid").await;
    endpoint.give_up_on(&lacking).await;
    partner.replay(&lacking).await.ok()["results"][0].assert_has(json!({"outcome": "delivered"}));

    let requests = handler.received(5).await;
    assert_eq!((&requests[4].body, &*requests[2].json().text("type")), (&requests[3].body, "webhook.test"));
    let arrived = endpoint.deliveries("status=succeeded").await;
    assert_eq!(sorted(arrived.iter().map(|delivery| delivery.text("kind")).collect()), ["event", "replay", "test"]);
    let [secret, subscription_id, notification_url] = listener.printed.clone();
    let profile = signature::Profile::Maple { subscription_id, notification_url };
    for request in requests {
        let claim = profile.read(|name| request.headers.get(name).map(String::as_bytes)).unwrap();
        assert!(profile.is_genuine(&claim, profile.key(&secret).as_slice(), request.body.as_bytes()));
    }
    handler.next([Reply::HangUp]);
    endpoint.test("").await.ok().assert_has(json!({"delivered": false, "error_code": "CONNECTION_FAILED"}));
}

async fn it_is_the_same_from_run_to_run_and_not_routed_to_in_between(mut world: World) {
    let partner = world.start().await.partner().await;
    let handler = Receiver::answering(Reply::Status(200)).await;
    let command = || listen_command(&world, &node_url(&world), &partner, &handler);
    let first = Listener::start(command().args(["--profile", "standard", "--events", "order.paid"])).await;
    let endpoint = first.endpoint(&partner);
    let is_routed_to = async || {
        let event = partner.publish("order.paid").await;
        endpoint.deliveries("").await.iter().any(|delivery| delivery["event_id"] == event)
    };
    endpoint.delivery(&partner.publish("order.paid").await, json!({"status": "succeeded"})).await;
    first.process.signal("INT").await;
    assert!(first.process.ended().await.success());
    partner.post("/listener/requests", "").await.refused(409, "CONFLICT").saying("Start it again");
    assert!(!is_routed_to().await);

    let second = Listener::start(&mut command()).await;
    assert_eq!(second.printed, first.printed);
    endpoint.read().await.assert_has(json!({"profile": "standard", "event_types": ["order.paid"]}));
    assert!(is_routed_to().await);
    endpoint.settled().await;
    assert_eq!(handler.count(), 2);

    second.process.signal("KILL").await;
    second.process.ended().await;
    eventually(async || {
        world.clock.advance(Duration::from_secs(16));
        (!is_routed_to().await).then_some(()).ok_or("it is still routed to".into())
    })
    .await;
}

async fn it_carries_on_through_a_restart(mut world: World) {
    let partner = world.start().await.partner().await;
    let (handler, door) = (Receiver::answering(Reply::Status(200)).await, Door::new().await);
    door.lead_to(world.node().address);
    let listener = Listener::start(&mut listen_command(&world, &door.url, &partner, &handler)).await;
    let endpoint = listener.endpoint(&partner);
    let before = partner.publish("order.paid").await;
    endpoint.delivery(&before, json!({"status": "succeeded"})).await;

    door.lead_to(None);
    world.restart().await;
    let meanwhile = partner.publish("order.paid").await;
    door.lead_to(world.node().address);
    endpoint.delivery(&meanwhile, json!({"status": "succeeded"})).await;

    door.lead_to(None);
    world.restart().await;
    world.clock.advance(Duration::from_secs(60));
    let passed_by = partner.publish("order.paid").await;
    assert_eq!(endpoint.deliveries("").await.len(), 2);
    door.lead_to(world.node().address);
    handler.received(3).await;
    assert_eq!(handler.event_ids(), [before, meanwhile, passed_by]);
}

async fn it_works_through_a_node_that_does_not_make_the_attempt(mut world: World) {
    let partner = world.start().await.partner().await;
    let (handler, other) = (Receiver::answering(Reply::Status(200)).await, world.another_node().await);
    let server = format!("http://{}", other.address);
    let listener = Listener::start(&mut listen_command(&world, &server, &partner, &handler)).await;
    let endpoint = listener.endpoint(&partner);
    // A test is sent by the node that is asked for it.
    endpoint.test("").await.ok().assert_has(json!({"delivered": true}));
    let events = partner.publish_many("order.paid", 20).await;
    endpoint.settled().await;
    assert_eq!(sorted(handler.event_ids().split_off(1)), sorted(events));
}

async fn listening_needs_a_sandbox_key_with_both_scopes_and_its_own_requests(mut world: World) {
    let platform = world.start().await;
    let (owner, stranger) = (platform.partner().await, platform.partner().await);
    let live = platform.key_for(&owner.app_id, "live").await;
    let handler = Receiver::answering(Reply::Status(200)).await;
    Ended::of(&mut listen_command(&world, &node_url(&world), &live, &handler)).await.failed_saying("sandbox key");
    assert!(live.ids("/webhook_subscriptions").await.is_empty());

    let endpoint = owner.endpoint_from(owner.put("/listener", "").await.ok());
    let event = owner.publish("order.paid").await;
    let taken = eventually(async || {
        owner.post("/listener/requests", "").await.ok().items("data").first().cloned().ok_or("no request".into())
    });
    let request = format!("/listener/requests/{}", taken.await.text("id"));
    stranger.put("/listener", "").await.ok();
    stranger.put(&request, json!({"response_status": 500})).await.refused(404, "NOT_FOUND");
    assert_eq!(owner.put(&request, json!({"response_status": 201})).await.status, 204);
    endpoint.delivery(&event, json!({"status": "succeeded", "response_status": 201})).await;

    let is_refused = async |caller: &Partner, code| {
        for (method, path) in
            [("PUT", "/listener"), ("DELETE", "/listener"), ("POST", "/listener/requests"), ("PUT", &request)]
        {
            caller.send(method, path, "{}").await.refused(403, code);
        }
    };
    is_refused(&live, "FORBIDDEN").await;
    for scope in ["webhooks:read", "webhooks:write"] {
        owner.change_app(json!({"scopes": [scope]})).await;
        is_refused(&owner, "INSUFFICIENT_SCOPE").await;
    }
    owner.change_app(json!({"scopes": ALL_SCOPES, "status": "suspended"})).await;
    is_refused(&owner, "APP_SUSPENDED").await;
}
