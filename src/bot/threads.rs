//! Runs one search on several threads.

use std::thread;

/// Calls `worker` with each index below `thread_count` in parallel, and joins the threads. Index 0 runs on the calling
/// thread, and its result is returned.
pub fn run_on_threads<T>(thread_count: usize, worker: impl Fn(usize) -> T + Sync) -> T {
    let worker = &worker;
    thread::scope(|scope| {
        for thread_index in 1..thread_count {
            // A failed spawn is ignored, because the search is only slower with fewer threads.
            _ = thread::Builder::new().spawn_scoped(scope, move || _ = worker(thread_index));
        }
        worker(0)
    })
}
