//! Fuzzes the PSQ (Gomoku) reader. The input is appended to the `Piskvorky` header.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless_fuzz::assert_read_invariants(
    &[b"Piskvorky ", bytes].concat(),
    None
));
