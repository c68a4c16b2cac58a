//! arkworks' transform, over the scalar field of BLS12-381.

mod clock;
mod ntt;

use ark_bls12_381::Fr as Element;
use ark_ff::{BigInteger, PrimeField};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};

fn has_modulus(p: &[u8]) -> bool {
    p == Element::MODULUS.to_bytes_be()
}

fn read(bytes: &[u8]) -> Element {
    Element::from_be_bytes_mod_order(bytes)
}

fn write(value: Element, out: &mut [u8]) {
    out.copy_from_slice(&value.into_bigint().to_bytes_be())
}

const METHODS: &[ntt::Method] = &[(c"fft_in_place", |count| {
    let domain = Radix2EvaluationDomain::<Element>::new(count).unwrap();
    Box::new(move |values| domain.fft_in_place(values))
})];
