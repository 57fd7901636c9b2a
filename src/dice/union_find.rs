use super::GridError;
use super::grid::try_collect;

/// Disjoint sets of indices. No parent is greater than its child, so each set's root is its
/// first member, and one pass in order can name every set.
pub(super) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub(super) fn new(count: u32) -> Result<Self, GridError> {
        Ok(Self { parents: try_collect(count as usize, 0..count)? })
    }

    /// Rem's method: climbs from both ends at once, splicing each step toward the lower side. It
    /// takes amortised logarithmic time at worst, and needs no ranks.
    #[inline]
    pub(super) fn join(&mut self, mut high: u32, mut low: u32) {
        let (mut above_high, mut above_low) =
            (self.parents[high as usize], self.parents[low as usize]);
        while above_high != above_low {
            if above_high < above_low {
                (high, low, above_high, above_low) = (low, high, above_low, above_high);
            }
            self.parents[high as usize] = above_low;
            if high == above_high {
                return;
            }
            high = above_high;
            above_high = self.parents[high as usize];
        }
    }

    /// The number of sets.
    pub(super) fn count(&self) -> usize {
        self.parents.iter().zip(0..).map(|(&parent, index)| u32::from(parent == index)).sum::<u32>()
            as usize
    }

    /// Each member's set, numbered from 0 in order of first member. Reuses the parents' memory.
    pub(super) fn into_labels(self) -> Vec<u32> {
        let mut labels = self.parents;
        let mut next = 0;
        for index in 0..labels.len() {
            // A root reads back the new label written here, which spares a branch.
            let parent = std::mem::replace(&mut labels[index], next) as usize;
            labels[index] = labels[parent];
            next += u32::from(parent == index);
        }
        labels
    }
}
