//! fiat-crypto: the products of c/driver.h, in each of the 64-bit modules that fields.inc lists.

mod clock;

use clock::timed;
use std::array::from_fn;
use std::ffi::c_int;
use std::hint::black_box;
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Mutex;

const CHAINS: usize = 4;

/// A module's element. Bytes are big-endian.
trait Element: Copy + Send + 'static {
    fn has_modulus(p: &[u8]) -> bool;
    fn read(bytes: &[u8]) -> Self;
    fn write(&self, out: &mut [u8]);
    fn multiply(&mut self, y: &Self);
}

/// Of a module that has more than products. None of this is timed.
trait Complete: Element {
    const BYTES: usize;
    fn plus(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;

    fn of(word: u64) -> Self {
        Self::read(&word.to_be_bytes())
    }

    fn modulus() -> Vec<u8> {
        let mut p = vec![0; Self::BYTES];
        Self::of(1).negated().write(&mut p);
        p[Self::BYTES - 1] |= 1;
        p
    }
}

fn little_endian<const N: usize>(bytes: &[u8]) -> [u8; N] {
    from_fn(|i| bytes.iter().rev().nth(i).copied().unwrap_or(0))
}

/// The result of a function that writes to its first argument.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        // Each of the crate's types is an array of integers.
        let mut out = unsafe { std::mem::zeroed() };
        $function(&mut out, $($argument),*);
        out
    }};
}

macro_rules! complete {
    ($element:ident $bytes:literal $read:expr, $write:expr, $product:expr, $sum:expr, $negation:expr) => {
        impl Element for $element {
            fn has_modulus(p: &[u8]) -> bool {
                p == Self::modulus()
            }

            fn read(bytes: &[u8]) -> Self {
                $read(&little_endian::<$bytes>(bytes))
            }

            fn write(&self, out: &mut [u8]) {
                let bytes: [u8; $bytes] = $write(self);
                out.copy_from_slice(&little_endian::<$bytes>(&bytes))
            }

            #[inline(always)]
            fn multiply(&mut self, y: &Self) {
                *self = $product(&*self, y)
            }
        }

        impl Complete for $element {
            const BYTES: usize = $bytes;

            fn plus(&self, other: &Self) -> Self {
                $sum(self, other)
            }

            fn negated(&self) -> Self {
                $negation(self)
            }
        }
    };
}

macro_rules! montgomery {
    ($bytes:literal $element:ident $plain:ident $mul:ident $add:ident $opp:ident
     $from_bytes:ident $to_bytes:ident $to_montgomery:ident $from_montgomery:ident) => {
        complete! {
            $element $bytes
            |bytes| call!($to_montgomery(&$plain(call!($from_bytes(bytes))))),
            |x| {
                let plain: $plain = call!($from_montgomery(x));
                call!($to_bytes(&plain.0))
            },
            |x, y| call!($mul(x, y)),
            |x, y| call!($add(x, y)),
            |x| call!($opp(x))
        }
    };
}

/// `relax` only changes the type, so it costs no instruction.
macro_rules! unsaturated {
    ($bytes:literal $tight:ident $carry_mul:ident $add:ident $opp:ident
     $from_bytes:ident $to_bytes:ident $relax:ident $carry:ident) => {
        complete! {
            $tight $bytes
            |bytes| call!($from_bytes(bytes)),
            |x| call!($to_bytes(x)),
            |x, y| call!($carry_mul(&call!($relax(x)), &call!($relax(y)))),
            |x, y| call!($carry(&call!($add(x, y)))),
            |x| call!($carry(&call!($opp(x))))
        }
    };
}

