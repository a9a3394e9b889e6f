//! The registry of the kinds of finding. JSON takes its names from here and SARIF its rules, and a
//! test holds `docs/findings.md` to it.

macro_rules! kinds {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// The names are part of the JSON report, so none is ever changed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $(#[doc = $summary] $variant,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary,)*
                }
            }
        }
    };
}

kinds! {
    Deadlock "deadlock" "A case gets stuck before it completes.",
    Livelock "livelock" "A case can go on, but can no longer complete.",
    ImproperCompletion "improper_completion" "A case completes with work left behind.",
    Unbounded "unbounded" "A loop gains tokens without limit.",
    DeadTransition "dead_transition" "A task, activity or transition can never run.",
    LackOfSynchronization "lack_of_synchronization" "Parallel branches merge without being joined.",
    UselessTransition "useless_transition" "A transition lies on no run that completes.",
    UnreachableEnd "unreachable_end" "No run completes.",
    NotWorkflowNet "not_workflow_net" "The model lacks one start, one end, or a path between them.",
    Syntax "syntax" "The file departs from its format.",
    Limit "limit" "A limit on time, memory or size was reached.",
    IgnoredMarking "ignored_marking" "The stored marking is not the one that the check starts from.",
    IgnoredFlow "ignored_flow" "A flow is left out, or read otherwise than it is drawn.",
    RepeatedEnd "repeated_end" "One case can reach an end event twice.",
    UnreadMessage "unread_message" "A case can end with a message unread.",
    ConditionGap "condition_gap" "For some values, no flow out of a gateway or activity can be taken.",
    DeadBranch "dead_branch" "The conditions never let a flow be taken.",
    Completion "completion" "A run that completes, which shows relaxed or easy soundness.",
    RescuedDeadlock "rescued_deadlock" "A case gets stuck, and only an interruption or a failure frees it.",
    UnmatchedLink "unmatched_link" "A link event has no partner in its scope.",
    DuplicateFlow "duplicate_flow" "A sequence flow is drawn twice.",
    IdleHandler "idle_handler" "Nothing can start a handler, or a compensation has none to run.",
    MissedEvent "missed_event" "A signal can be thrown before its catch awaits it.",
    AmbiguousChoice "ambiguous_choice" "An exclusive gateway has several flows without a condition.",
    UncaughtError "uncaught_error" "An error is thrown that no caller catches.",
    MissingProcess "missing_process" "A call names no process of the run.",
    EndlessRecursion "endless_recursion" "Processes in several files call each other without end.",
    Termination "termination" "Whether every run of a model with loops ends.",
    Structure "structure" "A pattern in the model's structure that often goes with a fault.",
    StaleEntry "stale_entry" "An entry of the settings or the baseline accepts nothing any more.",
    Formula "formula" "A formula or business rule does not hold.",
}
