//! Networks that users have saved must open in every later release, so the files in `networks` never change.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rand::RngExt;
use slideroll::Direction;
use slideroll::tiles::network::{Network, NetworkError, Trainer};
use slideroll::tiles::tablebase::TableBuilder;
use slideroll::tiles::{Board, HintError, Limits, Meaning, Player, SpawnOdds, Stop, TileBoard};

use crate::network_values::{assert_values_agree, naive_value};
use crate::random::seeded;
use crate::tablebase::{board, formation};

const PINNED: &str = "tests/library/networks/small-1.safetensors";

fn network(rows: usize, columns: usize, tuples: &str) -> Network {
    Network::with_tuples(rows, columns, &Network::parse_tuples(tuples, columns).unwrap()).unwrap()
}

fn all_weights(network: &Network) -> Vec<f32> {
    (0..).map_while(|tuple| network.weights(tuple)).flatten().copied().collect()
}

#[test]
fn values_agree_with_the_reference_on_random_networks() {
    for seed in 0..300 {
        let mut rng = seeded(seed);
        assert_values_agree(&mut |end| rng.random_range(0..end));
    }
}

#[test]
fn every_method_learns_and_an_optimistic_one_comes_near_the_exact_value() {
    let exact = TableBuilder::new().build(&formation("2x3", 0)).unwrap().start_value().unwrap();
    let train = |trainer: &mut Trainer, least_share: f64| {
        let mut network = network(2, 3, "01234 01235");
        let training = trainer.games(12_000).train(&mut network).unwrap();
        assert_eq!((training.last.games, training.stopped), (12_000, None));
        assert!((least_share..1.05).contains(&(training.last.mean_score / exact)), "{training:?}");
        (network, training.last.mean_score)
    };
    // Random play scores a fifth of it, and without optimism a learner keeps to the first good plan that it finds.
    train(&mut Trainer::new(), 0.6);
    train(Trainer::new().threads(2), 0.35);
    train(Trainer::new().coherence(false).lambda(0.0), 0.33);
    let (mut network, mean) = train(Trainer::new().optimistic_start(600.0), 0.9);
    let value = network.value(&board("2 . . / 2 . .")).unwrap();
    assert!((f64::from(value) / exact - 1.0).abs() < 0.1, "{value}");
    // Going on does not undo that.
    assert!(Trainer::new().games(500).train(&mut network).unwrap().last.mean_score > 0.9 * mean);
}

#[test]
fn a_seed_gives_the_same_network_and_the_small_tuples_reach_the_large() {
    let trained = |seed| {
        let mut network = network(3, 3, "0123 0124");
        Trainer::new().games(200).seed(seed).train(&mut network).unwrap();
        all_weights(&network)
    };
    assert!(trained(1) == trained(1) && trained(1) != trained(2));

    // Both learn the small tuples from the same games.
    let (mut large, mut small) =
        (Network::new(4, 4).unwrap(), network(4, 4, "0124 4568 0145 4589"));
    assert_eq!(large.tuples(), Network::parse_tuples("012345 456789 012456 45689a", 4).unwrap());
    for network in [&mut large, &mut small] {
        Trainer::new().games(30).train(network).unwrap();
    }
    let board = board("64 32 8 2 / 4 8 2 . / 2 4 . . / . . . 2");
    assert!(naive_value(&small, &board) > 100.0);
    assert_eq!(naive_value(&large, &board), naive_value(&small, &board));
}

#[test]
fn a_training_starts_from_its_boards_and_obeys_its_limits() {
    let (mut network, mut trainer) = (network(2, 2, "0123"), Trainer::new());
    // No tile is too large, and a game that is over at once is still a game.
    trainer.start_boards(vec![board("131072 131072 / 8 16"), board("2 4 / 4 2")]);
    let last = trainer.games(100).train(&mut network).unwrap().last;
    assert!(
        matches!(last.reached[..], [(4, 1.0), (262_144, share)] if (0.3..0.7).contains(&share)),
        "{last:?}"
    );
    assert!(matches!(
        trainer.start_boards(vec![board("2 2")]).train(&mut network),
        Err(NetworkError::OtherShape { .. })
    ));
    assert!(matches!(
        Trainer::new().lambda(f32::NAN).train(&mut network),
        Err(NetworkError::Setting(_))
    ));

    let mut limits = Limits::default();
    limits.nodes = Some(5000);
    let over = vec![board("2 4 / 4 2")];
    let training =
        Trainer::new().limits(limits.clone()).start_boards(over).train(&mut network).unwrap();
    assert_eq!(training.stopped, Some(Stop::NodeLimit));
    limits.memory = Some(1000);
    assert!(matches!(
        Trainer::new().limits(limits).train(&mut network),
        Err(NetworkError::OutOfMemory(_))
    ));

    let (flag, reports) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let mut trainer = Trainer::new();
    trainer.threads(2).cancel_flag(flag.clone()).on_progress(50, {
        let reports = reports.clone();
        move |report| {
            reports.lock().unwrap().push(report.games);
            flag.store(true, Relaxed);
        }
    });
    assert_eq!(trainer.train(&mut network).unwrap().stopped, Some(Stop::Cancelled));
    assert_eq!(reports.lock().unwrap()[0], 50);
}

