"""Prints contractions of bytes, with each kind of sign and of zero point."""

import itertools

for n, (left, right, zeros, depth, is_constant) in enumerate(
    itertools.product("su", "su", ("", "a", "b", "ab"), (32,), (False, True))
):
    rows, depth, columns = 5 + n % 7, depth + 4 * (n % 3), 9 + 5 * (n % 8)
    a, b, c = (f"tensor<{x}x{y}x" for x, y in ((rows, depth), (depth, columns), (rows, columns)))
    weights = "%w = arith.constant dense_resource<w{n}> : {b}i8>" if is_constant else ""
    print(f"""func.func @f{n}(%x: {a}i8>, {"%unused" if is_constant else "%w"}: {b}i8>,
    %p: i32, %q: i8, %start: {c}i32>) -> {c}i32> {{
  {weights.format(n=n, b=b)}
  %wide = arith.extsi %q : i8 to i32
  %ps = tensor.splat %p : {a}i32>
  %qs = tensor.splat %wide : {b}i32>
  %u = arith.ext{left}i %x : {a}i8> to {a}i32>
  %v = arith.ext{right}i %w : {b}i8> to {b}i32>
  %a = arith.subi %u, %ps : {a}i32>
  %b = arith.subi %v, %qs : {b}i32>
  %y = linalg.matmul ins(%{"a" if "a" in zeros else "u"}, %{"b" if "b" in zeros else "v"}
      : {a}i32>, {b}i32>) outs(%start : {c}i32>) -> {c}i32>
  return %y : {c}i32>
}}""")
