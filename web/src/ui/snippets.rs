//! Share's ways to put a scenario into another page.

use podyard_view::Share;
use web_sys::Url;
use yew::prelude::*;

use super::Dispatch;
use super::controls::button;
use super::share::{copyable, text_to_copy};
use crate::{address, browser};

/// A plain frame cannot take its content's height, so its snippet has room for the most.
const PLAYGROUND_HEIGHT: u32 = 700;
const LESSON_HEIGHT: u32 = 1150;

/// Options of an address, which are also the element's attributes.
pub type Options = Vec<(&'static str, Option<String>)>;

pub struct Embedding<'a> {
    pub page: &'a Url,
    pub share: &'a Share,
    pub options: Options,
    pub is_lesson: bool,
}

pub fn snippets(embedding: &Embedding, dispatch: &Dispatch) -> Html {
    let Embedding { page, share, is_lesson, .. } = embedding;
    let poster = format!(
        "\n  <img width=\"100%\" alt=\"{}\" src=\"data:image/svg+xml,{}\">\n",
        escape(&share.caption),
        address::encoded(&share.poster)
    );
    let frame = format!(
        "<iframe src=\"{}\" title=\"Podyard playground\" width=\"100%\" height=\"{}\" \
         loading=\"lazy\"></iframe>",
        escape(&address::link(page, &embedding.query(&["embed"]), &share.fragment)),
        if *is_lesson { LESSON_HEIGHT } else { PLAYGROUND_HEIGHT }
    );
    let query = embedding.query(&["embed", "figure"]);
    html! {
        <>
            <FigureSnippet preview={format!("{}{query}#{}", address::base(), share.fragment)}
                snippet={embedding.element(" figure", &poster)} poster={share.poster.clone()}
                {dispatch} />
            { text_to_copy("Embed with the element", embedding.element("", ""), dispatch) }
            { text_to_copy("Embed with an iframe", frame, dispatch) }
        </>
    }
}

impl Embedding<'_> {
    fn query(&self, switches: &[&'static str]) -> String {
        let mut options: Options = switches.iter().map(|name| (*name, Some("1".into()))).collect();
        options.extend(self.options.iter().cloned());
        address::query(&options)
    }

    fn element(&self, switches: &str, content: &str) -> String {
        let address = self.page.origin() + &self.page.pathname();
        let site = address.trim_end_matches("index.html").trim_end_matches('/');
        let mut attributes = switches.to_owned();
        for (name, value) in &self.options {
            if let Some(value) = value {
                attributes += &format!(" {name}=\"{}\"", escape(value));
            }
        }
        format!(
            "<script src=\"{}/embed.js\" defer></script>\n\
             <podyard-playground{attributes} link=\"#{}\">{content}</podyard-playground>",
            escape(site),
            self.share.fragment
        )
    }
}

/// For the inside of a double-quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;")
}

#[derive(Properties, PartialEq)]
struct FigureProps {
    preview: String,
    snippet: String,
    poster: String,
    dispatch: Dispatch,
}

/// The preview starts an engine of its own, so it waits until it is asked for.
#[component]
fn FigureSnippet(FigureProps { preview, snippet, poster, dispatch }: &FigureProps) -> Html {
    let is_wanted = use_state(|| false);
    let setter = is_wanted.setter();
    let poster = poster.clone();
    let download = Callback::from(move |_| browser::download("figure.svg", &poster));
    html! {
        <details>
            <summary onclick={move |_| setter.set(true)}>{ "Embed as a figure" }</summary>
            <div class="figure-preview">
                if *is_wanted {
                    <iframe key={preview.as_str()} title="Preview of the figure"
                        src={preview.clone()} />
                }
            </div>
            { copyable(snippet.clone(), dispatch) }
            { button("small", "Download its opening picture", download) }
        </details>
    }
}
