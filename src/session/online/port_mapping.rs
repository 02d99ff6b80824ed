//! Requests, renews and removes the host's UPnP port mapping.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::net::{GatewaySearch, PortMapping, UpnpError};
use crate::session::jobs::{Job, Jobs};
use crate::session::{SessionEvent, SessionNotice, SessionWarning};

pub(super) const RENEWAL_INTERVAL: Duration = Duration::from_secs(600);

/// The state of the port mapping request.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum PortMappingState {
    #[default]
    NotRequested,
    Requesting,
    /// The port is mapped at this public address, which the invite now contains.
    Opened(SocketAddr),
    Failed(UpnpError),
}

#[derive(Default)]
pub struct PortMapper {
    state: PortMappingState,
    request_job: Option<Job<Result<PortMapping, UpnpError>>>,
    lease: Option<Lease>,
}

struct Lease {
    mapping: Arc<PortMapping>,
    granted_at: Instant,
    requested_at: Instant,
    renewal_job: Option<Job<bool>>,
}

impl PortMapper {
    pub fn state(&self) -> &PortMappingState {
        &self.state
    }

    pub fn get_deadline(&self) -> Option<Instant> {
        self.lease.as_ref().map(|lease| lease.requested_at + RENEWAL_INTERVAL)
    }

    pub fn request_mapping(&mut self, gateway_search: GatewaySearch, local_address: SocketAddr, jobs: &mut Jobs) {
        if self.request_job.is_none() {
            let previous_lease = self.lease.take();
            self.state = PortMappingState::Requesting;
            self.request_job = Some(jobs.start_uncancellable(move || {
                drop(previous_lease);
                gateway_search.map_port(local_address)
            }));
        }
    }

    pub fn poll(&mut self, jobs: &mut Jobs, now: Instant) -> Option<SessionEvent> {
        let error = match Job::take_result(&mut self.request_job) {
            Some(Some(Ok(mapping))) => {
                self.state = PortMappingState::Opened(mapping.public);
                self.lease =
                    Some(Lease { mapping: Arc::new(mapping), granted_at: now, requested_at: now, renewal_job: None });
                return Some(SessionEvent::Notice(SessionNotice::PortOpened));
            }
            Some(Some(Err(error))) => error,
            None if self.lease.as_mut()?.poll_renewal(jobs, now) => return None,
            _ => UpnpError::LeaseExpired,
        };
        self.close(jobs);
        self.state = PortMappingState::Failed(error.clone());
        Some(SessionEvent::Warning(SessionWarning::PortNotOpen(error)))
    }

    pub fn close(&mut self, jobs: &mut Jobs) {
        let closed = std::mem::take(self);
        jobs.start_uncancellable(move || drop(closed));
    }
}

impl Lease {
    fn poll_renewal(&mut self, jobs: &mut Jobs, now: Instant) -> bool {
        if Job::take_result(&mut self.renewal_job) == Some(Some(true)) {
            self.granted_at = self.requested_at;
        }
        let is_valid = now < self.granted_at + GatewaySearch::LEASE_DURATION;
        if is_valid && now >= self.requested_at + RENEWAL_INTERVAL {
            let mapping = self.mapping.clone();
            self.requested_at = now;
            self.renewal_job = Some(jobs.start_uncancellable(move || mapping.renew_lease()));
        }
        is_valid
    }
}
