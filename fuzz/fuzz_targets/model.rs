//! The model language, through to a plan.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| ritedap_fuzz::model(text));
