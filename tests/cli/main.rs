//! The command line, run as a user runs it.

mod bounded;
mod check;
mod convert;
mod docs;
mod explain;
mod explore;
mod findings;
mod folders;
mod gate;
mod handlers;
mod init;
mod input_limits;
mod limits;
mod notions;
mod output;
mod pictures;
mod query;
mod reported;
mod several_files;
mod sketch;
mod support;
mod terminal;
mod variations;
mod watch;
mod xrl;
