#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| joinwise_fuzz::model("model.tpn", bytes));
