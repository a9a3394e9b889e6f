//! The command line, run as a user runs it.

mod check;
mod convert;
mod docs;
mod explain;
mod explore;
mod findings;
mod folders;
mod limits;
mod pictures;
mod query;
mod reported;
mod support;
mod terminal;
mod xrl;
