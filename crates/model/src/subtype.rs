//! The finer kinds of element. Code tells elements apart by these, never by their nouns.

/// Sets an element apart from the others of its [`Shape`](crate::Shape).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subtype {
    UserTask,
    ManualTask,
    ServiceTask,
    ScriptTask,
    BusinessRuleTask,
    SendTask,
    ReceiveTask,
    /// A task that stands for another process.
    Call,
    Transaction,
    AdHoc,
    /// Data that is only drawn, and that no token passes through.
    Document,
    /// The same, for data that outlasts a case.
    Store,
    /// A transition that the file marks as an AND or XOR operator, which an edit can change.
    Operator,
}

/// What a block does with its children, in the terms of XRL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Route,
    Sequence,
    State,
    AnySequence,
    Choice,
    Condition,
    True,
    False,
    ParallelSync,
    ParallelNoSync,
    ParallelPartSync,
    WaitAll,
    WaitAny,
    EventRef,
    Timeout,
    WhileDo,
    Stop,
    Terminate,
}
