//! The interface of c/pairing.h, for arkworks.

use crate::clock::timed;
use crate::driver::Element;
use ark_ec::pairing::Pairing;
use ark_ec::scalar_mul::{glv::GLVConfig, wnaf::WnafContext};
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Field, PrimeField, Zero};
use std::ffi::{c_char, c_int, CStr};
use std::hint::black_box;
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Mutex;

const CHAINS: usize = 4;
const CHECKED_PAIRS: usize = 4;

/// An element at any level of a tower.
trait Tower: Field<BasePrimeField: Element> {
    const COEFFICIENT: usize = (<Self::BasePrimeField as PrimeField>::MODULUS_BIT_SIZE as usize).div_ceil(8);

    fn length() -> usize {
        Self::extension_degree() as usize * Self::COEFFICIENT
    }

    unsafe fn get(all: *const u8, index: usize) -> Self {
        let bytes = from_raw_parts(all.add(index * Self::length()), Self::length());
        Self::from_base_prime_field_elems(bytes.chunks(Self::COEFFICIENT).map(Element::read)).unwrap()
    }

    unsafe fn put(&self, all: *mut u8, index: usize) {
        let bytes = from_raw_parts_mut(all.add(index * Self::length()), Self::length());
        for (out, coefficient) in bytes.chunks_mut(Self::COEFFICIENT).zip(self.to_base_prime_field_elements()) {
            Element::write(&coefficient, out)
        }
    }
}

impl<F: Field<BasePrimeField: Element>> Tower for F {}

unsafe fn point<C: SWCurveConfig<BaseField: Tower>>(all: *const u8, index: usize) -> Affine<C> {
    Affine::new_unchecked(Tower::get(all, 2 * index), Tower::get(all, 2 * index + 1))
}

fn is_valid<C: SWCurveConfig>(point: &Affine<C>) -> bool {
    point.is_on_curve() && point.is_in_correct_subgroup_assuming_on_curve()
}

unsafe fn chains<F: Tower, const SQUARE: bool>(out: *mut u8, xs: *const u8, y: *const u8, rounds: usize) -> f64 {
    let (mut x, y): ([F; CHAINS], F) = (std::array::from_fn(|k| F::get(xs, k)), F::get(y, 0));
    let taken = timed(|| {
        for _ in 0..rounds {
            for value in black_box(&mut x) {
                if SQUARE {
                    value.square_in_place();
                } else {
                    *value *= &y;
                }
            }
        }
    });
    x.iter().enumerate().for_each(|(k, value)| value.put(out, k));
    taken
}

/// The library's own choice in G2 uses neither its endomorphism nor a window, so both are tried instead.
unsafe fn multiples<C: GLVConfig<BaseField: Tower, ScalarField: Tower>, const SHARED: bool>(
    out: *mut u8,
    scalars: *const u8,
    points: *const u8,
    count: usize,
) -> f64 {
    let method = CURVE.lock().unwrap().unwrap().1;
    let product = |i| match (point::<C>(points, i).into_group(), Tower::get(scalars, i)) {
        (base, scalar) if method == 0 => C::glv_mul_projective(base, scalar),
        (base, scalar) => WnafContext::new(4).mul(base, &scalar),
    };
    let put = |(i, affine): (usize, Affine<C>)| {
        affine.x.put(out, 2 * i);
        affine.y.put(out, 2 * i + 1);
    };
    timed(|| {
        if SHARED {
            let products: Vec<_> = (0..count).map(product).collect();
            Projective::normalize_batch(&products).into_iter().enumerate().for_each(put)
        } else {
            (0..count).map(|i| product(i).into_affine()).enumerate().for_each(put)
        }
    })
}

type Job = unsafe fn(*mut u8, *const u8, *const u8, usize) -> f64;

/// In the order of `exports!`.
macro_rules! jobs {
    ($curve:ident, $engine:ident) => {{
        use $curve::{g2::Config, $engine, Fq12, Fq2, G1Affine, G2Affine};
        let pairings: Job = |out, ps, qs, count| {
            timed(|| {
                for i in 0..count {
                    let (p, q): (G1Affine, G2Affine) = (point(ps, i), point(qs, i));
                    $engine::pairing(p, q).0.put(out, i)
                }
            })
        };
        let checks: Job = |out, ps, qs, count| {
            timed(|| {
                for i in 0..count {
                    let p: [G1Affine; CHECKED_PAIRS] = std::array::from_fn(|k| point(ps, i * CHECKED_PAIRS + k));
                    let q: [G2Affine; CHECKED_PAIRS] = std::array::from_fn(|k| point(qs, i * CHECKED_PAIRS + k));
                    let valid = p.iter().all(is_valid) && q.iter().all(is_valid);
                    *out.add(i) = (valid && $engine::multi_pairing(p, q).is_zero()).into();
                }
            })
        };
        [
            chains::<Fq2, false>,
            chains::<Fq2, true>,
            chains::<Fq12, false>,
            multiples::<Config, false>,
            multiples::<Config, true>,
            pairings,
            checks,
        ]
    }};
}

/// Its jobs, and the method.
static CURVE: Mutex<Option<([Job; 7], usize)>> = Mutex::new(None);

#[no_mangle]
unsafe extern "C" fn prepare_pairing(name: *const c_char, method: usize) -> c_int {
    let jobs: [Job; 7] = match CStr::from_ptr(name).to_bytes() {
        _ if method > 1 => return 0,
        b"BLS12-381" => jobs!(ark_bls12_381, Bls12_381),
        b"BLS12-377" => jobs!(ark_bls12_377, Bls12_377),
        b"BN254" => jobs!(ark_bn254, Bn254),
        _ => return 0,
    };
    *CURVE.lock().unwrap() = Some((jobs, method));
    1
}

macro_rules! exports {
    ($($index:literal $name:ident)*) => {$(
        #[no_mangle]
        unsafe extern "C" fn $name(out: *mut u8, first: *const u8, second: *const u8, count: usize) -> f64 {
            let job = CURVE.lock().unwrap().unwrap().0[$index];
            job(out, first, second, count)
        }
    )*};
}

exports! {
    0 time_fp2_products
    1 time_fp2_squares
    2 time_fp12_products
    3 time_g2_scalarmults
    4 time_g2_batch
    5 time_pairings
    6 time_checks
}
