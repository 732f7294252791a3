// Writing C takes neither the memory of the arguments nor the time of a call.

// RUN: %if no-sanitizer %{ sh -c 'ulimit -v 200000 && pleat emit-c %s --entry large -o %t.c' %}
// RUN: pleat emit-c %s --entry large --max-steps 1 | grep 'const char \*model_run'
func.func @large(%x: tensor<32768x32768xf32>) -> tensor<32768x32768xf32> {
  %y = math.sin %x : tensor<32768x32768xf32>
  return %y : tensor<32768x32768xf32>
}

// RUN: not pleat emit-c %s --entry endless --max-steps 1000 2>&1 | FileCheck %s -DSTEPS=1000
// RUN: not pleat emit-c %s --entry endless 2>&1 | FileCheck %s -DSTEPS=268435456
// CHECK: [[@LINE+1]]:1: error: 'func.func' op takes the run past its limit of [[STEPS]] steps; see --max-steps
func.func @endless() {
  cf.br ^again
^again:
  cf.br ^again
}
