//! Tracks the jobs that write files chosen by the user.

use std::path::PathBuf;

use super::autosave::{self, WriteJob};
use super::jobs::{Job, Jobs};
use super::{SessionEvent, SessionWarning};
use crate::storage::StorageError;

#[derive(Default)]
pub struct Exports(Vec<(PathBuf, Option<WriteJob>)>);

impl Exports {
    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn start_export(
        &mut self,
        path: PathBuf,
        write: impl FnOnce() -> Result<(), StorageError> + Send + 'static,
        jobs: &mut Jobs,
    ) {
        // Writes to the same path must complete in order.
        let previous_job =
            self.0.iter_mut().filter(|(other_path, _)| *other_path == path).find_map(|(_, job)| job.take());
        let job = jobs.start_uncancellable(move || {
            if let Some(Err(error)) = previous_job.and_then(Job::join) {
                tracing::warn!(%error, "a save failed before a newer save to the same path");
            }
            write()
        });
        self.0.push((path, Some(job)));
    }

    pub(super) fn poll_exports(&mut self, events: &mut Vec<SessionEvent>) {
        self.0.retain_mut(|(path, job)| {
            events.extend(Job::take_result(job).map(|result| match autosave::extract_write_error(result) {
                None => SessionEvent::Exported(path.clone()),
                Some(error) => SessionEvent::Warning(SessionWarning::Error(error)),
            }));
            job.is_some()
        });
    }
}
