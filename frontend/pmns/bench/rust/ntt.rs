//! Forward transforms of one polynomial, in place and in natural order, for a crate that defines `Element`,
//! `has_modulus`, `read`, `write` and `METHODS`. Integers are big-endian.

use crate::clock::timed;
use crate::{has_modulus, read, write, Element, METHODS};
use std::cell::RefCell;
use std::ffi::{c_char, c_int, CStr};
use std::hint::black_box;
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// It may keep its roots from one call to the next.
pub type Transform = Box<dyn Fn(&mut Vec<Element>)>;
/// A name, and what makes its transform for a count.
pub type Method = (&'static CStr, fn(usize) -> Transform);

#[derive(Default)]
struct Setting {
    given: Vec<Element>,
    values: Vec<Element>,
    transforms: Vec<Transform>,
}

thread_local! {
    static SETTING: RefCell<Setting> = RefCell::default();
}

/// Returns 0 for another field.
#[no_mangle]
unsafe extern "C" fn prepare_ntt(p: *const u8, xs: *const u8, length: usize, count: usize) -> c_int {
    if !has_modulus(from_raw_parts(p, length)) {
        return 0;
    }
    let given: Vec<Element> = from_raw_parts(xs, count * length).chunks(length).map(read).collect();
    let transforms = METHODS.iter().map(|(_, make)| make(count)).collect();
    SETTING.set(Setting { values: given.clone(), given, transforms });
    1
}

/// Null past the last.
#[no_mangle]
extern "C" fn ntt_method(method: usize) -> *const c_char {
    METHODS.get(method).map_or(std::ptr::null(), |(name, _)| name.as_ptr())
}

/// The transform of what was given. A method that keeps its roots has them from now on.
#[no_mangle]
unsafe extern "C" fn ntt_result(out: *mut u8, length: usize, method: usize) {
    SETTING.with_borrow(|setting| {
        let mut values = setting.given.clone();
        setting.transforms[method](&mut values);
        let outs = from_raw_parts_mut(out, values.len() * length).chunks_mut(length);
        outs.zip(values).for_each(|(out, value)| write(value, out));
    })
}

/// Each round transforms what the last one left.
#[no_mangle]
extern "C" fn time_ntt(rounds: usize, method: usize) -> f64 {
    SETTING.with_borrow_mut(|Setting { values, transforms, .. }| {
        timed(|| (0..rounds).for_each(|_| transforms[method](black_box(values))))
    })
}

/// The same, but no round has the roots of another.
#[no_mangle]
extern "C" fn time_cold_ntt(rounds: usize, method: usize) -> f64 {
    SETTING.with_borrow_mut(|Setting { values, .. }| {
        timed(|| (0..rounds).for_each(|_| METHODS[method].1(values.len())(black_box(values))))
    })
}
