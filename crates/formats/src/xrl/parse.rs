//! From a document that fits the DTD to a [`Route`], with its names resolved.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{
    Block, Connector, Element, ElementId, Elements, Finding, Invalid, Kind, Routing, Shape, Span,
    wording,
};
use joinwise_net::Budget;

use super::route::{Construct, Event, Node, Route};
use super::{check_budget, dtd};
use crate::{limits, xml};

pub(super) fn parse(root: xml::Node<'_>, budget: &Budget) -> Result<Route, Invalid> {
    limits::check_nodes(root.descendants().count(), root.start_tag())?;
    let mut names = Names::of(root)?;
    let mut route = Route {
        elements: Elements::default(),
        nodes: Vec::new(),
        events: std::mem::take(&mut names.events),
    };
    let mut open: Vec<ElementId> = Vec::new();
    for node in root.descendants() {
        check_budget(budget, node.start_tag())?;
        let has_ended = |id: &mut ElementId| route.elements[*id].span.end <= node.span().start;
        while open.pop_if(has_ended).is_some() {}
        let parent = open.last().copied();
        let construct = construct(node, &names)?;
        let id = route.elements.push(Element {
            parent,
            ..element(node, construct, &mut names)
        });
        route.nodes.push(Node {
            construct,
            children: Vec::new(),
        });
        if let Some(parent) = parent {
            route.nodes[parent.index()].children.push(id);
        }
        open.push(id);
    }
    Ok(route)
}

fn attribute<'a>(node: xml::Node<'a>, name: &str) -> Option<&'a str> {
    let value = node.attribute(name)?.trim();
    (!value.is_empty()).then_some(value)
}

#[derive(Default)]
struct Names<'a> {
    tasks: HashMap<&'a str, Span>,
    event_index: HashMap<&'a str, usize>,
    events: Vec<Event>,
    /// Ids given to elements other than tasks.
    given: HashSet<String>,
    seen_by_tag: HashMap<&'static str, usize>,
}

impl<'a> Names<'a> {
    fn of(root: xml::Node<'a>) -> Result<Self, Invalid> {
        let mut names = Self::default();
        for (index, node) in root.descendants().enumerate() {
            match (node.name(), attribute(node, "name")) {
                ("task", Some(name)) => names.declare_task(name, node.start_tag())?,
                ("event", Some(name)) => names.declare_event(name, node, ElementId::new(index)),
                _ => {}
            }
        }
        Ok(names)
    }

    fn declare_task(&mut self, name: &'a str, span: Span) -> Result<(), Invalid> {
        let Some(first) = self.tasks.insert(name, span) else {
            return Ok(());
        };
        let message = format!("two tasks have the name {}", wording::quote(name));
        Err(Finding::error(Kind::Syntax, message)
            .at(span, "the second")
            .at(first, "the first")
            .with_help("give each task a name of its own")
            .into())
    }

    fn declare_event(&mut self, name: &'a str, node: xml::Node<'_>, id: ElementId) {
        let index = *self.event_index.entry(name).or_insert_with(|| {
            self.events.push(Event {
                first_declaration: id,
                has_occurred: false,
            });
            self.events.len() - 1
        });
        self.events[index].has_occurred |= node.parent().is_some_and(|up| up.name() == "state");
    }

    fn event(&self, node: xml::Node<'_>) -> Result<usize, Invalid> {
        let name = attribute(node, "name").unwrap_or_default();
        self.event_index.get(name).copied().ok_or_else(|| {
            let quoted = wording::quote(name);
            let nearest = wording::nearest(name, self.event_index.keys().copied());
            let help = if self.tasks.contains_key(name) {
                format!("{quoted} is a task: put an <event> inside it, and wait for that")
            } else if nearest.is_empty() {
                "declare it with an <event> inside the task that sets it".to_owned()
            } else {
                let nearest = wording::list(nearest.into_iter().map(wording::quote), "or");
                format!("did you mean {nearest}?")
            };
            let message = format!("nothing declares the event {quoted}");
            Invalid::syntax(node.start_tag(), message).with_help(help)
        })
    }

    /// Takes `id` unless a task or an earlier element has it.
    fn claim(&mut self, id: &str) -> bool {
        !self.tasks.contains_key(id) && self.given.insert(id.to_owned())
    }

