//! The elements of a BPMN file, with every reference between them resolved.

mod links;

use hashbrown::HashMap;
use joinwise_model::{
    Connector, Element, ElementId, Elements, Finding, Invalid, Kind, Routing, Shape, Source,
    Trigger, wording,
};
use joinwise_net::Budget;

use crate::bpmn::kinds::{self, Definition, attribute, flag};
use crate::bpmn::references::References;
use crate::xml::Node;
use crate::{ReadOptions, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exchange {
    Send,
    Receive,
}

pub(super) struct Table<'a> {
    pub source: &'a Source,
    /// A pool or subprocess comes before what is in it.
    pub elements: Elements,
    /// By element.
    pub xml: Vec<Node<'a>>,
    /// By element: what an event catches or throws.
    pub definitions: Vec<Vec<Definition<'a>>>,
    /// The flow nodes at which a message flow from nowhere ends.
    pub fed_from_nowhere: Vec<ElementId>,
    pub warnings: Vec<Finding>,
    pub references: References<'a>,
    ids: HashMap<&'a str, ElementId>,
}

impl<'a> Table<'a> {
    pub fn of(root: Node<'a>, source: &'a Source, options: &ReadOptions) -> Result<Self, Invalid> {
        let budget = &options.budget;
        if root.descendants().count() > limits::NODES {
            let nodes = root.descendants().filter_map(kinds::flow_node);
            limits::check_nodes(nodes.count(), root.start_tag())?;
        }
        let mut table = Self {
            source,
            elements: Elements::default(),
            xml: Vec::new(),
            definitions: Vec::new(),
            fed_from_nowhere: Vec::new(),
            warnings: Vec::new(),
            ids: HashMap::new(),
            references: References::of(root),
        };
        let mut links = Vec::new();
        for process in root.children_named("process") {
            let pool = table.push(process, "process", Shape::Pool, None);
            // To an engine, any other pool is the outside world, whose inside it does not see.
            if !options.executable || kinds::is_executable(process) {
                table.add_contents(pool, &mut links, budget)?;
            }
        }
        if table.flow_nodes().next().is_none() {
            return Err(nothing_to_check(root));
        }
        for collaboration in root.children_named("collaboration") {
            for child in collaboration.children() {
                match child.name() {
                    "participant" => table.add_participant(child),
                    _ => table.add_other(child, None, &mut links),
                }
            }
        }
        table.attach_boundary_events();
        for (step, &link) in links.iter().enumerate() {
            limits::check_budget(budget, step, link.start_tag())?;
            match link.name() {
                "sequenceFlow" => table.add_sequence_flow(link)?,
                "messageFlow" => table.add_message_flow(link),
                _ => table.add_association(link),
            }
        }
        Ok(table)
    }

    pub fn flow_nodes(&self) -> impl Iterator<Item = (ElementId, &Element)> {
        (self.elements.iter()).filter(|(_, element)| element.routing.is_some())
    }

    /// `site` is the XML element in which `text` is written. Some tools put colons in their ids.
    pub fn find(&self, site: Node<'_>, text: &str) -> Option<ElementId> {
        let by_local_id = || {
            let reference = self.references.parse(site, text);
            self.ids
                .get(reference.id)
                .filter(|_| !reference.is_imported)
        };
        self.ids.get(text).or_else(by_local_id).copied()
    }

