//! Custom headers, whose values go to the receiver and nowhere else.

use crate::harness::*;

on_both_databases!(
    a_value_is_sent_and_never_shown_and_an_untouched_edit_keeps_it,
    a_refused_header_changes_nothing_and_is_not_repeated,
    headers_given_as_one_text_are_refused_without_being_repeated,
    headers_do_not_follow_a_url_to_another_origin,
);

const VALUE: &str = "Bearer marker-of-a-token";

async fn with_a_header(world: &mut World) -> (Partner, Endpoint, Receiver) {
    let partner = world.start().await.partner().await;
    let fields = json!({"profile": "sayren", "headers": {"AUTHORIZATION": VALUE}});
    let (endpoint, receiver) = partner.endpoint_with(fields, Reply::Status(200)).await;
    (partner, endpoint, receiver)
}

/// What the header holds in a new event's request.
async fn sent(partner: &Partner, receiver: &Receiver) -> Option<String> {
    let before = receiver.count();
    partner.publish("order.paid").await;
    receiver.received(before + 1).await[before].headers.get("authorization").cloned()
}

#[track_caller]
fn assert_hidden(answer: &Answer) {
    assert!(!format!("{answer:?}").contains("marker-of"), "{answer:?}");
}

async fn a_value_is_sent_and_never_shown_and_an_untouched_edit_keeps_it(mut world: World) {
    let (partner, endpoint, receiver) = with_a_header(&mut world).await;
    let member = world.member(&partner, "developer@example.com", "developer").await;
    let editor = partner.page(&format!("/webhooks/endpoints?dialog=edit&id={}", endpoint.id));
    let page = member.page(&editor).await.text;
    let keep = page.split('<').find(|tag| tag.starts_with("input") && tag.contains("headers[keep][]")).expect(&page);
    assert!(keep.contains(r#"value="AUTHORIZATION""#) && keep.contains(" checked"), "{keep}");
    let untouched = json!({
        "id": endpoint.id,
        "notification_url": receiver.url(),
        "event_types[]": "*",
        "headers[keep][]": "AUTHORIZATION",
        "headers[secret]": "",
        "rate_limit": "",
    });
    member.call("edit_endpoint", untouched.clone()).await.ok();
    assert_eq!(sent(&partner, &receiver).await.unwrap(), VALUE);
    endpoint.read().await.assert_has(json!({"headers": ["AUTHORIZATION"]}));

    let delivery = format!("{}/deliveries/{}", endpoint.path, endpoint.settled().await[0].text("id"));
    for path in ["/webhook_subscriptions", &endpoint.path, &delivery] {
        assert_hidden(&partner.get(path).await);
    }
    // Without script, a refused form is shown again with what was typed in it.
    for line in [format!("Host: {VALUE}"), VALUE.into(), format!("{VALUE}: 1")] {
        let refused = with(untouched.clone(), json!({"headers[secret]": line}));
        assert_hidden(member.call("edit_endpoint", refused.clone()).await.refused(400, "VALIDATION_FAILED"));
        assert_hidden(&member.without_script(&editor).call("edit_endpoint", refused).await);
        assert_hidden(&member.page(&editor).await);
    }
}

async fn a_refused_header_changes_nothing_and_is_not_repeated(mut world: World) {
    let (partner, endpoint, receiver) = with_a_header(&mut world).await;
    let before = endpoint.read().await;
    let reserved = ["Host", "CONTENT-LENGTH", "Transfer-Encoding", "Sayren-Signature", "webhook-id", "User-Agent"];
    let mut cases = reserved.map(|name| (json!({name: VALUE}), format!("headers.{name}"))).to_vec();
    for value in [json!(format!("{VALUE}\r\nHost: a")), json!(""), json!(null), json!(VALUE.repeat(100))] {
        cases.push((json!({"X-Key": value}), "headers.X-Key".into()));
    }
    let many = |count| (0..count).map(|number| (format!("X-{number}"), VALUE)).collect::<Value>();
    cases.extend([json!({VALUE: "1"}), many(21)].map(|headers| (headers, "headers".into())));
    cases.push((json!({"X-Key": VALUE, "x-key": VALUE}), "headers.x-key".into()));
    for (headers, field) in cases {
        assert_hidden(
            endpoint.change(json!({"headers": headers, "description": "New"})).await.invalid(&field, "INVALID"),
        );
    }
    assert_eq!((endpoint.read().await, sent(&partner, &receiver).await), (before, Some(VALUE.into())));
    assert_eq!(endpoint.change(json!({"headers": many(20)})).await.ok().items("headers").len(), 20);
}

async fn headers_given_as_one_text_are_refused_without_being_repeated(mut world: World) {
    let (_, endpoint, _) = with_a_header(&mut world).await;
    let refusal = endpoint.change(json!({"headers": format!("Authorization: {VALUE}")})).await;
    assert_hidden(refusal.invalid("headers", "INVALID"));
}

async fn headers_do_not_follow_a_url_to_another_origin(mut world: World) {
    let (partner, endpoint, receiver) = with_a_header(&mut world).await;
    endpoint.change(json!({"notification_url": format!("{}/moved", receiver.url())})).await.ok();
    assert_eq!(sent(&partner, &receiver).await.unwrap(), VALUE);

    for (change, expected) in [
        (json!({}), None),
        (json!({"headers": {"Authorization": "Again"}}), Some("Again")),
        (json!({"headers": {"Authorization": null}}), None),
    ] {
        let elsewhere = Receiver::answering(Reply::Status(200)).await;
        let moved = endpoint.change(with(change, json!({"notification_url": elsewhere.url()}))).await.ok();
        assert_eq!(moved.items("headers").is_empty(), expected.is_none());
        assert_eq!(sent(&partner, &elsewhere).await.as_deref(), expected);
    }
}
