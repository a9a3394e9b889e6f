//! Phrases that messages share.

use crate::{ElementId, Elements, Shape, Source};

/// A user's name inside a sentence: on one line, in quotes.
pub fn quote(name: &str) -> String {
    format!("'{}'", one_line(name))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// See [`Model::describe`](crate::Model::describe).
pub fn describe(elements: &Elements, source: &Source, id: ElementId) -> String {
    let element = &elements[id];
    let noun = element.noun;
    if let Some(link) = element.link() {
        let [from, to] = [link.from, link.to].map(|end| quote_element(elements, source, end));
        format!("the {noun} from {from} to {to}")
    } else if let Some(landmark) = element.landmark {
        let relation = match element.shape {
            Shape::Boundary { .. } => "on",
            Shape::Start(_) => "before",
            _ => "after",
        };
        format!("the {noun} {relation} {}", quote(elements[landmark].name()))
    } else if element.is_anonymous && element.label.is_none() {
        format!(
            "the {noun} on line {}",
            source.line_number(element.head.start)
        )
    } else {
        format!("the {noun} {}", quote(element.name()))
    }
}

/// See [`Model::quote`](crate::Model::quote).
pub fn quote_element(elements: &Elements, source: &Source, id: ElementId) -> String {
    let element = &elements[id];
    if element.label.is_none()
        && (element.is_anonymous || element.landmark.is_some() || element.link().is_some())
    {
        describe(elements, source, id)
    } else {
        quote(element.name())
    }
}

/// "a", "a and b", "a, b and c", or "a, b, c, d and 7 more".
pub fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    const SHOWN: usize = 4;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > SHOWN + 1 {
        let hidden = items.len() - SHOWN;
        items.truncate(SHOWN);
        items.push(format!("{hidden} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// "1 token", "2,048 tokens".
pub fn count(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// "2,546,432".
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Up to three known names that `typed` may be a slip for, nearest first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    // Edit distance is quadratic, and a long name's start tells it apart.
    let comparable = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let typed = comparable(typed);
    let mut ranked: Vec<(usize, &str)> = known
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &comparable(name)), name))
        .collect();
    ranked.sort_unstable();
    ranked.dedup();
    let tolerance = ranked.first().map_or(0, |best| best.0).max(typed.len() / 3);
    ranked.retain(|&(distance, _)| distance <= tolerance);
    ranked.into_iter().take(3).map(|(_, name)| name).collect()
}
