//! Gives every node, edge and label its place.

mod automatic;
mod labels;
mod layered;
pub mod net;
mod positions;
mod route;
mod router;
mod stored;
mod wires;

use joinwise_model::{ElementId, Form, Shape};

use super::geometry::point;
use super::scene::{Label, LabelStyle, Scene};
use super::text::{self, Text};
use super::view::View;
use crate::topic::capitalized;
use positions::Positions;

pub use labels::BAND;

const SHEET_GAP: f64 = 56.0;

/// One diagram of the file, or one scope that the file does not draw.
struct Sheet {
    /// The pool or subprocess whose contents it shows.
    owner: Option<ElementId>,
    scene: Scene,
}

pub fn scene(view: &View) -> Scene {
    let mut scene = match view.notation.form {
        Form::Blocks => route::lay_out(view),
        _ => stack(view, sheets(view)),
    };
    router::connect_the_rest(view, &mut scene);
    labels::place(view, &mut scene);
    scene
}

fn sheets(view: &View) -> Vec<Sheet> {
    let positions = Positions::read(view);
    let mut sheets = stored::sheets(view, &positions);
    for (owner, members) in positions.undrawn_scopes(view) {
        let scene = automatic::lay_out(view, &members);
        let owner = match members[..] {
            [only] if view.elements[only].shape == Shape::Pool => Some(only),
            _ => owner,
        };
        sheets.push(Sheet { owner, scene });
    }
    sheets
}

/// One below the other, each under a heading if there are several.
fn stack(view: &View, sheets: Vec<Sheet>) -> Scene {
    let mut whole = Scene::default();
    let has_headings = sheets.len() > 1;
    let mut top = 0.0;
    for (index, Sheet { owner, scene }) in sheets.into_iter().enumerate() {
        let name = owner.map(|owner| view.words(owner));
        let name = name.filter(|name| !name.is_empty());
        if has_headings && (index > 0 || name.is_some()) {
            let name = name.unwrap_or_else(|| match owner.map(|owner| &view.elements[owner]) {
                Some(owner) => format!("{} {}", capitalized(owner.noun), owner.id),
                None => format!("Sheet {}", index + 1),
            });
            let text = Text::wrap(&name, text::NORMAL + 3.0, 600.0);
            let size = text.size();
            let centre = point(size.width / 2.0, top + size.height / 2.0);
            let style = LabelStyle::Heading;
            whole.labels.push(Label {
                text,
                centre,
                style,
            });
            top += size.height + 24.0;
        }
        let height = scene.bounds().height();
        whole.insert(scene, point(0.0, top));
        top += height + SHEET_GAP;
    }
    whole
}
