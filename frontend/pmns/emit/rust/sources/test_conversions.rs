#[test]
#[cfg(has = "from_bytes")]
fn conversions() {
    for (a, b) in pairs() {
        let (x, y) = (crate::Fe::from(a), crate::Fe::from(b));
        assert_eq!(x.to_bytes(), a.to_bytes());
        assert_eq!(Fp::from(y), b);
        #[cfg(all(has = "add", has = "sub", has = "mul"))]
        assert_eq!([x + y, x - y, x * y].map(Fp::from), [a + b, a - b, a * b]);
    }
}
