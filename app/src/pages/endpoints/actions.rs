//! The server functions that change an endpoint or send to it.

use model::{EndpointId, Profile, Workspace};

use crate::prelude::*;

/// The custom headers of an endpoint's form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HeaderFields {
    /// The names of those that it has, and is to keep.
    keep: Vec<String>,
    /// New ones, as `Name: value` on each line. By its name, this field is never sent back to a browser.
    secret: String,
}

#[cfg(feature = "ssr")]
impl HeaderFields {
    fn read(&self) -> Answer<delivery::Headers> {
        let mut headers: delivery::Headers = self.keep.iter().map(|name| (name.clone(), None)).collect();
        for (index, line) in self.secret.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let refused = |why| model::Problem::invalid("headers", format!("Line {} {why}.", index + 1));
            let (name, value) = line.split_once(':').ok_or_else(|| refused("needs the form Name: value"))?;
            headers.retain(|held, given| given.is_some() || !held.eq_ignore_ascii_case(name.trim()));
            if headers.insert(name.trim().to_owned(), Some(value.to_owned())).is_some() {
                return Err(refused("repeats a name").into());
            }
        }
        Ok(headers)
    }
}

#[cfg(feature = "ssr")]
fn read_rate(text: &str) -> Answer<Option<i64>> {
    let rate = Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose();
    Ok(rate.map_err(|_| model::Problem::invalid("rate_limit", "Use a whole number of deliveries a second."))?)
}

#[server(prefix = "/console", endpoint = "create_endpoint")]
pub async fn create_endpoint(
    workspace: Workspace,
    notification_url: String,
    #[server(default)] description: String,
    #[server(default)] event_types: Vec<String>,
    profile: Option<Profile>,
    #[server(default)] headers: HeaderFields,
    #[server(default)] rate_limit: String,
) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    let new = delivery::NewEndpoint {
        signing_secret: None,
        notification_url,
        event_types: ticked(&event_types),
        profile,
        description: Some(description),
        headers: Some(headers.read()?),
        rate_limit: read_rate(&rate_limit)?,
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
    #[server(default)] headers: HeaderFields,
    #[server(default)] rate_limit: String,
) -> Answer<Done> {
    let visit = visit();
    let change = delivery::EndpointChange {
        notification_url: Some(notification_url),
        event_types: Some(ticked(&event_types)),
        description: Some(Some(description)),
        headers: Some(Some(headers.read()?)),
        rate_limit: Some(read_rate(&rate_limit)?),
        status: None,
    };
    let kept = visit.update_endpoint(&visit.access(workspace).await?, id, change).await?.headers;
    Ok(if headers.keep.iter().all(|name| kept.iter().any(|held| held.eq_ignore_ascii_case(name))) {
        Done::saying("Endpoint saved", "Its signing secret is unchanged.")
    } else {
        Done::in_tone(
            Tone::Warning,
            "Endpoint saved, without its headers",
            "They do not follow a URL to another origin. Give their values again.",
        )
    })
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
        Done::saying("Endpoint enabled", "New events will be sent to it. Use Recover to send what it missed.")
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

#[server(prefix = "/console", endpoint = "rotate_secret")]
pub async fn rotate_secret(workspace: Workspace, id: EndpointId) -> Answer<Done<OneTimeSecret>> {
    let visit = visit();
    Ok(Done::showing(OneTimeSecret {
        title: "Secret rotated".into(),
        text: "Copy the new secret now. It is shown only this once. The old one signs too for 24 hours.".into(),
        label: "Signing secret".into(),
        secret: visit.rotate_secret(&visit.access(workspace).await?, id, None).await?.signing_secret,
        beside: Vec::new(),
    }))
}

#[server(prefix = "/console", endpoint = "end_overlap")]
pub async fn end_overlap(workspace: Workspace, id: EndpointId) -> Answer<Done> {
    let visit = visit();
    visit.end_overlap(&visit.access(workspace).await?, id).await?;
    Ok(Done::saying("The old secret has ended", "Only the new one signs now."))
}
