//! One order's way through validation, notification, printing and the partner's decision.

use model::{
    DeliveryStatus, EndReason, Environment, OrderId, OrderStatus, PaymentStatus, Right, Standing, TicketState,
    TrackedOrder, Validation, Workspace, scope,
};

use crate::prelude::*;

#[server(prefix = "/console", endpoint = "load_order", input = Json)]
async fn load_order(params: Params) -> Answer<(Standing, TrackedOrder)> {
    let visit = visit();
    let access = visit.access(params.workspace()?).await?;
    Ok((Standing::clone(&access), visit.tracked_order(&access, params.id("order")?).await?))
}

#[server(prefix = "/console", endpoint = "mark_paid")]
async fn mark_paid(workspace: Workspace, id: OrderId) -> Answer<Done> {
    let visit = visit();
    visit.call_as_app(&visit.access(workspace).await?, id, orders::Call::Pay, None).await?;
    Ok(Done::saying("Marked paid", "It emits order.paid."))
}

#[server(prefix = "/console", endpoint = "cancel_as_customer")]
async fn cancel_as_customer(workspace: Workspace, id: OrderId) -> Answer<Done> {
    let visit = visit();
    visit.call_as_app(&visit.access(workspace).await?, id, orders::Call::CancelByCustomer, None).await?;
    Ok(Done::saying("Cancelled as the customer", "It emits order.cancelled."))
}

#[component]
pub fn OneOrder() -> impl IntoView {
    load(&[], load_order).tracking().show(|(standing, order)| {
        view! {
            <Heading title="Order" about="Where it stands. Its content is for the API: the console shows nothing of the customer." />
            {facts([("Location", Some(id_chip(order.location_id))), ("Created", Some(exact(order.created)))])}
            <ul class="orders">{card(&standing, order)}</ul>
        }
        .into_any()
    })
}

fn quiet(text: &'static str) -> AnyView {
    view! { <span class="soft">{text}</span> }.into_any()
}

fn waiting(order: &TrackedOrder) -> AnyView {
    view! { {badge(Tone::Waiting, "Waiting for you")} {order.state.deadline.map(time_left)} }.into_any()
}

fn validation(order: &TrackedOrder) -> AnyView {
    match (order.state.validation, order.state.reason) {
        (Validation::Skipped, _) => quiet("Skipped: no endpoint names order.validation_requested"),
        (Validation::Valid, _) => badge(Tone::Good, "Valid"),
        (Validation::Invalid, _) => badge(Tone::Bad, "Invalid"),
        (Validation::Requested, None) => waiting(order),
        (Validation::Requested, Some(EndReason::Timeout)) => badge(Tone::Bad, "Timed out"),
        (Validation::Requested, Some(_)) => quiet("Not answered"),
    }
}

fn not_reached(order: &TrackedOrder) -> AnyView {
    quiet(if order.state.status.is_open() { "Not yet" } else { "Not reached" })
}

fn notification(workspace: Workspace, order: &TrackedOrder) -> AnyView {
    let delivery = |(id, status): &(_, DeliveryStatus)| view! { {delivery_badge(*status)} <a href=paths::delivery(workspace, *id)>"See attempts"</a> };
    match &order.notifications[..] {
        _ if !order.state.notified => not_reached(order),
        [] => {
            view! { {badge(Tone::Warning, "No delivery")} <span class="soft">"No enabled endpoint was subscribed, or it has been deleted"</span> }
                .into_any()
        }
        deliveries => deliveries.iter().map(delivery).collect_view().into_any(),
    }
}

fn printing(order: &TrackedOrder) -> AnyView {
    let ticket = |state: &TicketState| match state {
        TicketState::Queued => badge(Tone::Waiting, "Waiting for the printer"),
        TicketState::Fetched => badge(Tone::Waiting, "Printing"),
        TicketState::Printed => badge(Tone::Good, "Printed"),
        TicketState::Failed => badge(Tone::Bad, "Did not print"),
        TicketState::Dropped => badge(Tone::Plain, "Dropped"),
    };
    match &order.tickets[..] {
        _ if !order.state.notified => not_reached(order),
        [] => quiet("No ticket. Printers are added in the location's settings"),
        tickets => tickets.iter().map(ticket).collect_view().into_any(),
    }
}

fn decision(order: &TrackedOrder) -> AnyView {
    match (order.state.status, order.state.reason) {
        _ if !order.state.notified => not_reached(order),
        (OrderStatus::Pending, _) => waiting(order),
        (_, None) => badge(Tone::Good, "Accepted"),
        (_, Some(EndReason::Denied)) => badge(Tone::Bad, "Denied"),
        (_, Some(EndReason::Timeout)) => badge(Tone::Bad, "Timed out"),
        (_, Some(EndReason::StoreCancelled)) => badge(Tone::Plain, "You cancelled it"),
        (_, Some(_)) => quiet("Overtaken: the customer cancelled"),
    }
}

pub fn card(standing: &Standing, order: TrackedOrder) -> AnyView {
    let (workspace, state) = (standing.workspace(), order.state);
    let tone = match state.status {
        OrderStatus::Pending => Tone::Waiting,
        OrderStatus::Accepted | OrderStatus::Ready | OrderStatus::Fulfilled => Tone::Good,
        OrderStatus::Rejected => Tone::Bad,
        OrderStatus::StoreCancelled | OrderStatus::CustomerCancelled => Tone::Plain,
    };
    let barred = barred(standing, Right::changing(scope::ORDERS_WRITE));
    let play = |action, label| {
        action_button(action, &[("workspace", &workspace), ("id", &order.id)], submit(label, Look::Small, &barred))
    };
    let other_side = (state.status.is_open() && workspace.environment == Environment::Test).then(|| {
        (
            (state.payment_status != PaymentStatus::Paid).then(|| play(MarkPaid::PATH, "Mark paid")),
            play(CancelAsCustomer::PATH, "Cancel as customer"),
        )
    });
    let step = |name: &'static str, content: AnyView| view! { <div><dt>{name}</dt><dd>{content}</dd></div> };
    view! {
        <li class="card">
            <div class="order-head">
                {badge(tone, state.status.as_str())}
                {tag(state.payment_status.as_str().to_lowercase())}
                {id_chip(order.id)}
                <span class="soft">{ago(order.created)}</span>
                <div class="actions end">{other_side}</div>
            </div>
            <dl class="steps">
                {step("Validation", validation(&order))}
                {step("Notification", notification(workspace, &order))}
                {step("Printing", printing(&order))}
                {step("Your decision", decision(&order))}
            </dl>
        </li>
    }
    .into_any()
}
