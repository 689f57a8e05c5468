//! A location's printers, and its menu's stock switches.

use model::{LocationId, MenuItem, Printer, PrinterId};

use super::settings::{MENU_ROWS, Settings, load_location_settings};
use crate::prelude::*;

#[cfg(feature = "ssr")]
fn reveal_url(url: String) -> Done<OneTimeSecret> {
    Done::showing(OneTimeSecret {
        title: "Enter this in the printer".into(),
        text: "Copy it into the printer's CloudPRNT settings now. It is shown only this once, and whoever has it can read your tickets.".into(),
        label: "Server URL".into(),
        secret: url,
        beside: Vec::new(),
    })
}

#[server(prefix = "/console", endpoint = "add_printer")]
async fn add_printer(location: LocationId, name: String) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    Ok(reveal_url(visit.add_printer(&visit.steward(location).await?, &name).await?))
}

#[server(prefix = "/console", endpoint = "replace_printer_url")]
async fn replace_printer_url(location: LocationId, id: PrinterId) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    Ok(reveal_url(visit.replace_printer_url(&visit.steward(location).await?, id).await?))
}

#[server(prefix = "/console", endpoint = "remove_printer")]
async fn remove_printer(location: LocationId, id: PrinterId) -> Answer<Done> {
    let visit = visit();
    visit.remove_printer(&visit.steward(location).await?, id).await?;
    Ok(Done::saying("Printer removed", "Its URL no longer works."))
}

#[server(prefix = "/console", endpoint = "set_stock")]
async fn set_stock(location: LocationId, item: String, in_stock: bool) -> Answer<Done> {
    let visit = visit();
    visit.set_stock(&visit.steward(location).await?, &item, in_stock).await?;
    Ok(Done::default())
}

pub fn printers(settings: &Settings) -> AnyView {
    let barred = settings.barred();
    let row = |printer: &Printer| {
        let button =
            |dialog, label| opener(&Here::now().dialog(dialog, printer.id), submit(label, Look::Small, &barred));
        view! {
            <tr>
                <td class="lead"><strong>{printer.name.clone()}</strong></td>
                <td class="soft" data-label="Last asked">{printer.last_poll_at.map_or("Never".into_any(), ago)}</td>
                <td class="number" data-label="Tickets waiting">{number(printer.waiting)}</td>
                <td class="row-actions"><div class="actions end">{button("new-url", "Replace URL")}{button("remove-printer", "Remove")}</div></td>
            </tr>
        }
        .into_any()
    };
    let list = if settings.printers.is_empty() {
        view! { <Empty icon=icons::RECEIPT title="No printers" text="Add a Star printer with CloudPRNT, and each order prints in the kitchen. It works from behind the store's router." /> }.into_any()
    } else {
        table("Printers", &["Printer", "Last asked", "#Tickets waiting", "_Actions"], settings.printers.iter().map(row))
    };
    let add = opener(&Here::now().dialog("add-printer", ""), submit("Add printer", Look::Plain, &barred));
    view! { <Section title="Printers" about="Each prints a ticket for every order." action=add>{list}</Section> }
        .into_any()
}

pub fn stock(settings: &Settings) -> AnyView {
    let (location, barred) = (settings.steward.location.id, settings.barred());
    let row = |item: &MenuItem| {
        let switch = view! {
            <button type="submit" class="switch" role="switch" aria-checked=item.in_stock.to_string() aria-label=format!("{} in stock", item.name)
                disabled=barred.is_some() title=barred.clone()></button>
        };
        let switch = action_button(
            SetStock::PATH,
            &[("location", &location), ("item", &item.id), ("in_stock", &!item.in_stock)],
            switch.into_any(),
        );
        view! {
            <tr>
                <td class="wide-text">{item.name.clone()}</td>
                <td class="number">{format!("{}.{:02}", item.price / 100, item.price % 100)}</td>
                <td class="row-actions"><div class="actions end"><span class="soft unbroken">{if item.in_stock { "In stock" } else { "Out of stock" }}</span>{switch}</div></td>
            </tr>
        }
        .into_any()
    };
    let list = if settings.menu_length == 0 {
        view! { <Empty icon=icons::LIST title="No menu yet" text="The platform, or the app that takes your orders, uploads it." /> }.into_any()
    } else {
        table("Menu", &["Item", "#Price", "_Stock"], settings.menu.iter().map(row))
    };
    let search = (settings.menu_length as usize > MENU_ROWS).then(|| {
        let here = Here::now();
        let (label, value) = ("Find an item; the first hundred that match are shown", here.get("item").to_owned());
        view! { <QueryForm action=here.path class="filters"><Input name="item" label kind="search" value />{submit("Find", Look::Plain, &None)}</QueryForm> }
    });
    view! { <Section title="Menu stock" about="A new upload of the menu replaces these switches too.">{search}{list}</Section> }.into_any()
}

pub fn open(name: &str) -> Option<(&'static str, Shape, AnyView)> {
    let about = |render| load(&[], load_location_settings).show(render);
    let (title, content) = match name {
        "add-printer" => ("Add a printer", about(add_form)),
        "new-url" => (
            "Replace this printer's URL?",
            about(|settings| {
                printer_form(
                    settings,
                    ReplacePrinterUrl::PATH,
                    "The old URL stops working at once. Its tickets wait until the printer has the new one.",
                    "Replace URL",
                )
            }),
        ),
        "remove-printer" => (
            "Remove this printer?",
            about(|settings| {
                printer_form(
                    settings,
                    RemovePrinter::PATH,
                    "Its URL stops working, and the tickets that wait for it are dropped.",
                    "Remove",
                )
            }),
        ),
        _ => return None,
    };
    Some((title, Shape::Centred, content))
}

fn add_form(settings: Settings) -> AnyView {
    view! {
        <Form action=AddPrinter::PATH>
            {settings.location_field()}
            <Input name="name" label="Name" placeholder="Kitchen" />
            {confirm("Add printer", Look::Primary, &settings.barred())}
        </Form>
    }
    .into_any()
}

fn printer_form(settings: Settings, action: &'static str, consequence: &'static str, label: &'static str) -> AnyView {
    with_subject(settings.printers.iter().find(|printer| is_subject(printer.id)).cloned(), |printer| {
        view! {
            <Form action>
                {settings.location_field()}
                {hidden("id", printer.id)}
                <p class="subject">{printer.name}</p>
                <p>{consequence}</p>
                {confirm(label, Look::Danger, &settings.barred())}
            </Form>
        }
        .into_any()
    })
}
