//! The stored forms of cells, directions and dice. What these tests pin is promised to users.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use slideroll::dice::{Die, Face, Grid, Orientation, Pose};
use slideroll::{Cell, Direction};

/// Postcard stores no names or types, so its bytes pin the order of fields and variants.
#[track_caller]
pub fn assert_stored<T>(value: T, json: &str, bytes: &[u8])
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<T>(json).unwrap(), value);
    assert_eq!(postcard::to_allocvec(&value).unwrap(), bytes);
    assert_eq!(postcard::from_bytes::<T>(bytes).unwrap(), value);
}

#[track_caller]
pub fn assert_refused<T: DeserializeOwned + Debug>(json: &str, cause: &str) {
    let error = serde_json::from_str::<T>(json).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn directions_and_faces_are_words() {
    assert_stored(Direction::ALL, r#"["left","up","right","down"]"#, &[0, 1, 2, 3]);
    let faces = r#"["top","north","east","south","west","bottom"]"#;
    assert_stored(Face::ALL, faces, &[0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_die_is_what_it_shows() {
    assert_stored(
        Die::STANDARD.roll(Direction::Right),
        r#"{"top":4,"north":2,"east":1,"south":5,"west":6,"bottom":3}"#,
        &[4, 2, 1, 5, 6, 3],
    );
    assert_stored(
        Die::new(["a", "b", "c", "d", "e", "f"].map(String::from)),
        r#"{"top":"a","north":"b","east":"c","south":"d","west":"e","bottom":"f"}"#,
        b"\x01a\x01b\x01c\x01d\x01e\x01f",
    );
}

#[test]
fn a_pose_is_its_cell_heading_and_die() {
    assert_stored(
        Pose { cell: Cell::new(7, 9), heading: Direction::Down, die: Die::STANDARD },
        concat!(
            r#"{"cell":{"row":7,"column":9},"heading":"down","#,
            r#""die":{"top":1,"north":2,"east":3,"south":5,"west":4,"bottom":6}}"#
        ),
        &[7, 9, 3, 1, 2, 3, 5, 4, 6],
    );
}

#[test]
fn a_grid_is_its_rows() {
    let grid = Grid::from_rows(&[[1, 0, 2], [5, 2, 255]]).unwrap();
    assert_stored(grid, "[[1,0,2],[5,2,255]]", &[2, 3, 1, 0, 2, 3, 5, 2, 255]);
}

#[test]
fn an_orientation_is_two_adjacent_faces() {
    let rolled = Orientation::IDENTITY.roll(Direction::Right);
    assert_stored(rolled, r#"{"top":"west","north":"north"}"#, &[4, 1]);

    let pairs = (0..=6).flat_map(|top| (0..=6).map(move |north| [top, north]));
    let mut accepted = 0;
    for pair in pairs {
        let Ok(orientation) = postcard::from_bytes::<Orientation>(&pair) else { continue };
        assert_eq!([Face::Top, Face::North].map(|side| orientation.face_at(side) as u8), pair);
        assert_eq!(postcard::to_allocvec(&orientation).unwrap(), pair);
        accepted += 1;
    }
    assert_eq!(accepted, 24);
}

#[test]
fn bad_values_are_refused_with_their_cause() {
    assert_refused::<Direction>(r#""sideways""#, "unknown variant `sideways`");
    assert_refused::<Cell>(r#"{"row":-1,"column":0}"#, "-1");
    assert_refused::<Die>(r#"{"top":1,"north":2,"east":3,"south":5,"west":4}"#, "`bottom`");
    assert_refused::<Orientation>(r#"{"top":"east","north":"west"}"#, "adjacent");
    assert_refused::<Orientation>("3", "the faces at the top and north");
    assert_refused::<Grid>("[]", "0 rows of 0");
    assert_refused::<Grid>("[[],[]]", "2 rows of 0");
    assert_refused::<Grid>("[[1,2],[3]]", "row 1");
    assert_refused::<Grid>("[[256]]", "256");
}

#[test]
fn a_length_alone_takes_little_memory() {
    let allocations = allocation_counter::measure(|| {
        let billions_of_rows = [0xff, 0xff, 0xff, 0xff, 0x0f];
        assert!(postcard::from_bytes::<Grid>(&billions_of_rows).is_err());
    });
    assert!(allocations.bytes_max < 2 << 20, "{allocations:?}");
}
