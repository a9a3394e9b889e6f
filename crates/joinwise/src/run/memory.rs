//! How much memory a run may take, and how many threads fit.

use std::num::NonZero;
use std::thread;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Where the system does not tell what it has.
const ASSUMED_AVAILABLE: u64 = 2 << 30;

/// Half of the least that the machine, the control group and the process's own limits leave free.
pub(crate) fn default_limit() -> usize {
    let limits = system_limits().into_iter().chain(half_of_ulimit());
    let available = limits
        .filter(|&bytes| bytes > 0)
        .min()
        .unwrap_or(ASSUMED_AVAILABLE);
    usize::try_from(available / 2).unwrap_or(usize::MAX)
}

/// One for each core unless `wanted` says. Under a `ulimit`, one thread too many leaves the others no
/// addresses for their heaps.
pub(crate) fn thread_count(wanted: Option<usize>) -> usize {
    /// A worker and its watcher: their stacks, and the 64 MiB that glibc reserves for each heap.
    const ADDRESSES_PER_THREAD: u64 = 162 << 20;
    /// Far more than any search can keep busy, and few enough for any system to start.
    const MOST: u64 = 256;
    let fitting = half_of_ulimit().map_or(MOST, |bytes| bytes / ADDRESSES_PER_THREAD);
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    wanted
        .unwrap_or_else(cores)
        .min(fitting.clamp(1, MOST) as usize)
}

/// glibc keeps up to 64 MiB of freed memory for each thread. Under a small ceiling, what one large
/// file left behind would cost the next files their verdicts. This changes the whole process, so it is
/// for the command line.
#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub(crate) fn return_freed_memory(ceiling: usize, threads: Option<usize>) {
    let kept = ceiling / 8 / thread_count(threads);
    if kept < 64 << 20 {
        // SAFETY: `mallopt` takes no pointer, holds the allocator's lock, and refuses a bad value. Other
        // threads may run: glibc itself moves both thresholds whenever a large block is freed.
        unsafe {
            libc::mallopt(libc::M_TRIM_THRESHOLD, kept as libc::c_int);
            libc::mallopt(libc::M_MMAP_THRESHOLD, (kept / 2) as libc::c_int);
        }
    }
}

/// Only glibc needs to be told.
#[cfg(all(feature = "cli", not(all(target_os = "linux", target_env = "gnu"))))]
pub(crate) fn return_freed_memory(_: usize, _: Option<usize>) {}

fn system_limits() -> Vec<u64> {
    let (Ok(mut system), Ok(pid)) = (System::new(), sysinfo::get_current_pid()) else {
        return Vec::new();
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let group = system
        .process(pid)
        .and_then(sysinfo::Process::cgroup_limits);
    // A group's own figure for free memory counts the page cache as used, though it can be dropped.
    let left_in_group = group.map(|group| group.total_memory.saturating_sub(group.rss));
    std::iter::once(system.available_memory())
        .chain(left_in_group)
        .collect()
}

/// A `ulimit` counts addresses. One half is for data, and the other for what threads reserve.
#[cfg(unix)]
fn half_of_ulimit() -> Option<u64> {
    use rlimit::Resource;
    let soft_limit = |resource: Resource| resource.get().ok().map(|(soft, _)| soft / 2);
    [Resource::AS, Resource::DATA]
        .into_iter()
        .filter_map(soft_limit)
        .min()
}

#[cfg(not(unix))]
fn half_of_ulimit() -> Option<u64> {
    None
}
