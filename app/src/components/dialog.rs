//! Dialogs and menus. A dialog is open while the URL names it, so it can be linked to and needs no script.

use leptos::{context::Provider, html};

use crate::{posted::last_posted, prelude::*};

#[derive(Clone, Copy)]
pub(super) struct InDialog;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Centred,
    /// At the side, and as tall as the window.
    Drawer,
}

/// Shows the dialog that the URL names, if `open` knows it.
pub fn dialogs(open: fn(&str) -> Option<(&'static str, Shape, AnyView)>) -> AnyView {
    let name = Memo::new(|_| Here::tracked().get("dialog").to_owned());
    let dialog = move || {
        let name = name.get();
        provide_context(InDialog);
        let (title, shape, content) = untrack(|| open(&name))?;
        Some(view! { <Dialog title shape close=Here::now().without_dialog().url()>{content}</Dialog> })
    };
    dialog.into_any()
}

#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    #[prop(optional)] shape: Shape,
    close: String,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    // The server can only send it open; made modal, it also holds the focus and answers Escape.
    Effect::new(move || {
        if let Some(dialog) = element.get().filter(|dialog| !dialog.matches(":modal").unwrap_or(false)) {
            let _ = dialog.remove_attribute("open");
            let _ = dialog.show_modal();
        }
    });
    // Closing it before it is removed gives the focus back to what opened it.
    on_cleanup(move || element.try_get_untracked().flatten().iter().for_each(|dialog| dialog.close()));
    let (posted, go, url) = (last_posted(), paths::navigator(), close.clone());
    let escape = move |event: web_sys::Event| {
        event.prevent_default();
        posted.set(None);
        go(&url);
    };
    view! {
        <dialog open class:drawer=shape == Shape::Drawer aria-label=title.clone() node_ref=element on:cancel=escape>
            <div class="dialog-head">
                <h2>{title.clone()}</h2>
                <a class="icon-button" href=close aria-label="Close" data-noscroll="" on:click=move |_| posted.set(None)>
                    <Icon shape=icons::CROSS />
                </a>
            </div>
            <div class="dialog-body"><Provider value=InDialog>{children()}</Provider></div>
        </dialog>
    }
}

/// The end of a dialog's form: a way out, and the button that confirms.
pub fn confirm(label: impl Into<String>, look: Look, barred: &Barred) -> AnyView {
    view! {
        {why_barred(barred)}
        <div class="actions end">
            <a class="button" href=Here::now().without_dialog().url() data-noscroll="">"Cancel"</a>
            {submit(label, look, barred)}
        </div>
    }
    .into_any()
}

/// A list that drops down from `button`'s content. The browser opens and closes it by itself.
#[component]
pub fn Menu(
    #[prop(into)] id: String,
    #[prop(into)] label: String,
    class: &'static str,
    button: AnyView,
    children: Children,
) -> impl IntoView {
    let close = |event: web_sys::MouseEvent| {
        let menu = event_target::<web_sys::Element>(&event).closest("[popover]").ok().flatten();
        let _ =
            menu.map(|menu| leptos::wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(menu).hide_popover());
    };
    view! {
        <button type="button" class=class popovertarget=id.clone() aria-label=label>{button}</button>
        <div class="menu" id=id popover="auto" on:click=close>{children()}</div>
    }
}

/// Whether the dialog that is open is about the thing with this id.
pub fn is_subject(id: impl ToString) -> bool {
    Here::now().get("id") == id.to_string()
}

/// A dialog's content, for a subject that may have gone since its link was made.
pub fn with_subject<T>(subject: Option<T>, content: impl FnOnce(T) -> AnyView) -> AnyView {
    subject.map_or_else(|| view! { <Note tone=Tone::Info>"This is no longer there."</Note> }.into_any(), content)
}
