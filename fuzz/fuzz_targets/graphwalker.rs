//! GraphWalker's JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::import("a.json", text));
