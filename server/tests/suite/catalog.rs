//! Event types, through the API and `spile catalog import`.

use std::fs;

use crate::harness::*;

on_both_databases!(
    a_new_order_type_is_as_private_as_its_family,
    the_catalogue_that_the_api_answers_can_be_given_back,
    a_new_database_has_the_23_restaurant_types_and_their_samples_can_be_published,
    a_change_keeps_what_it_leaves_out_and_applies_to_the_next_event,
    a_bad_type_is_refused_by_field,
    an_import_is_all_or_none_and_reaches_a_running_server,
);

async fn a_new_database_has_the_23_restaurant_types_and_their_samples_can_be_published(mut world: World) {
    let platform = world.start().await;
    let partner = platform.partner().await;
    let types = partner.list("/webhook_event_types?limit=5").await;
    assert_eq!(types.len(), 23);
    assert_eq!(types, platform.list("/event_types").await);
    for entry in types {
        let name = entry.text("type");
        let scope = match name.split('.').next().unwrap() {
            "order" => Some("orders:read"),
            "booking" | "waitlist_entry" => Some("bookings:read"),
            _ => None,
        };
        entry.assert_has(json!({"scope": scope}));
        partner.publish_data(&name, &entry["sample"].to_string()).await.accepted();
        partner.publish_data(&name, "{}").await.refused(400, "VALIDATION_FAILED");
    }
}

async fn a_change_keeps_what_it_leaves_out_and_applies_to_the_next_event(mut world: World) {
    let platform = world.start().await;
    let path = "/event_types/invoice.sent";
    platform.put(path, json!({"description": "Sent", "scope": "invoices:read"})).await.ok();
    let partner = platform.partner_with(&["invoices:read"]).await;
    let data = r#"{"lines":[{"cents":1},{"cents":"2"}]}"#;
    partner.publish_data("invoice.sent", data).await.accepted();

    let schema = json!({"properties": {"lines": {"items": {"properties": {"cents": {"type": "integer"}}}}}});
    let changed = platform.put(path, json!({"schema": schema})).await.ok();
    changed.assert_has(json!({"description": "Sent", "scope": "invoices:read", "schema": schema}));
    partner.publish_data("invoice.sent", data).await.invalid("data.lines[1].cents", "SCHEMA_MISMATCH");
    platform.put(path, json!({"schema": null})).await.ok();
    partner.publish_data("invoice.sent", data).await.accepted();

    let emitted = platform.put("/event_types/order.paid", json!({"scope": null})).await.ok();
    emitted.assert_has(json!({"scope": "orders:read"}));
}

async fn a_bad_type_is_refused_by_field(mut world: World) {
    let platform = world.start().await;
    let before = platform.list("/event_types").await;
    for (name, change, blamed, code) in [
        ("new.type", json!({}), "description", "REQUIRED"),
        ("new..type", json!({"description": "New"}), "type", "INVALID"),
        ("webhook.test", json!({"description": "New"}), "type", "INVALID"),
        ("order.paid", json!({"schema": false}), "schema", "INVALID"),
        ("order.paid", json!({"schema": {"type": "thing"}}), "schema", "INVALID"),
        ("order.paid", json!({"schema": {"$ref": "#/nowhere"}}), "schema", "INVALID"),
        ("order.paid", json!({"sample": {}}), "sample.order_id", "REQUIRED"),
    ] {
        platform.put(&format!("/event_types/{name}"), change).await.invalid(blamed, code);
    }
    assert_eq!(platform.list("/event_types").await, before);
}

async fn an_import_is_all_or_none_and_reaches_a_running_server(mut world: World) {
    world.set(&settings::CATALOG, "none");
    let _server = world.serve().await;
    let platform = world.platform_key_from_command().await;
    let import = async |types: Value| {
        fs::write(world.folder.join("types.json"), types.to_string()).unwrap();
        world.spile(&["catalog", "import", "types.json"]).await
    };
    let good = json!({"type": "invoice.sent", "description": "Sent"});
    import(json!([good, {"type": "invoice.paid"}])).await.failed_saying("[1].description");
    world.spile(&["catalog", "import", "absent"]).await.failed_saying("expected restaurant");
    assert!(platform.ids("/event_types").await.is_empty());

    assert_eq!(import(json!([good])).await.printed(), "Imported 1 event type.\n");
    platform.partner_with(&[]).await.publish("invoice.sent").await;
    world.spile(&["catalog", "import", "restaurant"]).await.printed();
    assert_eq!(platform.ids("/event_types").await.len(), 24);
}

async fn a_new_order_type_is_as_private_as_its_family(mut world: World) {
    let platform = world.start().await;
    let saved = platform.put("/event_types/order.refunded", json!({"description": "Refunded"})).await.ok();
    saved.assert_has(json!({"scope": "orders:read"}));
    let public = json!({"description": "Menu of the day", "scope": null});
    platform.put("/event_types/order.menu", public).await.ok().assert_has(json!({"scope": null}));
}

async fn the_catalogue_that_the_api_answers_can_be_given_back(mut world: World) {
    let platform = world.start().await;
    let read = platform.get("/event_types/booking.created").await.ok();
    assert_eq!(platform.put("/event_types/booking.created", &read).await.ok(), read);
}