/// For a module that has only products, on limbs of `$bits` bits. Another of the same prime reduces its results.
macro_rules! bare {
    ($mul:ident $limbs:literal $bits:literal $sibling:ident) => {
        impl Element for [u64; $limbs] {
            fn has_modulus(p: &[u8]) -> bool {
                $sibling::has_modulus(p)
            }

            fn read(bytes: &[u8]) -> Self {
                let bytes = little_endian::<{ 8 * $limbs }>(bytes);
                let bit = |i: usize| u64::from(bytes[i / 8] >> (i % 8) & 1);
                from_fn(|limb| (0..$bits).map(|i| bit($bits * limb + i) << i).sum())
            }

            fn write(&self, out: &mut [u8]) {
                let shifted = |x: $sibling| (0..$bits).fold(x, |x, _| x.plus(&x));
                let step = |sum, &limb| shifted(sum).plus(&$sibling::of(limb));
                self.iter().rev().fold($sibling::of(0), step).write(out)
            }

            #[inline(always)]
            fn multiply(&mut self, y: &Self) {
                *self = call!($mul(self, y))
            }
        }
    };
}

// It implements `Element` by those macros, and lists `methods` of each type in `MODULES`.
include!("fields.inc");

trait Products: Send {
    fn run(&mut self, rounds: usize, chains: usize);
    fn result(&self, out: &mut [u8], chain: usize);
}

/// Which is fastest depends on the prime and the CPU.
#[derive(Clone, Copy)]
enum Loop {
    Calling,
    Inlined,
    /// It lets the compiler keep a chain in registers.
    Unrolled,
}

struct Chains<F> {
    x: [F; CHAINS],
    y: F,
    kind: Loop,
}

#[inline(never)]
fn called<F: Element>(x: &mut F, y: &F) {
    x.multiply(y)
}

impl<F: Element> Chains<F> {
    #[inline(never)]
    fn in_memory(&mut self, rounds: usize, chains: usize, multiply: impl Fn(&mut F, &F)) {
        for _ in 0..rounds {
            self.x[..chains].iter_mut().for_each(|x| multiply(x, &self.y));
        }
    }

    #[inline(never)]
    fn unrolled<const N: usize>(&mut self, rounds: usize) {
        let (mut xs, y): ([F; N], F) = (from_fn(|k| self.x[k]), self.y);
        for _ in 0..rounds {
            xs.iter_mut().for_each(|x| x.multiply(&y));
        }
        self.x[..N].copy_from_slice(&xs);
    }
}

impl<F: Element> Products for Chains<F> {
    fn run(&mut self, rounds: usize, chains: usize) {
        match (self.kind, chains) {
            (Loop::Calling, _) => self.in_memory(rounds, chains, called),
            (Loop::Inlined, _) => self.in_memory(rounds, chains, F::multiply),
            (Loop::Unrolled, 1) => self.unrolled::<1>(rounds),
            (Loop::Unrolled, _) => self.unrolled::<CHAINS>(rounds),
        }
    }

    fn result(&self, out: &mut [u8], chain: usize) {
        self.x[chain].write(out)
    }
}

type Methods = fn(p: &[u8], xs: &[u8], y: &[u8]) -> Vec<Box<dyn Products>>;

/// None unless `p` is the prime of `F`.
fn methods<F: Element>(p: &[u8], xs: &[u8], y: &[u8]) -> Vec<Box<dyn Products>> {
    if !F::has_modulus(p) {
        return Vec::new();
    }
    let (x, y) = (from_fn(|k| F::read(&xs[k * p.len()..][..p.len()])), F::read(y));
    [Loop::Calling, Loop::Inlined, Loop::Unrolled].map(|kind| Box::new(Chains { x, y, kind }) as _).into()
}

static PRODUCTS: Mutex<Option<Box<dyn Products>>> = Mutex::new(None);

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
    *products = MODULES.iter().flat_map(|methods| methods(p, xs, y)).nth(method);
    products.is_some().into()
}

#[no_mangle]
extern "C" fn time_products(rounds: usize, chains: usize) -> f64 {
    let mut products = PRODUCTS.lock().unwrap();
    timed(|| black_box(products.as_mut().unwrap()).run(rounds, chains))
}

#[no_mangle]
unsafe extern "C" fn product_result(out: *mut u8, length: usize, chain: usize) {
    PRODUCTS.lock().unwrap().as_ref().unwrap().result(from_raw_parts_mut(out, length), chain)
}
