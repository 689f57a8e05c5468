//! The platform API and the partner API. Handlers only translate: the operations check the rights.

mod answers;
mod callers;
mod input;
mod metrics;
mod openapi;
mod partner;
mod platform;

use crate::Core;
use axum::Router;
use utoipa_axum::router::OpenApiRouter;

type Routes = OpenApiRouter<Core>;

pub fn router(title: &str) -> Router<Core> {
    let routes = Routes::new().nest("/platform/v1", platform::routes()).nest("/v1", partner::routes());
    let (router, paths) = routes.split_for_parts();
    router.merge(openapi::routes(paths, title)).route("/metrics", axum::routing::get(metrics::metrics))
}

/// What a file of handlers needs.
mod prelude {
    pub use crate::Core;
    pub use axum::{Json, extract::State, http::StatusCode};
    pub use model::{Paging, Problem};
    pub use serde::{Deserialize, Serialize};
    pub use utoipa::{IntoParams, ToSchema};
    pub use utoipa_axum::routes;

    pub(super) use super::{
        Routes,
        answers::{Created, Deleted, List},
        callers::{Partner, Platform},
        input::{Body, NoBody, Page, Params, Path},
    };
    pub use crate::http::Result;
}
