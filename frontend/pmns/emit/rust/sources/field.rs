//! The field types. Each item is there if the crate `has` the C functions that it calls: see build.rs.
//!
//! SAFETY, for the whole file: each pointer comes from a reference to a value of the type that the C
//! function takes, an element is written only by those functions, and an output may alias an input.

use core::fmt;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

use crate::layout::{FE8_WORDS, FE_WORDS};
use crate::{ffi, BYTES, ONE_AT};

/// An element of the field. Its layout is private to this crate and this CPU: store `to_bytes` instead.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fe([u64; FE_WORDS]);

/// Eight elements, on which each operation works side by side.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fe8([u64; FE8_WORDS]);

/// Bit i of a C result, for each lane i.
pub(crate) fn lanes(mask: i32) -> [Choice; 8] {
    core::array::from_fn(|lane| Choice::from((mask >> lane) as u8 & 1))
}

fn is_nonzero(result: i32) -> Choice {
    !result.ct_eq(&0)
}

impl Fe {
    /// Space for a result. It need not be an element until a C function writes it.
    pub(crate) const BLANK: Self = Self([0; FE_WORDS]);

    /// Reads the canonical big-endian encoding, and no other.
    #[cfg(has = "from_bytes")]
    pub fn from_bytes(bytes: &[u8; BYTES]) -> CtOption<Self> {
        let mut r = Self::BLANK;
        let refused = unsafe { ffi::c_from_bytes(&mut r, bytes.as_ptr()) };
        CtOption::new(r, !is_nonzero(refused))
    }

    /// The canonical big-endian encoding.
    #[cfg(has = "to_bytes")]
    pub fn to_bytes(&self) -> [u8; BYTES] {
        let mut bytes = [0; BYTES];
        unsafe { ffi::c_to_bytes(bytes.as_mut_ptr(), self) };
        bytes
    }

    #[cfg(has = "from_bytes")]
    fn of_bit(bit: u8) -> Self {
        let (mut r, mut bytes) = (Self::BLANK, [0; BYTES]);
        bytes[ONE_AT] = bit;
        unsafe { ffi::c_from_bytes(&mut r, bytes.as_ptr()) };
        r
    }

    /// Whether this is 0.
    #[cfg(has = "is_zero")]
    pub fn is_zero(&self) -> Choice {
        is_nonzero(unsafe { ffi::c_is_zero(self) })
    }

    /// The inverse, unless this is 0.
    #[cfg(all(has = "inv", has = "is_zero"))]
    pub fn invert(&self) -> CtOption<Self> {
        CtOption::new(self.invert_or_zero(), !self.is_zero())
    }

    /// One of the square roots, if there is any.
    #[cfg(has = "sqrt")]
    pub fn sqrt(&self) -> CtOption<Self> {
        let mut r = Self::BLANK;
        let refused = unsafe { ffi::c_sqrt(&mut r, self) };
        CtOption::new(r, !is_nonzero(refused))
    }

    /// This to a secret big-endian exponent, whose length is public. 0^0 is 1.
    #[cfg(has = "pow")]
    pub fn pow(&self, exponent: &[u8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_pow(&mut r, self, exponent.as_ptr(), exponent.len()) };
        r
    }
}

impl Fe8 {
    pub(crate) const BLANK: Self = Self([0; FE8_WORDS]);

    /// Also which lanes had a canonical encoding. The others are 0.
    #[cfg(has = "x8_from_bytes")]
    pub fn from_bytes(bytes: &[[u8; BYTES]; 8]) -> (Self, [Choice; 8]) {
        let mut r = Self::BLANK;
        let refused = unsafe { ffi::c_x8_from_bytes(&mut r, bytes.as_ptr().cast()) };
        (r, lanes(!refused))
    }

    /// The canonical big-endian encodings.
    #[cfg(has = "x8_to_bytes")]
    pub fn to_bytes(&self) -> [[u8; BYTES]; 8] {
        let mut bytes = [[0; BYTES]; 8];
        unsafe { ffi::c_x8_to_bytes(bytes.as_mut_ptr().cast(), self) };
        bytes
    }

    #[cfg(has = "x8_from_bytes")]
    fn of_bit(bit: u8) -> Self {
        let mut bytes = [0; BYTES];
        bytes[ONE_AT] = bit;
        Self::from_bytes(&[bytes; 8]).0
    }

