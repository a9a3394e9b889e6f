//! BPMN models and UML activities.
