//! Contest-style solutions of both puzzles, with one fault switched on by name:
//! `faulty_solution tiles|dice FAULT`. They use nothing from the crate. Any other name is no fault.

mod dice;
mod tiles;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let solve = if arguments[1] == "tiles" { tiles::solve } else { dice::solve };
    println!("{}", solve(&numbers, &arguments[2]));
}
