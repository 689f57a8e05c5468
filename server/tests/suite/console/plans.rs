//! Reads the plan of every statement behind the console's functions and the APIs' lists.

use std::{
    collections::BTreeSet,
    fmt::Debug,
    sync::{Mutex, Once},
};

use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{Layer, filter::Targets, layer::Context, prelude::*};

use super::{
    functions::{FUNCTIONS, Needs},
    stage::{OPERATOR, Stage},
};
use crate::harness::*;

on_both_databases!(nothing_scans_a_large_table);

const LARGE: [&str; 9] =
    ["events", "deliveries", "attempts", "queue", "tallies", "idempotency_keys", "orders", "tickets", "audit"];
/// Partial indexes, which hold only the few rows that are in progress.
const SMALL_INDEXES: [&str; 2] = ["queue_leased", "deliveries_being_sent"];

/// The walk from one waiting endpoint to the next begins with an index's first entry, which a plan calls a scan.
const FIRST_ENTRY: &str = "WITH RECURSIVE input(endpoint_id)";

/// By test: SQLite's statements, and the plans that Postgres sends as notices.
static LOGGED: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());

fn this_test() -> String {
    std::thread::current().name().unwrap_or_default().to_owned()
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if this_test().contains("nothing_scans") {
            event.record(&mut |_: &Field, text: &dyn Debug| {
                LOGGED.lock().unwrap().insert((this_test(), format!("{text:?}")));
            });
        }
    }
}

async fn record(database: &Database) {
    static INSTALL: Once = Once::new();
    let targets =
        Targets::new().with_targets([("spile_db::query", Level::TRACE), ("sqlx::postgres::notice", Level::WARN)]);
    INSTALL.call_once(|| tracing_subscriber::registry().with(Recorder.with_filter(targets)).init());
    if database.engine == Engine::Postgres {
        let name = url::Url::parse(&database.url).unwrap().path()[1..].to_owned();
        for setting in [
            "session_preload_libraries = auto_explain",
            "auto_explain.log_min_duration = 0",
            "auto_explain.log_level = warning",
            "auto_explain.log_format = json",
        ] {
            database.sql(&format!("ALTER DATABASE {name} SET {setting}")).await;
        }
    }
}

/// Each read of a large table: whether it is a scan, and a description.
async fn reads(world: &World, logged: &str) -> Vec<(bool, String)> {
    let mut reads = Vec::new();
    if world.database.engine == Engine::Sqlite {
        // A bulk statement's plan depends on how many rows it is given.
        let row = logged.split_once("(VALUES ").map_or("", |(_, rows)| &rows[..=rows.find(')').unwrap()]);
        let enlarged = logged.replacen(
            "(VALUES ",
            &format!("(VALUES {}", format!("{row},").repeat(500)),
            usize::from(row.contains('?')),
        );
        let mut plan: Vec<(i64, i64, i64, String)> = Vec::new();
        for sql in [logged, &enlarged] {
            let explain: &str = format!("EXPLAIN QUERY PLAN {sql}").leak();
            plan.extend(world.node().webhooks.accounts.db.query(explain).all().await.unwrap());
        }
        for (.., step) in plan {
            let words: Vec<&str> = step.split(' ').collect();
            let is_named = |table: &&str| {
                words.get(1).is_some_and(|name| name == table || logged.contains(&format!("{table} {name} ")))
            };
            if LARGE.iter().any(is_named) && !SMALL_INDEXES.iter().any(|index| words.contains(index)) {
                reads.push((words[0] == "SCAN" || step.contains("AUTOMATIC"), format!("{step} in {logged}")));
            }
        }
        return reads;
    }
    let notice: String = serde_json::from_str(logged).unwrap();
    let explained: Value = serde_json::from_str(notice.split_once("plan:").unwrap().1).unwrap();
    let mut steps = vec![&explained["Plan"]];
    while let Some(step) = steps.pop() {
        steps.extend(step["Plans"].as_array().into_iter().flatten());
        // A bound that is checked after the join has not narrowed the walk of the index.
        let late = step["Join Filter"].as_str().unwrap_or_default();
        let narrows =
            |column: &str| ["id", "ordinal", "event_type", "series"].contains(&column.rsplit('.').next().unwrap());
        let is_large = |column: &str| LARGE.iter().any(|table| column.starts_with(table));
        if late.split(['(', ')', ' ']).any(|column| is_large(column) && narrows(column)) {
            reads.push((true, format!("{late} in {}", explained["Query Text"])));
        }
        let is_any = |field: &str, names: &[&str]| names.iter().any(|name| step[field] == *name);
        if is_any("Relation Name", &LARGE)
            && !is_any("Index Name", &SMALL_INDEXES)
            && step["Node Type"] != "ModifyTable"
        {
            let is_bounded = ["Index Cond", "Recheck Cond", "TID Cond"].iter().any(|bound| step[bound].is_string());
            reads.push((
                !is_bounded,
                format!("{} of {} in {}", step["Node Type"], step["Relation Name"], explained["Query Text"]),
            ));
        }
    }
    reads
}

async fn nothing_scans_a_large_table(mut world: World) {
    record(&world.database).await;
    world.set(&settings::RETRY_SCHEDULE, "1h");
    let platform = world.start().await;
    let operator = world.operator(OPERATOR).await;
    let stage = Stage::set(&world, &platform).await;
    let (partner, owner) = (&stage.partner, world.member(&stage.partner, "owner@example.com", "owner").await);
    let endpoint = format!("/webhook_subscriptions/{}", stage.names.text("endpoint"));
    for list in ["/webhook_events", "/webhook_events?type=order.paid", "/orders", "/orders?since=0"] {
        partner.get(list).await.ok();
    }
    for list in ["deliveries", "deliveries?status=failed", "deliveries?kind=replay", "recoveries", "missing"] {
        partner.get(&format!("{endpoint}/{list}")).await.ok();
    }
    for list in ["/events", "/orders"] {
        platform.get(list).await.ok();
    }
    for filter in ["endpoint=$endpoint", "type=order.paid", "status=failed", "range=30d"] {
        let fields = stage.fields(filter, &owner).await;
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields.as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())))
            .finish();
        for page in ["deliveries", "events"] {
            assert_eq!(owner.page(&partner.page(&format!("/webhooks/{page}?{query}"))).await.status, 200);
        }
    }
    let loads = FUNCTIONS.iter().filter(|(name, ..)| name.starts_with("load_"));
    for (function, needs, row) in loads {
        let caller = if *needs == Needs::Operator { &operator } else { &owner };
        caller.call(function, stage.fields(row, caller).await).await.ok();
    }

    let logged: Vec<_> = LOGGED.lock().unwrap().iter().filter(|(test, _)| *test == this_test()).cloned().collect();
    let mut all = BTreeSet::new();
    for (_, text) in logged.into_iter().filter(|(_, text)| !text.contains(FIRST_ENTRY)) {
        all.extend(reads(&world, &text).await);
    }
    let scans: Vec<_> = all.iter().filter(|(is_scan, _)| *is_scan).map(|(_, read)| read).collect();
    assert!(all.len() > 30 && scans.is_empty(), "of {} reads, these scan: {scans:#?}", all.len());
}
