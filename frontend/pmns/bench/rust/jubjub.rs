//! The jubjub crate: its base field and its curve.

mod clock;
mod driver;

use driver::{Element, Multiply, Operands, Products};
use jubjub::{batch_normalize, AffinePoint, ExtendedPoint, Fq};

const BYTES: usize = 32;

fn reversed(bytes: &[u8]) -> [u8; BYTES] {
    std::array::from_fn(|i| bytes[BYTES - 1 - i])
}

impl Element for Fq {
    fn has_modulus(p: &[u8]) -> bool {
        let mut modulus = reversed(&(-Fq::one()).to_bytes());
        modulus[BYTES - 1] |= 1;
        p == modulus
    }

    fn read(bytes: &[u8]) -> Self {
        Fq::from_bytes(&reversed(bytes)).unwrap()
    }

    fn write(&self, out: &mut [u8]) {
        out.copy_from_slice(&reversed(&self.to_bytes()))
    }
}

fn field(operands: &Operands) -> Option<Box<dyn Products>> {
    operands.of::<Fq>()
}

fn multiply(out: &mut [u8], scalars: &[u8], points: &[u8]) {
    let product = |(scalar, point): (&[u8], &[u8])| {
        let base = AffinePoint::from_raw_unchecked(Fq::read(&point[..BYTES]), Fq::read(&point[BYTES..]));
        base.to_niels().multiply_bits(&reversed(scalar))
    };
    let mut products: Vec<ExtendedPoint> =
        scalars.chunks(BYTES).zip(points.chunks(2 * BYTES)).map(product).collect();
    for (out, affine) in out.chunks_mut(2 * BYTES).zip(batch_normalize(&mut products)) {
        affine.get_u().write(&mut out[..BYTES]);
        affine.get_v().write(&mut out[BYTES..]);
    }
}

fn group(name: &str, method: usize) -> Option<Multiply> {
    (name == "JubJub" && method == 0).then_some(multiply)
}

/// The crate has no table for a fixed base.
#[no_mangle]
unsafe extern "C" fn time_base(out: *mut u8, scalars: *const u8, points: *const u8, count: usize) -> f64 {
    driver::time_scalarmults(out, scalars, points, count)
}
