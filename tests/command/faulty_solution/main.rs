//! Contest-style solutions of both puzzles, with one fault switched on by name:
//! `faulty_solution tiles|dice FAULT [HABIT...]`. They use nothing from the crate. Any other name is
//! no fault. A habit changes how the program reads, prints or ends.

mod dice;
mod tiles;

use std::hash::{BuildHasher, RandomState};
use std::process::Command;
use std::time::{Duration, Instant};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (is_tiles, fault) = (arguments[1] == "tiles", &*arguments[2]);
    let has = |habit: &str| arguments[3..].iter().any(|word| word == habit);
    let value = |habit: &str| arguments[3..].iter().find_map(|word| word.strip_prefix(habit));
    if let Some(address) = value("listener=") {
        return hold_connection(address, has("child"), has("stays"));
    }

    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<i64>().unwrap());
    let mut next = || numbers.next().expect("the input ended early");
    let mut best = 0;
    for case in 1..=if has("count") { next() } else { 1 } {
        let rows = next();
        let columns = if is_tiles || has("codetree") { rows } else { next() };
        let mut header = if is_tiles { vec![rows] } else { vec![rows, columns, next()] };
        header.extend((0..rows * columns).map(|_| next()));
        let answer = if is_tiles { tiles::solve } else { dice::solve }(&header, fault);
        best = if fault == "best-not-reset" { best.max(answer) } else { answer };

        if value("hangs-from=").is_some_and(|side| rows >= side.parse().unwrap())
            || value("hangs-at=").is_some_and(|side| rows == side.parse().unwrap())
        {
            sleep();
        }
        if has("hangs-unless-stuck") && tiles::can_move(&header) {
            sleep();
        }
        if has("varies") && RandomState::new().hash_one(0).is_multiple_of(4) {
            best *= 2;
        }
        assert!(!has("crashes-at-random") || header.iter().sum::<i64>() % 7 != 3);
        if has("spins") {
            let started = Instant::now();
            while started.elapsed() < Duration::from_secs(600) {}
        }
        if has("debugs") {
            println!("n = {rows}\nsearching");
        }
        if has("floods") {
            println!("{}", "1".repeat(3 << 20));
        }
        println!("{}{best}", if has("count") { format!("#{case} ") } else { String::new() });
    }
}

fn sleep() {
    std::thread::sleep(Duration::from_secs(600));
}

/// Starts a child that holds a connection to the test until it is killed.
#[expect(clippy::zombie_processes, reason = "the checker must end it")]
fn hold_connection(address: &str, is_child: bool, stays: bool) {
    if is_child {
        let _connection = std::net::TcpStream::connect(address).unwrap();
        println!("connected");
        return sleep();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(std::env::args().skip(1)).arg("child").stdout(std::process::Stdio::piped());
    let mut child = command.spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    if stays {
        sleep();
    }
}