    /// Which lanes are 0.
    #[cfg(has = "x8_is_zero")]
    pub fn is_zero(&self) -> [Choice; 8] {
        lanes(unsafe { ffi::c_x8_is_zero(self) })
    }

    /// Which lanes are equal.
    #[cfg(has = "x8_equal")]
    pub fn lanes_eq(&self, other: &Self) -> [Choice; 8] {
        lanes(unsafe { ffi::c_x8_equal(self, other) })
    }

    /// The lanes of `b` where `take_b` is set, and elsewhere those of `a`.
    #[cfg(has = "x8_select")]
    pub fn select_lanes(a: &Self, b: &Self, take_b: [Choice; 8]) -> Self {
        let mask = (0..8).fold(0, |mask, i| mask | i32::from(take_b[i].unwrap_u8()) << i);
        let mut r = Self::BLANK;
        unsafe { ffi::c_x8_select(&mut r, a, b, mask) };
        r
    }

    /// Square roots, and which lanes have one. The others are 0.
    #[cfg(has = "x8_sqrt")]
    pub fn sqrt(&self) -> (Self, [Choice; 8]) {
        let mut r = Self::BLANK;
        let refused = unsafe { ffi::c_x8_sqrt(&mut r, self) };
        (r, lanes(!refused))
    }

    /// Each lane to its own secret big-endian exponent.
    #[cfg(has = "x8_pow")]
    pub fn pow<const N: usize>(&self, exponents: &[[u8; N]; 8]) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_x8_pow(&mut r, self, exponents.as_ptr().cast(), N) };
        r
    }
}

#[cfg(all(has = "add", has = "select"))]
impl From<u64> for Fe {
    /// The residue modulo p, in constant time.
    fn from(value: u64) -> Self {
        let (zero, one) = (Self::zero(), Self::one());
        (0..64).rev().fold(zero, |sum, bit| {
            sum.double() + Self::conditional_select(&zero, &one, Choice::from((value >> bit) as u8 & 1))
        })
    }
}

#[cfg(has = "equal")]
impl ConstantTimeEq for Fe {
    fn ct_eq(&self, other: &Self) -> Choice {
        is_nonzero(unsafe { ffi::c_equal(self, other) })
    }
}

#[cfg(has = "x8_equal")]
impl ConstantTimeEq for Fe8 {
    /// Whether all the lanes are equal.
    fn ct_eq(&self, other: &Self) -> Choice {
        (unsafe { ffi::c_x8_equal(self, other) } & 0xff).ct_eq(&0xff)
    }
}

#[cfg(has = "select")]
impl ConditionallySelectable for Fe {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        let mut r = Self::BLANK;
        unsafe { ffi::c_select(&mut r, a, b, choice.unwrap_u8().into()) };
        r
    }
}

#[cfg(has = "x8_select")]
impl ConditionallySelectable for Fe8 {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self::select_lanes(a, b, [choice; 8])
    }
}

struct Hex([u8; BYTES]);

impl fmt::Debug for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("0x")?;
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

#[cfg(has = "to_bytes")]
impl fmt::Debug for Fe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Hex(self.to_bytes()).fmt(f)
    }
}

#[cfg(has = "x8_to_bytes")]
impl fmt::Debug for Fe8 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_bytes().map(Hex).fmt(f)
    }
}

/// An operator, on any mix of values and references.
macro_rules! operator {
    ($type:ident, $Trait:ident::$method:ident, $Assign:ident::$assign:ident, $function:ident) => {
        operator!(@binary $type, $Trait::$method, $function, $type, $type);
        operator!(@binary $type, $Trait::$method, $function, $type, &$type);
        operator!(@binary $type, $Trait::$method, $function, &$type, $type);
        operator!(@binary $type, $Trait::$method, $function, &$type, &$type);
        operator!(@assign $type, $Assign::$assign, $function, $type);
        operator!(@assign $type, $Assign::$assign, $function, &$type);
    };
    (@binary $type:ident, $Trait:ident::$method:ident, $function:ident, $left:ty, $right:ty) => {
        impl $Trait<$right> for $left {
            type Output = $type;

            #[inline]
            fn $method(self, other: $right) -> $type {
                let mut r = $type::BLANK;
                unsafe { ffi::$function(&mut r, self.pointer(), other.pointer()) };
                r
            }
        }
    };
    (@assign $type:ident, $Assign:ident::$assign:ident, $function:ident, $right:ty) => {
        impl $Assign<$right> for $type {
            #[inline]
            fn $assign(&mut self, other: $right) {
                let this: *mut Self = self;
                unsafe { ffi::$function(this, this, other.pointer()) };
            }
        }
    };
}

