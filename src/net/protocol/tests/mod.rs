//! Tests of the protocol, invites and addresses, without sockets.

mod codec;
mod commands;
mod fixture;
mod handshake;
mod invites;
mod simulation;
mod turn_simulation;
mod turns;
mod validation;
