//! For each state, the transition by which it was first reached, in as few bytes as the net needs.

use joinwise_net::{Budget, Limit};

use super::buffer::Buffer;

/// Each is stored plus one, so that [`NO_TRANSITION`](crate::packed::NO_TRANSITION) is zero.
#[derive(Debug)]
pub struct Arrivals {
    pub(super) bytes: Buffer<u8>,
    pub(super) width: usize,
}

impl Arrivals {
    pub fn new(transitions: usize) -> Self {
        let width = match transitions {
            ..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        };
        let bytes = Buffer::new();
        Self { bytes, width }
    }

    pub fn reserve(&mut self, states: usize, budget: &Budget) -> Result<(), Limit> {
        self.bytes.reserve(states * self.width, budget)
    }

    #[inline]
    pub fn get(&self, state: usize) -> u32 {
        let stored = match self.bytes[state * self.width..][..self.width] {
            [only] => u32::from(only),
            [low, high] => u32::from(u16::from_le_bytes([low, high])),
            ref bytes => u32::from_le_bytes(std::array::from_fn(|at| bytes[at])),
        };
        stored.wrapping_sub(1)
    }

    pub fn set(&mut self, state: usize, arrival: u32) {
        write(
            &[arrival],
            &mut self.bytes[state * self.width..][..self.width],
        );
    }
}

/// Fills `bytes`, which is the stretch of the states that have these arrivals.
pub fn write(arrivals: &[u32], bytes: &mut [u8]) {
    fn narrow<const WIDTH: usize>(arrivals: &[u32], bytes: &mut [u8]) {
        for (arrival, bytes) in arrivals.iter().zip(bytes.as_chunks_mut::<WIDTH>().0) {
            bytes.copy_from_slice(&arrival.wrapping_add(1).to_le_bytes()[..WIDTH]);
        }
    }
    match bytes.len().checked_div(arrivals.len()) {
        Some(1) => narrow::<1>(arrivals, bytes),
        Some(2) => narrow::<2>(arrivals, bytes),
        _ => narrow::<4>(arrivals, bytes),
    }
}
