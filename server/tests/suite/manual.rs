//! Runs what the manual shows, and checks it against the code.

use std::{fs, path::Path};

use clap::Parser;

use crate::harness::*;

on_both_databases!(the_walk_through_the_apis_works, the_page_on_moving_works);

fn page(name: &str) -> String {
    fs::read_to_string(repository(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs =
        fs::read_dir(repository("docs")).unwrap().map(|file| format!("docs/{}", file.unwrap().file_name().display()));
    docs.filter(|name| name.ends_with(".md")).chain(["README.md".into(), "SECURITY.md".into()]).collect()
}

fn blocks(name: &str, language: &str) -> Vec<String> {
    let text = page(name);
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// The test's own server and receiver stand in for those that the page has its reader start.
async fn run(world: &World, receiver: &Receiver, blocks: &[String]) -> String {
    let script = blocks
        .concat()
        .replace("http://127.0.0.1:8080", &world.origin())
        .replace("127.0.0.1:9000", &receiver.address.to_string());
    let strict = format!(
        "set -euo pipefail; shopt -s inherit_errexit; curl() {{ command curl --fail-with-body \"$@\"; }}\n{script}"
    );
    Ended::of(&mut world.program(&["bash", "-c", &strict])).await.printed()
}

async fn the_walk_through_the_apis_works(mut world: World) {
    world.restart().await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    let walk = [&blocks("docs/api.md", "sh")[1..], &blocks("docs/delivery.md", "sh"), &blocks("docs/orders.md", "sh")]
        .concat();
    let printed = run(&world, &receiver, &walk).await;
    assert!(printed.contains("/links/") && printed.contains(r#""status":"PENDING""#), "{printed}");
    assert_eq!(receiver.received(3).await[0].json()["data"], json!({"order_id": "ord_1"}));
}

async fn the_page_on_moving_works(mut world: World) {
    world.set(&settings::CATALOG, "none");
    world.restart().await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    let printed = run(&world, &receiver, &blocks("docs/moving.md", "sh")[1..]).await;
    assert!(printed.contains(r#""object":"erasure""#), "{printed}");
    assert_eq!(receiver.received(1).await[0].json()["type"], "invoice.paid");
}

#[test]
fn every_spile_command_parses() {
    let lines = pages().iter().flat_map(|name| blocks(name, "sh")).collect::<String>().replace("\\\n", " ");
    let commands = lines
        .lines()
        .map(|line| line.split_whitespace().skip_while(|word| *word != "spile").take_while(|word| *word != "#"));
    let commands: Vec<Vec<&str>> = commands.map(Vec::from_iter).filter(|words| !words.is_empty()).collect();
    assert!(commands.len() > 10);
    for words in commands {
        spile::Command::try_parse_from(&words).map(drop).unwrap_or_else(|error| panic!("{words:?}: {error}"));
    }
}

#[test]
fn the_reference_of_settings_is_the_codes() {
    let row = |setting: &settings::Setting| {
        let default = if setting.default.is_empty() { String::new() } else { format!("`{}`", setting.default) };
        format!(
            "| `{}` | {default} | {}{} |",
            setting.name,
            setting.help,
            if setting.secret { ". A secret" } else { "" }
        )
    };
    let reference = page("docs/settings.md");
    assert_eq!(
        Vec::from_iter(reference.lines().filter(|line| line.starts_with("| `"))),
        Vec::from_iter(settings::ALL.iter().map(row))
    );
}

#[test]
fn the_catalogue_shown_parses_and_the_gate_shown_is_the_crates_doc_test() {
    let types: Vec<delivery::EventTypeChange> = serde_json::from_str(&blocks("docs/catalogue.md", "json")[0]).unwrap();
    assert!(types[0].schema.is_some());
    let tested = page("crates/gate/src/lib.rs");
    for line in blocks("docs/receiving.md", "rust")[0].lines() {
        assert!(tested.contains(line.trim()), "{line}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    for name in pages() {
        for link in page(&name).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let own = repository(&name);
            let file = if file.is_empty() { own.into() } else { Path::new(&own).with_file_name(file) };
            assert!(file.exists(), "{name} links to {link}");
            let anchor =
                |line: &str| line.to_lowercase().replace(['#', '.', ',', '`', '\''], "").trim().replace(' ', "-");
            let has_heading = || {
                fs::read_to_string(&file).unwrap().lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(heading.is_empty() || has_heading(), "{name} links to {link}");
        }
    }
}
