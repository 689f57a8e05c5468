//! The catalogue of event types.

use model::TypeSummary;

use crate::prelude::*;

/// A type as its form holds it. The schema and the sample are the operator's own, not any event's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TypeForm {
    name: String,
    description: String,
    scope: String,
    schema: String,
    sample: String,
}

#[server(prefix = "/console", endpoint = "load_event_types", input = Json)]
async fn load_event_types(params: Params) -> Answer<Vec<TypeSummary>> {
    let (visit, _) = (visit(), params);
    let types = visit.catalog.event_types(&visit.operator().await?, u32::MAX, "").await?.rows;
    Ok(types
        .into_iter()
        .map(|known| TypeSummary { name: known.name, description: known.description, scope: known.scope })
        .collect())
}

#[server(prefix = "/console", endpoint = "load_event_type", input = Json)]
async fn load_event_type(params: Params) -> Answer<TypeForm> {
    let visit = visit();
    let known = visit.catalog.event_type(&visit.operator().await?, params.get("id").unwrap_or_default()).await?;
    let [schema, sample] =
        [known.schema, known.sample].map(|json| json.map(|json| json.get().to_owned()).unwrap_or_default());
    Ok(TypeForm {
        name: known.name,
        description: known.description,
        scope: known.scope.unwrap_or_default(),
        schema,
        sample,
    })
}

#[server(prefix = "/console", endpoint = "save_event_type")]
async fn save_event_type(
    #[server(rename = "type")] name: String,
    description: String,
    scope: String,
    schema: String,
    sample: String,
) -> Answer<Done> {
    let visit = visit();
    let operator = visit.operator().await?;
    let json = |field: &str, text: &str| {
        let read = (!text.trim().is_empty()).then(|| accounts::json::parse(text.as_bytes())).transpose();
        read.map(Some).map_err(|problem| model::Problem::invalid(field, problem.message))
    };
    let (schema, sample) = model::Problem::both(json("schema", &schema), json("sample", &sample))?;
    let change = delivery::EventTypeChange {
        description: Some(description),
        scope: Some(Some(scope)),
        schema,
        sample,
        ..Default::default()
    };
    visit.catalog.save(&operator, &name, change).await?;
    Ok(Done::saying("Event type saved", "It applies to the next event that is published."))
}

#[component]
pub fn EventTypes() -> impl IntoView {
    let open = |name: &str| {
        Some(match name {
            "create" => ("Add an event type", Shape::Drawer, form(TypeForm::default())),
            "edit" => ("Edit event type", Shape::Drawer, load(&["id"], load_event_type).show(form)),
            _ => return None,
        })
    };
    view! { {load(&[], load_event_types).show(page)} {dialogs(open)} }
}

fn page(types: Vec<TypeSummary>) -> AnyView {
    let row = |known: TypeSummary| {
        let edit = opener(&Here::now().dialog("edit", &known.name), submit("Edit", Look::Small, &None));
        view! { <tr><td class="what"><code>{known.name}</code></td><td class="wide-text">{known.description}</td><td>{known.scope.map(tag)}</td><td class="row-actions">{edit}</td></tr> }.into_any()
    };
    let list = if types.is_empty() {
        view! { <Empty icon=icons::BOLT title="No event types yet" text="Only a type that is in the catalogue can be published. Add one here, or import a file with spile catalog import." /> }.into_any()
    } else {
        table("Event types", &["Type", "Description", "Needs the scope", "_Actions"], types.into_iter().map(row))
    };
    let add = opener(&Here::now().dialog("create", ""), submit("Add event type", Look::Primary, &None));
    view! { <Heading title="Event types" about="What the platform can publish, and partners can subscribe to.">{add}</Heading> {list} }.into_any()
}

fn form(known: TypeForm) -> AnyView {
    view! {
        <Form action=SaveEventType::PATH>
            {if known.name.is_empty() {
                view! { <Input name="type" label="Type" placeholder="invoice.paid" /> }.into_any()
            } else {
                view! { {hidden("type", &known.name)} <p class="subject">{known.name}</p> }.into_any()
            }}
            <TextArea name="description" label="Description" value=known.description />
            <Input name="scope" label="Scope (optional)" value=known.scope hint="Only apps that hold it get these events. Built-in types keep their scopes." />
            <TextArea name="schema" label="JSON Schema (optional)" value=known.schema rows=6 code=true hint="Data that fails it is refused when it is published." />
            <TextArea name="sample" label="Sample (optional)" value=known.sample rows=4 code=true hint="Sent when a partner tests with this type." />
            {confirm("Save", Look::Primary, &None)}
        </Form>
    }
    .into_any()
}
