#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| commit_witness::fuzz::waivers(input));