#[test]
fn a_player_adds_the_reward_to_the_value() {
    let (network, board) = (Arc::new(Network::open(PINNED).unwrap()), board("8 8 2 / . 4 2"));
    let mut player = Player::new();
    let hint = player.network(network.clone()).depth(0).best_move(&board).unwrap();
    assert_eq!(hint.meaning, Meaning::Score);
    for (direction, slide) in Direction::ALL.into_iter().zip(board.slides().unwrap()) {
        let expected = slide.reward as f64 + naive_value(&network, &slide.board);
        assert!((hint.value(direction).unwrap() - expected).abs() < 1e-3);
    }
    let by_default = player.depth(1).best_move(&board).unwrap();
    assert_eq!(by_default, player.odds(network.odds()).best_move(&board).unwrap());
    assert_ne!(by_default, player.odds(SpawnOdds::default()).best_move(&board).unwrap());
    assert!(matches!(player.best_move(&Board::new(3, 2).unwrap()), Err(HintError::Network(_))));
}

#[test]
fn the_network_of_format_1_opens_whole() {
    let (pinned, file) = (Network::open(PINNED).unwrap(), tempfile::NamedTempFile::new().unwrap());
    assert_eq!(
        (pinned.rows(), pinned.columns(), pinned.tuples()),
        (2, 3, network(2, 3, "01 4").tuples())
    );
    assert_eq!(pinned.odds(), SpawnOdds::from_weights(&[(2, 3.0), (4, 1.0)]).unwrap());
    assert_eq!(pinned.weights(0).unwrap()[0x21], 1.6631912);
    pinned.save(&file).unwrap();
    assert_eq!(fs::read(&file).unwrap(), fs::read(PINNED).unwrap());
}

#[test]
fn both_formats_keep_every_weight_and_refuse_what_they_cannot_honour() {
    let (folder, mut own) = (tempfile::tempdir().unwrap(), network(4, 4, "50 1"));
    Trainer::new().games(5).train(&mut own).unwrap();
    let open = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        Network::open(folder.path().join(name))
    };
    let [ours, theirs] = ["net", "net.w"].map(|name| {
        own.save(folder.path().join(name)).unwrap();
        let bytes = fs::read(folder.path().join(name)).unwrap();
        let again = open(name, &bytes).unwrap();
        assert_eq!((again.tuples(), all_weights(&again)), (own.tuples(), all_weights(&own)));
        (0..bytes.len()).for_each(|end| {
            assert!(matches!(open(name, &bytes[..end]), Err(NetworkError::CutShort)), "{end}")
        });
        assert!(matches!(
            open(name, &[&bytes[..], &[0]].concat()),
            Err(NetworkError::NotANetwork(_))
        ));
        bytes
    });
    assert_eq!(
        theirs[..24],
        [0, 2, 0, 0, 0, 4, 0x50, 0, 0, 0, 2, 0, 0, 0, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    );
    for (place, byte, cause) in
        [(9, 1, "stages"), (13, b'm', "no tuple"), (23, 1, "cut short"), (0, 1, "TDL2048's format")]
    {
        let mut changed = theirs.clone();
        changed[place] = byte;
        assert!(open("net.w", &changed).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let with = |old: &[u8], new: &[u8]| {
        let place = ours.windows(old.len()).position(|bytes| bytes == old).unwrap();
        open("net", &[&ours[..place], new, &ours[place + new.len()..]].concat())
            .unwrap_err()
            .to_string()
    };
    assert!(with(b"\"version\":\"1", b"\"version\":\"2").contains("later slideroll"));
    assert!(with(b"bits\":\"[4", b"bits\":\"[8").contains("a weight for each index"));
    assert!(with(b"shape\":\"[4", b"shape\":\"[1").contains("off the board"));
    let not_finite = [&ours[..ours.len() - 4], &f32::NAN.to_le_bytes()].concat();
    assert!(open("net", &not_finite).unwrap_err().to_string().contains("not finite"));
    assert!(open("net", &theirs).is_err() && open("net.w", &ours).is_err());
}
