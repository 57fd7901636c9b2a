//! Union-find over runs against flood fill.
#![no_main]

use slideroll::dice::{Connectivity, Grid, Regions};
use slideroll::{Cell, reference};
use slideroll_fuzz::Numbers;

libfuzzer_sys::fuzz_target!(|input: Numbers<200>| {
    let grid = Grid::from_rows(&input.0).unwrap();
    check(&Regions::new(&grid), &reference::dice::regions(&input.0));
    for (connectivity, corners) in [(Connectivity::Four, false), (Connectivity::Eight, true)] {
        let regions =
            Regions::of_values(grid.rows(), grid.columns(), grid.as_slice(), connectivity);
        check(&regions.unwrap(), &reference::dice::regions_of(&input.0, corners));
    }
});

fn check(regions: &Regions, expected: &[Vec<(usize, usize)>]) {
    assert!(regions.labels().eq(expected.iter().flatten().map(|&(label, _)| label)));
    assert_eq!(regions.labels().max(), Some(regions.count() - 1));
    let mut written = vec![0; regions.labels().len()];
    regions.write_labels(&mut written).unwrap();
    assert!(regions.labels().eq(written.into_iter().map(|label| label as usize)));
    for (row, line) in expected.iter().enumerate() {
        for (column, &(label, size)) in line.iter().enumerate() {
            let cell = Cell::new(row, column);
            assert_eq!((regions.label_at(cell), regions.size_at(cell)), (Some(label), Some(size)));
        }
    }
}
