//! `SPILE_EGRESS_PROXY` is the one way to use a proxy.

use crate::harness::*;

on_both_databases!(deliveries_go_by_the_proxy_once_their_names_pass_the_guard);
only_on!(Sqlite: proxy_variables_are_ignored);

async fn deliveries_go_by_the_proxy_once_their_names_pass_the_guard(mut world: World) {
    let proxy = Receiver::answering(Reply::Status(200)).await;
    world.set(&settings::EGRESS_PROXY, &format!("http://user:word@localhost:{}", proxy.address.port()));
    let partner = world.start().await.partner().await;
    let direct = Receiver::answering(Reply::Status(200)).await;
    let host = format!("shop.test:{}", direct.address.port());
    world.dns.point("shop.test", &["127.0.0.1"]);
    let plain = partner.subscribe(&format!("http://{host}/hook"), &["*"]).await;
    let secure = partner.subscribe(&format!("https://{host}/hook"), &["*"]).await;

    plain.test("").await.ok().assert_has(json!({"delivered": true}));
    proxy.next([Reply::Status(403)]);
    secure.test("").await.ok().assert_has(json!({"delivered": false, "error_code": "CONNECTION_FAILED"}));
    let requests = proxy.received(2).await;
    let lines: Vec<&str> = requests.iter().map(|request| &*request.line).collect();
    assert_eq!(lines, [format!("POST http://{host}/hook HTTP/1.1"), format!("CONNECT {host} HTTP/1.1")]);
    assert_eq!(requests[0].headers["proxy-authorization"], "Basic dXNlcjp3b3Jk");

    // The proxy here forwards nothing, so nothing can reach this address.
    world.dns.point("shop.test", &["127.0.0.2"]);
    secure.test("").await.ok().assert_has(json!({"error_code": "BLOCKED_ADDRESS"}));
    world.dns.forget("shop.test");
    plain.test("").await.ok().assert_has(json!({"error_code": "DNS_FAILED"}));
    assert_eq!((proxy.count(), direct.count()), (2, 0));
}

async fn proxy_variables_are_ignored(world: World) {
    let proxy = Receiver::answering(Reply::Status(200)).await;
    let variables = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, format!("http://{}", proxy.address)));
    let _server = world.serve_by(world.command(&["serve"]).envs(variables)).await;
    let (endpoint, receiver) =
        world.platform_key_from_command().await.partner().await.endpoint_answering(Reply::Status(200)).await;
    endpoint.test("").await.ok();
    assert_eq!((proxy.count(), receiver.count()), (0, 1));
}
