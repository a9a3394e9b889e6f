//! Draws a model: blocks within blocks, some of them mismatched, and a few stray flows and messages.

use fastrand::Rng;

use super::{Collaboration, Flow, Guard, Kind, Node, Trigger};

struct Draftsman {
    model: Collaboration,
    rng: Rng,
}

impl Collaboration {
    pub fn arbitrary(seed: u64) -> Self {
        let mut draftsman = Draftsman {
            model: Self::default(),
            rng: Rng::with_seed(seed),
        };
        let pools = [1, 1, 2, 2, 3][draftsman.rng.usize(..5)];
        for _ in 0..pools {
            let process = draftsman.node(Kind::Process, Trigger::None, None);
            let size = draftsman.rng.usize(1..=9 / pools);
            draftsman.fill(process, size);
        }
        for _ in 0..draftsman.rng.usize(..2 * pools) {
            draftsman.message();
        }
        if draftsman.one_in(5) {
            draftsman.stray_flow();
        }
        draftsman.model
    }

    /// One inclusive block of four thin branches, which tokens may leave, and which may be entered again.
    pub fn with_leaky_block(seed: u64) -> Self {
        let mut draftsman = Draftsman {
            model: Self::default(),
            rng: Rng::with_seed(seed),
        };
        let process = draftsman.node(Kind::Process, Trigger::None, None);
        draftsman.leaky_block(process);
        if draftsman.one_in(2) {
            draftsman.stray_flow();
        }
        draftsman.model
    }
}

impl Draftsman {
    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn node(&mut self, kind: Kind, trigger: Trigger, scope: Option<usize>) -> usize {
        self.model.nodes.push(Node {
            kind,
            trigger,
            scope,
        });
        self.model.nodes.len() - 1
    }

    fn after(&mut self, from: usize, kind: Kind, trigger: Trigger) -> usize {
        let node = self.node(kind, trigger, self.model.nodes[from].scope);
        self.connect(from, node);
        node
    }

    fn connect(&mut self, from: usize, to: usize) {
        let has_default =
            (self.model.flows.iter()).any(|it| it.from == from && it.guard == Guard::Default);
        let guard = match self.rng.u32(..6) {
            0 | 1 => Guard::Condition,
            2 if !has_default => Guard::Default,
            _ => Guard::None,
        };
        let source = self.model.nodes[from].kind;
        let is_linked =
            self.one_in(20) && !matches!(source, Kind::EventBased | Kind::Instantiating { .. });
        self.model.flows.push(Flow {
            from,
            to,
            guard,
            is_linked,
        });
    }

    fn reference(&mut self) -> Option<u8> {
        self.pick(&[
            None,
            None,
            Some(0),
            Some(0),
            Some(1),
            Some(2),
            Some(3),
            Some(4),
        ])
    }

    /// What a boundary event or an event subprocess waits for, and whether it interrupts.
    fn catch(&mut self) -> (Trigger, bool) {
        match self.rng.u32(..5) {
            0 => (Trigger::Error(self.reference()), true),
            1 => (Trigger::Escalation(self.reference()), self.rng.bool()),
            2 => (Trigger::Message, self.rng.bool()),
            _ => (Trigger::Timer, self.rng.bool()),
        }
    }

    fn fill(&mut self, scope: usize, size: usize) {
        let is_triggered = self.model.nodes[scope].kind == Kind::EventSubprocess;
        let is_implicit = !is_triggered && self.one_in(5);
        let lines = if self.one_in(6) { 2 } else { 1 };
        for _ in 0..lines {
            let (trigger, interrupts) = match is_triggered {
                true => self.catch(),
                false => (self.pick(&[Trigger::None, Trigger::Message]), true),
            };
            let first = match is_implicit {
                true => self.node(Kind::Task, Trigger::None, Some(scope)),
                false if !is_triggered && self.one_in(8) => self.instantiating(scope),
                false => self.node(Kind::Start { interrupts }, trigger, Some(scope)),
            };
            let last = self.block(first, size / lines);
            self.end(last);
        }
        if size > 1 && self.one_in(5) {
            let subprocess = self.node(Kind::EventSubprocess, Trigger::None, Some(scope));
            self.fill(subprocess, size / 3);
        }
    }

    /// Returns the gateway at which its events meet.
    fn instantiating(&mut self, scope: usize) -> usize {
        let is_parallel = self.rng.bool();
        let gateway = self.node(
            Kind::Instantiating { is_parallel },
            Trigger::None,
            Some(scope),
        );
        let join = if is_parallel { Kind::And } else { Kind::Xor };
        let join = self.node(join, Trigger::None, Some(scope));
        for _ in 0..2 {
            let event = self.after(gateway, Kind::Catch, Trigger::Message);
            self.connect(event, join);
        }
        join
    }

    fn end(&mut self, last: usize) {
        let trigger = match self.rng.u32(..10) {
            0 => return,
            1 | 2 => Trigger::Terminate,
            3 => Trigger::Error(self.reference()),
            4 => Trigger::Escalation(self.reference()),
            5 => Trigger::Message,
            _ => Trigger::None,
        };
        self.after(last, Kind::End, trigger);
    }

