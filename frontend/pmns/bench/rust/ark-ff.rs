//! arkworks: ark-ff on the primes of fields.inc, and its crates for JubJub and BLS12-381.

mod clock;
mod driver;
#[path = "ark-pairing.rs"]
mod pairing;

use ark_bls12_381::{G1Affine, G1Projective};
use ark_ec::{scalar_mul::wnaf::WnafContext, AffineRepr, CurveGroup};
use ark_ed_on_bls12_381::{EdwardsAffine, EdwardsProjective};
use ark_ff::{BigInt, BigInteger, Fp, MontBackend, MontConfig, PrimeField};
use driver::{Element, Multiply, Operands, Products};

fn integer<const N: usize>(bytes: &[u8]) -> BigInt<N> {
    let mut limbs = [0; N];
    for (limb, chunk) in limbs.iter_mut().zip(bytes.rchunks(8)) {
        *limb = chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    BigInt(limbs)
}

impl<C: MontConfig<N>, const N: usize> Element for Fp<MontBackend<C, N>, N> {
    fn has_modulus(p: &[u8]) -> bool {
        p.len().div_ceil(8) == N && integer(p) == C::MODULUS
    }

    fn read(bytes: &[u8]) -> Self {
        Self::new(integer(bytes))
    }

    fn write(&self, out: &mut [u8]) {
        out.copy_from_slice(&self.into_bigint().to_bytes_be()[8 * N - out.len()..])
    }
}

macro_rules! fields {
    ($($name:ident $limbs:literal $modulus:tt $nonresidue:tt)*) => {
        $(
            #[derive(MontConfig)]
            #[modulus = $modulus]
            #[generator = $nonresidue]
            struct $name;
        )*

        fn field(operands: &Operands) -> Option<Box<dyn Products>> {
            None$(.or_else(|| operands.of::<Fp<MontBackend<$name, $limbs>, $limbs>>()))*
        }
    };
}
include!("fields.inc");

const SCALAR_BYTES: usize = 32;

/// A `WINDOW` of 0 is the library's own choice, which uses the endomorphism where there is one.
fn multiply<G: CurveGroup, const WINDOW: usize>(
    out: &mut [u8],
    scalars: &[u8],
    points: &[u8],
    point: fn(G::BaseField, G::BaseField) -> G::Affine,
) where
    G::BaseField: Element,
    G::ScalarField: Element,
{
    let length = points.len() / (scalars.len() / SCALAR_BYTES) / 2;
    let product = |(scalar, xy): (&[u8], &[u8])| {
        let base = point(Element::read(&xy[..length]), Element::read(&xy[length..])).into_group();
        match WINDOW {
            0 => base.mul_bigint(integer::<4>(scalar)),
            _ => WnafContext::new(WINDOW).mul(base, &Element::read(scalar)),
        }
    };
    let products: Vec<G> = scalars.chunks(SCALAR_BYTES).zip(points.chunks(2 * length)).map(product).collect();
    for (out, affine) in out.chunks_mut(2 * length).zip(G::normalize_batch(&products)) {
        let (x, y) = affine.xy().unwrap_or_default();
        x.write(&mut out[..length]);
        y.write(&mut out[length..]);
    }
}

fn group(name: &str, method: usize) -> Option<Multiply> {
    let found: Multiply = match (name, method) {
        ("JubJub", 0) => |o, s, p| multiply::<EdwardsProjective, 0>(o, s, p, EdwardsAffine::new_unchecked),
        ("JubJub", 1) => |o, s, p| multiply::<EdwardsProjective, 4>(o, s, p, EdwardsAffine::new_unchecked),
        ("BLS12-381", 0) => |o, s, p| multiply::<G1Projective, 0>(o, s, p, G1Affine::new_unchecked),
        ("BLS12-381", 1) => |o, s, p| multiply::<G1Projective, 4>(o, s, p, G1Affine::new_unchecked),
        _ => return None,
    };
    Some(found)
}
