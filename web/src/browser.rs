//! Small services of the browser.

use gloo::file::futures::read_as_text;
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, document_element, window};
use podyard_view::{File, INPUT_LIMIT_BYTES};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Element, Event, FileList, FocusOptions, HtmlAnchorElement, HtmlElement, HtmlTextAreaElement,
    Storage, Worker,
};

const THEME_KEY: &str = "podyard.theme";

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = takeWorker)]
    pub fn take_worker() -> Worker;

    #[wasm_bindgen(js_name = showInEditor)]
    pub fn show_in_editor(text_box: &HtmlTextAreaElement, marks: JsValue);

    #[wasm_bindgen(js_name = tellHost)]
    pub fn tell_host(outcome: JsValue, is_answer: bool, error: Option<String>);

    pub type SizeWatch;

    /// Tells the element's width and height in rem, until it is disconnected.
    #[wasm_bindgen(js_name = watchSize)]
    pub fn watch_size(element: &JsValue, on_resize: &Closure<dyn Fn(f32, f32)>) -> SizeWatch;

    #[wasm_bindgen(method)]
    pub fn disconnect(this: &SizeWatch);
}

/// Absent where the user or an embedding page forbids it.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The value of the input, text box or select that raised an event.
pub fn value_of(event: &Event) -> String {
    let value =
        event.target().and_then(|target| js_sys::Reflect::get(&target, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

/// Whether the event belongs to something that the user types in.
pub fn is_typing(event: &Event) -> bool {
    let element = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let typed_in = "textarea, .editor, input:not([type=range], [type=checkbox])";
    element.is_some_and(|element| element.closest(typed_in).is_ok_and(|found| found.is_some()))
}

/// False in a hidden tab, and in a frame that is scrolled away (see framed.js).
pub fn is_in_sight() -> bool {
    !document().hidden() && !gloo::utils::body().has_attribute("data-out-of-sight")
}

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Without scrolling to it.
pub fn focus_in_place(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

/// Scrolls only its list, and not the page. Of a step that is too tall, the end shows.
pub fn show_step(selector: &str) {
    let (Some(list), Some(step)) = (find(".steps-part > .scroll"), find(selector)) else { return };
    let step = step.unchecked_into::<HtmlElement>();
    let end_in_sight = step.offset_top() + step.offset_height() - list.client_height();
    list.set_scroll_top(list.scroll_top().min(step.offset_top()).max(end_in_sight));
}

/// On a narrow screen the inspector rises as a sheet, which would cover what it is about.
pub fn keep_selection_above_sheet() {
    let selected = ".whole.inspecting .stage :is(.node, .tray):has([aria-pressed=true])";
    if matches_media("(width <= 1100px)")
        && let Ok(Some(element)) = document().query_selector(selected)
    {
        let aligns_to_top = false;
        element.scroll_into_view_with_bool(aligns_to_top);
    }
}

fn matches_media(query: &str) -> bool {
    matches!(window().match_media(query), Ok(Some(found)) if found.matches())
}

pub async fn copy(text: &str) -> bool {
    // There is no clipboard on a page served over plain HTTP.
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

pub fn download(name: &str, text: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(text, Some("application/yaml")));
    if let Ok(anchor) =
        document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>)
    {
        anchor.set_href(&url);
        anchor.set_download(name);
        anchor.click();
    }
    Timeout::new(60_000, move || drop(url)).forget();
}

/// The files of a list that the browser may empty as soon as its event is over.
pub fn files_of(list: Option<FileList>) -> Vec<web_sys::File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

pub async fn read_files(files: Vec<web_sys::File>) -> Result<Vec<File>, String> {
    let size: f64 = files.iter().map(|file| file.size()).sum();
    if size > INPUT_LIMIT_BYTES as f64 {
        let size = (size as u64).div_ceil(1 << 20);
        let limit = INPUT_LIMIT_BYTES >> 20;
        return Err(format!(
            "That is {size} MB, and the page's limit is {limit} MB. The podyard command takes \
             more."
        ));
    }
    let mut read = Vec::new();
    for file in files {
        let unreadable = |_| {
            format!("{} could not be read. If it is a folder, pick the files in it.", file.name())
        };
        // This follows a byte order mark, so UTF-16 from PowerShell arrives as UTF-8.
        let text = read_as_text(&Blob::from(file.clone())).await.map_err(unreadable)?;
        read.push(File { name: file.name(), bytes: text.into() });
    }
    Ok(read)
}

pub fn restore_theme() {
    if let Some(theme) = storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?) {
        let _ = document_element().set_attribute("data-theme", &theme);
    }
}

fn is_dark() -> bool {
    if let Some(chosen) = document_element().get_attribute("data-theme") {
        return chosen == "dark";
    }
    matches_media("(prefers-color-scheme: dark)")
}

pub fn switch_theme() {
    let theme = if is_dark() { "light" } else { "dark" };
    let _ = document_element().set_attribute("data-theme", theme);
    if let Some(storage) = storage() {
        let _ = storage.set_item(THEME_KEY, theme);
    }
}