    /// Adds about `size` activities after `from`, and returns the node that they end in.
    fn block(&mut self, from: usize, size: usize) -> usize {
        match self.rng.u32(..10) {
            _ if size == 0 => from,
            0..=2 if size > 1 => {
                let middle = self.block(from, size / 2);
                self.block(middle, size - size / 2)
            }
            3..=5 if size > 1 => self.branches(from, size),
            6 => {
                let head = self.after(from, Kind::Xor, Trigger::None);
                let body = self.block(head, size.max(2) - 1);
                let tail = self.after(body, Kind::Xor, Trigger::None);
                self.connect(tail, head);
                tail
            }
            7 if size == 1 => {
                let escalation = Trigger::Escalation(self.reference());
                let events = [
                    (Kind::Catch, Trigger::Message),
                    (Kind::Catch, Trigger::AllMessages),
                    (Kind::Throw, Trigger::Message),
                    (Kind::Throw, escalation),
                ];
                let (kind, trigger) = self.pick(&events);
                self.after(from, kind, trigger)
            }
            _ => self.activity(from, size),
        }
    }

    fn branches(&mut self, from: usize, size: usize) -> usize {
        let kind = self.pick(&[
            Kind::And,
            Kind::And,
            Kind::Xor,
            Kind::Or,
            Kind::Or,
            Kind::EventBased,
            Kind::Task,
        ]);
        let join = match kind {
            _ if self.one_in(4) => self.pick(&[Kind::And, Kind::Xor, Kind::Or, Kind::Or]),
            Kind::EventBased => Kind::Xor,
            Kind::Task => Kind::Or,
            same => same,
        };
        let split = self.after(from, kind, Trigger::None);
        let join = self.node(join, Trigger::None, self.model.nodes[from].scope);
        let width = self.pick(&[2, 2, 2, 3, 4]);
        for branch in 0..width {
            let first = match kind {
                Kind::EventBased => self.after(split, Kind::Catch, Trigger::Message),
                _ => split,
            };
            let last = self.block(first, (size + branch) / width);
            match branch > 0 && self.one_in(6) {
                true => self.end(last),
                false => self.connect(last, join),
            }
        }
        join
    }

    fn leaky_block(&mut self, scope: usize) {
        let start = self.node(Kind::Start { interrupts: true }, Trigger::None, Some(scope));
        let head = self.after(start, Kind::Xor, Trigger::None);
        let kind = self.pick(&[Kind::Or, Kind::And]);
        let split = self.after(head, kind, Trigger::None);
        let join = self.node(Kind::Or, Trigger::None, Some(scope));
        for branch in 0..4 {
            let last = match self.rng.u32(..3) {
                _ if branch > 1 => split,
                0 => self.block(split, 1),
                _ => {
                    let kind = self.pick(&[Kind::Xor, Kind::Xor, Kind::And, Kind::Or]);
                    let leak = self.after(split, kind, Trigger::None);
                    self.end(leak);
                    leak
                }
            };
            self.connect(last, join);
        }
        let tail = self.after(join, Kind::Xor, Trigger::None);
        self.after(tail, Kind::Task, Trigger::None);
        if self.one_in(4) {
            self.connect(tail, head);
        }
    }

    fn activity(&mut self, from: usize, size: usize) -> usize {
        let kind = match size {
            1 => Kind::Task,
            _ => Kind::Subprocess {
                repeats: self.one_in(6),
            },
        };
        let host = self.after(from, kind, Trigger::None);
        if kind != Kind::Task {
            self.fill(host, size - 1);
        }
        let mut last = host;
        while self.one_in(if kind == Kind::Task { 5 } else { 2 }) && self.model.nodes.len() < 30 {
            let (trigger, interrupts) = self.catch();
            let event = self.node(
                Kind::Boundary { host, interrupts },
                trigger,
                self.model.nodes[host].scope,
            );
            let handling = self.rng.usize(..2);
            let handled = self.block(event, handling);
            if self.rng.bool() {
                self.end(handled);
            } else {
                let merge = if interrupts && self.rng.bool() {
                    Kind::Xor
                } else {
                    Kind::Or
                };
                last = self.after(last, merge, Trigger::None);
                self.connect(handled, last);
            }
        }
        last
    }

    fn message(&mut self) {
        let model = &self.model;
        let takes_part = |node: &usize| {
            let trigger = model.nodes[*node].trigger;
            model.is_activity(*node) || matches!(trigger, Trigger::Message | Trigger::AllMessages)
        };
        let throws = |node: usize| matches!(model.nodes[node].kind, Kind::Throw | Kind::End);
        let parties: Vec<usize> = model.all().filter(takes_part).collect();
        let receivers: Vec<usize> = parties
            .iter()
            .copied()
            .filter(|&node| !throws(node))
            .collect();
        let Some(to) = self.rng.choice(receivers) else {
            return;
        };
        let can_send = |&node: &usize| {
            (throws(node) || model.is_activity(node))
                && model.outwards(node).last() != model.outwards(to).last()
        };
        let senders: Vec<usize> = parties.into_iter().filter(can_send).collect();
        for _ in 0..=usize::from(model.nodes[to].trigger == Trigger::AllMessages) {
            let from = self.rng.choice(&senders).filter(|_| self.rng.u32(..8) > 0);
            self.model.messages.push((from.map_or(0, |it| *it), to));
        }
    }

    fn stray_flow(&mut self) {
        let model = &self.model;
        let is_inner = |&node: &usize| {
            matches!(
                model.nodes[node].kind,
                Kind::Task | Kind::Subprocess { .. } | Kind::And | Kind::Xor | Kind::Or
            )
        };
        let mut nodes: Vec<usize> = model.all().filter(is_inner).collect();
        if let Some(from) = self.rng.choice(&nodes).copied() {
            nodes.retain(|&node| model.nodes[node].scope == model.nodes[from].scope);
            let to = self.pick(&nodes);
            self.connect(from, to);
        }
    }
}
