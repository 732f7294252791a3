// A run saves all of its outputs, or none.

// RUN: rm -rf %t && mkdir %t && echo old > %t/first
// RUN: not pleat run %s --engine=reference -o %t/first -o %t/absent/second
// RUN: not pleat run %s --engine=reference -o %t/first -o /dev/full
// RUN: grep -x old %t/first && ls -A %t | count 1
// RUN: pleat run %s --engine=reference -o %t/first -o %t/second
// RUN: grep NUMPY %t/first && ls -A %t | count 2
func.func @main(%x: f32) -> (f32, f32) {
  return %x, %x : f32, f32
}