macro_rules! fold {
    ($type:ident, $Trait:ident::$method:ident, $start:ident, $step:path) => {
        impl $Trait for $type {
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self::$start(), $step)
            }
        }

        impl<'a> $Trait<&'a $type> for $type {
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                items.fold(Self::$start(), $step)
            }
        }
    };
}

macro_rules! arithmetic {
    (
        $type:ident: $read:literal, $equal:literal,
        $has_add:literal $add:ident, $has_sub:literal $sub:ident, $has_mul:literal $mul:ident,
        $has_neg:literal $neg:ident, $has_sqr:literal $sqr:ident, $has_inv:literal $inv:ident,
        $has_all:literal $all:ident
    ) => {
        impl $type {
            #[inline]
            fn pointer(&self) -> *const Self {
                self
            }

            #[inline]
            pub(crate) fn apply(&self, function: unsafe extern "C" fn(*mut Self, *const Self)) -> Self {
                let mut r = Self::BLANK;
                unsafe { function(&mut r, self) };
                r
            }

            /// 0.
            #[cfg(has = $read)]
            pub fn zero() -> Self {
                Self::of_bit(0)
            }

            /// 1.
            #[cfg(has = $read)]
            pub fn one() -> Self {
                Self::of_bit(1)
            }

            /// Twice this.
            #[inline]
            #[cfg(has = $has_add)]
            pub fn double(&self) -> Self {
                self + self
            }

            /// This times itself, which may be cheaper than `*`.
            #[inline]
            #[cfg(has = $has_sqr)]
            pub fn square(&self) -> Self {
                self.apply(ffi::$sqr)
            }

            /// The inverse, with 1/0 = 0.
            #[cfg(has = $has_inv)]
            pub fn invert_or_zero(&self) -> Self {
                self.apply(ffi::$inv)
            }

            /// Inverts all the elements, with shared inversions. Zeros stay zero.
            #[cfg(has = $has_all)]
            pub fn batch_invert(elements: &mut [Self]) {
                let (start, count) = (elements.as_mut_ptr(), elements.len());
                unsafe { ffi::$all(start, start, count) };
            }
        }

        #[cfg(has = $has_add)]
        operator!($type, Add::add, AddAssign::add_assign, $add);
        #[cfg(has = $has_sub)]
        operator!($type, Sub::sub, SubAssign::sub_assign, $sub);
        #[cfg(has = $has_mul)]
        operator!($type, Mul::mul, MulAssign::mul_assign, $mul);
        #[cfg(has = $has_add)]
        fold!($type, Sum::sum, zero, Add::add);
        #[cfg(has = $has_mul)]
        fold!($type, Product::product, one, Mul::mul);

        #[cfg(has = $has_neg)]
        impl Neg for $type {
            type Output = $type;

            #[inline]
            fn neg(self) -> $type {
                self.apply(ffi::$neg)
            }
        }

        #[cfg(has = $has_neg)]
        impl Neg for &$type {
            type Output = $type;

            #[inline]
            fn neg(self) -> $type {
                self.apply(ffi::$neg)
            }
        }

        #[cfg(has = $read)]
        impl Default for $type {
            fn default() -> Self {
                Self::zero()
            }
        }

        #[cfg(has = $equal)]
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.ct_eq(other).into()
            }
        }

        #[cfg(has = $equal)]
        impl Eq for $type {}
    };
}

arithmetic!(
    Fe: "from_bytes", "equal",
    "add" c_add, "sub" c_sub, "mul" c_mul, "neg" c_neg, "sqr" c_sqr, "inv" c_inv, "batch_inv" c_batch_inv
);
arithmetic!(
    Fe8: "x8_from_bytes", "x8_equal",
    "x8_add" c_x8_add, "x8_sub" c_x8_sub, "x8_mul" c_x8_mul, "x8_neg" c_x8_neg, "x8_sqr" c_x8_sqr,
    "x8_inv" c_x8_inv, "x8_batch_inv" c_x8_batch_inv
);
