//! Calls that name no process of the run.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Finding, Kind, wording};

use super::{ProcessId, Run};

pub(super) fn calls(run: &Run<'_>, is_closed: bool) -> Vec<(ProcessId, Finding)> {
    let folded = |id: &str| id.split_whitespace().collect::<String>().to_lowercase();
    let ids = (0..run.processes.len())
        .rev()
        .map(|it| (folded(&run.process(it).site.id), it));
    let ids: HashMap<String, ProcessId> = ids.collect();
    let tasks: HashSet<&str> = run
        .files
        .iter()
        .flat_map(|it| &it.callable_tasks)
        .map(|it| &**it)
        .collect();
    let mut warnings = Vec::new();
    for &(caller, call) in run
        .unresolved
        .iter()
        .filter(|it| !tasks.contains(&*it.1.target))
    {
        // The spaces may be the fault, so they are shown as they are.
        let target = call.target.replace(char::is_whitespace, " ");
        let message = format!(
            "{} calls '{target}', and no process of the run has that id",
            call.site.description
        );
        let warning = Finding::warning(Kind::MissingProcess, message).on(call.site.element, "");
        let near = ids
            .get(&folded(&call.target))
            .map(|&it| (it, &run.process(it).site));
        let warning = match near.filter(|it| it.1.id != call.target) {
            Some(near) => run
                .mention(
                    caller,
                    warning,
                    near,
                    "differs only in spaces or letter case",
                )
                .with_help(format!("call {}", wording::quote(&near.1.id))),
            None if is_closed => {
                warning.with_help("correct the id, or add the process's file to the run")
            }
            None => continue,
        };
        warnings.push((caller, warning));
    }
    warnings
}
