//! Probes against the naive twin, over random formations, caps and odds.
#![no_main]

#[path = "../../tests/library/probes.rs"]
mod probes;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut input = arbitrary::Unstructured::new(input);
    probes::assert_probes_agree(&mut |end| input.choose_index(end).unwrap_or(0));
});
