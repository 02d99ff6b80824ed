//! Fuzzes the parser of pasted turns, and the turns that a host or a guest can receive.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless::internals::net::fuzz_turn(bytes));
