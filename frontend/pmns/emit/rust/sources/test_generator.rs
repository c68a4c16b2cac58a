#[test]
#[cfg(all(has = "scalarmult", has = "scalarmult_base"))]
fn the_generator_has_the_order() {
    let mut one = [0; SCALAR_BYTES];
    one[SCALAR_BYTES - 1] = 1;
    assert_eq!(scalarmult_base(&one).into_result(), Ok(GENERATOR));
    let identity = scalarmult(&[0; SCALAR_BYTES], &GENERATOR).into_result();
    assert_ne!(ORDER, [0; SCALAR_BYTES]);
    assert_eq!(scalarmult(&ORDER, &GENERATOR).into_result(), identity);
}
