//! The serde forms of the types with private fields. Later versions must go on reading them.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Die, Face, Grid, Orientation};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Die", expecting = "the six faces of a die")]
struct StoredDie<T> {
    top: T,
    north: T,
    east: T,
    south: T,
    west: T,
    bottom: T,
}

/// What it shows now: `{"top":1,"north":2,"east":3,"south":5,"west":4,"bottom":6}`.
impl<T: Serialize> Serialize for Die<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [top, north, east, south, west, bottom] = Face::ALL.map(|side| &self[side]);
        StoredDie { top, north, east, south, west, bottom }.serialize(serializer)
    }
}

/// The die is made anew, so its [`orientation`](Die::orientation) is the identity.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Die<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredDie { top, north, east, south, west, bottom } =
            StoredDie::deserialize(deserializer)?;
        Ok(Self::new([top, north, east, south, west, bottom]))
    }
}

/// Two sides fix a rotation, whatever its index is in this version.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Orientation", expecting = "the faces at the top and north")]
struct StoredOrientation {
    top: Face,
    north: Face,
}

impl StoredOrientation {
    fn of(orientation: Orientation) -> Self {
        Self { top: orientation.face_at(Face::Top), north: orientation.face_at(Face::North) }
    }
}

/// The [`face_at`](Orientation::face_at) two sides. A roll east is `{"top":"west","north":"north"}`.
impl Serialize for Orientation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredOrientation::of(*self).serialize(serializer)
    }
}

/// Refuses faces that are not adjacent.
impl<'de> Deserialize<'de> for Orientation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredOrientation::deserialize(deserializer)?;
        Self::all()
            .find(|&orientation| StoredOrientation::of(orientation) == stored)
            .ok_or_else(|| D::Error::custom("the faces at the top and north must be adjacent"))
    }
}

/// The rows: `[[1,2,2],[5,2,6]]`.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.as_slice().chunks_exact(self.columns()))
    }
}

/// Refuses what [`Grid::from_rows`] does.
impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_rows(&Vec::<Vec<u8>>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
