//! Hand-written heuristics that generate and score moves.

pub mod candidates;
pub mod move_filter;
pub mod playout;
pub mod shape;
pub mod static_eval;
