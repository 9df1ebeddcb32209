//! Rust source that may hold models and attributes.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::rust(text));
