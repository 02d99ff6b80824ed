//! Fuzzes format detection and the readers of third-party formats. The seed corpus has one file per format, so that
//! every reader is reached.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless_fuzz::assert_read_invariants(bytes, None));
