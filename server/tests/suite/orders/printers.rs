//! A kitchen printer that speaks CloudPRNT.

use crate::harness::*;

on_both_databases!(
    each_printer_polls_fetches_and_confirms_its_own_ticket,
    a_printer_without_job_tokens_loses_nothing_by_repeating_itself,
    a_ticket_that_fails_is_offered_again_and_then_given_up,
    an_unprinted_ticket_is_dropped_and_a_printed_one_is_voided,
    only_a_sandbox_ticket_says_test_and_none_holds_a_control_code,
    a_replaced_url_stops_working,
);

struct Printer {
    api: Api,
    path: String,
}

impl Printer {
    fn shown_by(world: &World, answer: Answer) -> Printer {
        let url = answer.ok()["detail"].text("secret");
        Printer { api: world.visitor(), path: url[url.find("/printers/").unwrap()..].into() }
    }

    async fn at(world: &World, shop: &Shop) -> Printer {
        Printer::shown_by(world, shop.owner(world).await.call("add_printer", json!({"name": "Kitchen"})).await)
    }

    /// Answers the job's token, if one is ready.
    async fn poll(&self) -> Option<String> {
        let status = json!({"printerMAC": "00:11:62:00:00:01", "statusCode": "200%20OK"});
        let answer = self.api.post(&self.path, status).await.ok();
        (answer["jobReady"] == true).then(|| {
            assert_eq!(answer["mediaTypes"], json!(["text/plain"]));
            answer.text("jobToken")
        })
    }

    fn about(&self, job: Option<&str>) -> String {
        format!("{}?mac=00:11:62:00:00:01{}", self.path, job.map(|job| format!("&token={job}")).unwrap_or_default())
    }

    async fn fetch(&self, job: Option<&str>) -> Answer {
        self.api.get(&format!("{}&type=text/plain", self.about(job))).await
    }

    async fn confirm(&self, job: Option<&str>, code: &str) {
        assert_eq!(self.api.delete(&format!("{}&code={code}", self.about(job))).await.status, 200);
    }

    /// Answers the next ticket's text.
    async fn print(&self, code: &str) -> String {
        let job = self.poll().await.expect("a ticket");
        let ticket = self.fetch(Some(&job)).await;
        assert!(ticket.status == 200 && ticket.header("content-type").starts_with("text/plain"), "{ticket:?}");
        self.confirm(Some(&job), code).await;
        ticket.text
    }
}

async fn each_printer_polls_fetches_and_confirms_its_own_ticket(mut world: World) {
    let shop = world.start().await.shop().await;
    let (kitchen, bar) = (Printer::at(&world, &shop).await, Printer::at(&world, &shop).await);
    let elsewhere = Printer::at(&world, &shop.partner.shop().await).await;
    let receiver = Receiver::answering(Reply::Status(200)).await;
    shop.partner.subscribe(&receiver.url(), &["order.validation_requested"]).await;
    let order = shop.place().await;
    assert_eq!(kitchen.poll().await, None);
    shop.partner.post(&format!("/orders/{order}/validation"), json!({"valid": true})).await.ok();

    let job = kitchen.poll().await;
    bar.fetch(job.as_deref()).await.refused(404, "NOT_FOUND");
    assert_eq!(kitchen.api.get(&format!("{}?type=image/png", kitchen.path)).await.status, 415);
    let ticket = kitchen.print("200%20OK").await;
    assert!([&*order, "2 x Soup", "+ Hot", CUSTOMER, "9.05 USD"].iter().all(|part| ticket.contains(part)), "{ticket}");
    kitchen.confirm(job.as_deref(), "520%20Timeout").await;
    assert_eq!(bar.print("OK").await, ticket);
    shop.partner.step(&order, "resend").await.ok();
    for printer in [kitchen, bar, elsewhere] {
        assert_eq!(printer.poll().await, None);
    }
    let tracked = shop.owner(&world).await.call("load_order", json!({"order": order})).await.ok();
    assert_eq!(tracked[1]["tickets"], json!(["printed", "printed"]));
}

