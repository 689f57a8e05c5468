//! The lists of deliveries and events: ranges, page sizes and cursors.

use std::time::{Duration, UNIX_EPOCH};

use model::limits::DAY;

use crate::harness::*;

on_both_databases!(
    a_page_holds_25_50_or_100_rows_and_none_is_skipped_or_repeated,
    a_cursor_is_bound_to_its_list_and_lasts_15_minutes,
    a_range_covers_24_hours_by_default_and_30_days_at_most,
);

const LISTS: [&str; 2] = ["load_deliveries", "load_events"];
const SECOND: Duration = Duration::from_secs(1);

/// The events' ids on one page and its cursor, or the refusal.
async fn page(member: &Browser, list: &str, query: Value) -> Result<(Vec<String>, Value), Value> {
    let result = &member.call(list, query).await.ok()["list"];
    let page = result.get("Ok").ok_or_else(|| result["Err"].clone())?;
    let (page, of_deliveries) = (page.get(0).unwrap_or(page), page.is_array());
    let event = |row: &Value| if of_deliveries { row.text("event_id") } else { row["event"].text("id") };
    Ok((page.items("rows").iter().map(event).collect(), page["cursor"].clone()))
}

async fn a_page_holds_25_50_or_100_rows_and_none_is_skipped_or_repeated(mut world: World) {
    let partner = world.start().await.partner().await;
    partner.endpoint_answering(Reply::Status(200)).await;
    let member = world.member(&partner, "viewer@example.com", "viewer").await;
    let mut events = partner.publish_many("order.created", 100).await;
    for list in LISTS {
        assert_eq!(page(&member, list, json!({"limit": "100"})).await.unwrap().1, Value::Null);
    }
    events.push(partner.publish("order.created").await);
    for list in LISTS {
        for limit in ["0", "24", "26", "101", "all"] {
            let refusal = page(&member, list, json!({"limit": limit})).await.unwrap_err();
            assert_eq!(refusal["field_errors"][0]["field"], "limit");
        }
        for (query, size) in [(json!({}), 25), (json!({"limit": "50"}), 50), (json!({"limit": "100"}), 100)] {
            let newest_first: Vec<_> = events.iter().rev().cloned().collect();
            let (mut seen, mut cursor) = page(&member, list, query.clone()).await.unwrap();
            assert_eq!(seen.len(), size);
            while !cursor.is_null() {
                events.push(partner.publish("order.created").await);
                let (rows, next) = page(&member, list, with(query.clone(), json!({"cursor": cursor}))).await.unwrap();
                seen.extend(rows);
                cursor = next;
            }
            assert_eq!(seen, newest_first, "{list} by {size}");
        }
    }
}

async fn a_cursor_is_bound_to_its_list_and_lasts_15_minutes(mut world: World) {
    let platform = world.start().await;
    let (partner, other) = (platform.partner().await, platform.partner().await);
    let (endpoint, _) = partner.endpoint_answering(Reply::Status(200)).await;
    let member = world.member(&partner, "viewer@example.com", "viewer").await;
    let other_member = world.member(&other, "viewer@example.com", "viewer").await;
    partner.publish_many("order.created", 26).await;
    endpoint.settled().await;
    // The rows leave the last 24 hours while the cursors are still good.
    world.clock.stop();
    world.clock.advance(DAY - Duration::from_mins(10));

    let mut cursors = Vec::new();
    for list in LISTS {
        let cursor = page(&member, list, json!({})).await.unwrap().1;
        let mut changes = vec![
            json!({"environment": "live"}),
            json!({"type": "order.created"}),
            json!({"range": "7d"}),
            json!({"limit": "50"}),
            json!({"cursor": format!("A{}", cursor.as_str().unwrap())}),
        ];
        changes.extend(cursors.last().map(|of_the_other_list| json!({"cursor": of_the_other_list})));
        if list == "load_deliveries" {
            changes.extend([json!({"endpoint": endpoint.id}), json!({"status": "succeeded"})]);
        }
        for change in changes {
            let refusal = page(&member, list, with(json!({"cursor": cursor}), change)).await.unwrap_err();
            assert!(refusal.text("message").contains("is not valid"), "{refusal}");
        }
        assert_eq!(page(&other_member, list, json!({"cursor": cursor})).await.unwrap_err()["code"], "EXPIRED");
        cursors.push(cursor);
    }
    world.clock.advance(Duration::from_mins(15) - SECOND);
    for (list, cursor) in LISTS.into_iter().zip(&cursors) {
        assert_eq!(page(&member, list, json!({})).await.unwrap().0.len(), 0);
        assert_eq!(page(&member, list, json!({"cursor": cursor})).await.unwrap().0.len(), 1);
    }
    world.clock.advance(2 * SECOND);
    for (list, cursor) in LISTS.into_iter().zip(&cursors) {
        assert!(page(&member, list, json!({"cursor": cursor})).await.unwrap_err().text("message").contains("expired"));
    }
}

async fn a_range_covers_24_hours_by_default_and_30_days_at_most(mut world: World) {
    let partner = world.start().await.partner().await;
    let (endpoint, _) = partner.endpoint_answering(Reply::Status(200)).await;
    let before = world.clock.unix_seconds();
    partner.publish("order.created").await;
    let after = world.clock.unix_seconds() + 1;
    endpoint.settled().await;
    world.clock.stop();
    let found = async |query: Value| {
        let member = world.member(&partner, "viewer@example.com", "viewer").await;
        let count = async |list| page(&member, list, query.clone()).await.map(|(rows, _)| rows.len());
        let deliveries = count(LISTS[0]).await;
        assert_eq!(deliveries, count(LISTS[1]).await);
        deliveries
    };
    for (range, days) in [(None, 1), (Some("3d"), 3), (Some("7d"), 7), (Some("30d"), 30)] {
        let query = range.map_or(json!({}), |range| json!({"range": range}));
        world.clock.advance_to(before + days * 86_400 - 1);
        assert_eq!(found(query.clone()).await, Ok(1), "{query}");
        world.clock.advance_to(after + days * 86_400 + 1);
        assert_eq!(found(query.clone()).await, Ok(0), "{query}");
    }
    let typed = |offset| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(before as u64) + offset).to_string()
    };
    let custom = |length| json!({"range": "custom", "from": typed(Duration::ZERO), "to": typed(length)});
    assert_eq!(found(custom(30 * DAY)).await, Ok(1));
    for year in ["0001", "1969", "9999"] {
        let far_off = json!({"range": "custom", "from": format!("{year}-01-01"), "to": format!("{year}-01-02")});
        match found(far_off).await {
            Ok(rows) => assert_eq!(rows, 0, "{year}"),
            Err(refusal) => assert_eq!(refusal["code"], "VALIDATION_FAILED"),
        }
    }
    for query in [custom(30 * DAY + SECOND), custom(31 * DAY), json!({"range": "31d"})] {
        assert!(found(query).await.unwrap_err().text("message").contains("Older records still exist"));
    }
}
