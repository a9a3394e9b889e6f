//! Why there is no verdict, and what to raise.

use joinwise_model::{Finding, Kind, Model, wording};
use joinwise_net::{Budget, Limit};

use super::phrases::quoted_list;

/// `model` is `None` if the limit was reached while the file was being read.
pub fn limit(model: Option<&Model>, limit: Limit, budget: &Budget) -> Finding {
    let stopped = |message: String| Finding::error(Kind::Limit, message);
    let finding = match limit {
        Limit::Time => {
            let seconds = budget.timeout().unwrap_or_default().as_secs_f64();
            stopped(format!(
                "the time limit of {seconds} s was reached; --timeout raises it"
            ))
        }
        Limit::Memory => {
            let mebibytes =
                wording::grouped(budget.memory_ceiling().unwrap_or_default() as u64 >> 20);
            stopped(format!(
                "the memory limit of {mebibytes} MiB was reached; --memory raises it"
            ))
        }
        Limit::Steps(_) => stopped(limit.to_string())
            .with_help("raise --bounded, or leave it out to search every run"),
        Limit::Infinite(_) if model.is_some_and(|it| !it.notion.is_about_every_run()) => stopped(
            "the state space is infinite, and neither a run nor a proof was found".to_owned(),
        ),
        Limit::Infinite(_) => stopped(
            "the state space is infinite, and the part that was searched has no fault".to_owned(),
        ),
        Limit::Cases(_) => stopped(limit.to_string())
            .with_help("check the number of cases that you need, with --notion weak --cases"),
        Limit::States | Limit::Tokens | Limit::Interrupted => stopped(limit.to_string()),
    };
    let Some(model) = model else {
        return finding;
    };
    let growing = match limit {
        Limit::Interrupted | Limit::Steps(_) | Limit::Cases(_) => Vec::new(),
        Limit::Infinite(place) if model.sources_of_growth.is_empty() => {
            vec![model.origins[place].element]
        }
        _ => model.sources_of_growth.clone(),
    };
    if growing.is_empty() {
        return finding;
    }
    let message = format!(
        "work can pile up without limit at {}: {}",
        quoted_list(model, &growing),
        finding.message
    );
    growing
        .into_iter()
        .fold(Finding { message, ..finding }, |finding, element| {
            finding.on(element, "can pile up")
        })
}
