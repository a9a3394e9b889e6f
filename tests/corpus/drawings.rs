//! Drawing real models, as their tools saved them.

use std::collections::HashSet;
use std::path::Path;

use joinwise_formats::xml::Document;
use joinwise_model::{LinkStyle, Model, Shape};
use joinwise_net::Budget;

use crate::Test;

pub const TESTS: &[Test] = &[(
    "drawings::show_every_node_and_flow",
    show_every_node_and_flow,
)];

/// What is wrong with the drawing of a model.
fn flaw(model: &Model) -> Option<String> {
    let svg = joinwise_report::svg::model(model);
    let document = Document::parse(&svg, &Budget::unlimited()).expect("it is well-formed");
    let mut drawn = HashSet::new();
    for node in document.root().descendants() {
        drawn.extend(node.attribute("data-element"));
        let numbers = ["x", "y", "width", "height", "cx", "cy", "d"].map(|it| node.attribute(it));
        let is_lost = |number: &str| number.contains("NaN") || number.contains("inf");
        if numbers.into_iter().flatten().any(is_lost) {
            return Some(format!("a <{}> has no finite place", node.name()));
        }
    }
    let is_excerpt = svg.contains("Only a part is drawn");
    let (_, missing) = model.elements.iter().find(|(id, element)| {
        // These take no part in the flow of control, so they are drawn only where the file says.
        let is_optional = match element.shape {
            Shape::Pool | Shape::Lane | Shape::Annotation => true,
            Shape::Data => element.is_decoration(),
            Shape::Link(link) => link.style == LinkStyle::Association,
            _ => false,
        };
        !is_excerpt && !is_optional && !drawn.contains(id.index().to_string().as_str())
    })?;
    Some(format!("the {} {} is missing", missing.noun, missing.id))
}

fn show_every_node_and_flow(corpus: &Path) {
    let (mut count, mut flaws) = (0, Vec::new());
    for model in crate::models_in(corpus) {
        count += 1;
        flaws.extend(flaw(&model).map(|flaw| format!("{}: {flaw}", model.source.name)));
    }
    assert!(count > 1_000, "only {count} models were read");
    assert!(flaws.is_empty(), "{}", flaws.join("\n"));
}
