//! Planning options, as `key = value` on each line.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::options(text));
