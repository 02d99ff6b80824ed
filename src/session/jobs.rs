//! Runs jobs on worker threads, and wakes the session when they finish.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::bot::CancellationToken;
use crate::net::WakeCallback;

/// A handle to work on another thread. Dropping it cancels the work and discards its result.
pub struct Job<T> {
    receiver: Receiver<Option<T>>,
    cancel: CancellationToken,
}

impl<T> Job<T> {
    /// If `job` has finished, sets it to `None` and returns its result, which is `Some(None)` after a panic.
    pub fn take_result(job: &mut Option<Self>) -> Option<Option<T>> {
        let result = job.as_ref()?.receiver.try_recv().ok()?;
        *job = None;
        Some(result)
    }

    /// Blocks until the work finishes. Returns its result, or `None` if it panicked.
    pub fn join(self) -> Option<T> {
        self.receiver.recv().ok().flatten()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

#[derive(Default)]
struct WakeSignal {
    is_signalled: Mutex<bool>,
    condvar: Condvar,
    frontend_waker: Mutex<Option<WakeCallback>>,
}

struct Worker {
    thread: JoinHandle<()>,
    cancel: CancellationToken,
}

/// Owns the worker threads. Dropping it cancels and joins them, so that no export, engine or port mapping is left
/// incomplete.
#[derive(Default)]
pub(super) struct Jobs {
    workers: Vec<Worker>,
    wake_signal: Arc<WakeSignal>,
}

impl Jobs {
    pub fn start_job<T: Send + 'static>(
        &mut self,
        cancel: CancellationToken,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, receiver) = mpsc::channel();
        let wake = self.create_waker();
        self.workers.retain(|worker| !worker.thread.is_finished());
        let thread = thread::spawn(move || {
            sender.send(panic::catch_unwind(AssertUnwindSafe(work)).ok()).ok();
            wake();
        });
        self.workers.push(Worker { thread, cancel: cancel.clone() });
        Job { receiver, cancel }
    }

    /// Starts `work`, which runs to completion even if the returned job is dropped.
    pub fn start_uncancellable<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        self.start_job(CancellationToken::default(), work)
    }

    pub fn create_waker(&self) -> WakeCallback {
        let wake_signal = self.wake_signal.clone();
        Box::new(move || {
            *lock_ignoring_poison(&wake_signal.is_signalled) = true;
            wake_signal.condvar.notify_all();
            if let Some(wake) = &*lock_ignoring_poison(&wake_signal.frontend_waker) {
                wake();
            }
        })
    }

    pub fn set_frontend_waker(&mut self, frontend_waker: WakeCallback) {
        *lock_ignoring_poison(&self.wake_signal.frontend_waker) = Some(frontend_waker);
    }

    /// Returns whether a waker has been called, and clears that flag.
    pub fn take_wake_flag(&mut self) -> bool {
        std::mem::take(&mut lock_ignoring_poison(&self.wake_signal.is_signalled))
    }

    pub fn wait_for_wake(&self, timeout: Duration) {
        drop(self.wake_signal.condvar.wait_timeout_while(
            lock_ignoring_poison(&self.wake_signal.is_signalled),
            timeout,
            |is_signalled| !*is_signalled,
        ));
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        // A `Job` that is owned outside the session may outlive it, and so has not cancelled its work yet.
        for worker in &self.workers {
            worker.cancel.cancel();
        }
        for worker in self.workers.drain(..) {
            worker.thread.join().ok();
        }
    }
}

pub(super) fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
