//! XRL routes: large families whose verdict is known by construction, and small random ones.

use std::fmt::Write;

use fastrand::Rng;

/// A routing element. Tasks are named `t0`, `t1`, … in document order, and event `n` is `e{n}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// With the events that it sets.
    Task(Vec<usize>),
    Sequence(Vec<Step>),
    /// Only inside a sequence.
    State(Vec<usize>),
    AnySequence(Vec<Step>),
    Choice(Vec<Step>),
    Condition(Vec<Step>, Vec<Step>),
    ParallelSync(Vec<Step>),
    ParallelNoSync(Vec<Step>),
    ParallelPartSync(usize, Vec<Step>),
    Wait {
        needs_all: bool,
        events: Vec<usize>,
        timeouts: Vec<Option<Step>>,
    },
    WhileDo(Box<Step>),
    Stop,
    Terminate,
}

fn task() -> Step {
    Step::Task(Vec::new())
}

fn setting(event: usize) -> Step {
    Step::Task(vec![event])
}

fn wait_for(event: usize) -> Step {
    Step::Wait {
        needs_all: true,
        events: vec![event],
        timeouts: Vec::new(),
    }
}

/// Each parallel branch sets its event and waits for its neighbour's, in a ring. In the unsound
/// route a branch may also do so in the other order, which is stuck only if all of them do.
pub fn event_ring(branches: usize, is_sound: bool) -> String {
    let branch = |own: usize| {
        let awaited = || wait_for((own + 1) % branches);
        let signal_first = Step::Sequence(vec![setting(own), awaited(), task()]);
        let wait_first = Step::Sequence(vec![awaited(), setting(own)]);
        match is_sound {
            true => signal_first,
            false => Step::Choice(vec![signal_first, wait_first]),
        }
    };
    Step::ParallelSync((0..branches).map(branch).collect()).to_route()
}

/// Each parallel branch waits for the next one's event before it sets its own. The last waits for
/// nothing in the sound route, and for the first in the unsound one.
pub fn event_chain(branches: usize, is_sound: bool) -> String {
    let branch = |own: usize| match is_sound && own + 1 == branches {
        true => setting(own),
        false => Step::Sequence(vec![task(), wait_for((own + 1) % branches), setting(own)]),
    };
    Step::ParallelSync((0..branches).map(branch).collect()).to_route()
}

/// A `number`-of-`branches` join in which every second branch waits for its neighbour's event. In
/// the unsound route the first of those events may be skipped.
pub fn partial_join(number: usize, branches: usize, is_sound: bool) -> String {
    let branch = |index: usize| match index {
        0 if !is_sound => Step::Choice(vec![setting(0), task()]),
        _ if index.is_multiple_of(2) => setting(index),
        _ => Step::Sequence(vec![wait_for(index - 1), task()]),
    };
    let join = Step::ParallelPartSync(number, (0..branches).map(branch).collect());
    Step::Sequence(vec![join, task()]).to_route()
}

/// Sound.
pub fn any_sequence(children: usize) -> String {
    Step::AnySequence(vec![task(); children]).to_route()
}

/// One child waits for an event. A branch beside the `any_sequence` sets it in the sound route,
/// and another child in the unsound one.
pub fn any_sequence_with_wait(children: usize, is_sound: bool) -> String {
    let mut turns = vec![task(); children];
    turns[children / 2] = Step::Sequence(vec![wait_for(0), task()]);
    let mut beside = setting(0);
    if !is_sound {
        std::mem::swap(&mut turns[0], &mut beside);
    }
    Step::ParallelSync(vec![Step::AnySequence(turns), beside]).to_route()
}

/// A valid route of about `size` elements, drawn from all thirteen kinds.
pub fn arbitrary(rng: &mut Rng, size: usize) -> Step {
    drawn(rng, |generator| generator.step(size))
}

/// A small route that detaches work inside a loop, with other steps around the loop and in it.
pub fn piling(rng: &mut Rng) -> Step {
    drawn(rng, |generator| {
        let size = generator.rng.usize(1..6);
        let work = generator.children(size);
        let mut step = match generator.rng.bool() {
            true => Step::ParallelNoSync(work),
            false => Step::ParallelPartSync(1, [work, vec![generator.leaf()]].concat()),
        };
        for _ in 0..generator.rng.usize(1..5) / 4 + 1 {
            step = Step::WhileDo(Box::new(generator.beside(step)));
        }
        let step = generator.beside(step);
        if generator.rng.u8(..3) > 0 {
            return generator.beside(step);
        }
        // The terminate ends every wait, so that only the last task is in question.
        let last = Step::Sequence(vec![step, generator.wait(Vec::new(), 2), task()]);
        Step::ParallelSync(vec![last, Step::Terminate])
    })
}

fn drawn(rng: &mut Rng, body: impl FnOnce(&mut Generator) -> Step) -> Step {
    let mut generator = Generator {
        events: rng.usize(1..=3),
        ends_paths: rng.u8(..3) > 0,
        always_times_out: rng.u8(..3) == 0,
        declared: Vec::new(),
        rng,
    };
    let body = body(&mut generator);
    let mut missing = (0..generator.events).filter(|event| !generator.declared.contains(event));
    let Some(first) = missing.next() else {
        return body;
    };
    let missing = std::iter::once(first).chain(missing).collect();
    match rng.u8(..4) {
        0 => Step::Sequence(vec![body, Step::State(missing)]),
        1 => Step::Sequence(vec![body, Step::Task(missing)]),
        _ => Step::ParallelSync(vec![body, Step::Task(missing)]),
    }
}

