//! Statuses and notes. Each tone has a shape of its own, so none is told by colour alone.

use model::{DeliveryStatus, Endpoint, EndpointStatus};

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Good,
    Bad,
    Warning,
    Waiting,
    Plain,
    Info,
}

impl Tone {
    pub fn style(self) -> (&'static str, &'static str) {
        match self {
            Tone::Good => ("good", icons::CHECK),
            Tone::Bad => ("bad", icons::CROSS),
            Tone::Warning => ("warning", icons::ALERT),
            Tone::Waiting => ("waiting", icons::CLOCK),
            Tone::Plain => ("plain", icons::MINUS),
            Tone::Info => ("plain", icons::INFO),
        }
    }
}

pub fn badge(tone: Tone, text: impl Into<String>) -> AnyView {
    let (class, shape) = tone.style();
    view! { <span class=format!("badge {class}")><Icon shape />{text.into()}</span> }.into_any()
}

pub fn tag(text: impl Into<String>) -> AnyView {
    view! { <span class="tag">{text.into()}</span> }.into_any()
}

pub fn delivery_badge(status: DeliveryStatus) -> AnyView {
    match status {
        DeliveryStatus::Succeeded => badge(Tone::Good, "Delivered"),
        DeliveryStatus::Pending => badge(Tone::Waiting, "Pending"),
        DeliveryStatus::Failed => badge(Tone::Bad, "Failed"),
    }
}

pub fn endpoint_badge(endpoint: &Endpoint, last_attempt_failed: bool) -> AnyView {
    let by_hand = endpoint.status_reason == Some(model::StatusReason::Manual);
    match endpoint.status {
        EndpointStatus::Enabled if endpoint.failing_since.is_some() => badge(Tone::Warning, "Failing"),
        EndpointStatus::Enabled => badge(if last_attempt_failed { Tone::Warning } else { Tone::Good }, "Enabled"),
        EndpointStatus::Disabled => badge(if by_hand { Tone::Plain } else { Tone::Bad }, "Disabled"),
        EndpointStatus::Suspended => badge(Tone::Bad, "Suspended"),
    }
}

#[component]
pub fn Note(tone: Tone, children: Children) -> impl IntoView {
    let (class, shape) = tone.style();
    let shape = if tone == Tone::Bad { icons::ALERT } else { shape };
    view! {
        <div class=format!("note {class}")>
            <Icon shape />
            <div>{children()}</div>
        </div>
    }
}
