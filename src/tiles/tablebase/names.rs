//! The formations that players know by name. Their placements and goal cells are those of
//! 2048EndgameTablebase, and so are the largest sums for large goals, but that `442t` has less, to fit the default memory.

use super::formation::{Drawing, Formation, PLACES, Rule, SIDE};

/// Each name, the most by which the free tiles may sum past the goal, and the drawings.
const NAMED: [(&str, u64, &[&str]); 8] = [
    ("L3", 96, &["XXX./XXX*/..*./...."]),
    ("L3t", 96, &["XXX./XXX./****/....", ".XX./XXX./X***/....", ".XX./.XX./X***/X..."]),
    ("442", 96, &["XXXX/XX*./..../...."]),
    (
        "442t",
        64,
        &[
            "XXXX/XX**/.**./....",
            "XXX./XX*X/.**./....",
            "XX.X/XXX*/.**./....",
            "XX../XXXX/.**./....",
            ".XXX/XX**/X**./....",
            ".XX./XX*X/X**./....",
            "XXX./XX**/.**X/....",
            "XX../XXX*/.**X/....",
            ".XX./XX**/X**X/....",
            ".X../XXX*/X**X/....",
        ],
    ),
    ("t", 96, &["XX*X/XX*X/**../....", "XX*./XX*X/**.X/....", "XX*./XX*./**.X/...X"]),
    ("LL", 96, &["XX*./XX*./**../...."]),
    ("444", 120, &["XXXX/.**./..../...."]),
    ("4431", 96, &["XXX./X*../..../...."]),
];
const FREE_SUM_PAST_GOAL: u64 = 72;

impl Formation {
    /// The names that parse as formations on 4x4. So do `free1` to `free15`, which have that many free
    /// cells, and the large tiles anywhere.
    pub fn names() -> impl ExactSizeIterator<Item = &'static str> {
        NAMED.iter().map(|named| named.0)
    }

    /// Names are read in either case.
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        if let Some(count) = name.strip_prefix("free") {
            return count.parse().ok().filter(|count| (1..PLACES).contains(count)).map(Self::free);
        }
        let (_, more, drawings) = NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(&name))?;
        Some(Self { sum_past_goal: Some(*more), ..drawings.join("+").parse().ok()? })
    }

    pub(super) fn free(count: usize) -> Self {
        let drawing = |mask: u16| -> Drawing {
            std::array::from_fn(|place| Rule {
                is_locked: mask >> place & 1 == 1,
                ..Rule::default()
            })
        };
        let masks = (0..=u16::MAX).filter(|mask| mask.count_zeros() as usize == count);
        let whole = Self::new(SIDE, SIDE).expect("that is the largest shape");
        Self {
            drawings: masks.map(drawing).collect(),
            sum_past_goal: Some(FREE_SUM_PAST_GOAL),
            ..whole
        }
    }
}
