//! GraphWalker's guards and actions, one on each line.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::script(text));
