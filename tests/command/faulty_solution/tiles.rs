use std::collections::HashSet;

type Board = Vec<Vec<i64>>;

// Directions in the order up, down, left, right.
const UP: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;

pub fn solve(numbers: &[i64], fault: &str) -> i64 {
    let n = numbers[0] as usize;
    let mut board: Board = numbers[1..].chunks(n).map(<[i64]>::to_vec).collect();
    match fault {
        "array-of-19" => assert!(n < 20, "index out of bounds"),
        "one-cell-is-special" if n == 1 => return 0,
        "last-cell-unread" if n > 10 => board[n - 1][n - 1] = 0,
        "1024-unread" => board.iter_mut().flatten().for_each(|tile| *tile %= 1024),
        _ => {}
    }
    let best = match fault {
        "greedy" => {
            for _ in 0..5 {
                let options = (0..4).rev().map(|direction| slide(&board, direction, fault));
                board = options
                    .max_by_key(|after| after.concat().iter().filter(|&&tile| tile == 0).count())
                    .unwrap();
            }
            largest(&board, fault)
        }
        "not-restored" => search_in_place(&mut board, 5),
        "no-moves" => search(&board, 0, &[], fault),
        "four-moves" => search(&board, 4, &[], fault),
        "six-moves" => search(&board, 6, &[], fault),
        "seven-moves" => search(&board, 7, &[], fault),
        "visited-ignores-depth" => search_unvisited(&board, 5, &mut HashSet::new()),
        "flags-never-cleared" => search_with_flags(&board, &vec![vec![0; n]; n], 5),
        _ => search(&board, 5, &[], fault),
    };
    if fault == "short-answer" { (best as i16).into() } else { best }
}

pub fn can_move(numbers: &[i64]) -> bool {
    let board: Board = numbers[1..].chunks(numbers[0] as usize).map(<[i64]>::to_vec).collect();
    (0..4).any(|direction| slide(&board, direction, "") != board)
}

fn largest(board: &Board, fault: &str) -> i64 {
    if fault == "maximum-of-maximum" {
        return *board.iter().max().unwrap().iter().max().unwrap();
    }
    let n = board.len();
    let seen = |row: usize, column: usize| match fault {
        "maximum-on-border" => [row, column].iter().any(|&index| index == 0 || index == n - 1),
        "maximum-in-first-row" => row == 0,
        _ => true,
    };
    (0..n * n)
        .filter(|cell| seen(cell / n, cell % n))
        .map(|cell| board[cell / n][cell % n])
        .max()
        .unwrap()
}

fn search_in_place(board: &mut Board, moves: u32) -> i64 {
    if moves > 0 {
        for direction in 0..4 {
            *board = slide(board, direction, "");
            search_in_place(board, moves - 1);
        }
    }
    largest(board, "")
}

fn search_unvisited(board: &Board, moves: u32, visited: &mut HashSet<Board>) -> i64 {
    let mut best = largest(board, "");
    if visited.insert(board.clone()) && moves > 0 {
        for direction in 0..4 {
            best = best.max(search_unvisited(&slide(board, direction, ""), moves - 1, visited));
        }
    }
    best
}

/// A cell that has been merged into never takes another merge.
fn search_with_flags(board: &Board, flags: &Board, moves: u32) -> i64 {
    let (n, mut best) = (board.len(), largest(board, ""));
    for direction in (0..4).filter(|_| moves > 0) {
        let (mut after, mut flags) = (vec![vec![0; n]; n], flags.clone());
        for line in 0..n {
            let mut filled = 0;
            for step in 0..n {
                let (row, column) = place(n, direction, line, step);
                let tile = board[row][column];
                let (row, column) = place(n, direction, line, filled.max(1) - 1);
                if tile != 0 && after[row][column] == tile && flags[row][column] == 0 {
                    (after[row][column], flags[row][column]) = (2 * tile, 1);
                } else if tile != 0 {
                    let (row, column) = place(n, direction, line, filled);
                    (after[row][column], filled) = (tile, filled + 1);
                }
            }
        }
        best = best.max(search_with_flags(&after, &flags, moves - 1));
    }
    best
}

fn place(n: usize, direction: usize, line: usize, step: usize) -> (usize, usize) {
    [(step, line), (n - 1 - step, line), (line, step), (line, n - 1 - step)][direction]
}

