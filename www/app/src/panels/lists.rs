//! Bodies that are running text: paragraphs, causes, remedies, and shares of a whole.

use crate::protocol::{Bar, Body, Cause, Figure, Role};
use crate::text::{link, rich};
use crate::widgets::{count, keyed, percent};
use leptos::prelude::*;

pub fn draw(body: &Body) -> AnyView {
    match body {
        Body::Prose(paragraphs) => {
            paragraphs.iter().map(|text| view! { <p class="prose">{rich(text)}</p> }).collect_view().into_any()
        }
        Body::Figure(Figure::Causes(causes)) => chain(causes),
        Body::Figure(Figure::Remedies(remedies)) => super::remedies::draw(remedies),
        Body::Figure(Figure::Bars(bars)) => {
            view! { <ul class="shares">{bars.iter().map(bar).collect_view()}</ul> }.into_any()
        }
        Body::Table(_) | Body::Figure(_) => ().into_any(),
    }
}

fn chain(causes: &[Cause]) -> AnyView {
    view! { <ol class="causes">{causes.iter().map(cause).collect_view()}</ol> }.into_any()
}

/// A chain for another input. It is drawn when it is first unfolded, since a tree may have many.
fn branch(causes: &[Cause]) -> AnyView {
    let (causes, opened) = (causes.to_vec(), RwSignal::new(false));
    let lead = causes.first().map(|first| first.text.to_string()).unwrap_or_default();
    let lead = lead.split_once(": ").map_or(lead.as_str(), |(claim, _)| claim).to_owned();
    view! {
        <details class="branch" on:toggle=move |_| opened.set(true)>
            <summary>{lead}</summary>
            {keyed(move || opened.get(), move |opened| opened.then(|| chain(&causes)).into_any())}
        </details>
    }
    .into_any()
}

fn cause(cause: &Cause) -> AnyView {
    view! {
        <li>
            <p>{rich(&cause.text)}</p>
            {cause.loss.as_ref().map(|loss| view! { <p class="loss" data-icon="warning"><span><b>"Lost here. "</b>{rich(loss)}</span></p> })}
            <p class="where">
                {cause.step.map(|step| link(format!("step {}", count(step)), Role::Step(step)))}
                {cause.line.map(|line| link(format!("line {line}"), Role::Line(line)))}
                {cause.origin.clone().map(|origin| view! { <span>{origin}</span> })}
            </p>
            {cause.branches.iter().map(|causes| branch(causes)).collect_view()}
        </li>
    }
    .into_any()
}

fn bar(bar: &Bar) -> AnyView {
    view! {
        <li>
            <span class="share-label">{rich(&bar.label)}</span>
            <span class="share-track"><span style:width=percent(bar.share) /></span>
            <span class="share-amount">{bar.amount.clone()}</span>
        </li>
    }
    .into_any()
}
