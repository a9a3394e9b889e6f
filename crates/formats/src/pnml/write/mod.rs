//! PNML by ISO/IEC 15909-2, on one page. ProM's additions stand where ProM looks for them, unless
//! the file must pass the standard's grammar: then they move into our record.

mod notes;
mod record;
mod xml;

use hashbrown::HashMap;
use joinwise_model::{ArcKind, Bounds, Element, ElementId, LinkStyle, Model, Point};
use joinwise_net::{Marking, PlaceId, TransitionId};

use self::xml::Writer;
use crate::export::names::{self, Ids};
use crate::export::{Export, ExportError, WriteOptions, arcs, initial_marking, plain};

const NAMESPACE: &str = "http://www.pnml.org/version-2009/grammar/pnml";
const NET_TYPE: &str = "http://www.pnml.org/version-2009/grammar/ptnet";

pub fn write(model: &Model, options: &WriteOptions) -> Result<Export, ExportError> {
    let initial = initial_marking(model);
    let is_legal = if model.notation.is_net() && !options.iso {
        can_be_kept
    } else {
        names::is_xml_id
    };
    let mut page = Page {
        model,
        ids: Ids::new(model, is_legal),
        options,
        is_legal,
        layout: None,
        drawn_arcs: drawn_arcs(model),
        xml: Writer::default(),
    };
    page.xml.open("pnml", &[("xmlns", NAMESPACE)]);
    let id = page.ids.fresh(names::xml_id(&model.name));
    page.xml.open("net", &[("id", &id), ("type", NET_TYPE)]);
    page.xml.label("name", &[], &model.name);
    page.write(&initial);
    let Page { mut xml, ids, .. } = page;
    record::write(&mut xml, model, &initial, &ids, options.iso);
    let notes = notes::of(model, options.iso, xml.has_replaced);
    Ok(Export {
        text: xml.finish(),
        notes,
    })
}

/// A node that loses its id keeps it as its name.
fn changed(own: &str, written: &str) -> Option<String> {
    (own != written).then(|| own.to_owned())
}

/// Whether an id that the user chose reads back as itself.
fn can_be_kept(id: &str) -> bool {
    !id.is_empty() && id.trim() == id && id.chars().all(|sign| names::printable(sign) == sign)
}

/// By source, target and the kind that they are written as.
type DrawnArcs<'a> = HashMap<(ElementId, ElementId, ArcKind), &'a Element>;

fn drawn_arcs(model: &Model) -> DrawnArcs<'_> {
    let mut drawn = HashMap::new();
    for (id, link) in model.elements.links() {
        if let LinkStyle::Arc { kind, .. } = link.style {
            let written = if kind == ArcKind::Read {
                ArcKind::Normal
            } else {
                kind
            };
            let key = (link.from, link.to, written);
            drawn.entry(key).or_insert(&model.elements[id]);
        }
    }
    drawn
}

struct Page<'a> {
    model: &'a Model,
    ids: Ids,
    is_legal: fn(&str) -> bool,
    options: &'a WriteOptions,
    /// Made when the first node needs it.
    layout: Option<Vec<Point>>,
    drawn_arcs: DrawnArcs<'a>,
    xml: Writer,
}

