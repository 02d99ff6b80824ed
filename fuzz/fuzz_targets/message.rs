//! Fuzzes the share-code reader. The input is appended to the `lineless-game=` prefix.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless_fuzz::assert_read_invariants(
    &[b"lineless-game=", bytes].concat(),
    None
));
