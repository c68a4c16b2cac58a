//! The `seconds` of c/driver.h.

use std::ffi::c_int;

pub fn timed(work: impl FnOnce()) -> f64 {
    const CLOCK_THREAD_CPUTIME_ID: c_int = 3;
    extern "C" {
        fn clock_gettime(clock: c_int, now: *mut [i64; 2]) -> c_int;
    }
    let (mut start, mut end) = ([0; 2], [0; 2]);
    unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut start) };
    work();
    unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut end) };
    (end[0] - start[0]) as f64 + 1e-9 * (end[1] - start[1]) as f64
}
