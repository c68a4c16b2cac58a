use subtle::{Choice, ConstantTimeEq};

pub use crate::status::{Outcome, Status};

/// The length of a pairing's value.
pub const GT_BYTES: usize = 12 * crate::BYTES;

/// A pairing's value. Equal values have equal bytes.
pub type Gt = [u8; GT_BYTES];

/// The value of a pairing with the point at infinity.
pub const ONE: Gt = {
    let mut one = [0; GT_BYTES];
    one[crate::ONE_AT] = 1;
    one
};

/// Whether a product of pairings is one. It depends on the points, so a branch on it reveals it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verdict(i32);

impl Verdict {
    /// Whether every point is valid and the product is one, in constant time.
    pub fn is_one(self) -> Choice {
        self.0.ct_eq(&1)
    }

    /// Whether every point is valid, in constant time.
    pub fn is_valid(self) -> Choice {
        !self.0.ct_eq(&-1)
    }

    /// Branches on the verdict, which so becomes public. `Ok(false)` is a product other than one.
    pub fn into_result(self) -> Result<bool, Status> {
        match self.0 {
            -1 => Err(Status::INVALID),
            answer => Ok(answer == 1),
        }
    }
}
