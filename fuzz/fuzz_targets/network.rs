//! Values and updates of random networks against the naive twin.
#![no_main]

#[path = "../../tests/library/network_values.rs"]
mod network_values;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut input = arbitrary::Unstructured::new(input);
    network_values::assert_values_agree(&mut |end| input.choose_index(end).unwrap_or(0));
});
