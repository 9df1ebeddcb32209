//! Mermaid files.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::import("a.mmd", text));