impl Page<'_> {
    fn write(&mut self, initial: &Marking) {
        let net = &self.model.net;
        let id = self.ids.fresh("page".to_owned());
        self.xml.open("page", &[("id", &id)]);
        for place in net.places() {
            self.place(place, initial);
        }
        for step in net.transitions() {
            self.transition(step);
        }
        for step in net.transitions() {
            for arc in arcs::of(&plain::without_read_arcs(&net[step])) {
                self.arc(step, arc);
            }
        }
        self.xml.close();
    }

    fn place(&mut self, place: PlaceId, initial: &Marking) {
        let model = self.model;
        self.xml.open("place", &[("id", &self.ids[place])]);
        let label = names::place_label(model, place);
        self.name(label.or_else(|| changed(&model.origins[place].id, &self.ids[place])));
        self.graphics(model.origins[place].element, place.index());
        if initial[place] > 0 {
            self.xml
                .label("initialMarking", &[], &initial[place].to_string());
        }
        if let Some(capacity) = model.net.capacity(place) {
            record::open(&mut self.xml, self.options.iso);
            self.xml.label("capacity", &[], &capacity.to_string());
            self.xml.close();
        }
        self.xml.close();
    }

    fn transition(&mut self, step: TransitionId) {
        let model = self.model;
        self.xml.open("transition", &[("id", &self.ids[step])]);
        let label = names::transition_label(model, step);
        self.name(label.or_else(|| changed(&model.origins[step].id, &self.ids[step])));
        self.graphics(
            model.origins[step].element,
            model.net.place_count() + step.index(),
        );
        if names::is_silent(model, step) && !self.options.iso {
            let mark = [
                ("tool", "ProM"),
                ("version", "6.4"),
                ("activity", "$invisible$"),
            ];
            self.xml.empty("toolspecific", &mark);
        }
        self.transition_record(step);
        self.xml.close();
    }

    fn transition_record(&mut self, step: TransitionId) {
        let model = self.model;
        let (arcs, origin) = (&model.net[step], &model.origins[step]);
        let element = &model.elements[origin.element];
        let is_operator = model.notation.is_net() && element.id != origin.id;
        let is_silent = self.options.iso && names::is_silent(model, step);
        if !is_operator && !is_silent && arcs.reads.is_empty() {
            return;
        }
        record::open(&mut self.xml, self.options.iso);
        if is_silent {
            self.xml.empty("silent", &[]);
        }
        if is_operator {
            self.xml.empty("operator", &[("id", &element.id)]);
        }
        for &(place, weight) in &arcs.reads {
            let [weight, takes] = [weight, arcs.takes(place)].map(|count| count.to_string());
            let read = [
                ("place", &self.ids[place]),
                ("weight", &weight),
                ("takes", &takes),
            ];
            self.xml.empty("read", &read);
        }
        self.xml.close();
    }

    fn arc(&mut self, step: TransitionId, arc: arcs::Arc) {
        let origins = &self.model.origins;
        let (from, to) = arc.ends(origins[arc.place].element, origins[step].element);
        let key = (from, to, arc.kind);
        let drawn = self.drawn_arcs.get(&key).copied();
        let own_id = drawn.filter(|drawn| !drawn.is_anonymous && (self.is_legal)(&drawn.id));
        let id = self
            .ids
            .fresh(own_id.map_or("arc", |drawn| &drawn.id).to_owned());
        let (source, target) = arc.ends(&self.ids[arc.place], &self.ids[step]);
        let attributes = [("id", id.as_str()), ("source", source), ("target", target)];
        let bends = drawn.map_or(&[][..], |drawn| &drawn.geometry.waypoints);
        if bends.is_empty() && arc.weight == 1 && arc.kind == ArcKind::Normal {
            return self.xml.empty("arc", &attributes);
        }
        self.xml.open("arc", &attributes);
        if !bends.is_empty() {
            self.xml.open("graphics", &[]);
            bends.iter().for_each(|&bend| self.point("position", bend));
            self.xml.close();
        }
        if arc.weight > 1 {
            self.xml.label("inscription", &[], &arc.weight.to_string());
        }
        let special = match arc.kind {
            ArcKind::Inhibitor => Some("inhibitor"),
            ArcKind::Reset => Some("reset"),
            ArcKind::Normal | ArcKind::Read => None,
        };
        match special {
            Some(kind) if self.options.iso => {
                record::open(&mut self.xml, true);
                self.xml.label("arctype", &[], kind);
                self.xml.close();
            }
            Some(kind) => self.xml.label("arctype", &[], kind),
            None => {}
        }
        self.xml.close();
    }

    fn name(&mut self, label: Option<String>) {
        if let Some(label) = label {
            self.xml.label("name", &[], &label);
        }
    }

    /// An element of another language becomes several nodes, so its own position is of no use.
    fn graphics(&mut self, element: ElementId, node: usize) {
        let model = self.model;
        let stored = model.elements[element].geometry.bounds;
        let bounds = match (
            stored.filter(|_| model.notation.is_net()),
            self.options.layout,
        ) {
            (Some(bounds), _) => bounds,
            (None, Some(lay_out)) => {
                let Point { x, y } = self.layout.get_or_insert_with(|| lay_out(&model.net))[node];
                Bounds {
                    x,
                    y,
                    ..Bounds::default()
                }
            }
            (None, None) => return,
        };
        let (x, y) = (bounds.width, bounds.height);
        let centre = Point {
            x: bounds.x + x / 2.0,
            y: bounds.y + y / 2.0,
        };
        self.xml.open("graphics", &[]);
        self.point("position", centre);
        // The grammar allows four digits, of which one may follow the point.
        let allowed = |side: f64| ((side * 10.0).round() / 10.0).clamp(0.1, 999.9);
        if x > 0.0 && y > 0.0 {
            let [x, y] = if self.options.iso {
                [x, y].map(allowed)
            } else {
                [x, y]
            };
            self.point("dimension", Point { x, y });
        }
        self.xml.close();
    }

    /// Rounding undoes the error of going from centre to corner and back.
    fn point(&mut self, name: &str, point: Point) {
        let [x, y] = [point.x, point.y].map(|value| ((value * 1e9).round() / 1e9).to_string());
        self.xml.empty(name, &[("x", &x), ("y", &y)]);
    }
}
