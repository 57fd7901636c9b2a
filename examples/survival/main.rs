//! Learns the weights of the built-in evaluation for 4x4: `survival FILE SEED ENDGAMES`. The last is a
//! folder for the endgame tables, which are built if need be.
//!
//! ```text
//! starts     the boards that episodes start from
//! shaping    a hand-made risk of untidy boards, which shows the way at first
//! learner    one thread's episodes, and the update
//! ```

#[path = "../../src/tiles/survival/features.rs"]
mod features;
mod learner;
mod shaping;
#[path = "../../src/tiles/survival/stage.rs"]
#[expect(dead_code, reason = "only the search reads all of a reply")]
mod stage;
mod starts;
#[path = "../../src/tiles/survival/weights.rs"]
#[expect(dead_code, reason = "only the library reads the file")]
mod weights;

use std::error::Error;
use std::sync::atomic::AtomicU64;

use rayon::prelude::*;
use slideroll::support::buffer::{Buffer, load, store};
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{self, Endgames};

use self::features::SLOTS;
use self::learner::{Learner, MOVES, Slot};
use self::stage::CLASSES;
use self::weights::{FILE_BYTES, SLOTS_PER_BUCKET, UNIT};

/// After these moves, most episodes start from boards of the tables' games.
const MOVES_ALONE: u64 = 330_000_000;
/// What is then kept of the sums of temporal coherence, so that settled weights can move again.
const KEPT_COHERENCE: f32 = 0.1;

/// The four slots whose weights have most effect, as a bucket of the file.
fn bucket(slots: &[Slot]) -> [u8; 8] {
    let units = |slot: &Slot| (load(&slot[0]) / UNIT).round() as i8;
    // The sizes of a slot's errors add up to how often it was met, in boards that matter.
    let effect = |slot: &Slot| f32::from(units(slot)).powi(2) * load(&slot[2]);
    let mut ranked: Vec<_> =
        (0..).zip(slots).map(|(tag, slot)| (effect(slot), tag, slot)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    std::array::from_fn(
        |byte| if byte < 4 { ranked[byte].1 } else { units(ranked[byte - 4].2) as u8 },
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [path, seed, folder] = &words[..] else {
        return Err("usage: survival FILE SEED ENDGAMES".into());
    };
    let announce = |bytes| println!("building {} MB of tables", bytes / 1_000_000);
    let (seed, mut buffer) = (seed.parse()?, Buffer::new(3 * SLOTS)?);
    let endgames = Endgames::open_or_build(folder, TableBuilder::new(), announce)?;
    let table_boards = starts::of_table_games(endgames, seed)?;

    let (slots, made): (&[Slot], _) = (buffer.shared().as_chunks().0, AtomicU64::new(0));
    let threads = 0..rayon::current_num_threads();
    let mut learners: Vec<_> = threads.map(|thread| Learner::new(slots, seed, thread)).collect();
    learners.par_iter_mut().for_each(|learner| learner.run(&made, MOVES_ALONE, &[]));
    slots.iter().flat_map(|slot| &slot[1..]).for_each(|sum| store(sum, KEPT_COHERENCE * load(sum)));
    learners.par_iter_mut().for_each(|learner| learner.run(&made, MOVES, &table_boards));

    let mean = |class: usize| {
        learners.iter().map(|one| one.tidy_risks[class]).sum::<f32>() / learners.len() as f32
    };
    let mut file: Vec<u8> = (0..CLASSES).flat_map(|class| mean(class).to_le_bytes()).collect();
    file.par_extend(slots.par_chunks(SLOTS_PER_BUCKET).flat_map_iter(bucket));
    assert_eq!(file.len(), FILE_BYTES);
    Ok(std::fs::write(path, file)?)
}
