//! Shares out how much one page draws, so that a large folder gives a file that opens at once.
//!
//! Reports arrive one by one, and their models are not kept. So a model with a fault is drawn in a
//! few sizes around that fault, and whenever the page is too full, something is given up: first the
//! last sound model's drawing, then the largest size, then the last faulty model's drawing.

use std::collections::BTreeMap;

use joinwise_net::effort::report::{MOST_NODES, NODES_PER_PAGE};

use super::picture::Picture;

/// In nodes. A smaller excerpt than the last shows too little to be worth drawing.
const SIZES: [usize; 6] = [MOST_NODES, 500, 160, 80, 40, 24];

/// `Rank` orders the models, with the faulty ones first.
pub struct Gallery<Rank> {
    room: usize,
    /// The sizes that faulty models may still have, largest first.
    sizes: &'static [usize],
    exhibits: BTreeMap<Rank, Exhibit>,
    /// Of the largest picture of each exhibit.
    nodes: usize,
    /// The first model that has lost its drawing. No later one gets any.
    cutoff: Option<Rank>,
}

struct Exhibit {
    is_faulty: bool,
    /// Each with the size that it was drawn to, smallest first.
    pictures: Vec<(usize, Picture)>,
}

impl Exhibit {
    fn shown(&self) -> Option<&Picture> {
        self.pictures.last().map(|(_, picture)| picture)
    }

    fn nodes(&self) -> usize {
        self.shown().map_or(0, |picture| picture.nodes)
    }
}

impl<Rank> Default for Gallery<Rank> {
    fn default() -> Self {
        Self {
            room: NODES_PER_PAGE,
            sizes: &SIZES,
            exhibits: BTreeMap::new(),
            nodes: 0,
            cutoff: None,
        }
    }
}

impl<Rank: Copy + Ord> Gallery<Rank> {
    /// `draw` shows the model, which has `nodes`, in at most so many.
    pub fn add(
        &mut self,
        rank: Rank,
        nodes: usize,
        is_faulty: bool,
        draw: impl Fn(usize) -> Picture,
    ) {
        if self.cutoff.is_some_and(|cutoff| cutoff < rank) {
            return;
        }
        let sizes = if is_faulty { self.sizes } else { &SIZES[..1] };
        let mut sizes: Vec<usize> = sizes.iter().rev().map(|&size| size.min(nodes)).collect();
        sizes.dedup();
        let exhibit = Exhibit {
            is_faulty,
            pictures: sizes.into_iter().map(|size| (size, draw(size))).collect(),
        };
        self.nodes += exhibit.nodes();
        self.exhibits.insert(rank, exhibit);
        while self.nodes > self.room {
            self.give_up_something();
        }
    }

    pub fn picture(&self, rank: &Rank) -> Option<&Picture> {
        self.exhibits.get(rank)?.shown()
    }

    fn give_up_something(&mut self) {
        let all_faulty = (self.exhibits.values().next_back()).is_some_and(|last| last.is_faulty);
        if all_faulty && let [_, level, ..] = *self.sizes {
            self.sizes = &self.sizes[1..];
            for exhibit in self.exhibits.values_mut() {
                exhibit.pictures.retain(|&(size, _)| size <= level);
            }
            self.nodes = self.exhibits.values().map(Exhibit::nodes).sum();
        } else if let Some((rank, last)) = self.exhibits.pop_last() {
            self.nodes -= last.nodes();
            self.cutoff = Some(rank);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many nodes are drawn of each model. Those with a fault rank first.
    fn drawn(room: usize, models: &[(usize, bool)]) -> Vec<usize> {
        let mut gallery = Gallery {
            room,
            ..Gallery::default()
        };
        let ranks = Vec::from_iter((0..).zip(models).map(|(arrival, it)| (!it.1, arrival)));
        for (&rank, &(nodes, is_faulty)) in ranks.iter().zip(models) {
            gallery.add(rank, nodes, is_faulty, |nodes| Picture {
                markup: String::new(),
                nodes,
            });
        }
        let nodes = |rank| gallery.picture(rank).map_or(0, |it| it.nodes);
        ranks.iter().map(nodes).collect()
    }

    #[test]
    fn large_faulty_models_share_what_the_small_ones_leave() {
        let models = [(60, false), (30, true), (500, true), (900, true)];
        assert_eq!(drawn(230, &models), [0, 30, 80, 80]);
    }

    #[test]
    fn a_sound_model_is_drawn_whole_or_not_at_all() {
        let models = [(40, false), (60, false), (50, true)];
        assert_eq!(drawn(100, &models), [40, 0, 50]);
    }

    #[test]
    fn the_last_of_too_many_faulty_models_get_no_drawing() {
        assert_eq!(drawn(50, &[(100, true); 3]), [24, 24, 0]);
    }
}
