//! Where each place's count lies in a packed marking.

use joinwise_net::{Marking, PlaceId, Tokens, WeightedPlace};

use super::word;

/// The bits of one place. A field never spans two words.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub word: u32,
    pub shift: u8,
    pub width: u8,
}

impl Field {
    /// The largest count that fits.
    #[inline]
    pub fn most(self) -> u64 {
        (1 << self.width) - 1
    }

    #[inline]
    pub fn mask(self) -> u64 {
        self.most() << self.shift
    }

    #[inline]
    pub fn read(self, marking: &[u64]) -> Tokens {
        ((marking[self.word as usize] >> self.shift) & self.most()) as Tokens
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    fields: Vec<Field>,
    /// For each word, the highest bit of each of its fields.
    tops: Vec<u64>,
    /// For each bit, its place.
    owners: Vec<PlaceId>,
    field_bits: usize,
}

impl Layout {
    /// The bits that `count` needs.
    pub fn width_for(count: Tokens) -> u8 {
        (Tokens::BITS - count.leading_zeros()).max(1) as u8
    }

    pub fn new(widths: &[u8]) -> Self {
        let mut fields = Vec::with_capacity(widths.len());
        let mut tops = vec![0];
        let mut owners = Vec::with_capacity(widths.len());
        for (index, &width) in widths.iter().enumerate() {
            let place = PlaceId::new(index);
            if owners.len() + usize::from(width) > tops.len() * 64 {
                owners.resize(tops.len() * 64, place);
                tops.push(0);
            }
            let (word, shift) = (tops.len() - 1, (owners.len() % 64) as u8);
            tops[word] |= 1 << (shift + width - 1);
            owners.resize(owners.len() + usize::from(width), place);
            let word = word as u32;
            fields.push(Field { word, shift, width });
        }
        Self {
            fields,
            tops,
            owners,
            field_bits: widths.iter().map(|&width| usize::from(width)).sum(),
        }
    }

    #[inline]
    pub fn words(&self) -> usize {
        self.tops.len()
    }

    /// The widths of all fields together, which every widening raises.
    pub fn field_bits(&self) -> usize {
        self.field_bits
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    #[inline]
    pub fn field(&self, place: PlaceId) -> Field {
        self.fields[place.index()]
    }

    #[inline]
    pub fn tops(&self) -> &[u64] {
        &self.tops
    }

    /// Adds `counts`, which must fit, to an empty marking.
    pub fn write(&self, counts: impl Iterator<Item = WeightedPlace>, marking: &mut [u64]) {
        for (place, count) in counts {
            let field = self.field(place);
            marking[field.word as usize] |= u64::from(count) << field.shift;
        }
    }

    pub fn pack(&self, counts: impl Iterator<Item = WeightedPlace>) -> Vec<u64> {
        let mut marking = vec![0; self.words()];
        self.write(counts, &mut marking);
        marking
    }

    pub fn unpack(&self, marking: &[u64]) -> Marking {
        Marking::with(self.fields.len(), self.marked(marking))
    }

    /// The places that hold a token, in order, with their counts.
    #[inline]
    pub fn marked<'a>(&'a self, marking: &'a [u64]) -> impl Iterator<Item = WeightedPlace> + 'a {
        marking.iter().enumerate().flat_map(move |(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                (rest != 0).then(|| {
                    let place = self.owners[index * 64 + rest.trailing_zeros() as usize];
                    let field = self.field(place);
                    rest &= !field.mask();
                    (place, field.read(marking))
                })
            })
        })
    }

    /// Rewrites a marking into a zeroed one of the `wider` layout. Fields that stay side by side
    /// move as one.
    pub fn conversion_to(&self, wider: &Self) -> impl Fn(&[u64], &mut [u64]) + Sync + use<> {
        let mut moves: Vec<((usize, usize, u32), u64)> = Vec::new();
        for (old, new) in self.fields.iter().zip(&wider.fields) {
            let rotation = u32::from(new.shift.wrapping_sub(old.shift) % 64);
            let way = (old.word as usize, new.word as usize, rotation);
            match moves.last_mut() {
                Some((last_way, mask)) if *last_way == way => *mask |= old.mask(),
                _ => moves.push((way, old.mask())),
            }
        }
        move |old, new| {
            for &((from, to, rotation), mask) in &moves {
                new[to] |= (old[from] & mask).rotate_left(rotation);
            }
        }
    }

    /// The bits of `places` that are zero exactly while each holds at most `allowed` (0 or 1).
    pub fn excess_mask(&self, places: impl Iterator<Item = usize>, allowed: Tokens) -> Vec<u64> {
        self.pack(places.map(|index| {
            let all = self.fields[index].most() as Tokens;
            (PlaceId::new(index), all & !allowed)
        }))
    }

    #[inline]
    pub fn covers(&self, larger: &[u64], smaller: &[u64]) -> bool {
        let mut words = larger.iter().zip(smaller).zip(&self.tops);
        words.all(|((&left, &right), &tops)| word::covers(left, right, tops))
    }
}
