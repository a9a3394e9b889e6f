//! What the names in a formula stand for in a model's net.

use hashbrown::HashMap;
use joinwise_model::{ElementId, Invalid, Model, PlaceRole, Shape, StepRole, wording};
use joinwise_net::{PlaceId, TransitionId};

use crate::formula::{Atom, Body, Comparison, Name, Predicate};
use crate::{Query, QueryError};

/// An atom in terms of the net. Where a name has several bearers, it holds if it does for any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// The tokens in one of these sets of places meet the comparison.
    Tokens(Vec<Vec<PlaceId>>, Comparison),
    Enabled(Vec<TransitionId>),
    /// One of `steps` has fired, or the run started with a token in one of `places`.
    Done {
        steps: Vec<TransitionId>,
        places: Vec<PlaceId>,
    },
}

pub(crate) struct Resolved<'a> {
    pub query: &'a Query,
    /// For each atom.
    pub meanings: Vec<Meaning>,
    /// For each atom, the elements that it speaks of. Empty for a node of the translated net.
    pub elements: Vec<Vec<ElementId>>,
    pub notes: Vec<String>,
}

/// The part of the net that belongs to one element, or one node of it.
#[derive(Clone, Default)]
struct Bearer {
    element: Option<ElementId>,
    places: Vec<PlaceId>,
    steps: Vec<TransitionId>,
}

pub(crate) struct Names<'a> {
    model: &'a Model,
    /// Indexed by element.
    parts: Vec<Bearer>,
    by_id: HashMap<&'a str, ElementId>,
    by_label: HashMap<String, Vec<ElementId>>,
}

