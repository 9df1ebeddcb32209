//! An accepted snapshot.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::snapshot(text));
