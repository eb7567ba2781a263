//! Draws a document: a story, an explanation or a panel.

use podyard_view::{Action, Block, Intent, Line, Request, Section, Span, Stat};
use yew::prelude::*;

use super::controls::IconButton;
use super::figures;
use super::icons::Icon;
use super::text::{badge, breakable, tone_class};

const PUNCTUATION: [char; 5] = [',', '.', ':', ';', ')'];

/// Takes what a click on one of the document's buttons means.
pub type Follow = Callback<Intent>;

pub fn blocks(blocks: &[Block], follow: &Follow) -> Html {
    blocks.iter().map(|each| block(each, follow)).collect()
}

pub fn block(block: &Block, follow: &Follow) -> Html {
    match block {
        Block::Heading(text) => html! { <h3>{ text }</h3> },
        Block::Paragraph(spans) => html! { <p>{ line(spans, follow) }</p> },
        Block::Hint(spans) => html! { <p class="hint">{ line(spans, follow) }</p> },
        Block::List { ordered, items } => {
            let tag = if *ordered { "ol" } else { "ul" };
            html! { <@{tag}>for item in items { <li>{ blocks(item, follow) }</li> }</@> }
        }
        Block::Code(text) => html! { <pre>{ text }</pre> },
        Block::Quote { source, text } => html! {
            <figure><figcaption>{ source }</figcaption><pre>{ text }</pre></figure>
        },
        Block::Callout { tone, title, body } => html! {
            <div class={classes!("callout", tone_class(*tone))}>
                <p class="callout-title">
                    { Icon::of(*tone).html() }<span>{ line(title, follow) }</span>
                </p>
                { blocks(body, follow) }
            </div>
        },
        Block::Details { summary, open, body } => html! {
            <details open={*open}>
                <summary>{ line(summary, follow) }</summary>
                { blocks(body, follow) }
            </details>
        },
        Block::Rows(all) => rows(all, follow),
        Block::Stats(all) => stats(all),
        Block::Table { head, rows } => table(head, rows, follow),
        Block::Bars { legend, bars } => figures::bars(legend, bars, follow),
        Block::Chart(chart) => figures::chart(chart),
        Block::Actions(actions) => html! {
            <div class="actions">for action in actions { { button("", action, follow) } }</div>
        },
        Block::Section(section, body) => {
            let class = match section {
                Section::Findings => "section findings",
                Section::Workloads => "section workloads",
                Section::Choices => "choices",
            };
            html! { <div {class}>{ blocks(body, follow) }</div> }
        }
        Block::Columns(columns) => html! {
            <div class="columns">
                for column in columns { <div>{ blocks(column, follow) }</div> }
            </div>
        },
        Block::Fixes(..) => {
            html! { <p class="hint">{ "Trying fixes on a copy of the cluster…" }</p> }
        }
    }
}

fn rows(rows: &[(Line, Line)], follow: &Follow) -> Html {
    html! {
        <div class="rows">
            for (left, right) in rows {
                <div class="row">
                    <span>{ line(left, follow) }</span><span>{ line(right, follow) }</span>
                </div>
            }
        </div>
    }
}

fn stats(stats: &[Stat]) -> Html {
    html! {
        <dl class="stats">
            for stat in stats {
                <div class={tone_class(stat.tone)}>
                    <dt>{ &stat.label }</dt><dd>{ &stat.value }</dd>
                </div>
            }
        </dl>
    }
}

fn table(head: &[String], rows: &[Vec<Line>], follow: &Follow) -> Html {
    html! {
        <div class="table" tabindex="0">
            <table>
                <thead><tr>for title in head { <th>{ title }</th> }</tr></thead>
                <tbody>
                    for row in rows {
                        <tr>for cell in row { <td>{ line(cell, follow) }</td> }</tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

pub fn line(spans: &[Span], follow: &Follow) -> Html {
    let mut drawn = Vec::new();
    let mut spans = spans.iter().peekable();
    while let Some(next) = spans.next() {
        // A browser may break after a button, which would start a line with its comma.
        if let Span::Jump(_) = next
            && let Some(Span::Text(text)) = spans.peek()
            && text.starts_with(PUNCTUATION)
        {
            let (mark, rest) = text.split_at(1);
            drawn.push(html! { <span class="unbroken">{ span(next, follow) }{ mark }</span> });
            drawn.push(breakable(rest));
            spans.next();
        } else {
            drawn.push(span(next, follow));
        }
    }
    drawn.into_iter().collect()
}

fn span(span: &Span, follow: &Follow) -> Html {
    match span {
        Span::Text(text) => breakable(text),
        Span::Strong(text) => html! { <strong>{ text }</strong> },
        Span::Emphasis(text) => html! { <em>{ text }</em> },
        Span::Code(text) => html! { <code>{ breakable(text) }</code> },
        Span::Quiet(text) => html! { <span class="quiet">{ text }</span> },
        Span::Badge(tone, text) => badge(*tone, text),
        Span::Swatch(colour) => html! { <span class={format!("swatch colour-{colour}")} /> },
        Span::Link { text, url } => {
            html! { <a href={url.clone()} target="_blank" rel="noopener noreferrer">{ text }</a> }
        }
        Span::Jump(action) => button("jump", action, follow),
        Span::Button(action) => button("small", action, follow),
        Span::Tag(text, remove) => html! {
            <span class="tag removable">
                <span>{ breakable(text) }</span>
                <IconButton icon={Icon::Close} label={remove.label.clone()}
                    onclick={on_click(remove, follow)} />
            </span>
        },
        Span::Switch(checked, action) => html! {
            <button type="button" class="switch" role="switch" aria-checked={checked.to_string()}
                aria-label={action.label.clone()} onclick={on_click(action, follow)} />
        },
    }
}

fn on_click(action: &Action, follow: &Follow) -> Callback<MouseEvent> {
    let intent = action.intent.clone();
    follow.reform(move |_| intent.clone())
}

fn button(class: &'static str, action: &Action, follow: &Follow) -> Html {
    let mut class = classes!(class);
    // A read-only embed hides the buttons that edit.
    match &action.intent {
        Intent::Edit(_) => class.push("edits"),
        Intent::Request(request) if request.changes_scenario() => {
            class.push("edits");
            if let Request::Minimise { .. } = **request {
                class.push("rare");
            }
        }
        Intent::Request(_)
        | Intent::Select(_)
        | Intent::Visit(..)
        | Intent::NextHint
        | Intent::Arrange(_) => {}
    }
    html! {
        <button type="button" {class} aria-label={action.title.clone()} title={action.title.clone()}
            onclick={on_click(action, follow)}>
            { &action.label }
        </button>
    }
}
