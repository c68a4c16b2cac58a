//! Integers modulo the prime p.
//!
//! SAFETY, for the whole file: each C function reads and writes WORDS words through each pointer to an
//! element. It needs its inputs fully reduced, as it leaves its output and as every `Fp` is.

#[cfg(test)]
mod answers;
mod constants;
#[cfg(test)]
mod tests;

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

use crate::words::{self, written};
use constants::{self as c, BYTES, R2, WORDS};

type Words = [u64; WORDS];

const MODULUS: Words = words::parse(c::MODULUS);

/// An integer modulo the prime p, in a form that is the same on every CPU. So it can be a `const`.
///
/// It holds x as x 2^(64 n), fully reduced, in the fewest n words that will do. Sums are inlined, and
/// products are calls into the compiled code.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fp(Words);

impl Fp {
    /// 0.
    pub const ZERO: Self = Self([0; WORDS]);
    /// 1.
    pub const ONE: Self = Self::from_hex("1");
    /// The length of an encoding.
    pub const BYTES: usize = BYTES;
    /// The bits of the modulus.
    pub const BITS: u32 = c::BITS;

    /// A constant, from hex digits with an optional `0x` and underscores. It takes variable time.
    ///
    /// # Panics
    ///
    /// If the text is no number below the modulus. In a `const`, that stops the build.
    pub const fn from_hex(text: &str) -> Self {
        let integer = words::parse(text);
        assert!(words::is_below(&integer, &MODULUS), "the number is not below the modulus");
        Self::from_raw(integer)
    }

    /// A constant: the residue of an integer in little-endian words. It takes variable time.
    pub const fn from_raw(integer: [u64; WORDS]) -> Self {
        Self(words::constant_product(&integer, &R2, &MODULUS))
    }

    /// Reads the canonical big-endian encoding, and no other.
    #[inline]
    pub fn from_bytes(bytes: &[u8; BYTES]) -> CtOption<Self> {
        let mut integer = [0; WORDS];
        for (word, chunk) in integer.iter_mut().zip(bytes.rchunks(8)) {
            let mut padded = [0; 8];
            padded[8 - chunk.len()..].copy_from_slice(chunk);
            *word = u64::from_be_bytes(padded);
        }
        let is_below = words::sub(&integer, &MODULUS).1;
        CtOption::new(Self::encode(words::select(&[0; WORDS], &integer, is_below)), is_below.into())
    }

    /// The residue of a big-endian integer of any length.
    pub fn from_bytes_wide(bytes: &[u8]) -> Self {
        Self(unsafe { written(|r| c::from_bytes_wide(r, bytes.as_ptr(), bytes.len())) }.0)
    }

    /// The canonical big-endian encoding.
    #[inline]
    pub fn to_bytes(&self) -> [u8; BYTES] {
        let mut bytes = [0; BYTES];
        for (word, chunk) in self.decode().iter().zip(bytes.rchunks_mut(8)) {
            chunk.copy_from_slice(&word.to_be_bytes()[8 - chunk.len()..]);
        }
        bytes
    }

    /// The integer must be below the modulus.
    #[inline]
    fn encode(integer: Words) -> Self {
        Self(integer) * Self(R2)
    }

    #[inline]
    fn decode(&self) -> Words {
        unsafe { written(|r| c::decode(r, self.pointer())) }.0
    }

    #[inline(always)]
    fn pointer(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self(c::sums::add_modulo(&self.0, &other.0, &MODULUS))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        Self(c::sums::sub_modulo(&self.0, &other.0, &MODULUS))
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        Self(unsafe { written(|r| c::mul(r, self.pointer(), other.pointer())) }.0)
    }

    /// Whether this is 0.
    #[inline]
    pub fn is_zero(&self) -> Choice {
        self.ct_eq(&Self::ZERO)
    }

    /// Whether the canonical integer is odd.
    #[inline]
    pub fn is_odd(&self) -> Choice {
        Choice::from(self.decode()[0] as u8 & 1)
    }

    /// Twice this.
    #[inline]
    #[must_use]
    pub fn double(&self) -> Self {
        self.plus(self)
    }

    /// This times itself, which may be cheaper than `*`.
    #[inline]
    #[must_use]
    pub fn square(&self) -> Self {
        Self(unsafe { written(|r| c::sqr(r, self.pointer())) }.0)
    }

    /// The inverse, with 1/0 = 0.
    #[must_use]
    pub fn invert_or_zero(&self) -> Self {
        Self(unsafe { written(|r| c::inv(r, self.pointer())) }.0)
    }

    /// The inverse, unless this is 0.
    pub fn invert(&self) -> CtOption<Self> {
        CtOption::new(self.invert_or_zero(), !self.is_zero())
    }

