//! Test orders, in the sandbox only; and the page of one order.

pub mod tracker;

use model::{Location, LocationId, Problem, Right, Standing, TrackedOrder, Workspace, scope};

use crate::prelude::*;

/// The location that is showing.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bench {
    location: Location,
    /// Why no test order can be created there now.
    barred: Barred,
    orders: Result<Vec<TrackedOrder>, Problem>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TestOrdersPage {
    standing: Standing,
    locations: Vec<Location>,
    bench: Option<Bench>,
    /// Makes a confirmation good once.
    once: String,
}

#[server(prefix = "/console", endpoint = "load_test_orders", input = Json)]
async fn load_test_orders(params: Params) -> Answer<TestOrdersPage> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    let locations = visit.test_locations(&access).await?;
    if !access.deals_in_orders() {
        return Err(Problem::not_found("page").into());
    }
    let chosen = match params.filter::<LocationId>("location")? {
        Some(id) => {
            Some(locations.iter().find(|location| location.id == id).ok_or_else(|| Problem::not_found("location"))?)
        }
        None => locations.first(),
    };
    let mut bench = None;
    if let Some(location) = chosen.cloned() {
        let barred = visit.check_test_order(&access, location.id).await.err().map(|error| Problem::from(error).message);
        bench =
            Some(Bench { barred, orders: visit.tracker(&access, location.id).await.map_err(Problem::from), location });
    }
    Ok(TestOrdersPage { standing: Standing::clone(&access), locations, bench, once: accounts::random_token("") })
}

#[server(prefix = "/console", endpoint = "create_sandbox_location")]
async fn create_sandbox_location(workspace: Workspace) -> Answer<Done> {
    let visit = visit();
    let location = visit.create_sandbox_location(&visit.access(workspace).await?).await?;
    let done = Done::saying("Sandbox location created", "It has a sample menu, and this app takes its orders.");
    Ok(Done { goto: Some(format!("{}?location={}", paths::test_orders(workspace), location.id)), ..done })
}

#[server(prefix = "/console", endpoint = "create_test_order")]
async fn create_test_order(workspace: Workspace, location: LocationId, once: String) -> Answer<Done> {
    let visit = visit();
    let created = visit.create_test_order(&visit.access(workspace).await?, location, &once).await?;
    Ok(Done::saying(
        "Test order created",
        created.map_or("It was created once, by the first press.".into(), |id| format!("Its id: {id}")),
    ))
}

#[component]
pub fn TestOrders() -> impl IntoView {
    let open = |name: &str| {
        (name == "create")
            .then(|| ("Create a test order?", Shape::Centred, load(&["location"], load_test_orders).show(confirmation)))
    };
    view! { {load(&["location"], load_test_orders).tracking().show(page)} {dialogs(open)} }
}

fn page(TestOrdersPage { standing, locations, bench, .. }: TestOrdersPage) -> AnyView {
    let (workspace, no_changes) = (standing.workspace(), barred(&standing, Right::changing(scope::ORDERS_WRITE)));
    let new_location = |look| {
        action_button(
            CreateSandboxLocation::PATH,
            &[("workspace", &workspace)],
            submit("Create sandbox location", look, &no_changes),
        )
    };
    let about = "Try a whole order before you go live. It takes the same path as the platform's own.";
    let Some(Bench { location, barred, orders }) = bench else {
        let (create, text) = (
            new_location(Look::Primary),
            "An order is placed at a location. Make one of your own, with a sample menu and this app taking its orders.",
        );
        return view! {
            <Heading title="Test orders" about />
            {why_barred(&no_changes)}
            <Empty icon=icons::STORE title="No sandbox location yet" text>{create}</Empty>
        }
        .into_any();
    };
    let options = locations.into_iter().map(|location| (location.id.to_string(), location.name)).collect();
    let tracker = match orders {
        Err(problem) => view! { <Note tone=Tone::Info>"The tracker cannot be shown. " {problem.message}</Note> }.into_any(),
        Ok(orders) if orders.is_empty() => {
            let text = "An empty list does not prove that creating an order failed. Look at your receiver and at Deliveries before you create another.";
            view! { <Empty icon=icons::RECEIPT title="No orders here yet" text /> }.into_any()
        }
        Ok(orders) => view! { <ul class="orders">{orders.into_iter().map(|order| tracker::card(&standing, order)).collect_view()}</ul> }.into_any(),
    };
    let actions = (
        new_location(Look::Plain),
        opener(&Here::now().dialog("create", ""), submit("Create test order", Look::Primary, &barred)),
    );
    view! {
        <Heading title="Test orders" about>{actions}</Heading>
        <QueryForm action=paths::test_orders(workspace) class="filters">
            <Select name="location" label="Location" options value=location.id.to_string() />
            {submit("Show", Look::Plain, &None)}
            <div class="beside">{id_chip(location.id)}</div>
        </QueryForm>
        {barred.map(|why| view! { <Note tone=Tone::Warning>{why}</Note> })}
        <Section title="The last ten orders" about="They update as they move. Creating one here does not test your own API key.">{tracker}</Section>
    }
    .into_any()
}

fn confirmation(TestOrdersPage { standing, bench, once, .. }: TestOrdersPage) -> AnyView {
    with_subject(bench, |Bench { location, barred, .. }| {
        view! {
            <Form action=CreateTestOrder::PATH>
                {hidden("workspace", standing.workspace())}
                {hidden("location", location.id)}
                {hidden("once", once)}
                <p class="subject">{location.name}</p>
                <p>"This is a real order in the sandbox: it fires webhooks and printers. It is for pickup, to be paid at the store, and charges no card."</p>
                {confirm("Create test order", Look::Primary, &barred)}
            </Form>
        }
        .into_any()
    })
}
