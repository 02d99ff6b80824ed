//! Tests of Lineless Go: one for each rule, and seeded games compared with a whole-board reference implementation.

mod boards;
mod games;
mod go_queries;
mod placement;
mod queries;
mod reference;
mod rules;
