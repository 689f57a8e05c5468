//! A location's status, its connection and its menu.

use crate::harness::*;

on_both_databases!(
    only_an_active_location_with_an_active_receiver_takes_orders,
    one_app_is_connected_and_only_it_or_the_merchant_ends_that,
    of_two_apps_that_connect_at_once_one_wins,
    a_menu_is_replaced_whole_by_the_connected_app_or_the_platform,
    a_wrong_menu_is_refused_with_the_path_and_changes_nothing,
);

async fn only_an_active_location_with_an_active_receiver_takes_orders(mut world: World) {
    let shop = world.start().await.shop().await;
    let onlooker = shop.onlooker().await;
    for status in ["paused", "paused", "inactive"] {
        shop.set_status(status).await;
        shop.try_place().await.refused(409, "LOCATION_NOT_ACTIVE");
    }
    shop.set_status("active").await;
    let changes = shop.partner.events("store.status.changed").await;
    let statuses = sorted(changes.iter().map(|event| event["data"].text("status")).collect());
    assert_eq!(statuses, ["active", "inactive", "paused"]);
    assert!(onlooker.events("store.status").await.is_empty());

    shop.partner.change_app(json!({"status": "suspended"})).await;
    shop.try_place().await.refused(409, "NO_ORDER_RECEIVER");
    assert!(shop.platform.ids("/orders").await.is_empty());
    shop.partner.change_app(json!({"status": "active"})).await;
    shop.place().await;
}

async fn one_app_is_connected_and_only_it_or_the_merchant_ends_that(mut world: World) {
    let shop = world.start().await.shop().await;
    let (first, second, merchant) = (&shop.partner, shop.onlooker().await, shop.owner(&world).await);
    first.post(&shop.connection(), "").await.ok().assert_has(json!({"connected": true}));
    second.post(&shop.connection(), "").await.refused(409, "LOCATION_ALREADY_CONNECTED");
    second.delete(&shop.connection()).await.refused(409, "LOCATION_ALREADY_CONNECTED");
    for path in [&shop.path, &shop.connection(), "/locations"] {
        assert!(!second.get(path).await.ok().to_string().contains(&first.app_id), "{path}");
    }

    let before = shop.place().await;
    let ungranted = shop.platform.partner().await;
    merchant.call("choose_receiver", json!({"app": ungranted.app_id})).await.refused(409, "CONFLICT");
    merchant.call("choose_receiver", json!({"app": second.app_id})).await.ok();
    let after = shop.place().await;
    assert_eq!((first.ids("/orders").await, second.ids("/orders").await), (vec![before.clone()], vec![after]));
    second.step(&before, "accept").await.refused(404, "NOT_FOUND");
    first.step(&before, "accept").await.ok();
    first.step(&before, "resend").await.ok();
    assert_eq!(second.heard_of(&before).await, ["created"]);
    let settings = merchant.call("load_location_settings", json!({})).await.ok();
    assert_eq!(settings.items("apps").len(), 2);
    for app in settings.items("apps") {
        app.assert_has(json!({"open_orders": 1, "hears_of_orders": false}));
    }

    second.delete(&shop.connection()).await.ok().assert_has(json!({"connected": false}));
    shop.try_place().await.refused(409, "NO_ORDER_RECEIVER");
}

async fn of_two_apps_that_connect_at_once_one_wins(mut world: World) {
    let shop = world.start().await.shop().await;
    let (one, other, path) = (shop.onlooker().await, shop.onlooker().await, shop.connection());
    shop.partner.delete(&path).await.ok();
    for _ in 0..10 {
        let answers = tokio::join!(one.post(&path, ""), other.post(&path, ""));
        let (winner, lost) = if answers.0.status == 200 { (&one, answers.1) } else { (&other, answers.0) };
        lost.refused(409, "LOCATION_ALREADY_CONNECTED");
        winner.delete(&path).await.ok();
    }
}

async fn a_menu_is_replaced_whole_by_the_connected_app_or_the_platform(mut world: World) {
    let shop = world.start().await.shop().await;
    let (partner, onlooker, path) = (&shop.partner, shop.onlooker().await, shop.menu());
    let items = async || partner.get(&path).await.ok()["items"].take();
    let menu =
        |id| json!({"items": [{"id": id, "name": "Soup", "price": 450, "in_stock": true, "modifier_groups": []}]});
    assert_ne!(items().await, json!([]));

    shop.platform.put(&path, menu("first")).await.ok();
    onlooker.put(&path, menu("second")).await.refused(403, "FORBIDDEN");
    assert_eq!(items().await, menu("first")["items"]);
    assert!(partner.events("menu.").await.is_empty());
    partner.put(&path, json!({"items": [{"id": "third", "name": "Soup", "price": 450, "in_stock": true}]})).await.ok();
    assert_eq!(items().await, menu("third")["items"]);
    assert_eq!(partner.events("menu.sync.completed").await[0]["data"]["location_id"], shop.id);
    assert!(onlooker.events("menu.").await.is_empty());
}

async fn a_wrong_menu_is_refused_with_the_path_and_changes_nothing(mut world: World) {
    let shop = world.start().await.shop().await;
    let before = shop.platform.get(&shop.menu()).await.ok();
    let group = |options| json!({"modifier_groups": [{"name": "Size", "required": true, "options": options}]});
    let faults = [
        ("price", json!({"price": -1})),
        ("price", json!({"price": 4.5})),
        ("id", json!({"id": "soup"})),
        ("name", json!({"name": " "})),
        ("name", json!({"name": "Te\0a"})),
        ("modifier_groups[0].options", group(json!([]))),
        ("modifier_groups[0].options[0].price", group(json!([{"name": "Large", "price": "1"}]))),
    ];
    for (field, fault) in &faults {
        let wrong = with(json!({"id": "tea", "name": "Tea", "price": 200}), fault.clone());
        let menu = json!({"items": [{"id": "soup", "name": "Soup", "price": 450}, wrong]});
        for uploader in [&*shop.platform, &*shop.partner] {
            let refusal = uploader.put(&shop.menu(), &menu).await.with_status(400);
            assert_eq!(refusal["field_errors"][0]["field"], format!("items[1].{field}"));
        }
    }
    assert_eq!(shop.platform.get(&shop.menu()).await.ok(), before);
    let events = shop.partner.events("menu.").await;
    assert_eq!(
        events.iter().map(|event| event.text("type")).collect::<Vec<_>>(),
        vec!["menu.sync.failed"; faults.len()]
    );
}
