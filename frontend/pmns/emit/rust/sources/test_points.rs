//! The points, against the crate's answers and its functions on bytes.

use subtle::{Choice, ConditionallySelectable};

use super::answers::{MULTIPLES, POINTS, SCALARS, STATUSES};
use super::hex;
use crate::curve::{self, Status};
use crate::{Affine, Point};

fn affine(i: usize) -> Affine {
    Affine::from_uncompressed(&hex(POINTS[i])).unwrap()
}

/// Seven points with Z = 1, their doubles, and the identity.
fn points() -> [Point; 15] {
    core::array::from_fn(|i| match i {
        0..7 => affine(i).into(),
        7..14 => affine(i - 7) + affine(i - 7),
        _ => Point::identity(),
    })
}

#[test]
fn multiples() {
    for i in 0..7 {
        let bytes = affine(i).mul_bytes(&hex(SCALARS[i])).to_affine().to_uncompressed();
        assert_eq!(Option::from(bytes), (STATUSES[i] == Status::OK).then(|| hex(MULTIPLES[i])));
    }
    assert!(bool::from(Affine::from_uncompressed(&hex(POINTS[7])).is_none()));
}

#[test]
fn operators() {
    for (a, b) in points().into_iter().zip(points().into_iter().rev()) {
        let (sum, p, q) = (a + b, a.to_affine(), b.to_affine());
        #[cfg(has = "point_add")]
        if let Some((p, q)) = Option::from(p.to_uncompressed()).zip(q.to_uncompressed().into()) {
            let want = curve::point_add(&p, &q).into_result().ok();
            assert_eq!(Option::from(sum.to_affine().to_uncompressed()), want);
        }
        assert_eq!(
            [p + q, p + b, a + q, &a - &-b, p - -q, [a, b].iter().sum(), [b, a].into_iter().sum()],
            [sum; 7]
        );
        assert_eq!((-p).to_compressed(), (-a).to_compressed());
        let mut total = a;
        total += q;
        total -= &a;
        assert_eq!(total, b);
        total *= crate::Scalar::ONE.double();
        assert_eq!([total, q * crate::Scalar::ONE + b], [b.double(); 2]);
        assert_eq!((a == b, p == q), (bool::from((a - b).is_identity()), a == b));
        for (bit, want) in [(0, p), (1, q)] {
            assert_eq!(Point::conditional_select(&a, &b, Choice::from(bit)), want.into());
            let picked = Affine::conditional_select(&p, &q, Choice::from(bit));
            assert_eq!((picked, picked.to_compressed()), (want, want.to_compressed()));
        }
    }
}

#[test]
fn encodings() {
    for point in points().map(Affine::from) {
        let bytes = point.to_compressed();
        let read: Option<Affine> = Affine::from_compressed(&bytes).into();
        if let Some((x, y)) = point.coordinates().into() {
            assert_eq!(Affine::from_coordinates(x, y).unwrap(), point);
            #[cfg(has = "compress")]
            assert_eq!(curve::compress(&point.to_uncompressed().unwrap()).into_result(), Ok(bytes));
        } else if bool::from(!point.is_identity()) {
            assert_eq!(read, None);
            continue;
        }
        assert_eq!(read.map(|each| (each, each.to_compressed())), Some((point, bytes)));
    }
    assert_eq!(Affine::default().to_compressed(), Point::default().to_compressed());
    assert!(bool::from(Point::from_compressed(&[0xff; curve::COMPRESSED_BYTES]).is_none()));
}

#[test]
fn a_batch_is_normalized_as_each_point_is() {
    let (few, mut out) = (points(), [Affine::identity(); 300]);
    let many: [Point; 300] = core::array::from_fn(|i| few[i % 15]);
    Point::batch_normalize(&many, &mut out);
    for (point, affine) in many.iter().zip(out) {
        assert_eq!((*point, point.to_compressed()), (affine.into(), affine.to_compressed()));
    }
    Point::batch_normalize(&[], &mut []);
}
