//! curve25519-dalek: Ed25519 and X25519. Its field is private, so it has no products.
//! It reads and writes only compressed points. They are decompressed before the clock starts.

mod clock;

use clock::timed;
use curve25519_dalek::constants::ED25519_BASEPOINT_POINT as GENERATOR;
use curve25519_dalek::edwards::{
    CompressedEdwardsY, EdwardsBasepointTableRadix32, EdwardsBasepointTableRadix64,
};
use curve25519_dalek::{traits::BasepointTable, EdwardsPoint, MontgomeryPoint, Scalar};
use std::ffi::{c_char, c_int, CStr};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::LazyLock;

type Bytes = [u8; 32];
type Point = [Bytes; 2];

/// The methods differ in their table for the generator.
static METHOD: AtomicUsize = AtomicUsize::new(0);
static RADIX_32: LazyLock<EdwardsBasepointTableRadix32> =
    LazyLock::new(|| BasepointTable::create(&GENERATOR));
static RADIX_64: LazyLock<EdwardsBasepointTableRadix64> =
    LazyLock::new(|| BasepointTable::create(&GENERATOR));

fn reversed(mut bytes: Bytes) -> Bytes {
    bytes.reverse();
    bytes
}

fn read_point([x, y]: &Point) -> EdwardsPoint {
    let mut compressed = reversed(*y);
    compressed[31] |= x[31] << 7;
    CompressedEdwardsY(compressed).decompress().unwrap()
}

/// Reads the scalars, times `work` on them, and writes its points.
unsafe fn time(
    out: *mut Point,
    scalars: *const Bytes,
    count: usize,
    work: impl FnOnce(&[Scalar]) -> Vec<CompressedEdwardsY>,
) -> f64 {
    let read = |bytes: &Bytes| Scalar::from_bytes_mod_order(reversed(*bytes));
    let scalars: Vec<Scalar> = from_raw_parts(scalars, count).iter().map(read).collect();
    let mut products = Vec::new();
    let seconds = timed(|| products = work(&scalars));
    for ([x, y], product) in from_raw_parts_mut(out, count).iter_mut().zip(products) {
        (*x, *y) = ([0; 32], reversed(product.0));
        (x[31], y[0]) = (y[0] >> 7, y[0] & 0x7f);
    }
    seconds
}

#[no_mangle]
extern "C" fn writes_parity_of_x() {}

/// The name is the first field of a `Curve`.
#[no_mangle]
unsafe extern "C" fn prepare_curve(name: &*const c_char, method: usize) -> c_int {
    METHOD.store(method, Relaxed);
    (CStr::from_ptr(*name) == c"Ed25519" && method < 3).into()
}

#[no_mangle]
unsafe extern "C" fn time_scalarmults(
    out: *mut Point,
    scalars: *const Bytes,
    points: *const Point,
    count: usize,
) -> f64 {
    let points: Vec<_> = from_raw_parts(points, count).iter().map(read_point).collect();
    time(out, scalars, count, |scalars| {
        points.iter().zip(scalars).map(|(point, scalar)| (point * scalar).compress()).collect()
    })
}

#[no_mangle]
unsafe extern "C" fn time_batch(
    out: *mut Point,
    scalars: *const Bytes,
    points: *const Point,
    count: usize,
) -> f64 {
    let points: Vec<_> = from_raw_parts(points, count).iter().map(read_point).collect();
    time(out, scalars, count, |scalars| {
        let products: Vec<_> = points.iter().zip(scalars).map(|(point, scalar)| point * scalar).collect();
        EdwardsPoint::compress_batch_alloc(&products)
    })
}

#[no_mangle]
unsafe extern "C" fn time_base(out: *mut Point, scalars: *const Bytes, _: *const Point, count: usize) -> f64 {
    let multiply: fn(&Scalar) -> EdwardsPoint = match METHOD.load(Relaxed) {
        0 => EdwardsPoint::mul_base,
        1 => |scalar| RADIX_32.mul_base(scalar),
        _ => |scalar| RADIX_64.mul_base(scalar),
    };
    time(out, scalars, count, |scalars| scalars.iter().map(|scalar| multiply(scalar).compress()).collect())
}

#[no_mangle]
unsafe extern "C" fn time_x25519(
    out: *mut Bytes,
    scalars: *const Bytes,
    us: *const Bytes,
    count: usize,
) -> f64 {
    timed(|| {
        (0..count).for_each(|i| *out.add(i) = MontgomeryPoint(*us.add(i)).mul_clamped(*scalars.add(i)).0)
    })
}