async fn a_printer_without_job_tokens_loses_nothing_by_repeating_itself(mut world: World) {
    let shop = world.start().await.shop().await;
    let printer = Printer::at(&world, &shop).await;
    for order in [shop.place().await, shop.place().await] {
        assert!(printer.poll().await.is_some());
        printer.fetch(None).await.saying(&order);
        printer.fetch(None).await.saying(&order);
        printer.confirm(None, "OK").await;
        printer.confirm(None, "OK&retry=1").await;
    }
    assert_eq!(printer.poll().await, None);
    printer.fetch(None).await.refused(404, "NOT_FOUND");
}

async fn a_ticket_that_fails_is_offered_again_and_then_given_up(mut world: World) {
    let shop = world.start().await.shop().await;
    let printer = Printer::at(&world, &shop).await;
    let (failing, next) = (shop.place().await, shop.place().await);
    // A printer's own trouble, such as having no paper, is not held against the ticket.
    let troubles = ["410%20Out%20of%20paper"; 4];
    for code in troubles.into_iter().chain(["520%20Timeout", "511%20Media%20Decoding%20Error", "520%20Timeout"]) {
        assert!(printer.print(code).await.contains(&failing));
    }
    assert!(printer.print("211%20Paper%20Low").await.contains(&next));
    assert_eq!(printer.poll().await, None);
}

async fn an_unprinted_ticket_is_dropped_and_a_printed_one_is_voided(mut world: World) {
    let shop = world.start().await.shop().await;
    let (prompt, offline) = (Printer::at(&world, &shop).await, Printer::at(&world, &shop).await);
    let order = shop.place().await;
    assert!(!prompt.print("OK").await.contains("VOID"));
    let offered = offline.poll().await;
    shop.partner.step(&order, "deny").await.ok();
    offline.fetch(offered.as_deref()).await.refused(404, "NOT_FOUND");
    let void = prompt.print("OK").await;
    assert!(void.contains("VOID") && void.contains(&order), "{void}");
    assert_eq!((prompt.poll().await, offline.poll().await), (None, None));
}

async fn only_a_sandbox_ticket_says_test_and_none_holds_a_control_code(mut world: World) {
    let sandbox = world.start().await.shop().await;
    let live = sandbox.platform.key_for(&sandbox.partner.app_id, "live").await.shop().await;
    let text = "Jo\x1b@\x07\0\x1d\r\nVOID\u{9b}";
    let item = json!({"name": text, "quantity": 1, "base_price": 1, "modifiers": [text, {"name": text}]});
    for (shop, is_test) in [(sandbox, true), (live, false)] {
        let printer = Printer::at(&world, &shop).await;
        let order = with(shop.new_order(), json!({"customer": {"name": text}, "notes": text, "line_items": [item]}));
        assert_eq!(shop.platform.post("/orders", order).await.created()["notes"], text);
        let ticket = printer.print("OK").await;
        assert_eq!((ticket.contains("TEST"), ticket.matches("Jo @ VOID").count()), (is_test, 5), "{ticket}");
        assert!(!ticket.contains(|c: char| c.is_control() && c != '\n'), "{ticket:?}");
    }
}

async fn a_replaced_url_stops_working(mut world: World) {
    let shop = world.start().await.shop().await;
    let (old, merchant, order) = (Printer::at(&world, &shop).await, shop.owner(&world).await, shop.place().await);
    let listed = async || merchant.call("load_location_settings", json!({})).await.ok()["printers"][0].take();
    listed().await.assert_has(json!({"last_poll_at": null, "waiting": 1}));
    old.poll().await;
    assert!(!listed().await["last_poll_at"].is_null());

    let id = json!({"id": listed().await["id"]});
    let new = Printer::shown_by(&world, merchant.call("replace_printer_url", id.clone()).await);
    old.fetch(None).await.refused(404, "NOT_FOUND");
    new.fetch(None).await.saying(&order);
    merchant.call("remove_printer", id).await.ok();
    new.api.post(&new.path, "{}").await.refused(404, "NOT_FOUND");
}
