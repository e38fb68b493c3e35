//! Bodies that are running text: paragraphs, a chain of causes, and shares of a whole.

use crate::protocol::{Bar, Body, Cause, Figure, Role};
use crate::text::{link, rich};
use crate::widgets::{count, percent};
use leptos::prelude::*;

pub fn draw(body: &Body) -> AnyView {
    match body {
        Body::Prose(paragraphs) => {
            paragraphs.iter().map(|text| view! { <p class="prose">{rich(text)}</p> }).collect_view().into_any()
        }
        Body::Figure(Figure::Causes(causes)) => {
            view! { <ol class="causes">{causes.iter().map(cause).collect_view()}</ol> }.into_any()
        }
        Body::Figure(Figure::Bars(bars)) => {
            view! { <ul class="shares">{bars.iter().map(bar).collect_view()}</ul> }.into_any()
        }
        Body::Table(_) | Body::Figure(_) => ().into_any(),
    }
}

fn cause(cause: &Cause) -> AnyView {
    view! {
        <li>
            <p>{rich(&cause.text)}</p>
            <p class="where">
                {cause.step.map(|step| link(format!("step {}", count(step)), Role::Step(step)))}
                {cause.line.map(|line| link(format!("line {line}"), Role::Line(line)))}
                {cause.origin.clone().map(|origin| view! { <span>{origin}</span> })}
            </p>
            {cause.advice.as_ref().map(|advice| view! { <p class="advice" data-icon="bulb"><span>{rich(advice)}</span></p> })}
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
