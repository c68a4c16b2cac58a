//! The interface of c/driver.h, for a crate that defines `field` and `group`.

use crate::clock::timed;
use std::ffi::{c_char, c_int, CStr};
use std::hint::black_box;
use std::ops::{AddAssign, MulAssign};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Mutex;

const CHAINS: usize = 4;

/// A field element and its big-endian bytes.
pub trait Element: Copy + Send + for<'a> AddAssign<&'a Self> + for<'a> MulAssign<&'a Self> + 'static {
    fn has_modulus(p: &[u8]) -> bool;
    fn read(bytes: &[u8]) -> Self;
    fn write(&self, out: &mut [u8]);
}

pub trait Products: Send {
    fn run(&mut self, rounds: usize, chains: usize);
    fn add(&mut self, rounds: usize);
    fn result(&self, out: &mut [u8], chain: usize);
}

struct Chains<F> {
    x: [F; CHAINS],
    y: F,
    /// The second method lets the compiler keep a chain in registers.
    unrolled: bool,
}

impl<F: Element> Chains<F> {
    #[inline(never)]
    fn run_unrolled<const N: usize>(&mut self, rounds: usize) {
        let (mut x, y): ([F; N], F) = (std::array::from_fn(|k| self.x[k]), self.y);
        for _ in 0..rounds {
            x.iter_mut().for_each(|value| *value *= &y);
        }
        self.x[..N].copy_from_slice(&x);
    }
}

impl<F: Element> Products for Chains<F> {
    fn run(&mut self, rounds: usize, chains: usize) {
        match (self.unrolled, chains) {
            (true, 1) => self.run_unrolled::<1>(rounds),
            (true, _) => self.run_unrolled::<CHAINS>(rounds),
            (false, _) => {
                for _ in 0..rounds {
                    self.x[..chains].iter_mut().for_each(|value| *value *= &self.y);
                }
            }
        }
    }

    fn add(&mut self, rounds: usize) {
        for _ in 0..rounds {
            self.x.iter_mut().for_each(|value| *value += &self.y);
        }
    }

    fn result(&self, out: &mut [u8], chain: usize) {
        self.x[chain].write(out)
    }
}

pub struct Operands<'a> {
    p: &'a [u8],
    xs: &'a [u8],
    y: &'a [u8],
    method: usize,
}

impl Operands<'_> {
    /// None unless they are for the field `F`.
    pub fn of<F: Element>(&self) -> Option<Box<dyn Products>> {
        if self.method > 1 || !F::has_modulus(self.p) {
            return None;
        }
        let x = std::array::from_fn(|k| F::read(&self.xs[k * self.p.len()..][..self.p.len()]));
        Some(Box::new(Chains { x, y: F::read(self.y), unrolled: self.method == 1 }))
    }
}

#[repr(C)]
pub struct Curve {
    name: *const c_char,
    is_weierstrass: usize,
    length: usize,
    scalar_length: usize,
}

/// Multiplies as many points as the slices hold, and shares one inversion among them.
pub type Multiply = fn(out: &mut [u8], scalars: &[u8], points: &[u8]);

static PRODUCTS: Mutex<Option<Box<dyn Products>>> = Mutex::new(None);
static GROUP: Mutex<Option<(Multiply, usize, usize)>> = Mutex::new(None);

#[no_mangle]
unsafe extern "C" fn prepare_product(
    p: *const u8,
    xs: *const u8,
    y: *const u8,
    length: usize,
    method: usize,
) -> c_int {
    let (p, xs, y) =
        (from_raw_parts(p, length), from_raw_parts(xs, CHAINS * length), from_raw_parts(y, length));
    let mut products = PRODUCTS.lock().unwrap();
    *products = crate::field(&Operands { p, xs, y, method });
    products.is_some().into()
}

#[no_mangle]
extern "C" fn time_products(rounds: usize, chains: usize) -> f64 {
    let mut products = PRODUCTS.lock().unwrap();
    timed(|| black_box(products.as_mut().unwrap()).run(rounds, chains))
}

#[no_mangle]
extern "C" fn time_sums(rounds: usize) -> f64 {
    let mut products = PRODUCTS.lock().unwrap();
    timed(|| black_box(products.as_mut().unwrap()).add(rounds))
}

#[no_mangle]
unsafe extern "C" fn product_result(out: *mut u8, length: usize, chain: usize) {
    PRODUCTS.lock().unwrap().as_ref().unwrap().result(from_raw_parts_mut(out, length), chain)
}

#[no_mangle]
unsafe extern "C" fn prepare_curve(curve: &Curve, method: usize) -> c_int {
    let found = crate::group(CStr::from_ptr(curve.name).to_str().unwrap(), method);
    *GROUP.lock().unwrap() = found.map(|multiply| (multiply, curve.scalar_length, 2 * curve.length));
    found.is_some().into()
}

unsafe fn time_in_steps(
    out: *mut u8,
    scalars: *const u8,
    points: *const u8,
    count: usize,
    step: usize,
) -> f64 {
    let (multiply, scalar, point) = GROUP.lock().unwrap().unwrap();
    let outs = from_raw_parts_mut(out, count * point).chunks_mut(step * point);
    let scalars = from_raw_parts(scalars, count * scalar).chunks(step * scalar);
    let points = from_raw_parts(points, count * point).chunks(step * point);
    timed(|| {
        outs.zip(scalars).zip(points).for_each(|((out, scalars), points)| multiply(out, scalars, points))
    })
}

#[no_mangle]
pub unsafe extern "C" fn time_scalarmults(
    out: *mut u8,
    scalars: *const u8,
    points: *const u8,
    count: usize,
) -> f64 {
    time_in_steps(out, scalars, points, count, 1)
}

#[no_mangle]
unsafe extern "C" fn time_batch(out: *mut u8, scalars: *const u8, points: *const u8, count: usize) -> f64 {
    time_in_steps(out, scalars, points, count, count)
}