    /// `wait_all#2` for the second `wait_all` in the file.
    fn numbered(&mut self, tag: &'static str, number: usize) -> String {
        let mut id = format!("{tag}#{number}");
        while !self.claim(&id) {
            id.push('_');
        }
        id
    }
}

fn construct(node: xml::Node<'_>, names: &Names<'_>) -> Result<Construct, Invalid> {
    Ok(match node.name() {
        "task" => Construct::Task,
        "event" => Construct::Event(names.event(node)?),
        "sequence" => Construct::Sequence,
        "state" => Construct::State,
        "any_sequence" => Construct::AnySequence,
        "choice" => Construct::Choice,
        "condition" => Construct::Condition,
        "true" => Construct::Side(true),
        "false" => Construct::Side(false),
        "parallel_sync" => Construct::ParallelSync,
        "parallel_no_sync" => Construct::ParallelNoSync,
        "parallel_part_sync" => partial_join(node)?,
        "wait_all" => Construct::WaitAll,
        "wait_any" => Construct::WaitAny,
        "event_ref" => Construct::EventRef(names.event(node)?),
        "timeout" => Construct::Timeout,
        "while_do" => Construct::WhileDo,
        "stop" => Construct::Stop,
        "terminate" => Construct::Terminate,
        _ => Construct::Route,
    })
}

fn partial_join(node: xml::Node<'_>) -> Result<Construct, Invalid> {
    let branches = node.children().count();
    let text = attribute(node, "number").unwrap_or_default();
    match text.parse() {
        Ok(number) if number == branches => Ok(Construct::ParallelSync),
        Ok(number) if (1..branches).contains(&number) => Ok(Construct::ParallelPartSync(number)),
        _ => {
            let message = format!(
                "the number of a <parallel_part_sync> must be a whole number from 1 to \
                 {branches}, the count of its children, not {}",
                wording::quote(text)
            );
            Err(Invalid::syntax(node.start_tag(), message))
        }
    }
}

fn element(node: xml::Node<'_>, construct: Construct, names: &mut Names<'_>) -> Element {
    let tag = dtd::declaration(node.name()).map_or("route", |declared| declared.tag);
    let seen = names.seen_by_tag.entry(tag).or_default();
    *seen += 1;
    let number = *seen;

    let name = attribute(node, "name");
    let (own_id, label) = match construct {
        Construct::Task => (name, None),
        Construct::Event(_) | Construct::Route => (name.filter(|name| names.claim(name)), name),
        Construct::EventRef(_) => (None, name),
        Construct::Timeout => (None, attribute(node, "time")),
        Construct::Condition | Construct::WhileDo => (None, attribute(node, "condition")),
        _ => (None, None),
    };
    let id = own_id.map_or_else(|| names.numbered(tag, number), str::to_owned);
    let routing = match construct {
        Construct::ParallelPartSync(number) => Some(Routing {
            split: Connector::And,
            join: Connector::MOfN(number as u32),
        }),
        _ => None,
    };
    Element {
        is_anonymous: own_id.is_none(),
        label: label.map(str::to_owned),
        head: node.start_tag(),
        routing,
        ..Element::new(id, tag, shape(tag), node.span())
    }
}

fn shape(tag: &str) -> Shape {
    Shape::Block(match tag {
        "task" => return Shape::Task,
        "event" => return Shape::Event,
        "sequence" => Block::Sequence,
        "state" => Block::State,
        "any_sequence" => Block::AnySequence,
        "choice" => Block::Choice,
        "condition" => Block::Condition,
        "true" => Block::True,
        "false" => Block::False,
        "parallel_sync" => Block::ParallelSync,
        "parallel_no_sync" => Block::ParallelNoSync,
        "parallel_part_sync" => Block::ParallelPartSync,
        "wait_all" => Block::WaitAll,
        "wait_any" => Block::WaitAny,
        "event_ref" => Block::EventRef,
        "timeout" => Block::Timeout,
        "while_do" => Block::WhileDo,
        "stop" => Block::Stop,
        "terminate" => Block::Terminate,
        _ => Block::Route,
    })
}
