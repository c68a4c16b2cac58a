//! Arrays, against the answers for single elements.

use std::vec::Vec;

use super::answers::*;
use super::hex;
use crate::vec::{self, FeVec};
use crate::BYTES;

/// Storage that is neither clean nor aligned.
pub fn dirty(size: usize) -> &'static mut [u8] {
    &mut std::vec![0xff; size + 1].leak()[1..]
}

pub fn zeros(len: usize) -> FeVec<'static> {
    FeVec::zeros_in(dirty(FeVec::storage_bytes(len)), len)
}

pub fn repeated<T: Copy>(items: &[T], len: usize) -> Vec<T> {
    items.iter().copied().cycle().take(len).collect()
}

pub fn encodings(table: &[&str], len: usize) -> Vec<[u8; BYTES]> {
    repeated(table, len).into_iter().map(hex).collect()
}

pub fn put(encodings: &[[u8; BYTES]]) -> FeVec<'static> {
    let mut r = zeros(encodings.len());
    assert_eq!(vec::from_bytes(&mut r, encodings), 0);
    r
}

pub fn get(a: &FeVec<'_>) -> Vec<[u8; BYTES]> {
    let mut out = std::vec![[0xff; BYTES]; a.len()];
    vec::to_bytes(&mut out, a);
    out
}

/// Applies `step` to the elements of A, with those of B at hand.
fn check(answers: [&str; 8], step: impl Fn(&mut FeVec<'static>, &FeVec<'static>)) {
    for len in LENGTHS {
        let mut r = zeros(len);
        assert_eq!(get(&r), repeated(&[[0; BYTES]], len));
        r.copy_from(&put(&encodings(&A, len)));
        step(&mut r, &put(&encodings(&B, len)));
        assert_eq!(get(&r), encodings(&answers, len));
    }
}

#[test]
fn arithmetic() {
    check(B, |r, b| r.copy_from(b));
    #[cfg(has = "vec_add")]
    check(SUM, |r, b| vec::add(r, &put(&get(r)), b));
    #[cfg(has = "vec_add")]
    check(SUM, |r, b| *r += b);
    #[cfg(has = "vec_sub")]
    check(DIFFERENCE, |r, b| *r -= b);
    #[cfg(has = "vec_mul")]
    check(PRODUCT, |r, b| *r *= b);
    #[cfg(has = "vec_neg")]
    check(NEGATIVE, |r, _| r.negate());
    #[cfg(has = "vec_sqr")]
    check(SQUARE, |r, _| r.square_in_place());
    #[cfg(has = "vec_inv")]
    check(INVERSE, |r, _| vec::inv(r, &put(&get(r))));
    #[cfg(has = "vec_batch_inv")]
    check(INVERSE, |r, _| r.batch_invert());
    #[cfg(has = "vec_pow")]
    check(POWER, |r, _| vec::pow(r, &put(&get(r)), &repeated(&[EXPONENT], r.len())));
}

#[test]
fn bad_encodings_are_counted() {
    let mut r = zeros(9);
    assert_eq!(vec::from_bytes(&mut r, &encodings(&[A[1], MODULUS], 9)), 4);
    assert_eq!(get(&r), encodings(&[A[1], A[0]], 9));
}

#[test]
#[cfg(has = "vec_sqrt")]
fn roots() {
    let (mut r, mut status) = (zeros(9), [7; 9]);
    let failures = vec::sqrt(&mut r, &mut status, &put(&encodings(&B, 9)));
    assert_eq!(repeated(&B_IS_SQUARE, 9), status.map(|each| each == 0));
    assert_eq!(failures, status.iter().filter(|each| **each == 1).count());
}

#[test]
#[cfg(has = "vec_gather")]
fn gather() {
    check(B, |r, _| vec::gather(r, &repeated(&B.map(super::element), r.len())));
}

#[test]
#[cfg(has = "vec_scatter")]
fn scatter() {
    for len in LENGTHS {
        let mut elements = repeated(&A.map(super::element), len);
        vec::scatter(&mut elements, &put(&encodings(&B, len)));
        assert_eq!(elements.iter().map(crate::Fe::to_bytes).collect::<Vec<_>>(), encodings(&B, len));
    }
}

#[test]
#[cfg(has = "vec_dot")]
fn dot_product() {
    for (len, sum) in LENGTHS.into_iter().zip(DOT_PRODUCTS) {
        assert_eq!(vec::dot(&put(&encodings(&A, len)), &put(&encodings(&B, len))).to_bytes(), hex(sum));
    }
}

#[test]
#[cfg(has = "vec_from_u64")]
fn words_of_64_bits() {
    let (mut r, mut words) = (zeros(9), [vec::Words::<u64>::default(); 9]);
    words.iter_mut().for_each(|each| *FIRST_WORD = u64::MAX);
    vec::from_u64(&mut r, &words);
    assert_eq!(get(&r), encodings(&[U64_MAX], 9));
}

#[test]
#[cfg(all(has = "vec_from_u32", has = "vec_to_u32"))]
fn words_of_32_bits() {
    let (mut r, mut words) = (zeros(9), [vec::Words::<u32>::default(); 9]);
    vec::to_u32(&mut words, &put(&encodings(&A, 9)));
    vec::from_u32(&mut r, &words);
    assert_eq!(get(&r), encodings(&A, 9));
}

#[test]
#[cfg(feature = "alloc")]
fn on_the_heap() {
    let mut r = FeVec::zeros(33);
    r.copy_from(&put(&encodings(&A, 33)));
    #[cfg(has = "vec_add")]
    core::ops::AddAssign::add_assign(&mut r, &FeVec::zeros(33));
    assert_eq!(get(&r), encodings(&A, 33));
}

#[test]
#[should_panic(expected = "`b` and `r` differ in length")]
#[cfg(has = "vec_mul")]
fn a_function_refuses_arrays_of_different_lengths() {
    vec::mul(&mut zeros(9), &zeros(9), &zeros(8));
}

#[test]
#[should_panic(expected = "the arrays differ in length")]
#[cfg(has = "vec_add")]
fn an_operator_refuses_arrays_of_different_lengths() {
    let mut r = zeros(2);
    r += &zeros(1);
}

#[test]
#[should_panic(expected = "bytes of storage are too few")]
fn short_storage_is_refused() {
    FeVec::zeros_in(dirty(FeVec::storage_bytes(9) - 1), 9);
}

#[test]
#[should_panic(expected = "bytes of storage are too few")]
fn a_size_does_not_overflow() {
    FeVec::zeros_in(dirty(4096), usize::MAX / 2 + 1);
}