struct Generator<'a> {
    rng: &'a mut Rng,
    events: usize,
    ends_paths: bool,
    always_times_out: bool,
    declared: Vec<usize>,
}

impl Generator<'_> {
    fn step(&mut self, size: usize) -> Step {
        if size <= 1 {
            return self.leaf();
        }
        match self.rng.u8(..13) {
            0..=2 => Step::Sequence(self.children(size)),
            3 => Step::AnySequence(self.children(size)),
            4 => Step::Choice(self.children(size)),
            5 => {
                let mut on_true = self.children(size);
                let on_false = on_true.split_off(self.rng.usize(..=on_true.len()));
                Step::Condition(on_true, on_false)
            }
            6 | 7 => Step::ParallelSync(self.children(size)),
            8 => Step::ParallelNoSync(self.children(size)),
            9 | 10 => {
                let children = self.children(size);
                Step::ParallelPartSync(self.rng.usize(1..=children.len()), children)
            }
            11 => Step::WhileDo(Box::new(self.step(size - 1))),
            _ => {
                let child = self.step(size - 1);
                self.wait(vec![Some(child)], 0)
            }
        }
    }

    /// Mostly puts another step before or after `step`, or next to it.
    fn beside(&mut self, step: Step) -> Step {
        let block = [Step::Sequence, Step::Choice, Step::ParallelSync];
        let Some(block) = block.get(self.rng.usize(..4)) else {
            return step;
        };
        let size = self.rng.usize(1..3);
        let mut both = vec![step, self.step(size)];
        self.rng.shuffle(&mut both);
        block(both)
    }

    fn children(&mut self, size: usize) -> Vec<Step> {
        let mut sizes = vec![1; self.rng.usize(1..=3).max(self.rng.usize(1..=2))];
        for _ in sizes.len() + 1..size {
            let grown = self.rng.usize(..sizes.len());
            sizes[grown] += 1;
        }
        sizes.into_iter().map(|size| self.step(size)).collect()
    }

    fn leaf(&mut self) -> Step {
        match self.rng.u8(..12) {
            0 | 1 if self.ends_paths => Step::Stop,
            2 if self.ends_paths => Step::Terminate,
            3..=5 => {
                let times_out = self.always_times_out || self.rng.u8(..4) == 0;
                self.wait(vec![None; usize::from(times_out)], 1)
            }
            6..=8 => {
                let events = self.some_events(1);
                self.declared.extend(&events);
                Step::Task(events)
            }
            _ => task(),
        }
    }

    fn wait(&mut self, timeouts: Vec<Option<Step>>, least_events: usize) -> Step {
        Step::Wait {
            needs_all: self.rng.bool(),
            events: self.some_events(least_events),
            timeouts,
        }
    }

    fn some_events(&mut self, least: usize) -> Vec<usize> {
        let count = self.rng.usize(least..=2);
        (0..count).map(|_| self.rng.usize(..self.events)).collect()
    }
}

impl Step {
    /// The text of the route that consists of this element, one tag a line.
    pub fn to_route(&self) -> String {
        let mut writer = Writer::default();
        writer.block("route", " name=\"generated\"", std::slice::from_ref(self));
        writer.text
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    tasks: usize,
}

impl Writer {
    fn element(&mut self, tag: &str, attributes: &str, content: impl FnOnce(&mut Self)) {
        let _ = writeln!(self.text, "<{tag}{attributes}>");
        content(self);
        let _ = writeln!(self.text, "</{tag}>");
    }

    fn block(&mut self, tag: &str, attributes: &str, children: &[Step]) {
        self.element(tag, attributes, |writer| {
            children.iter().for_each(|child| writer.step(child));
        });
    }

    fn events(&mut self, tag: &str, events: &[usize]) {
        for event in events {
            let _ = writeln!(self.text, "<{tag} name=\"e{event}\"/>");
        }
    }

    fn step(&mut self, step: &Step) {
        const CONDITION: &str = " condition=\"c\"";
        let one = std::slice::from_ref;
        match step {
            Step::Task(events) => {
                let attributes = format!(" name=\"t{}\" address=\"desk\"", self.tasks);
                self.tasks += 1;
                self.element("task", &attributes, |inside| inside.events("event", events));
            }
            Step::State(events) => self.element("state", "", |to| to.events("event", events)),
            Step::Sequence(children) => self.block("sequence", "", children),
            Step::AnySequence(children) => self.block("any_sequence", "", children),
            Step::Choice(children) => self.block("choice", "", children),
            Step::Condition(on_true, on_false) => self.element("condition", CONDITION, |inside| {
                for (tag, side) in [("true", on_true), ("false", on_false)] {
                    side.iter()
                        .for_each(|child| inside.block(tag, "", one(child)));
                }
            }),
            Step::ParallelSync(children) => self.block("parallel_sync", "", children),
            Step::ParallelNoSync(children) => self.block("parallel_no_sync", "", children),
            Step::ParallelPartSync(number, children) => {
                let attributes = format!(" number=\"{number}\"");
                self.block("parallel_part_sync", &attributes, children);
            }
            Step::Wait {
                needs_all,
                events,
                timeouts,
            } => {
                let tag = if *needs_all { "wait_all" } else { "wait_any" };
                self.element(tag, "", |inside| {
                    inside.events("event_ref", events);
                    for timeout in timeouts {
                        inside.block("timeout", " time=\"1 day\"", timeout.as_slice());
                    }
                });
            }
            Step::WhileDo(body) => self.block("while_do", CONDITION, one(body)),
            Step::Stop => self.text += "<stop/>\n",
            Step::Terminate => self.text += "<terminate/>\n",
        }
    }
}
