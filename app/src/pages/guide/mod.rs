//! Webhook format and signature verification. Opening it sends nothing and uses no real secret.

#[cfg(feature = "ssr")]
mod snippets;

use model::{Profile, ProfileGuide, TypeSummary, text_enum};

use crate::prelude::*;

text_enum! {
    #[derive(Default)]
    pub enum Language {
        #[default]
        Node = "Node",
        Python = "Python",
        Go = "Go",
        Rust = "Rust",
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GuidePage {
    guide: ProfileGuide,
    language: Language,
    verifier: String,
    types: Vec<TypeSummary>,
}

#[server(prefix = "/console", endpoint = "load_guide", input = Json)]
async fn load_guide(params: Params) -> Answer<GuidePage> {
    let visit = visit();
    let types = visit.catalog.summaries(&visit.access(params.workspace()?).await?).await?;
    let profile = params.filter("profile")?.unwrap_or(visit.default_profile());
    let language = params.filter("language")?.unwrap_or_default();
    Ok(GuidePage {
        guide: visit.guide(profile),
        language,
        verifier: snippets::verifier(profile, language).into(),
        types,
    })
}

#[component]
pub fn Guide() -> impl IntoView {
    load(&["profile", "language"], load_guide).show(page)
}

fn page(GuidePage { guide, language, verifier, types }: GuidePage) -> AnyView {
    let code = |text: String| Some(view! { <code>{text}</code> }.into_any());
    let gaps: Vec<String> = guide.gaps_in_seconds.iter().map(|gap| length_in_words(*gap)).collect();
    let schedule = format!(
        "{}, with gaps of {}. Each gap grows by a random 0 to 10%, and Retry-After on a 429 or 503 can lengthen it by up to an hour.",
        counted(gaps.len() as i64 + 1, "attempt"),
        gaps.join(", ")
    );
    let signature = facts([
        ("Algorithm", Some("HMAC-SHA256".into_any())),
        ("Signed text", code(guide.signed)),
        ("Key", Some(guide.key.into_any())),
        ("The example's secret", code(guide.example_secret)),
        (
            "The example's endpoint id",
            code(guide.example_endpoint.to_string()).filter(|_| guide.profile == Profile::Maple),
        ),
        ("The example's URL", code(guide.example_url).filter(|_| guide.profile == Profile::Maple)),
        (
            "Rotation",
            Some(
                "For 24 hours after a rotation there are two signatures, the new one first. Accept either.".into_any(),
            ),
        ),
    ]);
    let delivery = facts([
        (
            "Success",
            Some(
                format!("Any 2xx status within {} s. Redirects are not followed.", guide.timeout_in_seconds).into_any(),
            ),
        ),
        ("Retries", Some(schedule.into_any())),
        ("Health rule", Some(guide.health_rule.into_any())),
        (
            "Duplicates",
            Some(
                "An event can arrive more than once. Every copy has the same id: record it, and act only once."
                    .into_any(),
            ),
        ),
        ("Late orders", types.iter().any(|known| known.name == model::event_type::ORDER_NOTIFICATION).then(|| "Retries and replays of order.notification outlast the time to decide. Read the order before you act on a late one.".into_any())),
        ("Sequence", Some("Not promised. Where it matters, read the resource's present state before you act.".into_any())),
    ]);
    let row = |known: TypeSummary| {
        view! { <tr><td class="what"><code>{known.name}</code></td><td class="wide-text">{known.description}</td><td>{known.scope.map(tag)}</td></tr> }.into_any()
    };
    view! {
        <Heading title="Webhook format and signature verification" about="What your endpoint receives, and how to know that it is genuine. Everything here is made up: this page sends nothing and uses no real secret." />
        {tabs("Profile", "profile", guide.profile.as_str(), Profile::ALL.iter().map(|profile| (profile.as_str(), profile.label())))}
        <Section title="The request" about="Every attempt, replay and redelivery of an event carries the same body.">
            {code_block("A synthetic request", guide.example_request)}
            {signature}
        </Section>
        <Section title="Verify it" about="Check the raw bytes before you parse them, and refuse the request if this answers false.">
            {tabs("Language", "language", language.as_str(), Language::ALL.iter().map(|language| (language.as_str(), language.as_str())))}
            {code_block(format!("Verifier in {language}"), verifier)}
        </Section>
        <Section title="Delivery">{delivery}</Section>
        <Section title="Event types" about="Subscribe to a type by name, to a prefix with a star, or to everything with a star alone. An endpoint can always be sent webhook.test.">
            {table("Event types", &["Type", "Description", "Needs the scope"], types.into_iter().map(row))}
        </Section>
    }
    .into_any()
}
