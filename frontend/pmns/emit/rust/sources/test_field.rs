//! The field, against answers that FLINT computed. A test calls few functions, for `--only` may leave out any.

use subtle::{Choice, ConditionallyNegatable, ConditionallySelectable, ConstantTimeEq};

use super::answers::*;
use super::*;
use crate::{Fe, Fe8, BYTES};

/// Tests an expression in the elements of A and B, on one lane and on eight.
macro_rules! answers {
    ($name:ident, $one:literal, $eight:literal: |$a:pat_param, $b:pat_param| $value:expr => $answers:expr) => {
        mod $name {
            use super::*;

            #[test]
            #[cfg(has = $one)]
            fn one_lane() {
                for (i, answer) in $answers.into_iter().enumerate() {
                    let ($a, $b) = (element(A[i]), element(B[i]));
                    assert_eq!($value.to_bytes(), hex(answer));
                }
            }

            #[test]
            #[cfg(has = $eight)]
            fn eight_lanes() {
                let ($a, $b) = (eight(A), eight(B));
                assert_eq!($value.to_bytes(), $answers.map(hex));
            }
        }
    };
}

answers!(encodings, "to_bytes", "x8_to_bytes": |a, _| a => A);
answers!(sums, "add", "x8_add": |a, b| a + b => SUM);
answers!(differences, "sub", "x8_sub": |a, b| a - b => DIFFERENCE);
answers!(negatives, "neg", "x8_neg": |a, _| -a => NEGATIVE);
answers!(products, "mul", "x8_mul": |a, b| a * b => PRODUCT);
answers!(squares, "sqr", "x8_sqr": |a, _| a.square() => SQUARE);
answers!(inverses, "inv", "x8_inv": |a, _| a.invert_or_zero() => INVERSE);

#[test]
#[cfg(has = "pow")]
fn powers() {
    for (a, power) in A.map(element).iter().zip(POWER) {
        assert_eq!(a.pow(&EXPONENT).to_bytes(), hex(power));
        assert_eq!(a.pow(&[]).to_bytes(), Fe::one().to_bytes());
    }
}

#[test]
#[cfg(has = "x8_pow")]
fn powers_in_lanes() {
    assert_eq!(eight(A).pow(&[EXPONENT; 8]).to_bytes(), POWER.map(hex));
}

#[test]
#[cfg(has = "sqrt")]
fn roots() {
    for i in 0..8 {
        assert!([hex(A[i]), hex(NEGATIVE[i])].contains(&element(SQUARE[i]).sqrt().unwrap().to_bytes()));
        assert_eq!(bool::from(element(B[i]).sqrt().is_some()), B_IS_SQUARE[i]);
    }
}

#[test]
#[cfg(has = "x8_sqrt")]
fn roots_in_lanes() {
    let roots = eight(SQUARE).sqrt().0.to_bytes();
    assert!((0..8).all(|i| [hex(A[i]), hex(NEGATIVE[i])].contains(&roots[i])));
    assert_eq!(eight(B).sqrt().1.map(bool::from), B_IS_SQUARE);
}

#[test]
#[cfg(any(has = "is_zero", has = "x8_is_zero"))]
fn zeros() {
    let zeros = A.map(|text| hex(text) == [0; BYTES]);
    #[cfg(has = "is_zero")]
    assert_eq!(A.map(|a| bool::from(element(a).is_zero())), zeros);
    #[cfg(all(has = "is_zero", has = "inv"))]
    assert_eq!(A.map(|a| bool::from(element(a).invert().is_none())), zeros);
    #[cfg(has = "x8_is_zero")]
    assert_eq!(eight(A).is_zero().map(bool::from), zeros);
}

#[test]
#[cfg(all(has = "add", has = "select"))]
fn a_word() {
    assert_eq!(Fe::from(u64::MAX).to_bytes(), hex(U64_MAX));
}

#[test]
#[cfg(all(has = "add", has = "sub", has = "mul"))]
fn assignments_and_folds() {
    let elements = A.map(element);
    let (mut sum, mut product) = (Fe::default(), Fe::one());
    for a in &elements[1..] {
        sum += a.double();
        sum -= a;
        product *= a;
    }
    assert_eq!(sum.to_bytes(), elements[1..].iter().sum::<Fe>().to_bytes());
    assert_eq!(product.to_bytes(), elements[1..].iter().product::<Fe>().to_bytes());
}

#[test]
#[cfg(has = "batch_inv")]
fn a_batch_of_inverses() {
    let mut elements = A.map(element);
    Fe::batch_invert(&mut elements);
    assert_eq!(elements.map(|each| each.to_bytes()), INVERSE.map(hex));
    Fe::batch_invert(&mut []);
}

#[test]
#[cfg(has = "x8_batch_inv")]
fn a_batch_of_inverses_in_lanes() {
    let mut groups = [eight(A), eight(INVERSE)];
    Fe8::batch_invert(&mut groups);
    assert_eq!(groups.map(|each| each.to_bytes()), [INVERSE.map(hex), A.map(hex)]);
}

#[test]
#[cfg(has = "from_bytes")]
fn only_canonical_bytes_are_read() {
    assert!(bool::from(Fe::from_bytes(&hex(MODULUS)).is_none()));
}

#[test]
#[cfg(has = "x8_from_bytes")]
fn only_canonical_bytes_are_read_in_lanes() {
    let mut encodings = A.map(hex);
    encodings[5] = hex(MODULUS);
    let valid = Fe8::from_bytes(&encodings).1.map(bool::from);
    assert_eq!(valid, core::array::from_fn(|lane| lane != 5));
}

#[test]
#[cfg(has = "equal")]
fn equality() {
    for (a, b) in A.into_iter().zip(B) {
        assert_eq!(bool::from(element(a).ct_eq(&element(b))), a == b);
        assert_eq!(element(a), element(a));
    }
}

#[test]
#[cfg(has = "x8_equal")]
fn equality_in_lanes() {
    assert_eq!(eight(A).lanes_eq(&eight(B)).map(bool::from), core::array::from_fn(|i| A[i] == B[i]));
    assert_eq!(eight(A), eight(A));
    assert_ne!(eight(A), Fe8::zero());
}

#[test]
#[cfg(has = "select")]
fn selection() {
    let [zero, minus_one] = [A[0], A[1]].map(element);
    for bit in [0, 1] {
        let picked = Fe::conditional_select(&zero, &minus_one, Choice::from(bit));
        assert_eq!(picked.to_bytes(), hex(A[usize::from(bit)]));
    }
}

#[test]
#[cfg(all(has = "select", has = "neg"))]
fn conditional_negation() {
    let mut a = element(A[1]);
    a.conditional_negate(Choice::from(1));
    assert_eq!(a.to_bytes(), hex(NEGATIVE[1]));
}

#[test]
#[cfg(has = "x8_select")]
fn selection_in_lanes() {
    let third = core::array::from_fn(|lane| Choice::from(u8::from(lane == 2)));
    let mixed = Fe8::select_lanes(&eight(A), &eight(B), third);
    assert_eq!(mixed.to_bytes(), core::array::from_fn(|i| hex(if i == 2 { B[i] } else { A[i] })));
    assert_eq!(Fe8::conditional_select(&mixed, &eight(B), Choice::from(1)).to_bytes(), B.map(hex));
}
