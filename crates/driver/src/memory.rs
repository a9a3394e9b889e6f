//! How much memory a run may take when the user names no limit.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Where the system does not tell what it has.
const ASSUMED_AVAILABLE: u64 = 2 << 30;

/// Half of the least that the machine, the control group and the process's own limits leave free.
pub fn default_limit() -> usize {
    let limits = system_limits().into_iter().chain(process_limits());
    let available = limits
        .filter(|&bytes| bytes > 0)
        .min()
        .unwrap_or(ASSUMED_AVAILABLE);
    usize::try_from(available / 2).unwrap_or(usize::MAX)
}

/// What the process holds now.
pub fn resident() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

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

#[cfg(unix)]
fn process_limits() -> Vec<u64> {
    use rlimit::Resource;
    // These count address space, of which each thread's stack and heap reserve much that stays empty.
    let soft_limit = |resource: Resource| resource.get().ok().map(|(soft, _)| soft / 2);
    [Resource::AS, Resource::DATA]
        .into_iter()
        .filter_map(soft_limit)
        .collect()
}

#[cfg(not(unix))]
fn process_limits() -> Vec<u64> {
    Vec::new()
}
