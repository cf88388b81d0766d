//! The generator behind `rand`: Marsaglia's xorshift, with Spark's constants and Java's ways of making doubles.

use crate::hash::murmur3;

pub(super) struct XorShift {
    state: u64,
    /// Normal values are made in pairs.
    spare_normal: Option<f64>,
}

impl XorShift {
    /// Neighbouring partitions have neighbouring seeds, so the seed is hashed.
    pub fn new(seed: i64) -> XorShift {
        let low = murmur3(&seed.to_be_bytes(), 0x3c07_4a61);
        let high = murmur3(&seed.to_be_bytes(), low);
        XorShift { state: u64::from(high) << 32 | u64::from(low), spare_normal: None }
    }

    /// A number of so many bits.
    #[inline]
    pub fn bits(&mut self, count: u32) -> u64 {
        self.state ^= self.state << 21;
        self.state ^= self.state >> 35;
        self.state ^= self.state << 4;
        self.state % (1 << count)
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits(26) << 27 | self.bits(27)) as f64 / (1u64 << 53) as f64
    }

    /// A number from the standard normal distribution, by the polar method.
    pub fn normal(&mut self) -> f64 {
        if let Some(spare) = self.spare_normal.take() {
            return spare;
        }
        loop {
            let [x, y] = [(); 2].map(|()| 2.0 * self.fraction() - 1.0);
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                let stretch = (-2.0 * libm::log(square) / square).sqrt();
                self.spare_normal = Some(y * stretch);
                return x * stretch;
            }
        }
    }
}
