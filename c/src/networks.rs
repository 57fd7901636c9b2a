//! n-tuple networks.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use engine::tiles::network::{self, NetworkError};

use crate::arguments::{Grid, text};
use crate::status::{Status, call_into, call_new, invalid, not_null};

/// An n-tuple network, which estimates the score to come from an afterstate.
pub struct Network(pub Arc<network::Network>);

/// Reads a file of `slideroll train`, or of TDL2048 if its name ends in ".w".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_network_open(
    path: *const c_char,
    network: Option<&mut MaybeUninit<*mut Network>>,
) -> Status {
    call_new(network, || {
        // SAFETY: the caller promises that the text is valid.
        let path = unsafe { text(path, "path") }?;
        network::Network::open(path).map(|network| Network(network.into())).map_err(|cause| {
            let is_memory = matches!(cause, NetworkError::OutOfMemory(_));
            if is_memory { Status::OutOfMemory } else { Status::File }
                .because(format_args!("{path}: {cause}"))
        })
    })
}

/// The score to come from a board after a move and before its spawn. It must have the network's shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_network_value(
    network: Option<&Network>,
    afterstate: Grid,
    result: Option<&mut MaybeUninit<f32>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        not_null(network, "network")?.0.value(&unsafe { afterstate.board() }?).map_err(invalid)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_network_free(network: Option<Box<Network>>) {
    drop(network);
}