fn search(board: &Board, moves: i64, played: &[usize], fault: &str) -> i64 {
    if moves == 0 {
        return largest(board, fault);
    }
    let mut best = if fault == "stuck" { 0 } else { largest(board, fault) };
    let tile_count = |board: &Board| board.concat().iter().filter(|&&tile| tile != 0).count();
    for direction in 0..4 {
        let after = slide(board, direction, fault);
        let skip = match fault {
            "stuck" => after == *board,
            "never-repeats" => played.last() == Some(&direction),
            "never-reverses" => played.last() == Some(&(direction ^ 1)),
            "never-thrice" => played.ends_with(&[direction; 2]),
            "never-returns" => {
                played.len() >= 2
                    && played[played.len() - 2] == direction
                    && played[played.len() - 1] != direction
            }
            "starts-up-or-left" => played.is_empty() && direction % 2 == 1,
            "must-merge" => tile_count(&after) == tile_count(board),
            "must-grow-late" => moves <= 2 && largest(&after, fault) == largest(board, fault),
            "loses-one-opening" => played == [RIGHT, DOWN] && direction == LEFT,
            "bound-too-tight" => largest(board, fault) << (moves - 1) <= best && moves > 1,
            _ => false,
        };
        if !skip {
            best = best.max(search(&after, moves - 1, &[played, &[direction]].concat(), fault));
        }
    }
    best
}

fn slide(board: &Board, direction: usize, fault: &str) -> Board {
    let n = board.len();
    if fault == "rotated-back-only" && direction == DOWN {
        let after = slide(board, LEFT, "");
        return (0..n)
            .map(|row| (0..n).map(|column| after[column][n - 1 - row]).collect())
            .collect();
    }
    let mut after = board.clone();
    let (mut carried, mut cells) = (false, Vec::new());
    for line in 0..n {
        let untouched = match fault {
            "last-line-down" => direction == DOWN && line == n - 1,
            "first-line-right" => direction == RIGHT && line == 0,
            "lines-past-16" => line >= 16,
            "line-12-up" => direction == UP && line == 12,
            "middle-line" => n % 2 == 1 && line == n / 2 && direction == RIGHT && n > 5,
            _ => false,
        };
        if untouched {
            continue;
        }
        let place = |step| place(n, direction, line, step);
        cells.clear();
        cells.extend((0..n).map(place).map(|(row, column)| board[row][column]));
        let far_end = fault == "far-end" || (fault == "far-end-down" && direction == DOWN);
        if far_end {
            cells.reverse();
        }
        if fault != "flag-kept-between-lines" {
            carried = false;
        }
        let mut tiles = merge(&cells, &mut carried, fault);
        if far_end || fault == "reversed" || (fault == "reversed-right" && direction == RIGHT) {
            tiles.reverse();
        }
        for (step, &old) in cells.iter().enumerate() {
            let (row, column) = place(step);
            let stale =
                fault == "last-cell-uncleared" && direction == LEFT && step == n - 1 && n > 3;
            after[row][column] = tiles.get(step).copied().unwrap_or(if stale { old } else { 0 });
        }
    }
    after
}

fn merge(cells: &[i64], just_merged: &mut bool, fault: &str) -> Vec<i64> {
    let mut tiles: Vec<i64> = Vec::with_capacity(cells.len());
    let (mut gap, mut merges) = (0, 0);
    for &tile in cells {
        if tile == 0 {
            gap += 1;
            continue;
        }
        let blocked = match fault {
            "merges-again" => false,
            "gap-blocks" => *just_merged || gap > 0,
            "long-gap-blocks" => *just_merged || gap > 8,
            "one-merge-a-line" => merges > 0,
            "four-merges-a-line" => *just_merged || merges == 4,
            "boxed-integers" => *just_merged || tile > 127,
            "stops-at-2048" => *just_merged || tile == 2048,
            _ => *just_merged,
        };
        if tiles.last() == Some(&tile) && !blocked {
            *tiles.last_mut().unwrap() *= 2;
            (*just_merged, merges) = (true, merges + 1);
        } else {
            *just_merged &= fault == "flag-kept-between-lines" && tiles.is_empty();
            tiles.push(tile);
        }
        gap = 0;
    }
    tiles
}
