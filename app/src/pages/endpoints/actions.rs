//! The server functions that change an endpoint or send to it.

use model::{EndpointId, Profile, Workspace};

use crate::prelude::*;

#[server(prefix = "/console", endpoint = "create_endpoint")]
pub async fn create_endpoint(
    workspace: Workspace,
    notification_url: String,
    #[server(default)] description: String,
    #[server(default)] event_types: Vec<String>,
    profile: Option<Profile>,
) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    let new = delivery::NewEndpoint {
        notification_url,
        event_types: ticked(&event_types),
        profile,
        description: Some(description),
    };
    let created = visit.create_endpoint(&visit.access(workspace).await?, new).await?;
    Ok(Done::showing(OneTimeSecret {
        title: "Endpoint created".into(),
        text: "Copy the signing secret now. It is shown only this once.".into(),
        label: "Signing secret".into(),
        secret: created.signing_secret,
        beside: vec![("Endpoint id".into(), created.endpoint.id.to_string())],
    }))
}

#[server(prefix = "/console", endpoint = "edit_endpoint")]
pub async fn edit_endpoint(
    workspace: Workspace,
    id: EndpointId,
    notification_url: String,
    #[server(default)] description: String,
    #[server(default)] event_types: Vec<String>,
) -> Answer<Done> {
    let visit = visit();
    let change = delivery::EndpointChange {
        notification_url: Some(notification_url),
        event_types: Some(ticked(&event_types)),
        description: Some(Some(description)),
        status: None,
    };
    visit.update_endpoint(&visit.access(workspace).await?, id, change).await?;
    Ok(Done::saying("Endpoint saved", "Its signing secret is unchanged."))
}

#[server(prefix = "/console", endpoint = "switch_endpoint")]
pub async fn switch_endpoint(workspace: Workspace, id: EndpointId, enabled: bool) -> Answer<Done> {
    use delivery::{EndpointChange, Switch};
    let visit = visit();
    let status = Some(if enabled { Switch::Enabled } else { Switch::Disabled });
    visit
        .update_endpoint(&visit.access(workspace).await?, id, EndpointChange { status, ..EndpointChange::default() })
        .await?;
    Ok(if enabled {
        Done::saying("Endpoint enabled", "New events will be sent to it. What it missed is not sent by itself.")
    } else {
        Done::saying("Endpoint disabled", "Nothing more will be sent to it. Its events and history are kept.")
    })
}

#[server(prefix = "/console", endpoint = "delete_endpoint")]
pub async fn delete_endpoint(workspace: Workspace, id: EndpointId) -> Answer<Done> {
    let visit = visit();
    visit.delete_endpoint(&visit.access(workspace).await?, id).await?;
    Ok(Done::saying("Endpoint deleted", "The app's events are kept."))
}

#[server(prefix = "/console", endpoint = "send_test")]
pub async fn send_test(workspace: Workspace, id: EndpointId, event_type: Option<String>) -> Answer<Done> {
    let visit = visit();
    let result = visit.test_endpoint(&visit.access(workspace).await?, id, event_type.as_deref()).await?;
    let answered = result
        .response_status
        .map_or(String::new(), |status| format!("Answered {status} in {} ms. ", result.response_time_ms));
    Ok(match result.error_code {
        None => {
            Done::saying("Test delivered", answered + "That does not show that the endpoint checked the signature.")
        }
        Some(code) => {
            Done::in_tone(Tone::Bad, "Test failed", format!("{answered}{} A test is not retried.", code.sentence()))
        }
    })
}
