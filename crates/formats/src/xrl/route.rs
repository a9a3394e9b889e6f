//! A valid route as a tree over the model's element table.

use joinwise_model::{ElementId, Elements};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Construct {
    Route,
    Task,
    /// The event that it declares, as an index into [`Route::events`].
    Event(usize),
    Sequence,
    State,
    AnySequence,
    Choice,
    Condition,
    /// `true` or `false`.
    Side(bool),
    /// Also a `parallel_part_sync` that waits for all its children.
    ParallelSync,
    ParallelNoSync,
    ParallelPartSync(usize),
    WaitAll,
    WaitAny,
    EventRef(usize),
    Timeout,
    WhileDo,
    Stop,
    Terminate,
}

pub(super) struct Node {
    pub construct: Construct,
    pub children: Vec<ElementId>,
}

pub(super) struct Event {
    pub first_declaration: ElementId,
    /// A `state` lists it.
    pub has_occurred: bool,
}

pub(super) struct Route {
    /// In document order, so a parent comes before its children.
    pub elements: Elements,
    /// One for each element.
    pub nodes: Vec<Node>,
    pub events: Vec<Event>,
}

impl Route {
    pub const ROOT: ElementId = ElementId::new(0);

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ElementId> + Clone + use<> {
        (0..self.nodes.len()).map(ElementId::new)
    }

    pub fn construct(&self, id: ElementId) -> Construct {
        self.nodes[id.index()].construct
    }

    pub fn children(&self, id: ElementId) -> &[ElementId] {
        &self.nodes[id.index()].children
    }

    /// The elements inside `outer`, at any depth.
    pub fn within(&self, outer: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        let end = self.elements[outer].span.end;
        let later = (outer.index() + 1..self.nodes.len()).map(ElementId::new);
        later.take_while(move |&id| self.elements[id].span.start < end)
    }

    pub fn has(&self, construct: Construct) -> bool {
        self.nodes.iter().any(|node| node.construct == construct)
    }

    /// The children that control passes through in turn: all but a `state`.
    pub fn steps(&self, id: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        let children = self.children(id).iter().copied();
        children.filter(|&child| self.construct(child) != Construct::State)
    }

    /// The routing elements on one side of a condition.
    pub fn side(&self, condition: ElementId, side: bool) -> Vec<ElementId> {
        let sides = self.children(condition).iter();
        sides
            .filter(|&&child| self.construct(child) == Construct::Side(side))
            .flat_map(|&child| self.steps(child))
            .collect()
    }

    pub fn timeouts(&self, wait: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        let children = self.children(wait).iter().copied();
        children.filter(|&child| self.construct(child) == Construct::Timeout)
    }

    /// The events that a task or `state` declares or that a wait refers to, each once.
    pub fn events_of(&self, id: ElementId) -> Vec<usize> {
        let event = |&child: &ElementId| match self.construct(child) {
            Construct::Event(event) | Construct::EventRef(event) => Some(event),
            _ => None,
        };
        let mut events: Vec<usize> = self.children(id).iter().filter_map(event).collect();
        events.sort_unstable();
        events.dedup();
        events
    }

    pub fn is_wait(&self, id: ElementId) -> bool {
        matches!(self.construct(id), Construct::WaitAll | Construct::WaitAny)
    }

    /// It can complete while some of its children still run.
    pub fn detaches(&self, id: ElementId) -> bool {
        matches!(
            self.construct(id),
            Construct::ParallelNoSync | Construct::ParallelPartSync(_)
        )
    }

    /// It holds several children at once, and waits for more than one of them or for the first.
    pub fn joins(&self, id: ElementId) -> bool {
        match self.construct(id) {
            Construct::AnySequence | Construct::ParallelSync | Construct::ParallelPartSync(_) => {
                self.children(id).len() > 1
            }
            Construct::Condition => [true, false].iter().any(|&on| self.side(id, on).len() > 1),
            _ => false,
        }
    }
}
