// Rows and shuffles give the same words before and after limb-to-word, with fewer, as many and more words
// than lanes.
// RUN: %expand %s lanes=1 | pmns-opt -o /dev/null --interpret='through=word target=avx2 trials=4' | not grep skipped
// RUN: %expand %s lanes=2 | pmns-opt -o /dev/null --interpret='through=word target=aarch64 lanes=2 trials=4' | not grep skipped
// RUN: %expand %s lanes=4 | pmns-opt -o /dev/null --interpret='through=word target=avx2 lanes=4 trials=4' | not grep skipped
// RUN: %expand %s lanes=8 | pmns-opt -o /dev/null --interpret='through=word target=avx512 lanes=8 trials=4' | not grep skipped

// The second store has an index twice. The whole values show where each word went.
// FOR n, entry IN [(max(1, lanes - 1), "i64"), (lanes, "i64"), (lanes + 1, "f64"), (2 * lanes + 1, "i64")]
// LET rows = lambda picks: ", ".join(f"%c{k}" for k in picks)
!row = tensor<${n}x${entry}>
func.func @rows(%x: !row, %y: !row) -> (!row, !row, !row, !row, !row) {
  %c${k} = arith.constant ${k} : i64 // EACH k IN range(2 * lanes)
  %first = modarith.alloca 2 of !row
  %second = modarith.advance %first by %c1 of !row
  %mixed = modarith.shuffle %x, %y ${random.sample(range(2 * lanes), lanes)} : !row
  modarith.store_rows %x, %first[${rows(range(0, 2 * lanes, 2))}] : !row
  modarith.store_rows %y, %first[${rows(range(2 * lanes - 1, 0, -2))}] : !row
  modarith.store_rows %mixed, %first[${rows([*range(lanes - 1), 0])}] : !row
  modarith.store_rows %y, %first[%c1] : !row
  %0 = modarith.load_rows %first[${rows(random.sample(range(2 * lanes), lanes))}] : !row
  %1 = modarith.load_rows %second[%c0] : !row
  %2 = modarith.load %first : !row
  %3 = modarith.load %second : !row
  return %mixed, %0, %1, %2, %3 : !row, !row, !row, !row, !row
}
