//! Ties errors to the warnings that explain them.

use hashbrown::HashMap;

use crate::{Mention, Report};

impl Report {
    /// Makes each error name the first warning or note that [explains](crate::Finding::explains) it.
    pub fn name_causes(&mut self) {
        let mut causes = HashMap::new();
        for (index, finding) in self.findings.iter().enumerate().rev() {
            causes.extend(finding.explains.iter().map(|&effect| (effect, index)));
        }
        for index in 0..self.findings.len() {
            let error = &self.findings[index];
            let known = error
                .elements()
                .find_map(|it| causes.get(&(error.kind, it)));
            let Some(cause) = known.map(|&it| self.findings[it].clone()) else {
                continue;
            };
            let (error, detail) = (
                &mut self.findings[index],
                format!("the cause: {}", cause.message),
            );
            if !error.details.contains(&detail) {
                error.details.insert(0, detail);
                let culprit = cause.mentions.into_iter().take(1);
                let is_new =
                    |it: &Mention| error.mentions.iter().all(|known| known.site != it.site);
                let culprit: Vec<_> = culprit.filter(is_new).collect();
                error.mentions.extend(culprit);
            }
        }
    }
}
