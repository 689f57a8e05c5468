//! The shapes that many routes answer with.

use axum::{
    Json,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use delivery::Event;
use model::{EventId, EventObject, Page, Time, object_tag};
use serde::Serialize;
use utoipa::ToSchema;

object_tag!(ListObject = "list");

#[derive(Serialize, ToSchema)]
pub struct List<T> {
    object: ListObject,
    data: Vec<T>,
    has_more: bool,
}

impl<T> From<Page<T>> for List<T> {
    fn from(page: Page<T>) -> Self {
        List { object: ListObject::Tag, data: page.rows, has_more: page.has_more }
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(rows: Vec<T>) -> Self {
        Page { rows, has_more: false }.into()
    }
}

impl<T: Serialize> IntoResponse for List<T> {
    fn into_response(self) -> Response {
        Json(self).into_response()
    }
}

pub struct Created<T>(pub T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

#[derive(Serialize, ToSchema)]
pub struct Deleted {
    object: String,
    id: String,
    deleted: bool,
}

impl Deleted {
    pub fn new(object: impl ToString, id: impl ToString) -> Json<Self> {
        Json(Deleted { object: object.to_string(), id: id.to_string(), deleted: true })
    }
}

/// Answers with an event's own bytes, which no JSON serializer has touched.
pub struct Envelope(pub Event);

impl IntoResponse for Envelope {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0.envelope()).into_response()
    }
}

/// An event with all its data, as a `maple` endpoint receives it.
#[derive(ToSchema)]
#[schema(as = Event)]
#[expect(dead_code, reason = "it only describes what `Envelope` writes")]
pub struct EnvelopeSchema {
    object: EventObject,
    id: EventId,
    r#type: String,
    created: Time,
    #[schema(value_type = Object)]
    data: (),
    /// Present once the data has been erased.
    #[schema(nullable = false)]
    erased: Option<bool>,
}
