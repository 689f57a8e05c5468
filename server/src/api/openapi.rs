//! Serves the OpenAPI document, which is generated from the routes, and a page that shows it.

use crate::Core;
use axum::{
    Router,
    http::{HeaderValue, header::CONTENT_SECURITY_POLICY},
    middleware::map_response,
    response::Response,
};
use model::Problem;
use utoipa::{
    OpenApi,
    openapi::{
        ContentBuilder, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_swagger_ui::{Config, SwaggerUi};

/// Swagger UI sets styles on its elements, and draws its icons from `data:` URLs.
const DOCS_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

#[derive(OpenApi)]
#[openapi(
    info(
        description = "A platform key (`spk_…`) opens `/platform/v1`. An app's key (`mpk_test_…` or `mpk_live_…`) opens `/v1`, and so does a platform key with the headers `Spile-App` and `Spile-Environment`."
    ),
    components(schemas(Problem, model::DeliveryStatus, model::DeliveryKind))
)]
struct Frame;

pub fn routes(paths: utoipa::openapi::OpenApi, title: &str) -> Router<Core> {
    let mut document = Frame::openapi().merge_from(paths);
    document.info.title = title.to_owned();
    let problem = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
    let refusal = ResponseBuilder::new().description("An error").content("application/json", problem).build();
    for (path, item) in &mut document.paths.paths {
        let key = if path.starts_with("/platform") { "platform_key" } else { "app_key" };
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            operation.security = Some(vec![SecurityRequirement::new(key, [""; 0])]);
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        document.components.get_or_insert_default().add_security_scheme(key, bearer);
    }
    let page = SwaggerUi::new("/docs").url("/openapi.json", document);
    Router::from(page.config(Config::default().validator_url("none").use_base_layout())).layer(map_response(
        async |mut page: Response| {
            page.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(DOCS_POLICY));
            page
        },
    ))
}
