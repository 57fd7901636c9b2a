//! The library against its naive twins, through the public API.

mod batch;
mod boards;
mod breadth_first;
mod dice;
mod expectimax;
mod guest;
mod layers;
mod lookahead;
mod move_values;
mod network_values;
mod networks;
mod playing;
mod probes;
mod property;
mod random;
mod reading;
mod reading_damaged;
mod reading_pasted;
mod search;
#[cfg(feature = "serde")]
mod serde_dice;
#[cfg(feature = "serde")]
mod serde_tiles;
mod signature;
mod small_boards;
mod stops;
mod table_files;
mod tablebase;
mod traits;
