//! The hash behind scenario ids and the dice behind seeds. Users store what comes of them, so both are
//! spelled out here, where no new release of a dependency can change them.

use num_bigint::BigUint;

/// 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Fnv(pub u64);

impl Fnv {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self
    }

    /// Each text with a zero byte after it, so that `ab, c` and `a, bc` differ.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
        texts.into_iter().fold(Self::EMPTY, |hash, text| hash.bytes(text.as_bytes()).bytes(&[0])).0
    }
}

/// SplitMix64.
pub(crate) struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A number that orders ids without bias, and differently for each seed.
    pub fn lot(id: u64, seed: u64) -> u64 {
        Self(id ^ Self(seed).roll()).roll()
    }

    /// A number below `bound`. The 64 spare bits put the remainder's bias below 2^-64.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let words = bound.bits() / 64 + 2;
        BigUint::from_bytes_le(&Vec::from_iter((0..words).flat_map(|_| self.roll().to_le_bytes()))) % bound
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_give_their_published_values() {
        assert_eq!(Fnv::EMPTY.bytes(b"foobar").0, 0x8594_4171_f739_67e8);
        assert_eq!(Dice(0).roll(), 0xe220_a839_7b1d_cdaf);
    }
}