impl<'a> Names<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut names = Self {
            model,
            parts: Vec::new(),
            by_id: HashMap::new(),
            by_label: HashMap::new(),
        };
        for (id, element) in model.elements.iter() {
            names.parts.push(Bearer {
                element: Some(id),
                ..Bearer::default()
            });
            names.by_id.entry(&element.id).or_insert(id);
            if let Some(label) = &element.label {
                let bearers = names.by_label.entry(wording::one_line(label));
                bearers.or_default().push(id);
            }
        }
        for place in model.net.places() {
            if let Some(element) = model.token_site(place) {
                names.parts[element.index()].places.push(place);
            }
        }
        for step in model.net.transitions() {
            let element = model.origins[step].element;
            names.parts[element.index()].steps.push(step);
        }
        names
    }

    pub fn resolve<'q>(&self, query: &'q Query) -> Result<Resolved<'q>, QueryError> {
        let mut resolved = Resolved {
            query,
            meanings: Vec::new(),
            elements: Vec::new(),
            notes: Vec::new(),
        };
        let fail = |invalid| QueryError::new(&query.source, invalid);
        for atom in &query.atoms {
            let bearers = self.bearers(atom).map_err(fail)?;
            let elements: Vec<_> = bearers.iter().filter_map(|it| it.element).collect();
            let note = (elements.len() > 1).then(|| self.shared_label(&atom.name, &elements));
            resolved.notes.extend(note);
            resolved
                .meanings
                .push(self.meaning(atom.predicate, &bearers));
            resolved.elements.push(elements);
        }
        resolved.notes.sort();
        resolved.notes.dedup();
        if self.model.goal.is_err() && needs_final_marking(&query.body) {
            let message = "this net has no final marking, so no run of it completes";
            let help = "store a final marking in the file, or ask about `marked` and `deadlock`";
            return Err(fail(Invalid::syntax(query.span, message).with_help(help)));
        }
        Ok(resolved)
    }

    /// A bare name is first taken as an id and a quoted one as a label, and then as the other.
    fn bearers(&self, Atom { predicate, name }: &Atom) -> Result<Vec<Bearer>, Invalid> {
        let parts = |ids: &[ElementId]| {
            ids.iter()
                .map(|id| self.parts[id.index()].clone())
                .collect()
        };
        let by_label = self.by_label.get(&wording::one_line(&name.text));
        let mut readings: [Vec<Bearer>; 2] = [
            parts(self.by_id.get(name.text.as_str()).copied().as_slice()),
            parts(by_label.map_or(&[], Vec::as_slice)),
        ];
        if name.is_quoted {
            readings.reverse();
        }
        let named = readings.iter().flatten().find_map(|bearer| bearer.element);
        let nodes = std::iter::once_with(|| self.net_nodes(&name.text));
        for mut bearers in readings.into_iter().chain(nodes) {
            bearers.retain(|bearer| self.applies(*predicate, bearer));
            if !bearers.is_empty() {
                return Ok(bearers);
            }
        }
        Err(match named {
            Some(element) => self.inapplicable(*predicate, name, element),
            None => self.unknown(*predicate, name),
        })
    }

    /// The place or transition that has this id in the exported net.
    fn net_nodes(&self, id: &str) -> Vec<Bearer> {
        let Model { net, origins, .. } = self.model;
        vec![Bearer {
            element: None,
            places: net.places().filter(|&it| origins[it].id == id).collect(),
            steps: net
                .transitions()
                .filter(|&it| origins[it].id == id)
                .collect(),
        }]
    }

    fn applies(&self, predicate: Predicate, bearer: &Bearer) -> bool {
        match self.meaning(predicate, std::slice::from_ref(bearer)) {
            Meaning::Tokens(sets, _) => sets.iter().any(|places| !places.is_empty()),
            Meaning::Enabled(steps) => !steps.is_empty(),
            Meaning::Done { steps, places } => !steps.is_empty() || !places.is_empty(),
        }
    }

    fn meaning(&self, predicate: Predicate, bearers: &[Bearer]) -> Meaning {
        let each = bearers.iter();
        let is_running = |&place: &PlaceId| self.model.origins[place].role == PlaceRole::Running;
        match predicate {
            Predicate::Tokens(comparison) => {
                Meaning::Tokens(each.map(|it| it.places.clone()).collect(), comparison)
            }
            Predicate::Running => {
                let places = each.flat_map(|it| &it.places).copied().filter(is_running);
                Meaning::Tokens(vec![places.collect()], Comparison::MARKED)
            }
            Predicate::Enabled => Meaning::Enabled(
                each.flat_map(|it| self.steps(it, &StepRole::Begins))
                    .collect(),
            ),
            Predicate::Done => {
                let (mut steps, mut places) = (Vec::new(), Vec::new());
                for bearer in each {
                    steps.extend(self.steps(bearer, &StepRole::Ends));
                    places.extend(self.passive_places(bearer));
                }
                steps.extend(
                    places
                        .iter()
                        .flat_map(|&place| self.model.net.producers(place)),
                );
                Meaning::Done { steps, places }
            }
        }
    }

    /// The steps by which it begins or ends, as `role` says, or else those by which it happens.
    fn steps(&self, bearer: &Bearer, role: &StepRole) -> Vec<TransitionId> {
        let having = |accepts: &dyn Fn(&StepRole) -> bool| -> Vec<TransitionId> {
            let steps = bearer.steps.iter().copied();
            steps
                .filter(|&step| accepts(&self.model.origins[step].role))
                .collect()
        };
        let Some(element) = bearer.element else {
            return bearer.steps.clone();
        };
        let main = having(&|it| it == role || *it == StepRole::Occurs);
        match self.model.elements[element].shape {
            Shape::Transition { .. } => bearer.steps.clone(),
            // A block's own steps lie before, between and after its children's.
            Shape::Block(_) | Shape::Task | Shape::Subprocess { .. } => main,
            _ if !main.is_empty() => main,
            _ => having(&|it| *it != StepRole::Silent),
        }
    }

    /// A place, a flow or an XRL event takes no step. It is done once it has held a token.
    fn passive_places<'b>(&self, bearer: &'b Bearer) -> &'b [PlaceId] {
        match bearer.element.map(|id| &self.model.elements[id].shape) {
            None | Some(Shape::Place | Shape::Link(_) | Shape::Event) => &bearer.places,
            _ => &[],
        }
    }

    fn shared_label(&self, name: &Name, elements: &[ElementId]) -> String {
        let ids = elements
            .iter()
            .map(|&id| self.model.elements[id].id.clone());
        format!(
            "{} elements have the label {}, so it means any of {}",
            elements.len(),
            wording::quote(&name.text),
            wording::list(ids, "and"),
        )
    }

    fn inapplicable(&self, predicate: Predicate, name: &Name, element: ElementId) -> Invalid {
        let subject = self.model.describe(element);
        let complaint = match predicate {
            Predicate::Tokens(_) => "never holds a token",
            Predicate::Enabled => "has no step that begins it",
            Predicate::Running => "does not begin and end in separate steps",
            Predicate::Done => "has no step that ends it",
        };
        let atoms = [
            ("marked", Predicate::Tokens(Comparison::MARKED)),
            ("enabled", Predicate::Enabled),
            ("running", Predicate::Running),
            ("done", Predicate::Done),
        ];
        let usable = atoms.into_iter();
        let usable = usable.filter(|atom| self.applies(atom.1, &self.parts[element.index()]));
        let help = match wording::list(usable.map(|atom| format!("`{}`", atom.0)), "or") {
            atoms if atoms.is_empty() => "name a task or an event instead".to_owned(),
            atoms => format!("ask about it with {atoms}, or name another element"),
        };
        Invalid::syntax(name.span, format!("{subject} {complaint}")).with_help(help)
    }

    fn unknown(&self, predicate: Predicate, name: &Name) -> Invalid {
        let usable = |id: &ElementId| self.applies(predicate, &self.parts[id.index()]);
        let ids = self
            .by_id
            .iter()
            .filter(|(_, id)| usable(id))
            .map(|(id, _)| *id);
        let labels = self
            .by_label
            .iter()
            .filter(|(_, ids)| ids.iter().any(usable));
        let known = ids.chain(labels.map(|(label, _)| label.as_str()));
        let as_typed = |known: &str| match self.by_id.contains_key(known) {
            true => format!("`{known}`"),
            false => format!("`\"{known}\"`"),
        };
        let nearest = wording::list(
            wording::nearest(&name.text, known)
                .into_iter()
                .map(as_typed),
            "or",
        );
        let message = format!("the model has nothing named {}", wording::quote(&name.text));
        match Invalid::syntax(name.span, message) {
            invalid if nearest.is_empty() => invalid,
            invalid => invalid.with_help(format!("did you mean {nearest}?")),
        }
    }
}

fn needs_final_marking(body: &Body) -> bool {
    match body {
        Body::Rule(_) => true,
        Body::Ctl(formula) => formula.mentions_final(),
    }
}
