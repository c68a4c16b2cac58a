//! Transforms, against polynomials that were evaluated point by point.

use super::vec::{dirty, encodings, get, put, zeros};
use crate::ntt::{BadLength, Kind, Table};

fn table(kind: Kind, len: usize) -> Result<Table<'static>, BadLength> {
    Table::new_in(dirty(Table::storage_bytes(len.min(64))), kind, len)
}

#[test]
fn both_kinds_in_both_directions() {
    for (kind, values) in [(Kind::Cyclic, CYCLIC), (Kind::Negacyclic, NEGACYCLIC), (Kind::Cyclic, &[])] {
        let (len, table) = (values.len(), table(kind, values.len()).unwrap());
        let (coefficients, values) = (encodings(COEFFICIENTS, len), encodings(values, len));
        let (mut a, mut r) = (put(&coefficients), zeros(len));
        table.forward_into(&mut r, &a);
        table.forward(&mut a);
        assert_eq!((get(&a), get(&r)), (values.clone(), values));
        table.inverse_into(&mut r, &a);
        table.inverse(&mut a);
        assert_eq!((get(&a), get(&r)), (coefficients.clone(), coefficients));
    }
}

#[test]
fn a_bad_length_gives_the_largest() {
    for kind in [Kind::Cyclic, Kind::Negacyclic] {
        for len in [3, kind.largest().saturating_mul(2), usize::MAX] {
            assert_eq!(table(kind, len).unwrap_err(), BadLength { largest: kind.largest() });
        }
    }
}

#[test]
#[should_panic(expected = "the array and the table differ in length")]
fn a_table_serves_one_length() {
    table(Kind::Cyclic, 2).unwrap().forward_into(&mut zeros(2), &zeros(1));
}
