//! The record of a test: as a file, as its output, and in a JUnit file.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::record(text));
