//! The console's script, WASM and styles: compressed once when built, and cached by their hash.

use axum::{
    Router,
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse},
    routing::get,
};

pub const PREFIX: &str = concat!("/assets/", env!("ASSETS_HASH"));

pub const FOR_EVER: &str = "public, max-age=31536000, immutable";

struct Asset {
    name: &'static str,
    content_type: &'static str,
    plain: &'static [u8],
    /// Each encoding, best first.
    encoded: [(&'static str, &'static [u8]); 2],
}

macro_rules! asset {
    ($name:literal, $content_type:literal) => {
        Asset {
            name: $name,
            content_type: $content_type,
            plain: include_bytes!(concat!(env!("OUT_DIR"), "/", $name)),
            encoded: [
                ("br", include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".br"))),
                ("gzip", include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".gz"))),
            ],
        }
    };
}

static ASSETS: [Asset; 4] = [
    asset!("console.js", "text/javascript"),
    asset!("console_bg.wasm", "application/wasm"),
    asset!("console.css", "text/css"),
    asset!("icon.svg", "image/svg+xml"),
];

pub fn router() -> Router {
    let route = |router: Router, asset: &'static Asset| {
        router.route(&format!("{PREFIX}/{}", asset.name), get(async |headers: HeaderMap| serve(asset, &headers)))
    };
    ASSETS.iter().fold(Router::new(), route)
}

fn serve(asset: &Asset, request: &HeaderMap) -> impl IntoResponse + use<> {
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok()).unwrap_or_default();
    let encoded = asset.encoded.into_iter().find(|(name, _)| accepted.split(',').any(|asked| asked.trim() == *name));
    let headers = [
        (header::CONTENT_TYPE, asset.content_type),
        (header::CACHE_CONTROL, FOR_EVER),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (
        headers,
        AppendHeaders(encoded.map(|(name, _)| (header::CONTENT_ENCODING, name))),
        encoded.map_or(asset.plain, |(_, bytes)| bytes),
    )
}
