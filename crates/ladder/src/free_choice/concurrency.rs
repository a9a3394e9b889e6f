//! Proves a net safe by the structural concurrency relation of Kovalyov and Esparza.
//!
//! Two places are related if a start marks both, or a transition gives to both, or a transition
//! gives to one while the other is related to all that the transition needs. By induction on a
//! run, any two tokens of a reachable marking lie in related places. So a place that is not related
//! to itself never holds two.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use joinwise_net::effort::ladder::CONCURRENCY_PLACES;
use joinwise_net::{Limit, PlaceId, WeightedPlace};

use super::Shape;

struct Relation<'a> {
    shape: &'a Shape<'a>,
    rows: Vec<FixedBitSet>,
    /// The clusters with a row that has grown.
    stale: VecDeque<usize>,
    is_stale: Vec<bool>,
    may_overfill: bool,
}

pub fn is_safe(shape: &Shape) -> Result<bool, Limit> {
    let places = shape.net.place_count();
    if places > CONCURRENCY_PLACES || shape.budget.check_room_for(places * places / 8).is_err() {
        return Ok(false);
    }
    let mut relation = Relation {
        shape,
        rows: vec![FixedBitSet::with_capacity(places); places],
        stale: VecDeque::new(),
        is_stale: vec![false; shape.clusters.list.len()],
        may_overfill: false,
    };
    for start in &shape.goal.starts {
        relation.relate_all(&start.marked().collect::<Vec<_>>())?;
    }
    for &step in &shape.approaches.steps {
        relation.relate_all(shape.clusters.outputs(step))?;
    }
    while let Some(cluster) = relation
        .stale
        .pop_front()
        .filter(|_| !relation.may_overfill)
    {
        relation.is_stale[cluster] = false;
        relation.pass_on(cluster)?;
    }
    Ok(!relation.may_overfill)
}

impl Relation<'_> {
    fn relate_all(&mut self, tokens: &[WeightedPlace]) -> Result<(), Limit> {
        for (index, &(place, count)) in tokens.iter().enumerate() {
            self.shape.budget.check()?;
            for &(other, _) in &tokens[index + usize::from(count == 1)..] {
                self.relate(place, other);
            }
        }
        Ok(())
    }

    fn pass_on(&mut self, cluster: usize) -> Result<(), Limit> {
        let clusters = &self.shape.clusters;
        let places = &clusters.list[cluster].places;
        let mut beside = self.rows[places[0].index()].clone();
        for place in &places[1..] {
            beside.intersect_with(&self.rows[place.index()]);
        }
        for &step in &clusters.list[cluster].members {
            for &(output, _) in clusters.outputs(step) {
                self.shape.budget.check()?;
                let mut news = beside.clone();
                news.difference_with(&self.rows[output.index()]);
                for other in news.ones() {
                    self.relate(output, PlaceId::new(other));
                }
            }
        }
        Ok(())
    }

    fn relate(&mut self, one: PlaceId, other: PlaceId) {
        self.may_overfill |= one == other && self.shape.goal.safe.contains(one.index());
        for (row, column) in [(one, other), (other, one)] {
            if !self.rows[row.index()].put(column.index())
                && let Some(cluster) = self.shape.clusters.of_place(row)
                && !std::mem::replace(&mut self.is_stale[cluster], true)
            {
                self.stale.push_back(cluster);
            }
        }
    }
}
