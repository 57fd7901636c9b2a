//! A damaged network of either format gives an error, or a network that is no larger than its file and that can be
//! saved and read again.
#![no_main]

use slideroll::tiles::network::Network;

libfuzzer_sys::fuzz_target!(|input: (bool, Option<u16>, Vec<(u16, u8)>)| {
    let ((is_tdl, length, changes), folder) = (input, tempfile::tempdir().unwrap());
    let path = folder.path().join(if is_tdl { "net.w" } else { "net" });
    Network::with_tuples(4, 4, &Network::parse_tuples("5 1", 4).unwrap())
        .unwrap()
        .save(&path)
        .unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.resize(length.map_or(bytes.len(), |length| 1 + usize::from(length) % 2048), 0);
    let size = bytes.len();
    changes.into_iter().for_each(|(place, byte)| bytes[usize::from(place) % size] = byte);
    std::fs::write(&path, bytes).unwrap();

    let Ok(network) = Network::open(&path) else { return };
    let weights = |network: &Network| {
        (0..).map_while(|tuple| network.weights(tuple)).flatten().copied().collect::<Vec<_>>()
    };
    assert!(size_of_val(&weights(&network)[..]) < size);
    network.save(&path).unwrap();
    let again = Network::open(&path).unwrap();
    assert_eq!((again.tuples(), weights(&again)), (network.tuples(), weights(&network)));
});
