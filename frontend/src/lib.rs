//! Hydrates the console in the browser.

#![cfg(target_arch = "wasm32")]
#![recursion_limit = "512"]

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_body(app::Console);
}
