mod diagrams;
mod figures;
mod listing;
mod properties;

use joinwise_model::{GraphDiagnosis, Model};
use joinwise_net::Budget;

use super::{Diagnosis, diagnose};

fn diagnosis(model: &Model) -> Diagnosis {
    diagnose(model, &Budget::unlimited()).unwrap()
}

fn summary(model: &Model) -> GraphDiagnosis {
    diagnosis(model).graph.unwrap()
}
