//! `spile verify` says why a captured request's signature fails.

use super::signer::*;
use crate::harness::*;

only_on!(Sqlite: a_genuine_capture_passes_however_it_was_saved, each_cause_is_named);

fn capture(request: &Signed) -> String {
    let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    format!("POST /hook HTTP/1.1\nHost: host.test\n{headers}\n{}", request.body)
}

async fn verify(world: &World, capture: &str, secret: &str, flags: &[&str]) -> Ended {
    std::fs::write(world.folder.join("request.txt"), capture).unwrap();
    Ended::of(world.command(&["verify", "request.txt"]).args(flags).env("SPILE_SIGNING_SECRET", secret)).await
}

async fn a_genuine_capture_passes_however_it_was_saved(world: World) {
    for profile in PROFILES {
        let draft = Draft::new(profile, "evt_1");
        let plain = capture(&draft.signed());
        let from_windows = format!("\u{feff}{plain}\n").replace('\n', "\r\n");
        let mut ends_a_line = draft.signed_over(format!("{}\n", draft.body));
        let without_length = capture(&ends_a_line);
        ends_a_line.headers.push(("Content-Length", ends_a_line.body.len().to_string()));
        let with_length = capture(&ends_a_line);
        for saved in [
            plain.replace('\n', "\r\n"),
            format!("\u{feff}{plain}"),
            format!("{plain}\n"),
            format!("{with_length}\n"),
            from_windows,
            without_length,
            with_length,
            plain,
        ] {
            let ended = verify(&world, &saved, SECRET, &REGISTRATION).await;
            assert!(ended.status.success() && ended.stdout.contains("is genuine"), "{saved:?}: {ended:?}");
        }
    }
}

async fn each_cause_is_named(world: World) {
    let draft = Draft::new("maple", "evt_1");
    let request = draft.signed();
    let indented = Signed { body: format!("{:#}", draft.body), ..request.clone() };
    let padded = Signed { body: format!(" {} ", draft.body), ..request.clone() };
    let stale = Draft { ahead: -900, ..draft.clone() }.signed();
    let unprefixed = &SECRET["whsec_".len()..];
    for (request, secret, id, url, cause) in [
        (&request, unprefixed, ENDPOINT_ID, URL, "Wrong secret encoding: its prefix whsec_"),
        (
            &request,
            SECRET,
            ENDPOINT_ID,
            "http://host.test/hook/",
            &*format!("Wrong URL: the request was signed for {URL}."),
        ),
        (&request, SECRET, "1", URL, "Wrong endpoint id: the request was signed for dws_1."),
        (&indented, SECRET, ENDPOINT_ID, URL, "A rewritten body"),
        (&padded, SECRET, ENDPOINT_ID, URL, "A rewritten body"),
        (&stale, SECRET, ENDPOINT_ID, URL, "The signature is genuine. A stale clock"),
        (&request, OTHER_SECRET, ENDPOINT_ID, URL, "The signature does not match"),
    ] {
        let ended =
            verify(&world, &capture(request), secret, &["--subscription-id", id, "--notification-url", url]).await;
        assert_eq!((ended.status.code(), ended.stdout.lines().count()), (Some(1), 1), "{ended:?}");
        assert!(ended.stdout.starts_with(cause) && !ended.stdout.contains(unprefixed), "{cause}: {ended:?}");
    }
    verify(&world, "{}", SECRET, &[]).await.failed_saying("expected a request");
}
