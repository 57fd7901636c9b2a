//! Where random numbers come from.

/// A source of random numbers: any generator of [`rand_core`] 0.10, or any other in a
/// [`RandomFn`]. Each spawn and each choice of a move takes one `u64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a generator of rand 0.10",
    note = "for rand 0.8, rand 0.9 or any other, pass `&mut slideroll::RandomFn(|| rng.next_u64())`"
)]
pub trait Random {
    /// 64 uniformly random bits.
    fn random_word(&mut self) -> u64;
}

#[diagnostic::do_not_recommend]
impl<R: rand_core::Rng + ?Sized> Random for R {
    #[inline(always)]
    fn random_word(&mut self) -> u64 {
        self.next_u64()
    }
}

/// Any generator, as a function that gives uniformly random `u64`s.
///
/// ```
/// use slideroll::RandomFn;
/// use slideroll::tiles::{SmallBoard, SpawnOdds, TileBoard};
///
/// // With rand 0.8 or 0.9, this is `RandomFn(|| rng.next_u64())`.
/// let mut state = 1u64;
/// let mut rng = RandomFn(|| {
///     state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
///     state
/// });
/// let board = SmallBoard::<4, 4>::new().spawn(SpawnOdds::default(), &mut rng).unwrap();
/// assert_eq!(board.empty_count(), 15);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RandomFn<F: FnMut() -> u64>(pub F);

impl<F: FnMut() -> u64> Random for RandomFn<F> {
    #[inline(always)]
    fn random_word(&mut self) -> u64 {
        self.0()
    }
}
