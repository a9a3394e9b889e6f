//! Small BPMN models of every kind, as plain data: drawn by chance, written as XML, and played
//! directly by the rules of the language.

mod draw;
mod game;
mod write;

pub use game::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    None,
    Message,
    /// Needs a message on each of its flows.
    AllMessages,
    Timer,
    Terminate,
    /// With the number of the error, if it names one.
    Error(Option<u8>),
    Escalation(Option<u8>),
}

/// By the number of an error or escalation. The file declares no others.
const CODES: [Option<&str>; 4] = [Some("A"), Some("B"), Some("A"), None];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Process,
    Task,
    Subprocess {
        repeats: bool,
    },
    EventSubprocess,
    And,
    Xor,
    Or,
    EventBased,
    Start {
        interrupts: bool,
    },
    /// An event-based gateway that instantiates its process.
    Instantiating {
        is_parallel: bool,
    },
    Boundary {
        host: usize,
        interrupts: bool,
    },
    Catch,
    Throw,
    End,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    trigger: Trigger,
    /// The process or subprocess around it.
    scope: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Guard {
    None,
    Condition,
    Default,
}

#[derive(Clone, Copy, Debug)]
struct Flow {
    from: usize,
    to: usize,
    guard: Guard,
    /// It is written as a pair of link events.
    is_linked: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Collaboration {
    /// Node 7 has the id `n7`.
    nodes: Vec<Node>,
    flows: Vec<Flow>,
    /// Sender and receiver. A process as the sender stands for its pool's border.
    messages: Vec<(usize, usize)>,
}

impl Collaboration {
    fn all(&self) -> std::ops::Range<usize> {
        0..self.nodes.len()
    }

    fn members(&self, scope: usize) -> impl Iterator<Item = usize> {
        self.all()
            .filter(move |&node| self.nodes[node].scope == Some(scope))
    }

    fn incoming(&self, node: usize) -> Vec<usize> {
        (0..self.flows.len())
            .filter(|&flow| self.flows[flow].to == node)
            .collect()
    }

    fn outgoing(&self, node: usize) -> Vec<usize> {
        (0..self.flows.len())
            .filter(|&flow| self.flows[flow].from == node)
            .collect()
    }

    /// The node, and the scopes around it.
    fn outwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&inner| self.nodes[inner].scope)
    }

    fn is_activity(&self, node: usize) -> bool {
        matches!(
            self.nodes[node].kind,
            Kind::Task | Kind::Subprocess { .. } | Kind::EventSubprocess
        )
    }
}
