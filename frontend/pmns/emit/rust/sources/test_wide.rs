//! Wide reduction, against Python's integers.

use super::answers::{LONG, RESIDUES};
use super::hex;
use crate::{Fe, Fe8, BYTES};

fn string(lane: usize) -> [u8; LONG] {
    core::array::from_fn(|i| !(37 * lane * i) as u8)
}

#[test]
#[cfg(has = "from_bytes_wide")]
fn integers_of_any_length() {
    for (lane, residue) in RESIDUES.into_iter().enumerate() {
        assert_eq!(Fe::from_bytes_wide(&string(lane)).to_bytes(), hex(residue));
    }
    assert_eq!(Fe::from_bytes_wide(&[]).to_bytes(), [0; BYTES]);
    assert_eq!(Fe::from_bytes_wide(&[1]).to_bytes(), Fe::one().to_bytes());
}

#[test]
#[cfg(has = "x8_from_bytes_wide")]
fn integers_in_lanes() {
    assert_eq!(Fe8::from_bytes_wide(&core::array::from_fn(string)).to_bytes(), RESIDUES.map(hex));
    assert_eq!(Fe8::from_bytes_wide(&[[]; 8]).to_bytes(), [[0; BYTES]; 8]);
}
