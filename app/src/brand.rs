//! What makes the console a platform's own: its name, its look and its login.

use crate::prelude::*;

/// The files are given by the paths that they are served at.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Brand {
    pub name: Option<String>,
    pub logo: Option<String>,
    pub icon: Option<String>,
    pub stylesheet: Option<String>,
    pub login_url: Option<String>,
    pub login_origin: Option<String>,
}

pub fn provide_brand() {
    #[cfg(feature = "ssr")]
    let given = || Brand::clone(&visit().brand);
    #[cfg(not(feature = "ssr"))]
    let given = Brand::default;
    provide_context(SharedValue::new(given).into_inner());
}

impl Brand {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("Spile")
    }

    /// Where a signed-out visitor goes, to come back to `next`. Operators always sign in with a password.
    pub fn way_in(&self, next: &str) -> String {
        match self.login_url.as_deref().filter(|_| !next.starts_with(paths::ADMIN)) {
            Some(login) if next.is_empty() => login.to_owned(),
            Some(login) => {
                let next = form_urlencoded::Serializer::new(String::new()).append_pair("next", next).finish();
                format!("{login}{}{next}", if login.contains('?') { '&' } else { '?' })
            }
            None => Here::parse(paths::SIGN_IN).with("next", next).url(),
        }
    }
}

/// The mark and the name, which lead to the start.
pub fn brand() -> AnyView {
    let brand: Brand = expect_context();
    let mark = match (&brand.logo, &brand.name) {
        (Some(logo), _) => view! { <img class="brand-logo" src=logo.clone() alt="" /> }.into_any(),
        (None, Some(name)) => {
            let initial = String::from_iter(name.chars().next());
            view! { <span class="brand-mark" aria-hidden="true" data-initial=initial></span> }.into_any()
        }
        (None, None) => view! { <span class="brand-mark"><Icon shape=icons::DROP /></span> }.into_any(),
    };
    // A logo that comes without a name stands alone.
    let name = (brand.name.is_some() || brand.logo.is_none()).then(|| view! { <span>{brand.name().to_owned()}</span> });
    let label = name.is_none().then_some("Start");
    view! { <a class="brand" href="/" rel="external" aria-label=label>{mark}{name}</a> }.into_any()
}
