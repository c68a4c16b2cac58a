//! Sums of multiples, against answers from the affine group law.

use super::answers::*;
use super::hex;
use crate::curve::*;

#[test]
#[cfg(has = "msm_vartime")]
fn sums_of_multiples() {
    let mut scratch = std::vec![0xff; msm_scratch_bytes(8)];
    for i in 0..8 {
        let sum = msm_vartime(&[hex(SCALARS[i])], &[hex(POINTS[i])], &mut scratch);
        assert_eq!((sum.value, sum.status), (hex(MULTIPLES[i]), STATUSES[i]));
    }
    let sum = msm_vartime(&SCALARS.map(hex), &[hex(POINTS[0]); 8], &mut scratch);
    assert_eq!(sum.value, hex(FIRST_TIMES_ALL_SCALARS));
}

#[test]
#[should_panic(expected = "`points` and `scalars` differ in length")]
#[cfg(has = "msm_vartime")]
fn slices_of_different_lengths_are_refused() {
    let _ = msm_vartime(&[[0; SCALAR_BYTES]], &[], &mut std::vec![0; msm_scratch_bytes(1)]);
}

#[test]
#[should_panic(expected = "bytes of storage are too few")]
#[cfg(has = "msm_vartime")]
fn short_scratch_space_is_refused() {
    let _ = msm_vartime(&[hex(SCALARS[0])], &[hex(POINTS[0])], &mut [0; 63]);
}