    /// One of the square roots, if there is any.
    pub fn sqrt(&self) -> CtOption<Self> {
        let (root, refused) = unsafe { written(|r| c::sqrt(r, self.pointer())) };
        CtOption::new(Self(root), refused.ct_eq(&0))
    }

    /// This to a secret exponent in little-endian words, whose number is public. 0^0 is 1.
    #[must_use]
    pub fn pow<E: AsRef<[u64]>>(&self, exponent: E) -> Self {
        let (square, mut power) = (self.square(), Self::ONE);
        let cube = square * self;
        for word in exponent.as_ref().iter().rev() {
            for shift in (0..64).step_by(2).rev() {
                let [low, high] = [shift, shift + 1].map(|at| (word >> at) as u8 & 1);
                let lesser = words::select(&Self::ONE.0, &self.0, low);
                let greater = words::select(&square.0, &cube.0, low);
                power = power.square().square() * Self(words::select(&lesser, &greater, high));
            }
        }
        power
    }

    /// The same for a public exponent. The time depends on that alone.
    #[must_use]
    pub fn pow_vartime<E: AsRef<[u64]>>(&self, exponent: E) -> Self {
        let exponent = exponent.as_ref();
        let Some(top) = exponent.iter().rposition(|word| *word != 0) else {
            return Self::ONE;
        };
        let mut power = *self;
        for bit in (0..64 * top + exponent[top].ilog2() as usize).rev() {
            power = power.square();
            if exponent[bit / 64] >> (bit % 64) & 1 == 1 {
                power *= self;
            }
        }
        power
    }
}

impl Default for Fp {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u64> for Fp {
    /// The residue, in constant time.
    #[inline]
    fn from(value: u64) -> Self {
        if WORDS == 1 {
            return Self::from_bytes_wide(&value.to_be_bytes());
        }
        let mut integer = [0; WORDS];
        integer[0] = value;
        Self::encode(integer)
    }
}

impl From<bool> for Fp {
    #[inline]
    fn from(bit: bool) -> Self {
        Self(words::select(&Self::ZERO.0, &Self::ONE.0, bit.into()))
    }
}

impl ConstantTimeEq for Fp {
    #[inline]
    fn ct_eq(&self, other: &Self) -> Choice {
        Choice::from(u8::from(self == other))
    }
}

impl ConditionallySelectable for Fp {
    #[inline]
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self(words::select(&a.0, &b.0, choice.unwrap_u8()))
    }
}

impl PartialEq for Fp {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        words::equal(&self.0, &other.0)
    }
}

impl Eq for Fp {}

impl Hash for Fp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Ord for Fp {
    /// Compares the canonical integers, in variable time.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.decode().iter().rev().cmp(other.decode().iter().rev())
    }
}

impl PartialOrd for Fp {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Fp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("0x")?;
        self.to_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::DefaultIsZeroes for Fp {}

/// An operator, on any mix of values and references.
macro_rules! operator {
    ($Trait:ident::$method:ident, $Assign:ident::$assign:ident, $function:ident) => {
        operator!(@right $Trait::$method, $Assign::$assign, $function, Fp);
        operator!(@right $Trait::$method, $Assign::$assign, $function, &Fp);
    };
    (@right $Trait:ident::$method:ident, $Assign:ident::$assign:ident, $function:ident, $right:ty) => {
        operator!(@both $Trait::$method, $function, Fp, $right);
        operator!(@both $Trait::$method, $function, &Fp, $right);

        impl $Assign<$right> for Fp {
            #[inline(always)]
            fn $assign(&mut self, other: $right) {
                *self = self.$function(&other);
            }
        }
    };
    (@both $Trait:ident::$method:ident, $function:ident, $left:ty, $right:ty) => {
        impl $Trait<$right> for $left {
            type Output = Fp;

            #[inline(always)]
            fn $method(self, other: $right) -> Fp {
                self.$function(&other)
            }
        }
    };
}

operator!(Add::add, AddAssign::add_assign, plus);
operator!(Sub::sub, SubAssign::sub_assign, minus);
operator!(Mul::mul, MulAssign::mul_assign, times);

impl Neg for Fp {
    type Output = Fp;

    #[inline]
    fn neg(self) -> Fp {
        Fp::ZERO.minus(&self)
    }
}

impl Neg for &Fp {
    type Output = Fp;

    #[inline]
    fn neg(self) -> Fp {
        -*self
    }
}

impl<T: core::borrow::Borrow<Fp>> Sum<T> for Fp {
    fn sum<I: Iterator<Item = T>>(items: I) -> Self {
        items.fold(Self::ZERO, |sum, item| sum + item.borrow())
    }
}

impl<T: core::borrow::Borrow<Fp>> Product<T> for Fp {
    fn product<I: Iterator<Item = T>>(items: I) -> Self {
        items.fold(Self::ONE, |product, item| product * item.borrow())
    }
}
