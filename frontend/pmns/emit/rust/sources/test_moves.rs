//! Each element keeps its lane, whatever form a product leaves it in.

use super::answers::*;
use super::*;
use crate::{Fe, Fe8};

#[test]
#[cfg(all(has = "from_bytes", has = "x8_from_bytes"))]
fn gather_and_scatter() {
    assert_eq!(Fe8::from(A.map(element)).to_bytes(), A.map(hex));
    assert_eq!(<[Fe; 8]>::from(eight(A)).map(|each| each.to_bytes()), A.map(hex));
    #[cfg(has = "mul")]
    assert_eq!(Fe8::from(core::array::from_fn(|i| element(A[i]) * element(B[i]))).to_bytes(), PRODUCT.map(hex));
    #[cfg(has = "x8_mul")]
    assert_eq!(<[Fe; 8]>::from(eight(A) * eight(B)).map(|each| each.to_bytes()), PRODUCT.map(hex));
}
