//! Reads the settings that make the console a platform's own, and serves their files.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use app::Brand;
use axum::{Router, http::header, routing::get};
use bytes::Bytes;
use sha2::{Digest, Sha256};

use super::theme;
use crate::settings::{self, Settings};

const SVG: &str = "image/svg+xml";
const PICTURES: [(&str, &str); 5] =
    [("svg", SVG), ("png", "image/png"), ("jpg", "image/jpeg"), ("jpeg", "image/jpeg"), ("webp", "image/webp")];

pub struct Branding {
    pub brand: Arc<Brand>,
    pub files: Router,
}

fn logo(path: &str) -> std::result::Result<(&'static str, Vec<u8>), String> {
    let extension = Path::new(path).extension().unwrap_or_default();
    let kind = PICTURES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    let (_, content_type) = kind.ok_or("expected a file whose name ends in .svg, .png, .jpg or .webp")?;
    Ok((content_type, std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?))
}

fn login_url(text: &str) -> std::result::Result<url::Url, &'static str> {
    text.parse()
        .ok()
        .filter(|url: &url::Url| matches!(url.scheme(), "http" | "https") && url.fragment().is_none())
        .ok_or("expected a URL such as https://example.com/login")
}

impl Branding {
    pub fn read(settings: &Settings) -> Result<Self> {
        let mut files = Router::new();
        // Each is cached by its hash, and a script in an SVG never runs.
        let mut serve = |content_type: &'static str, content: Vec<u8>| {
            let path = format!("/assets/brand/{}", hex::encode(&Sha256::digest(&content)[..8]));
            let headers = [
                (header::CONTENT_TYPE, content_type),
                (header::CACHE_CONTROL, super::assets::FOR_EVER),
                (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
                (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox"),
            ];
            files = std::mem::take(&mut files).route(&path, get((headers, Bytes::from(content))));
            path
        };
        let color = settings.read(&settings::BRAND_COLOR, theme::opaque_color)?;
        let logo =
            settings.read(&settings::BRAND_LOGO, logo)?.map(|(content_type, content)| serve(content_type, content));
        let login = settings.read(&settings::LOGIN_URL, login_url)?;
        let brand = Brand {
            name: settings.optional(&settings::BRAND_NAME)?,
            icon: logo.clone().or_else(|| Some(serve(SVG, theme::icon(color.as_ref()?).into()))),
            stylesheet: color.map(|color| serve("text/css", theme::stylesheet(&color).into())),
            logo,
            login_origin: login.as_ref().map(|url| url.origin().ascii_serialization()),
            login_url: login.map(String::from),
        };
        Ok(Branding { brand: Arc::new(brand), files })
    }
}
