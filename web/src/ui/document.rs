//! Draws a document: a story, an explanation or a panel.

use podyard_view::{Action, Block, Intent, Request, Span};
use yew::prelude::*;

use super::icons::Icon;
use super::{Acts, breakable, figures, icon_button, on, tone_class};
use crate::embed::edits;
use crate::state::Act;

const PUNCTUATION: [char; 5] = [',', '.', ':', ';', ')'];

pub fn blocks(blocks: &[Block], act: &Acts) -> Html {
    blocks.iter().map(|each| block(each, act)).collect()
}

pub fn block(block: &Block, act: &Acts) -> Html {
    match block {
        Block::Heading(text) => html! { <h3>{ text }</h3> },
        Block::Paragraph(spans) => html! { <p>{ line(spans, act) }</p> },
        Block::Hint(spans) => html! { <p class="hint">{ line(spans, act) }</p> },
        Block::List { ordered, items } => html! {
            <@{if *ordered { "ol" } else { "ul" }}>for item in items { <li>{ blocks(item, act) }</li> }</@>
        },
        Block::Code(text) => html! { <pre>{ text }</pre> },
        Block::Quote { source, text } => html! {
            <figure><figcaption>{ source }</figcaption><pre>{ text }</pre></figure>
        },
        Block::Callout { tone, title, body } => html! {
            <div class={classes!("callout", tone_class(*tone))}>
                <p class="callout-title">{ Icon::of(*tone).html() }<span>{ line(title, act) }</span></p>
                { blocks(body, act) }
            </div>
        },
        Block::Details { summary, open, body } => html! {
            <details open={*open}><summary>{ line(summary, act) }</summary>{ blocks(body, act) }</details>
        },
        Block::Rows(rows) => html! {
            <div class="rows">
                for (left, right) in rows {
                    <div class="row"><span>{ line(left, act) }</span><span>{ line(right, act) }</span></div>
                }
            </div>
        },
        Block::Stats(stats) => html! {
            <dl class="stats">
                for stat in stats {
                    <div class={tone_class(stat.tone)}><dt>{ &stat.label }</dt><dd>{ &stat.value }</dd></div>
                }
            </dl>
        },
        Block::Table { head, rows } => html! {
            <div class="table" tabindex="0">
                <table>
                    <thead><tr>for title in head { <th>{ title }</th> }</tr></thead>
                    <tbody>for row in rows { <tr>for cell in row { <td>{ line(cell, act) }</td> }</tr> }</tbody>
                </table>
            </div>
        },
        Block::Bars { legend, bars } => figures::bars(legend, bars, act),
        Block::Chart(chart) => figures::chart(chart),
        Block::Actions(actions) => html! {
            <div class="actions">{ for actions.iter().map(|action| action_button("", action, act)) }</div>
        },
        Block::Columns(columns) => html! {
            <div class="columns">for column in columns { <div>{ blocks(column, act) }</div> }</div>
        },
        Block::Fixes(_) => {
            html! { <p class="hint">{ "Trying fixes on a copy of the cluster…" }</p> }
        }
    }
}

pub fn line(spans: &[Span], act: &Acts) -> Html {
    let mut drawn = Vec::new();
    let mut rest = spans;
    loop {
        rest = match rest {
            // A browser may break after a button, which would start a line with its comma.
            [jump @ Span::Jump(_), Span::Text(text), rest @ ..]
                if text.starts_with(PUNCTUATION) =>
            {
                let (mark, text) = text.split_at(1);
                drawn.push(html! { <span class="unbroken">{ span(jump, act) }{ mark }</span> });
                drawn.push(breakable(text));
                rest
            }
            [first, rest @ ..] => {
                drawn.push(span(first, act));
                rest
            }
            [] => return drawn.into_iter().collect(),
        };
    }
}

fn span(span: &Span, act: &Acts) -> Html {
    let styled =
        |tag: &'static str, class: Classes, text: &String| html! { <@{tag} {class}>{ text }</@> };
    match span {
        Span::Text(text) => breakable(text),
        Span::Strong(text) => styled("strong", Classes::new(), text),
        Span::Emphasis(text) => styled("em", Classes::new(), text),
        Span::Code(text) => styled("code", Classes::new(), text),
        Span::Quiet(text) => styled("span", "quiet".into(), text),
        Span::Badge(tone, text) => styled("span", classes!("badge", tone_class(*tone)), text),
        Span::Swatch(colour) => {
            styled("span", classes!("swatch", format!("colour-{colour}")), &String::new())
        }
        Span::Link { text, url } => {
            html! { <a href={url.clone()} target="_blank" rel="noopener noreferrer">{ text }</a> }
        }
        Span::Jump(action) => action_button("jump", action, act),
        Span::Button(action) => action_button("small", action, act),
        Span::Tag(text, remove) => html! {
            <span class="tag removable">
                <span>{ text }</span>{ icon_button(Icon::Close, &remove.label, true, follow(remove, act)) }
            </span>
        },
        Span::Switch(checked, action) => html! {
            <button type="button" class="switch" role="switch" aria-checked={checked.to_string()}
                aria-label={action.label.clone()} onclick={follow(action, act)} />
        },
    }
}

fn follow(action: &Action, act: &Acts) -> Callback<MouseEvent> {
    on(act, Act::Intent(action.intent.clone()))
}

fn action_button(class: &'static str, action: &Action, act: &Acts) -> Html {
    let is_rare = matches!(&action.intent, Intent::Request(request) if matches!(**request, Request::Minimise { .. }));
    let class =
        classes!(class, edits(&action.intent).then_some("edits"), is_rare.then_some("rare"));
    html! {
        <button type="button" {class} aria-label={action.title.clone()} title={action.title.clone()}
            onclick={follow(action, act)}>{ &action.label }</button>
    }
}
