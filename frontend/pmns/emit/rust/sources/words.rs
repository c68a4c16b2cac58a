//! Integers as little-endian words.

use core::mem::MaybeUninit;

/// The same word, of which the optimiser knows nothing. So it cannot turn a mask into a branch.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"))]
#[inline(always)]
fn opaque(mut word: u64) -> u64 {
    // SAFETY: there is no instruction.
    unsafe { core::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags)) };
    word
}

/// The same through memory, where a register may hold no such word, or there is no inline assembly.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
#[inline(always)]
fn opaque(word: u64) -> u64 {
    // SAFETY: the pointer comes from a reference.
    unsafe { core::ptr::read_volatile(&word) }
}

/// Defines the sum or the difference of two integers, with its carry or borrow.
macro_rules! chain {
    ($name:ident, $intrinsic:ident, $portable:ident, $carries:expr) => {
        #[allow(dead_code)] // `four_words` has a sum of its own.
        #[inline(always)]
        pub fn $name<const N: usize>(a: &[u64; N], b: &[u64; N]) -> ([u64; N], u8) {
            let (mut r, mut carry) = ([0; N], 0);
            for i in 0..N {
                // SAFETY: every x86-64 has the instruction. Later compilers know that.
                #[cfg(target_arch = "x86_64")]
                #[allow(unused_unsafe)]
                unsafe {
                    carry = core::arch::x86_64::$intrinsic(carry, a[i], b[i], &mut r[i]);
                }
                #[cfg(target_arch = "aarch64")]
                {
                    let wide = u128::from(a[i]).$portable(b[i].into()).$portable(carry.into());
                    (r[i], carry) = (wide as u64, (wide >> 64) as u8 & 1);
                }
                // With no carry flag, a comparison of wide integers may become a branch. The top bits tell too.
                #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
                {
                    r[i] = a[i].$portable(b[i]).$portable(carry.into());
                    let carries = $carries;
                    carry = (carries(a[i], b[i], r[i]) >> 63) as u8;
                }
            }
            (r, carry)
        }
    };
}

chain!(add, _addcarry_u64, wrapping_add, |a: u64, b: u64, r: u64| a & b | (a | b) & !r);
chain!(sub, _subborrow_u64, wrapping_sub, |a: u64, b: u64, r: u64| !a & b | (!a | b) & r);

#[inline(always)]
fn mask(bit: u8) -> u64 {
    opaque(u64::from(bit).wrapping_neg())
}

/// `b` if the bit is set, and otherwise `a`.
#[inline(always)]
pub fn select<const N: usize>(a: &[u64; N], b: &[u64; N], bit: u8) -> [u64; N] {
    let (mut r, mask) = (*a, mask(bit));
    for i in 0..N {
        r[i] ^= (a[i] ^ b[i]) & mask;
    }
    r
}

#[inline(always)]
pub fn equal<const N: usize>(a: &[u64; N], b: &[u64; N]) -> bool {
    opaque((0..N).fold(0, |bits, i| bits | a[i] ^ b[i])) == 0
}

/// The words that a C function writes, and what it returns.
///
/// It stores them one by one. A plain copy would load two at once, and wait until both stores had retired.
///
/// # Safety
///
/// `write` must fill all the words.
#[inline(always)]
pub unsafe fn written<const N: usize, T>(write: impl FnOnce(*mut u8) -> T) -> ([u64; N], T) {
    let mut place = MaybeUninit::<[u64; N]>::uninit();
    let returned = write(place.as_mut_ptr().cast());
    let mut r = [0; N];
    for (i, word) in r.iter_mut().enumerate() {
        *word = place.as_ptr().cast::<u64>().add(i).read_volatile();
    }
    (r, returned)
}

/// Reads hex digits, after an optional `0x`. Underscores are skipped.
pub const fn parse<const N: usize>(text: &str) -> [u64; N] {
    let mut digits = match text.as_bytes() {
        [b'0', b'x', digits @ ..] => digits,
        digits => digits,
    };
    let (mut r, mut count) = ([0; N], 0);
    while let [rest @ .., last] = digits {
        digits = rest;
        match (*last as char).to_digit(16) {
            Some(0) => count += 1,
            Some(digit) => {
                assert!(count < 16 * N, "the number is not below the modulus");
                r[count / 16] |= (digit as u64) << (count % 16 * 4);
                count += 1;
            }
            None => assert!(*last == b'_', "a character is no hex digit"),
        }
    }
    assert!(count > 0, "there is no hex digit");
    r
}

/// Whether a < b, in variable time.
pub const fn is_below<const N: usize>(a: &[u64; N], b: &[u64; N]) -> bool {
    let mut i = N - 1;
    while i > 0 && a[i] == b[i] {
        i -= 1;
    }
    a[i] < b[i]
}

/// a b / 2^(64 N) modulo p, for any a and for b below p. It is for constants, and takes variable time.
pub const fn constant_product<const N: usize>(a: &[u64; N], b: &[u64; N], p: &[u64; N]) -> [u64; N] {
    // Each of Newton's steps doubles the number of right bits in 1/p, from 3.
    let mut inverse = p[0];
    while inverse.wrapping_mul(p[0]) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(p[0])));
    }
    // After each word of a, the sum with its top word is below 2 p.
    let (mut sum, mut top, mut i) = ([0u64; N], 0, 0);
    while i < N {
        let quotient = sum[0].wrapping_add(a[i].wrapping_mul(b[0])).wrapping_mul(inverse).wrapping_neg();
        let (mut product, mut reduced, mut j) = (0u128, 0u128, 0);
        while j < N {
            product = (product >> 64) + sum[j] as u128 + a[i] as u128 * b[j] as u128;
            reduced = (reduced >> 64) + product as u64 as u128 + quotient as u128 * p[j] as u128;
            if j > 0 {
                sum[j - 1] = reduced as u64;
            }
            j += 1;
        }
        top += (product >> 64) + (reduced >> 64);
        (sum[N - 1], top) = (top as u64, top >> 64);
        i += 1;
    }
    if top != 0 || !is_below(&sum, p) {
        let (mut difference, mut j) = (0i128, 0);
        while j < N {
            difference = (difference >> 64) + sum[j] as i128 - p[j] as i128;
            sum[j] = difference as u64;
            j += 1;
        }
    }
    sum
}
