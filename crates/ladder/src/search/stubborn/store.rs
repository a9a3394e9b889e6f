//! The markings that a search has met, each as the list of its marked places. The nets that come
//! this far are often huge, with tokens in a small part of them.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use joinwise_net::{Budget, Limit, PlaceId};

use crate::search::cursor::Cursor;

#[derive(Default)]
pub(super) struct Store {
    bytes: Vec<u8>,
    /// By state: where its bytes end.
    ends: Vec<usize>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Store {
    /// The number of the cursor's marking if it is known. Otherwise it gets the next number.
    pub fn find_or_add(
        &mut self,
        cursor: &mut Cursor,
        budget: &Budget,
    ) -> Result<Option<u32>, Limit> {
        let (start, mut last) = (self.bytes.len(), 0);
        for place in cursor.marked().ones() {
            let extra = cursor.marking()[PlaceId::new(place)] - 1;
            self.push_number((place - last) << 1 | usize::from(extra > 0));
            if extra > 0 {
                self.push_number(extra as usize);
            }
            last = place;
        }
        cursor.add_work(16 + self.bytes.len() - start + cursor.marked().len() / 256);
        let Self {
            bytes,
            ends,
            table,
            hasher,
        } = self;
        let hash = hasher.hash_one(&bytes[start..]);
        if let Some(&known) =
            table.find(hash, |&state| entry(bytes, ends, state) == &bytes[start..])
        {
            bytes.truncate(start);
            return Ok(Some(known));
        }
        let state = u32::try_from(ends.len()).map_err(|_| Limit::Memory)?;
        if table.len() == table.capacity() && state > 1 << 16 {
            budget.check_room_for(2 * table.allocation_size())?;
        }
        ends.push(bytes.len());
        table.insert_unique(hash, state, |&state| {
            hasher.hash_one(entry(bytes, ends, state))
        });
        Ok(None)
    }

    /// Seven bits a byte, with the top bit set on all but the last.
    fn push_number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

fn entry<'a>(bytes: &'a [u8], ends: &[usize], state: u32) -> &'a [u8] {
    let start = state
        .checked_sub(1)
        .map_or(0, |before| ends[before as usize]);
    &bytes[start..ends[state as usize]]
}
