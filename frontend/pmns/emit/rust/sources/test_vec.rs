//! Arrays, against the answers for single elements.

use std::vec::Vec;

use super::answers::*;
use super::hex;
use crate::vec::{self, FeVec};
use crate::BYTES;

const LENGTHS: [usize; 7] = [0, 1, 7, 9, 16, 31, 33];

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

#[test]
fn arithmetic() {
    for len in LENGTHS {
        let (a, b, mut r) = (put(&encodings(&A, len)), put(&encodings(&B, len)), zeros(len));
        assert_eq!(get(&r), repeated(&[[0; BYTES]], len));
        vec::add(&mut r, &a, &b);
        assert_eq!(get(&r), encodings(&SUM, len));
        r -= &b;
        r *= &b;
        assert_eq!(get(&r), encodings(&PRODUCT, len));
        r.copy_from(&b);
        r.negate();
        r += &a;
        assert_eq!(get(&r), encodings(&DIFFERENCE, len));
        r.copy_from(&a);
        r.square_in_place();
        assert_eq!(get(&r), encodings(&SQUARE, len));
        r.copy_from(&a);
        r.batch_invert();
        assert_eq!(get(&r), encodings(&INVERSE, len));
    }
}

#[test]
fn bad_encodings_are_counted() {
    let mut r = zeros(9);
    assert_eq!(vec::from_bytes(&mut r, &encodings(&[A[1], MODULUS], 9)), 4);
    assert_eq!(get(&r), encodings(&[A[1], A[0]], 9));
}

#[test]
fn roots_and_powers() {
    let (mut r, mut status) = (zeros(9), [7; 9]);
    let failures = vec::sqrt(&mut r, &mut status, &put(&encodings(&B, 9)));
    assert_eq!(repeated(&B_IS_SQUARE, 9), status.map(|each| each == 0));
    assert_eq!(failures, status.iter().filter(|each| **each == 1).count());
    vec::pow(&mut r, &put(&encodings(&A, 9)), &[EXPONENT; 9]);
    assert_eq!(get(&r), encodings(&POWER, 9));
}

#[test]
fn gather_and_scatter() {
    for len in LENGTHS {
        let (mut elements, mut r) = (repeated(&A.map(super::element), len), zeros(len));
        vec::gather(&mut r, &elements);
        r *= &put(&encodings(&B, len));
        vec::scatter(&mut elements, &r);
        assert_eq!(elements, repeated(&PRODUCT.map(super::element), len));
    }
}

#[test]
fn dot_product() {
    for len in LENGTHS {
        let sum: crate::Fe = repeated(&PRODUCT.map(super::element), len).into_iter().sum();
        assert_eq!(vec::dot(&put(&encodings(&A, len)), &put(&encodings(&B, len))), sum);
    }
}

#[test]
fn words_of_64_bits() {
    let (mut r, mut words) = (zeros(9), [vec::Words::<u64>::default(); 9]);
    words.iter_mut().for_each(|each| *FIRST_WORD = u64::MAX);
    vec::from_u64(&mut r, &words);
    assert_eq!(get(&r), encodings(&[U64_MAX], 9));
}

#[test]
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
    r += &FeVec::zeros(33);
    assert_eq!(get(&r), encodings(&A, 33));
}

#[test]
#[should_panic(expected = "`b` and `r` differ in length")]
fn a_function_refuses_arrays_of_different_lengths() {
    vec::mul(&mut zeros(9), &zeros(9), &zeros(8));
}

#[test]
#[should_panic(expected = "the arrays differ in length")]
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
