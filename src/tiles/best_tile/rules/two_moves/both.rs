//! The same word of two boards. One loop serves both, so that their work overlaps.

use std::ops;

#[derive(Clone, Copy, Default)]
pub(super) struct Both(pub(super) [u64; 2]);

impl Both {
    #[inline(always)]
    pub(super) fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self([change(self.0[0]), change(self.0[1])])
    }
}

impl ops::Not for Both {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(|word| !word)
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl ops::$operator for Both {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
word_by_word!(Add::add, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
