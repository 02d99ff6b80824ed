//! The C interface, and the loop of a worker thread. All buffers belong to the caller.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{slice, thread};

use fastrand::Rng;
use half::f16;

use crate::game::Game;
use crate::layout::Layout;
use crate::response::Response;

const POLL_INTERVAL: Duration = Duration::from_micros(100);

/// Serialises writes to the record rings.
static RECORD_LOCK: Mutex<()> = Mutex::new(());

/// The order of the fields is that of `Counter` in `training/plane/server.py`.
#[repr(C)]
struct Counters {
    /// Each worker increments this counter when it has written its requests.
    submission_count: AtomicU64,
    /// The number of evaluated batches, which the GPU writes after the responses.
    completion_count: AtomicU64,
    record_count: AtomicU64,
    game_count: AtomicU64,
    idle_microseconds: AtomicU64,
    /// The caller sets this flag to end the workers.
    stop_flag: AtomicU64,
}

/// The layout is that of `LaneDescriptor` in `training/plane/server.py`.
#[repr(C)]
struct Lane {
    size: usize,
    game_count: usize,
    width: usize,
    record_capacity: usize,
    requests: *mut f16,
    response_cells: *const f16,
    response_scalars: *const [f32; 3],
    policy_weights: *const f32,
    records: *mut f16,
    counters: &'static Counters,
}

impl Lane {
    /// Waits until `count` batches are evaluated. Returns false if the caller has set the stop flag.
    fn wait_for_completions(&self, count: u64) -> bool {
        let start_time = Instant::now();
        while self.counters.completion_count.load(Ordering::Acquire) < count {
            if self.counters.stop_flag.load(Ordering::Relaxed) != 0 {
                return false;
            }
            thread::sleep(POLL_INTERVAL);
        }
        self.counters.idle_microseconds.fetch_add(start_time.elapsed().as_micros() as u64, Ordering::Relaxed);
        true
    }

    /// Passes the response in `row` to `game`, which writes its next request.
    fn advance_game(&self, game: &mut Game, row: usize, records: &mut Vec<f16>) {
        let request_length = Layout::new(self.size).request_length;
        let response_length = Response::count_cell_values(self.size, self.width);
        // SAFETY: only this game uses `row`, and the GPU accesses no buffer between a completion and the last worker's
        // next submission.
        let (request, response) = unsafe {
            let response = Response {
                cells: slice::from_raw_parts(self.response_cells.add(row * response_length), response_length),
                scalars: self.response_scalars.add(row).read(),
                policy_weights: slice::from_raw_parts(self.policy_weights, Response::count_policy_weights(self.width)),
            };
            (slice::from_raw_parts_mut(self.requests.add(row * request_length), request_length), response)
        };
        if game.advance(&response, request, records) {
            self.counters.game_count.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn append_records(&self, records: &[f16]) {
        let length = Layout::new(self.size).record_length;
        let _guard = RECORD_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let first = self.counters.record_count.load(Ordering::Relaxed) as usize;
        for (index, record) in (first..).zip(records.chunks_exact(length)) {
            // SAFETY: the ring has `record_capacity` rows of `length` values.
            unsafe { self.records.add(index % self.record_capacity * length).copy_from(record.as_ptr(), length) };
        }
        self.counters.record_count.fetch_add((records.len() / length) as u64, Ordering::Release);
    }
}

/// Plays this worker's games until a lane's stop flag is set.
///
/// # Safety
///
/// `lanes` must point to `lane_count` lanes whose buffers have the documented lengths and outlive the call. Concurrent
/// calls must have the same `worker_count` and different values of `worker_index` below it.
#[unsafe(no_mangle)]
unsafe extern "C" fn run_worker(
    lanes: *const Lane,
    lane_count: usize,
    worker_index: usize,
    worker_count: usize,
    seed: u64,
) {
    // SAFETY: the caller guarantees this.
    let lanes = unsafe { slice::from_raw_parts(lanes, lane_count) };
    let mut rng = Rng::with_seed(seed);
    let create_games = |lane: &Lane| -> Vec<_> {
        let rows = (worker_index..lane.game_count).step_by(worker_count);
        rows.map(|row| (row, Game::new(lane.size, rng.fork()))).collect()
    };
    let mut games: Vec<_> = lanes.iter().map(create_games).collect();
    let mut records = Vec::new();
    for round in 0.. {
        for (lane, games) in lanes.iter().zip(&mut games) {
            if !lane.wait_for_completions(round) {
                return;
            }
            for (row, game) in games {
                lane.advance_game(game, *row, &mut records);
            }
            lane.counters.submission_count.fetch_add(1, Ordering::Release);
            if !records.is_empty() {
                lane.append_records(&records);
                records.clear();
            }
        }
    }
}
