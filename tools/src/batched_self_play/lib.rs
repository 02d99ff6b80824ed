//! Self-play for `training/plane/train.py`, which loads this library and evaluates its positions in batches on a GPU.
//!
//! A lane is one batch of games on one board size. Each worker thread owns some games of every lane and visits the
//! lanes in turn, so that it has work while the GPU evaluates the other lanes.

mod game;
pub mod layout;
pub mod openings;
mod response;
mod search;
#[allow(unsafe_code, reason = "the trainer shares its buffers through a C interface")]
mod worker;
