//! Fuzzes the invite parser and the messages that a host, a guest or a spectator can receive.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless::internals::net::fuzz_protocol(bytes));
