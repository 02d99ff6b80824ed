//! Fuzzes the SGF reader, including encoding detection.

#![no_main]

use lineless::internals::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless_fuzz::assert_read_invariants(bytes, Some(Format::Sgf)));