    /// The event definition that an `eventDefinitionRef` names.
    pub fn shared_definition(&self, site: Node<'_>) -> Option<Node<'a>> {
        (self.references).root_element(self.references.parse(site, site.text()))
    }

    /// An error and a cancellation end their host, whatever the catcher's `attribute` says.
    pub fn interrupts(&self, catcher: ElementId, attribute: &str) -> bool {
        flag(self.xml[catcher.index()], attribute) != Some(false)
            || self.has(catcher, Trigger::Error)
            || self.has(catcher, Trigger::Cancel)
    }

    /// The element and those around it, up to its process.
    pub fn outwards(&self, element: ElementId) -> impl Iterator<Item = ElementId> {
        std::iter::successors(Some(element), |&inner| self.elements[inner].parent)
    }

    pub fn has(&self, event: ElementId, trigger: Trigger) -> bool {
        (self.definitions[event.index()].iter()).any(|it| it.trigger == trigger)
    }

    /// An activity sends and receives. A message event sends if it throws, and receives if it catches.
    pub fn can(&self, node: ElementId, exchange: Exchange) -> bool {
        let shape = &self.elements[node].shape;
        kinds::is_activity(shape)
            || (self.has(node, Trigger::Message)
                && kinds::is_throw(shape) == (exchange == Exchange::Send))
    }

    pub fn describe(&self, element: ElementId) -> String {
        wording::describe(&self.elements, self.source, element)
    }

    pub fn target(&self, node: Node<'_>, name: &str) -> Option<ElementId> {
        self.find(node, attribute(node, name)?)
    }

    fn push(
        &mut self,
        node: Node<'a>,
        noun: &'static str,
        shape: Shape,
        parent: Option<ElementId>,
    ) -> ElementId {
        let id = attribute(node, "id");
        let label = match shape {
            Shape::Annotation => node.child("text").map(Node::text),
            _ => attribute(node, "name"),
        };
        let made_up = || format!("{}_{}", node.name(), self.elements.len());
        let element = Element {
            is_anonymous: id.is_none(),
            label: label.map(str::to_owned),
            subtype: kinds::subtype(node),
            parent,
            head: node.start_tag(),
            ..Element::new(
                id.map_or_else(made_up, str::to_owned),
                noun,
                shape,
                node.span(),
            )
        };
        let element = self.elements.push(element);
        self.xml.push(node);
        self.definitions.push(Vec::new());
        if let Some(id) = id {
            self.ids.entry(id).or_insert(element);
        }
        element
    }

    fn add_contents(
        &mut self,
        pool: ElementId,
        links: &mut Vec<Node<'a>>,
        budget: &Budget,
    ) -> Result<(), Invalid> {
        let mut open = vec![(pool, self.xml[pool.index()].children())];
        while let Some((parent, children)) = open.last_mut() {
            let (parent, Some(child)) = (*parent, children.next()) else {
                open.pop();
                continue;
            };
            let Some((noun, shape)) = kinds::flow_node(child) else {
                self.add_other(child, Some(parent), links);
                continue;
            };
            limits::check_budget(budget, self.elements.len(), child.start_tag())?;
            let node = self.add_flow_node(child, noun, shape, parent)?;
            if matches!(self.elements[node].shape, Shape::Subprocess { .. }) {
                open.push((node, child.children()));
            } else {
                links.extend(child.children().filter(|it| is_data_association(*it)));
            }
        }
        Ok(())
    }

    fn add_flow_node(
        &mut self,
        xml: Node<'a>,
        noun: &'static str,
        mut shape: Shape,
        parent: ElementId,
    ) -> Result<ElementId, Invalid> {
        if let Some(id) = attribute(xml, "id")
            && let Some(&twin) = self.ids.get(id)
            && self.elements[twin].routing.is_some()
        {
            let message = format!("two flow nodes have the id {}", wording::quote(id));
            let finding = Finding::error(Kind::Syntax, message).at(xml.start_tag(), "");
            return Err(finding.at(self.elements[twin].head, "the first").into());
        }
        let resolve = |child: Node<'a>| match child.name() {
            "eventDefinitionRef" => self.shared_definition(child),
            _ => Some(child),
        };
        let mut definitions = Vec::new();
        if let Shape::Start(trigger) | Shape::End(trigger) | Shape::Intermediate { trigger, .. } =
            &mut shape
        {
            let children = xml.children().filter_map(resolve);
            definitions
                .extend(children.filter_map(|child| Definition::of(child, &self.references)));
            *trigger = match definitions[..] {
                [] => Trigger::None,
                [only] => only.trigger,
                _ => Trigger::Multiple,
            };
        }
        let (join, split) = match shape {
            Shape::Gateway(connector) => (connector, connector),
            _ => (Connector::Xor, Connector::And),
        };
        let node = self.push(xml, noun, shape, Some(parent));
        self.ids.extend(attribute(xml, "id").map(|id| (id, node)));
        self.definitions[node.index()] = definitions;
        self.elements[node].routing = Some(Routing { join, split });
        self.elements[node].repetition = kinds::repetition(xml);
        Ok(node)
    }

    fn add_other(&mut self, node: Node<'a>, parent: Option<ElementId>, links: &mut Vec<Node<'a>>) {
        match node.name() {
            "sequenceFlow" | "messageFlow" | "association" => links.push(node),
            _ if is_data_association(node) => links.push(node),
            "laneSet" => {
                for lane in node.descendants().filter(|it| it.name() == "lane") {
                    self.push(lane, "lane", Shape::Lane, parent);
                }
            }
            _ => {
                if let Some((noun, shape)) = kinds::artifact(node) {
                    self.push(node, noun, shape, parent);
                }
            }
        }
    }

    /// A participant and its process are one element.
    fn add_participant(&mut self, participant: Node<'a>) {
        let is_pool = |&found: &ElementId| self.elements[found].shape == Shape::Pool;
        let Some(process) = self.target(participant, "processRef").filter(is_pool) else {
            self.push(participant, "pool", Shape::Pool, None);
            return;
        };
        if let Some(id) = attribute(participant, "id") {
            self.ids.entry(id).or_insert(process);
        }
        let pool = &mut self.elements[process];
        pool.noun = "pool";
        if let Some(name) = attribute(participant, "name") {
            pool.label = Some(name.to_owned());
        }
    }

    fn attach_boundary_events(&mut self) {
        for event in (0..self.elements.len()).map(ElementId::new) {
            let xml = self.xml[event.index()];
            let (Shape::Intermediate { trigger, .. }, "boundaryEvent") =
                (&self.elements[event].shape, xml.name())
            else {
                continue;
            };
            let is_activity = |&host: &ElementId| kinds::is_activity(&self.elements[host].shape);
            let Some(host) = self.target(xml, "attachedToRef").filter(is_activity) else {
                let event_name = self.describe(event);
                let message =
                    format!("{event_name} is attached to no activity, so it never occurs");
                self.warnings
                    .push(Finding::warning(Kind::IgnoredFlow, message).on(event, ""));
                continue;
            };
            self.elements[event].shape = Shape::Boundary {
                trigger: *trigger,
                host,
                is_interrupting: self.interrupts(event, "cancelActivity"),
            };
            self.elements[event].parent = self.elements[host].parent;
        }
    }
}

fn is_data_association(node: Node<'_>) -> bool {
    matches!(
        node.name(),
        "dataInputAssociation" | "dataOutputAssociation"
    )
}

fn nothing_to_check(root: Node<'_>) -> Invalid {
    let message = match root.child("choreography") {
        Some(_) => "there is nothing to check: this file holds a choreography, and no process",
        None => "there is nothing to check: no process in this file has a task, event or gateway",
    };
    Invalid::syntax(root.start_tag(), message)
}
