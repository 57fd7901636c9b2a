//! The serde forms of the types with private fields. Later versions must go on reading them.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Board, FixedBoard, MoveSet, SmallBoard, SpawnOdds, TileBoard};
use crate::Direction;

macro_rules! stored_as_rows {
    ($board:ident $(<$($side:ident),*>)?) => {
        /// Rows of face values, as every kind of board: `[[2,0],[4,8]]`.
        impl $(<$(const $side: usize),*>)? Serialize for $board $(<$($side),*>)? {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.to_rows().serialize(serializer)
            }
        }

        /// Refuses what [`from_rows`](TileBoard::from_rows) refuses.
        impl<'de $($(, const $side: usize)*)?> Deserialize<'de> for $board $(<$($side),*>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_rows(&Vec::<Vec<u64>>::deserialize(deserializer)?).map_err(Error::custom)
            }
        }
    };
}
stored_as_rows!(Board);
stored_as_rows!(FixedBoard<ROWS, COLUMNS>);
stored_as_rows!(SmallBoard<ROWS, COLUMNS>);

/// The moves in order: `["left","down"]`.
impl Serialize for MoveSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(*self)
    }
}

impl<'de> Deserialize<'de> for MoveSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Direction>::deserialize(deserializer)?.into_iter().collect())
    }
}

/// Each tile with its probability: `[[2,0.9],[4,0.1]]`.
impl Serialize for SpawnOdds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tiles())
    }
}

/// Takes what [`from_weights`](SpawnOdds::from_weights) takes.
impl<'de> Deserialize<'de> for SpawnOdds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_weights(&Vec::deserialize(deserializer)?).map_err(Error::custom)
    }
}
