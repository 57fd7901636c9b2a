//! The hand-made evaluation's formula. The example `tune` compiles this file too, and searches for
//! better weights, so it uses nothing else of the crate.

/// Every term depends on exponents through a power, so weights tuned on small tiles carry over to
/// large ones.
#[derive(Clone, Copy, Debug)]
pub struct Weights(pub [f64; Self::COUNT]);

impl Weights {
    pub const COUNT: usize = 13;

    /// In the order in which [`Formula::new`] names them.
    pub const TUNED: Self =
        Self([260.0, 1300.0, 27.0, 108.0, 2.8, 260.0, 3.28, 1.0, 2.75, 0.5, 18.0, 1.95, 14.0]);
}

/// Any exponent that a board can hold is below this.
const EXPONENTS: usize = 64;

/// The weights, multiplied out for each exponent.
pub struct Formula {
    empty: f64,
    pair: [f64; EXPONENTS],
    mass: [f64; EXPONENTS],
    height: [f64; EXPONENTS],
    roughness: [f64; EXPONENTS],
    inner: [f64; EXPONENTS],
    step: [f64; EXPONENTS],
    loss: f64,
}

impl Formula {
    pub fn new(weights: Weights) -> Self {
        let [empty, pair, pair_growth, mass, mass_power, height, height_power, rest @ ..] =
            weights.0;
        let [roughness, roughness_power, inner, step, step_power, loss] = rest;
        let curve = |factor: f64, power: f64| {
            // Rounding keeps the last bits of `powf`, which differ between systems, out of the moves.
            std::array::from_fn(|exponent| (factor * (exponent as f64).powf(power)).round())
        };
        Self {
            empty,
            pair: curve(pair_growth, 1.0).map(|growth| pair + growth),
            mass: curve(mass, mass_power),
            height: curve(height, height_power),
            roughness: curve(roughness, roughness_power),
            inner: curve(inner, mass_power),
            step: curve(step, step_power),
            loss,
        }
    }

    /// The value of a row or a column of exponents.
    pub fn line(&self, exponents: &[u8]) -> f32 {
        let (mut value, mut climbs) = (0.0, [0.0f64; 2]);
        let (mut previous, mut last_tile) = (0, 0);
        for (place, exponent) in exponents.iter().copied().map(usize::from).enumerate() {
            // How far the line climbs in each direction: one of them is 0 if it slopes one way.
            if place > 0 {
                let rise = self.height[exponent] - self.height[previous];
                climbs[usize::from(rise < 0.0)] += rise.abs();
            }
            previous = exponent;
            if exponent == 0 {
                value += self.empty;
                continue;
            }
            // Two large tiles weigh more than the one that they merge into.
            value -= self.mass[exponent];
            if place > 0 && place + 1 < exponents.len() {
                value -= self.inner[exponent];
            }
            // Tiles that a move would bring together: equal, one step apart, or far apart.
            if last_tile != 0 {
                value += match exponent.abs_diff(last_tile) {
                    0 => self.pair[exponent],
                    1 => self.step[exponent.min(last_tile)],
                    _ => 0.0,
                };
                value -= (self.roughness[exponent] - self.roughness[last_tile]).abs();
            }
            last_tile = exponent;
        }
        (value - climbs[0].min(climbs[1])) as f32
    }

    /// How far below the present board's value a lost game lies. It grows with the largest tile, as
    /// the cost of every other mishap does.
    pub fn loss_penalty(&self, largest_exponent: u8) -> f64 {
        /// Below this, the terms that do not grow with the tiles matter most.
        const LEAST_EXPONENT: u8 = 8;
        // `loss` counts in tenths of the largest tile's height.
        self.loss / 10.0 * self.height[usize::from(largest_exponent.max(LEAST_EXPONENT))]
    }
}
