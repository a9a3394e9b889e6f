//! BPMN pools that talk to each other, in any size. Their states multiply with every pool or message.

use std::fmt::Write;

use crate::giants::Giant;

const MESSAGE: &str = "<messageEventDefinition/>";
const TIMER: &str = "<timerEventDefinition/>";

/// Each family, as it should be and with one merge made a parallel join. That is a deadlock, unless
/// a cancellation gets the case out of it.
pub fn all(size: usize) -> Vec<Giant> {
    let families: [(&str, Draw); 5] = [
        ("suppliers asked once", |it, size| it.suppliers(size, false)),
        ("suppliers asked in a loop", |it, size| {
            it.suppliers(size, true)
        }),
        ("suppliers and a cancellation", Drawing::cancellation),
        ("status messages in a loop", Drawing::notifications),
        ("services with retries", Drawing::retries),
    ];
    let twins = |(name, draw): (&str, Draw)| {
        [("", true), (", one join wrong", false)].map(|(remark, is_whole)| {
            let mut drawing = Drawing {
                is_to_break: !is_whole,
                ..Drawing::default()
            };
            draw(&mut drawing, size);
            Giant {
                name: format!("{size} {name}{remark}"),
                file: "giant.bpmn",
                text: drawing.finish(),
                is_sound: Some(is_whole || name.ends_with("cancellation")),
            }
        })
    };
    families.into_iter().flat_map(twins).collect()
}

type Draw = fn(&mut Drawing, usize);

/// A node is its pool and its number.
type Node = (usize, usize);

#[derive(Default)]
struct Drawing {
    pools: Vec<String>,
    messages: String,
    ids: usize,
    is_to_break: bool,
}

impl Drawing {
    fn suppliers(&mut self, count: usize, in_loop: bool) {
        let kinds = ["startEvent", "exclusiveGateway", "parallelGateway"];
        let [_, again, fork] = self.chain(0, kinds);
        let [join, review, _] = self.chain(0, ["parallelGateway", "exclusiveGateway", "endEvent"]);
        if in_loop {
            self.flow(&[review, again]);
        }
        for pool in 1..=count {
            let [ask, wait] = self.chain(0, ["sendTask", "eventBasedGateway"]);
            let [quoted, late] = [MESSAGE, TIMER].map(|trigger| self.catch(0, trigger));
            let merge = self.merge(0);
            self.flow(&[fork, ask]);
            self.flow(&[wait, quoted, merge, join]);
            self.flow(&[wait, late, merge]);
            let asked = self.node(pool, "startEvent", "", MESSAGE);
            let kinds = ["task", "exclusiveGateway", "sendTask", "endEvent"];
            let [work, choice, quote, _] = self.chain(pool, kinds);
            let [declined] = self.chain(pool, ["endEvent"]);
            self.flow(&[asked, work]);
            self.flow(&[choice, declined]);
            self.message(ask, asked);
            self.message(quote, quoted);
        }
    }

    fn cancellation(&mut self, count: usize) {
        self.suppliers(count, false);
        let body = format!(
            "<startEvent id='cancel'>{MESSAGE}</startEvent><endEvent id='cancelled'/>\
             <sequenceFlow id='cancelling' sourceRef='cancel' targetRef='cancelled'/>"
        );
        self.node(0, "subProcess", "triggeredByEvent='true'", &body);
    }

    fn notifications(&mut self, count: usize) {
        let ([start], mut last) = (self.chain(0, ["startEvent"]), self.merge(0));
        let rework = last;
        self.flow(&[start, rework]);
        let kinds = ["startEvent", "exclusiveGateway", "eventBasedGateway"];
        let [_, idle, wait] = self.chain(1, kinds);
        for _ in 0..count {
            let ([send], heard) = (self.chain(0, ["sendTask"]), self.catch(1, MESSAGE));
            let [handle] = self.chain(1, ["task"]);
            self.flow(&[std::mem::replace(&mut last, send), send]);
            self.flow(&[wait, heard, handle, idle]);
            self.message(send, heard);
        }
        let [review, close, _] = self.chain(0, ["exclusiveGateway", "sendTask", "endEvent"]);
        let (closed, [end]) = (self.catch(1, MESSAGE), self.chain(1, ["endEvent"]));
        self.flow(&[last, review, rework]);
        self.flow(&[wait, closed, end]);
        self.message(close, closed);
    }

    fn retries(&mut self, count: usize) {
        let [mut last] = self.chain(0, ["startEvent"]);
        for pool in 1..=count {
            let (retry, [call, wait]) = (self.merge(0), self.chain(0, ["sendTask", "receiveTask"]));
            let late = self.node(
                0,
                "boundaryEvent",
                &format!("attachedToRef='n{}'", wait.1),
                TIMER,
            );
            self.flow(&[std::mem::replace(&mut last, wait), retry, call]);
            self.flow(&[late, retry]);
            let called = self.node(pool, "startEvent", "", MESSAGE);
            let [work, answer, _] = self.chain(pool, ["task", "sendTask", "endEvent"]);
            self.flow(&[called, work]);
            self.message(call, called);
            self.message(answer, wait);
        }
        let [end] = self.chain(0, ["endEvent"]);
        self.flow(&[last, end]);
    }

    fn id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    fn node(&mut self, pool: usize, kind: &str, attributes: &str, body: &str) -> Node {
        let id = self.id();
        self.pools
            .resize(self.pools.len().max(pool + 1), String::new());
        let _ = writeln!(
            self.pools[pool],
            "<{kind} id='n{id}' {attributes}>{body}</{kind}>"
        );
        (pool, id)
    }

    fn catch(&mut self, pool: usize, trigger: &str) -> Node {
        self.node(pool, "intermediateCatchEvent", "", trigger)
    }

    /// The first is the one that a broken twin has wrong.
    fn merge(&mut self, pool: usize) -> Node {
        match std::mem::take(&mut self.is_to_break) {
            true => self.node(pool, "parallelGateway", "", ""),
            false => self.node(pool, "exclusiveGateway", "", ""),
        }
    }

    fn chain<const N: usize>(&mut self, pool: usize, kinds: [&str; N]) -> [Node; N] {
        let nodes = kinds.map(|kind| self.node(pool, kind, "", ""));
        self.flow(&nodes);
        nodes
    }

    fn flow(&mut self, path: &[Node]) {
        for pair in path.windows(2) {
            let flow = self.link("sequenceFlow", pair[0], pair[1]);
            self.pools[pair[0].0] += &flow;
        }
    }

    fn message(&mut self, from: Node, to: Node) {
        let flow = self.link("messageFlow", from, to);
        self.messages += &flow;
    }

    fn link(&mut self, kind: &str, (_, from): Node, (_, to): Node) -> String {
        format!(
            "<{kind} id='f{}' sourceRef='n{from}' targetRef='n{to}'/>\n",
            self.id()
        )
    }

    fn finish(self) -> String {
        let (mut participants, mut processes) = (String::new(), String::new());
        for (pool, body) in self.pools.iter().enumerate() {
            let _ = writeln!(
                participants,
                "<participant id='pool{pool}' processRef='p{pool}'/>"
            );
            let _ = writeln!(processes, "<process id='p{pool}'>\n{body}</process>");
        }
        format!(
            "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>\n\
             <collaboration id='all'>\n{participants}{}</collaboration>\n{processes}</definitions>\n",
            self.messages
        )
    }
}
