//! Positions for the nodes of a net that is exported, so that an editor does not pile them on one
//! spot.

use joinwise_model::Point;
use joinwise_net::Net;
use joinwise_net::effort::report::MOST_SLOTS;

use super::layered::{self, Connection, Room};

/// An editor draws a node about 40 wide, with its name below.
const NODE: Room = Room {
    width: 40.0,
    above: 20.0,
    below: 36.0,
};

/// The centre of each place, and then of each transition. All coordinates are positive.
pub fn positions(net: &Net) -> Vec<Point> {
    let count = net.place_count() + net.transition_count();
    if count == 0 {
        return Vec::new();
    }
    let arcs = net.transitions().flat_map(|step| {
        let node = net.place_count() + step.index();
        let inputs = net[step]
            .inputs
            .iter()
            .map(move |arc| (arc.0.index(), node));
        inputs.chain(
            net[step]
                .outputs
                .iter()
                .map(move |arc| (node, arc.0.index())),
        )
    });
    let connection = |(from, to)| Connection {
        from,
        to,
        label: None,
        drop: None,
    };
    let connections: Vec<_> = arcs.map(connection).collect();
    let cells = layered::arrange(&vec![NODE; count], &connections, MOST_SLOTS).cells;
    let top = cells
        .iter()
        .map(|cell| cell.centre.y)
        .fold(f64::MAX, f64::min);
    let centres = cells.iter().map(|cell| Point {
        x: cell.centre.x.round(),
        y: (cell.centre.y - top + 2.0 * NODE.above).round(),
    });
    centres.collect()
}

#[cfg(test)]
mod tests {
    use joinwise_testkit::{cases, nets};

    #[test]
    fn no_two_nodes_overlap_and_none_is_off_the_page() {
        for seed in cases(200) {
            let centres = super::positions(&nets::arbitrary(seed).0);
            for (index, one) in centres.iter().enumerate() {
                assert!(one.x >= 20.0 && one.y >= 20.0, "seed {seed}");
                let is_apart = |other: &super::Point| {
                    (one.x - other.x).abs().max((one.y - other.y).abs()) >= 40.0
                };
                assert!(centres[..index].iter().all(is_apart), "seed {seed}");
            }
        }
    }
}
