//! What holds for every route: the error shape, lenient reading and the OpenAPI document.

use crate::harness::*;

on_both_databases!(
    every_error_has_the_same_shape,
    a_byte_order_mark_is_accepted,
    the_openapi_document_is_whole_and_each_of_its_routes_needs_a_key,
);

async fn every_error_has_the_same_shape(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    platform.get("/nothing").await.refused(404, "NOT_FOUND");
    partner.get("/nothing").await.refused(404, "NOT_FOUND");
    partner.delete("/me").await.refused(405, "METHOD_NOT_ALLOWED");
    for id in ["1", "%00", "%FF", &partner.app_id] {
        partner.get(&format!("/webhook_subscriptions/{id}")).await.refused(404, "NOT_FOUND");
        partner.get(&format!("/webhook_events/{id}")).await.refused(404, "NOT_FOUND");
        platform.get(&format!("/event_types/{id}")).await.refused(404, "NOT_FOUND");
    }
    for (name, code) in [(json!(" "), "REQUIRED"), (json!("a\0b"), "INVALID"), (json!(7), "INVALID")] {
        platform.post("/organizations", json!({"name": name})).await.invalid("name", code);
    }
    platform.post("/organizations?dry_run=true", json!({"name": "Partner"})).await.invalid("dry_run", "UNKNOWN_FIELD");
    let organizations = platform.ids("/organizations").await;
    let trial = format!("/organizations/{}?dry_run=true", organizations[0]);
    platform.delete(&trial).await.invalid("dry_run", "UNKNOWN_FIELD");
    let app = json!({"organization_id": organizations[0], "name": "Till", "scopes": ["orders:eat"]});
    platform.post("/apps", app).await.invalid("scopes[0]", "INVALID");
    assert_eq!((organizations.len(), platform.ids("/apps").await.len()), (1, 1));
}

async fn a_byte_order_mark_is_accepted(mut world: World) {
    let platform = world.start().await;
    let organization = platform.post("/organizations", "\u{feff}{\"name\": \" Partner \"}\n").await.created();
    organization.assert_has(json!({"object": "organization", "name": "Partner"}));
}

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Object(fields) => {
            fields.values().flat_map(references).chain(fields.get("$ref").and_then(Value::as_str)).collect()
        }
        Value::Array(items) => items.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

async fn the_openapi_document_is_whole_and_each_of_its_routes_needs_a_key(mut world: World) {
    world.start().await;
    let visitor = world.visitor();
    let document = visitor.get("/openapi.json").await.ok();
    let mut references = references(&document);
    assert!(references.contains(&"#/components/schemas/Problem"));
    references.retain(|reference| document.pointer(&reference[1..]).is_none());
    assert_eq!(references, [""; 0], "these point at nothing");

    let paths = document["paths"].as_object().unwrap();
    assert!(paths.contains_key("/platform/v1/events") && paths.contains_key("/v1/webhook_subscriptions"));
    for (path, operations) in paths {
        for method in operations.as_object().unwrap().keys() {
            visitor.send(&method.to_uppercase(), path, "").await.refused(401, "UNAUTHORIZED");
        }
    }
    for page in ["/docs/", "/healthz", "/readyz"] {
        assert_eq!(visitor.get(page).await.status, 200, "{page}");
    }
}
