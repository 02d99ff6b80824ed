//! The save format.

#![no_main]

use lineless::internals::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lineless_fuzz::read(bytes, Some(Format::Ron)));
