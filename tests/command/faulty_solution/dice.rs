// Headings in the order east, south, west, north.
const STEPS: [(i64, i64); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

struct Grid<'a> {
    rows: i64,
    columns: i64,
    cells: &'a [i64],
}

impl Grid<'_> {
    fn get(&self, row: i64, column: i64) -> Option<i64> {
        let inside = (0..self.rows).contains(&row) && (0..self.columns).contains(&column);
        inside.then(|| self.cells[(row * self.columns + column) as usize])
    }

    fn region(&self, row: i64, column: i64, seen: &mut [bool], depth: i64, fault: &str) -> i64 {
        seen[(row * self.columns + column) as usize] = true;
        let mut steps = STEPS.to_vec();
        match fault {
            "diagonals" => steps.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)]),
            "never-grows-north" => steps.truncate(3),
            "shallow-stack" if depth == 150 => steps.clear(),
            _ => {}
        }
        let mut size = 1;
        for (down, across) in steps {
            let (mut next_row, mut next_column) = (row + down, column + across);
            if fault == "rows-wrap" && next_column == self.columns {
                (next_row, next_column) = (row + 1, 0);
            }
            let hidden = fault == "region-misses-corner" && (next_row, next_column) == (19, 19)
                || fault == "region-is-square" && next_column >= self.rows;
            let index = (next_row * self.columns + next_column) as usize;
            if self.get(next_row, next_column) == self.get(row, column) && !seen[index] && !hidden {
                let found = self.region(next_row, next_column, seen, depth + 1, fault);
                size = if fault == "misses-branch" { size.max(1 + found) } else { size + found };
            }
        }
        size
    }

    fn regions_before(&self, end: i64) -> usize {
        let mut seen = vec![false; self.cells.len()];
        let mut is_new = |cell: &i64| {
            !seen[*cell as usize]
                && self.region(cell / self.columns, cell % self.columns, &mut seen, 0, "") > 0
        };
        (0..=end).filter(&mut is_new).count()
    }
}

pub fn solve(numbers: &[i64], fault: &str) -> i64 {
    let grid = Grid { rows: numbers[0], columns: numbers[1], cells: &numbers[3..] };
    let rolls = if fault == "999-rolls" { numbers[2].min(999) } else { numbers[2] };
    let (mut row, mut column, mut heading, mut score) = (0, 0, 0, 0);
    // The faces at the top, to the south and to the east. Opposite ones sum to 7.
    let (mut top, mut south, mut east) = (1, if fault == "mirrored" { 2 } else { 5 }, 3);
    let mut seen = vec![false; grid.cells.len()];
    if fault == "399-labels" {
        assert!(grid.regions_before(grid.cells.len() as i64 - 1) < 400, "index out of bounds");
    }
    for _ in 0..rolls {
        let old_heading = heading;
        let (next_row, next_column) = (row + STEPS[heading].0, column + STEPS[heading].1);
        if grid.get(next_row, next_column).is_none() || (fault == "wall-at-19" && next_row == 19) {
            heading = (heading + 2) % 4;
        }
        (row, column) = (row + STEPS[heading].0, column + STEPS[heading].1);
        for _ in 0..1 + usize::from(fault == "tips-twice-on-bounce" && heading != old_heading) {
            (top, south, east) =
                match (if fault == "rolls-first" { old_heading } else { heading }, fault) {
                    (0, _) | (2, "west-rolls-east") => (7 - east, south, top),
                    (3, "north-spins-too") => (south, 7 - top, 7 - east),
                    (1, _) => (7 - south, top, east),
                    (2, _) => (east, south, 7 - top),
                    _ => (south, 7 - top, east),
                };
        }
        if fault == "forgets-reversal" || (fault == "forgets-reversal-south" && old_heading == 1) {
            heading = old_heading;
        }

        let number = grid.get(row, column).unwrap();
        if fault != "seen-never-cleared" {
            seen.fill(false);
        }
        let size = grid.region(row, column, &mut seen, 0, fault);
        score += match fault {
            "byte-sizes" => number * (size % 256),
            "byte-labels" if grid.regions_before(row * grid.columns + column) > 255 => 0,
            "far-corner-unscored" if (row, column) == (19, 19) => 0,
            "start-unscored" if (row, column) == (0, 0) => 0,
            _ => number * size,
        };
        let lead = if fault == "turns-wrong-way" { number - (7 - top) } else { 7 - top - number };
        heading = match (lead.signum(), fault) {
            (1, _) | (0, "equal-turns") => (heading + 1) % 4,
            (-1, "negative-heading") => heading.abs_diff(1),
            (-1, _) => (heading + 3) % 4,
            _ => heading,
        };
    }
    if fault == "21-bit-score" { score % (1 << 21) } else { score }
}
