//! Each of Plonky3's transforms, over BabyBear.

mod clock;
mod ntt;

use p3_baby_bear::BabyBear as Element;
use p3_dft::{Radix2Bowers, Radix2DFTSmallBatch, Radix2Dit, Radix2DitParallel, TwoAdicSubgroupDft};
use p3_field::PrimeField32;
use p3_monty_31::dft::RecursiveDft;
use p3_util::reverse_slice_index_bits;
use std::alloc::{GlobalAlloc, Layout, System};
use std::mem::{take, ManuallyDrop};
use std::slice::from_raw_parts_mut;

/// Starts each vector on a cache line, as ours are, so that no load spans two.
struct Aligned;

unsafe impl GlobalAlloc for Aligned {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        System.alloc(layout.align_to(64).unwrap())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        System.dealloc(pointer, layout.align_to(64).unwrap())
    }
}

#[global_allocator]
static ALLOCATOR: Aligned = Aligned;

fn has_modulus(p: &[u8]) -> bool {
    p == Element::ORDER_U32.to_be_bytes()
}

fn read(bytes: &[u8]) -> Element {
    Element::new(u32::from_be_bytes(bytes.try_into().unwrap()))
}

fn write(value: Element, out: &mut [u8]) {
    out.copy_from_slice(&value.as_canonical_u32().to_be_bytes())
}

fn through<D: TwoAdicSubgroupDft<Element> + 'static>(_: usize) -> ntt::Transform {
    let dft = D::default();
    Box::new(move |values| *values = dft.dft(take(values)))
}

/// What `RecursiveDft` does, without its scratch space and its two transpositions.
#[inline(never)]
fn directly(values: &mut [Element], roots: &[Vec<Element>]) {
    Element::forward_fft(values, roots);
    reverse_slice_index_bits(values);
}

const METHODS: &[ntt::Method] = &[
    (c"forward_fft", |count| {
        let roots = if count > 1 { Element::roots_of_unity_table(count) } else { Vec::new() };
        Box::new(move |values| directly(values, &roots))
    }),
    (c"RecursiveDft", through::<RecursiveDft<Element>>),
    (c"Radix2DFTSmallBatch", through::<Radix2DFTSmallBatch<Element>>),
    (c"Radix2DitParallel", through::<Radix2DitParallel<Element>>),
    (c"Radix2Dit", through::<Radix2Dit<Element>>),
    (c"Radix2Bowers", through::<Radix2Bowers>),
];

/// The first method, for the model to follow. It is never run: its roots are whatever lies at `roots`.
#[no_mangle]
unsafe extern "C" fn modelled_ntt(values: *mut Element, roots: *mut Element, log_count: usize) {
    let layer = |i: usize| Vec::from_raw_parts(roots.wrapping_add(2 << i), 2 << i, 2 << i);
    let layers = ManuallyDrop::new(std::array::from_fn::<_, 27, _>(layer));
    directly(from_raw_parts_mut(values, 1 << log_count), &layers[..log_count.saturating_sub(1)]);
}
