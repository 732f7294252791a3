// erf is within a few units in the last place, on both sides of where its two formulas meet.

// RUN: pleat check --engine=reference,native --tolerance 3e-7 %s %s
// RUN: pleat check --engine=reference,native --tolerance 3e-7 --target=portable %s %s

func.func @sweep() -> tensor<20000xf32> {
  %y = tensor.generate {
  ^bb0(%i: index):
    %j = arith.index_cast %i : index to i32
    %k = arith.sitofp %j : i32 to f32
    %step = arith.constant 0.00048828125 : f32
    %start = arith.constant -4.75 : f32
    %d = arith.mulf %k, %step : f32
    %x = arith.addf %start, %d : f32
    %e = math.erf %x : f32
    tensor.yield %e : f32
  } : tensor<20000xf32>
  return %y : tensor<20000xf32>
}
