//! Python handles a signal only when its main thread asks. So the work runs on another thread, and
//! the caller waits without the GIL and asks now and then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use joinwise::Control;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const PATIENCE: Duration = Duration::from_millis(50);
/// Drawing recurses once for each level of nesting. Only the pages that are touched take memory.
const STACK_BYTES: usize = 32 << 20;

pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Control) -> T + Send + 'static,
) -> PyResult<T> {
    let control = Control::new();
    let (watched, (sender, receiver)) = (control.clone(), mpsc::channel());
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    // After an interruption nobody listens, and the result is of no use.
    worker.spawn(move || drop(sender.send(work(&watched))))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("a fault in joinwise itself"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let signalled = Python::try_attach(|py| py.check_signals());
                    signalled.transpose().inspect_err(|_| control.cancel())?;
                }
            }
        }
    })
}
