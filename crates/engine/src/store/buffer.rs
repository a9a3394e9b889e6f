//! A growing array of zeros: on the heap while small, then a mapping of its own, on huge pages
//! where the system has them. Only the pages that are written take memory.

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use joinwise_net::{Budget, Limit};
use memmap2::MmapMut;

use crate::tuning::MAPPED_BYTES;

/// WebAssembly has none, and there every buffer stays on the heap.
const HAS_MAPPINGS: bool = cfg!(any(unix, windows));
const HUGE_PAGE: usize = 2 * MAPPED_BYTES;

#[derive(Debug)]
pub enum Buffer<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

impl<T: Pod> Buffer<T> {
    pub fn new() -> Self {
        Self::Heap(Vec::new())
    }

    /// Makes room for at least `len` elements, with some to spare.
    #[inline]
    pub fn reserve(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        match self {
            _ if len <= self.len() => Ok(()),
            Self::Heap(_) => self.grow(len.next_power_of_two().max(32), budget),
            Self::Mapped(_) => self.grow(len + len / 8, budget),
        }
    }

    /// Makes room for at least `len` elements.
    pub fn grow(&mut self, len: usize, budget: &Budget) -> Result<(), Limit> {
        if len <= self.len() {
            return Ok(());
        }
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        match self {
            Self::Heap(items) if bytes < MAPPED_BYTES || !HAS_MAPPINGS => {
                let more = len - items.len();
                items.try_reserve_exact(more).or(Err(Limit::Memory))?;
                items.resize(len, T::zeroed());
                Ok(())
            }
            _ => {
                let bytes = bytes.next_multiple_of(HUGE_PAGE);
                budget.check_room_for(bytes - size_of_val(&**self))?;
                self.map(bytes, budget)
            }
        }
    }

    fn map(&mut self, bytes: usize, budget: &Budget) -> Result<(), Limit> {
        let no_memory = |_: io::Error| Limit::Memory;
        #[cfg(target_os = "linux")]
        if let Self::Mapped(mapping) = self {
            let options = memmap2::RemapOptions::new().may_move(true);
            #[allow(unsafe_code)]
            // SAFETY: the mapping is anonymous, so all of it is backed at any size, and `&mut self`
            // rules out references into the old range.
            return unsafe { mapping.remap(bytes, options) }.map_err(no_memory);
        }
        let old: &[u8] = bytemuck::cast_slice(self);
        budget.check_room_for(old.len())?;
        let mut mapping = MmapMut::map_anon(bytes).map_err(no_memory)?;
        // Only advice: without huge pages the search is merely slower.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        mapping[..old.len()].copy_from_slice(old);
        *self = Self::Mapped(mapping);
        Ok(())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped(mapping) => bytemuck::cast_slice(mapping),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(items) => items,
            Self::Mapped(mapping) => bytemuck::cast_slice_mut(mapping),
        }
    }
}

/// Asks the processor to fetch `item`, which will be read soon.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch of any address has no effect but on speed, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
