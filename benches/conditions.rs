//! One gateway with 40 flows on 20 variables, beside the same file with conditions that are not read.

use anyhow::Result;

use crate::harness::{Bench, Table, seconds};

/// A flow's condition, from three variables and a number.
type Wording = fn([usize; 3], usize) -> String;

const WORDINGS: [(&str, Wording); 3] = [
    ("flags", |[a, b, c], _| {
        format!("v{a} and not v{b} and v{c}")
    }),
    ("variables with numbers", |[a, b, c], n| {
        format!("v{a} gt {n} and v{b} le {} or v{c} eq {n}", n / 2)
    }),
    ("variables with each other", |[a, b, c], n| {
        format!("v{a} gt {n} and v{b} le v{c} or v{c} eq {n}")
    }),
];

pub fn wide_gateway(bench: &Bench) -> Result<()> {
    let table = Table::new(&["conditions on", "executable", "not executable"]);
    for (name, wording) in WORDINGS {
        let mut row = vec![name.to_owned()];
        for is_executable in [true, false] {
            let file = bench.write("gateway.bpmn", process(wording, is_executable))?;
            let check = bench.joinwise("check").arg(file);
            row.push(seconds(check.best_of(5)?.succeeded()?.wall));
        }
        table.row(&row);
    }
    Ok(())
}

fn process(wording: Wording, is_executable: bool) -> String {
    let flow = |at: usize| {
        let variables = [at, at * 7 + 3 + at / 20, at * 11 + 5].map(|it| it % 20);
        format!(
            "<sequenceFlow sourceRef='split' targetRef='end'>\
             <conditionExpression>${{{}}}</conditionExpression></sequenceFlow>",
            wording(variables, at * 10)
        )
    };
    format!(
        "<definitions><process isExecutable='{is_executable}'><startEvent id='start'/>\
         <exclusiveGateway id='split'/><endEvent id='end'/>\
         <sequenceFlow sourceRef='start' targetRef='split'/>{}</process></definitions>",
        (0..40).map(flow).collect::<String>()
    )
}
