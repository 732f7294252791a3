"""The package without PyTorch."""

import array
import os
import pickle
import resource
import signal
import threading
from pathlib import Path

import numpy as np
import pleat
import pytest

BLOCK = Path(__file__).parents[2] / "examples" / "transformer_block.mlir"
ROUND_TRIP = """func.func @f(%x: tensor<6x4xf32>) -> tensor<6x4xf32> {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  return %b : tensor<6x4xf32>
}"""


def binary(op, type_):
    return f"""func.func @f(%x: {type_}, %y: {type_}) -> {type_} {{
      %z = {op} %x, %y : {type_}
      return %z : {type_}
    }}"""


@pytest.fixture(scope="module")
def add():
    return pleat.compile(binary("arith.addf", "tensor<?x?xf32>"))


def test_each_kind_of_source(tmp_path):
    from xdsl.dialects import builtin, func

    path = tmp_path / "a model.mlir"
    path.write_text(ROUND_TRIP)
    for source in (ROUND_TRIP, ROUND_TRIP.encode(), path, str(path)):
        assert "return %arg0" in pleat.optimize(source)
    module = builtin.ModuleOp([func.FuncOp.external("g", [builtin.f32], [])])
    assert "func.func private @g(f32)" in pleat.optimize(module, "")
    with pytest.raises(FileNotFoundError):
        pleat.optimize("missing.mlir")
    with pytest.raises(TypeError):
        pleat.optimize(3)


def test_passes_as_flags_or_a_pipeline():
    wanted = pleat.optimize(BLOCK, "cse,fuse-reshapes{by=collapsing}")
    assert wanted == pleat.optimize(BLOCK, "--cse --fuse-reshapes=by=collapsing")
    assert wanted == pleat.optimize(BLOCK, ["cse", "--fuse-reshapes=by=collapsing"])
    assert wanted != pleat.optimize(BLOCK)
    assert '"func.func"' in pleat.optimize(BLOCK, generic=True)
    with pytest.raises(ValueError, match="cse"):
        pleat.optimize(BLOCK, "cze")


def test_an_error_has_its_place():
    with pytest.raises(pleat.Error, match="size of its group") as caught:
        pleat.optimize(ROUND_TRIP.replace("24", "25"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("<string>", 2, 8)


def test_a_remark_is_a_warning():
    text = '"my.op"() ({ %v = vector.step : vector<4xindex> }) : () -> ()'
    with pytest.warns(pleat.Remark, match="my.op"):
        pleat.optimize(text)


def test_check_is_true_only_for_same():
    sums, products = (binary(op, "tensor<?xf32>") for op in ("arith.addf", "arith.mulf"))
    assert pleat.check(BLOCK, pleat.optimize(BLOCK))
    assert pleat.check(sums, sums, engine="reference,native")
    different = pleat.check(sums, products)
    assert not different and different.verdict == "different"
    assert "result 0" in different.finding.reason
    unknown = pleat.check(sums, sums.replace("arith.addf %x, %y :", '"my.op"() : () ->'))
    assert not unknown and unknown.verdict == "no verdict"


def test_an_explanation_has_a_picture():
    explanation = pleat.explain(BLOCK)
    assert "reshape" in str(explanation) and explanation.data
    assert "<svg" in explanation._repr_svg_()


def test_any_size_and_layout(add):
    x = np.arange(12, dtype="f").reshape(3, 4)
    for view in (x, x.T, x[::-1, ::2], x[:0], np.broadcast_to(x[0], (2, 4))):
        np.testing.assert_array_equal(add(view, view), 2 * view)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), "f", offset=1).reshape(3, 4)
    buffer = memoryview(array.array("f", x.flat)).cast("B").cast("f", (3, 4))

    class OnlyDlpack:
        __dlpack__, __dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    for other in (unaligned, buffer, OnlyDlpack()):
        np.testing.assert_array_equal(add(x, other), 2 * x)


def test_what_does_not_fit_raises(add):
    x = np.ones((3, 4), "f")
    for wrong in ([x], [x, x.astype("d")], [x, x.astype(">f4")], [x, "x"], [x, None], [x, [[1.0]]]):
        with pytest.raises(TypeError):
            add(*wrong)
    for wrong in (x[0], 1.0):
        with pytest.raises(pleat.ArgumentError, match="rank"):
            add(x, wrong)
    with pytest.raises(pleat.Error, match=r"2:12: 'arith\.addf'"):
        add(x, x[:2])


def test_numbers_and_narrow_types():
    assert pleat.compile(binary("arith.muli", "index"))(6, 7) == 42
    small = pleat.compile(binary("arith.addi", "i4"))
    assert small(-3, 1) == -2
    for run, wrong in ((small, 20), (pleat.compile(binary("arith.addi", "i8")), 300)):
        with pytest.raises(OverflowError):
            run(wrong, 1)
    with pytest.raises(TypeError):
        small(1.5, 1)
    flags = pleat.compile(binary("arith.xori", "tensor<2xi1>"))
    assert flags(np.array([True, True]), np.array([True, False])).tolist() == [False, True]
    halves = pleat.compile(binary("arith.addf", "tensor<2xbf16>"))
    assert halves(np.array([1, 257], "f"), np.array([0.5, 0], "f")).tolist() == [1.5, 256]


def test_a_memref_is_written_in_place():
    fill = pleat.compile("""func.func @f(%m: memref<?xf32>, %v: f32) -> (f32, f32) {
      linalg.fill ins(%v : f32) outs(%m : memref<?xf32>)
      return %v, %v : f32, f32
    }""")
    x = np.zeros(4, "f")
    assert fill(x[::2], 1) == (1, 1) and fill(x[3:], 2.0) == (2, 2)
    assert x.tolist() == [1, 0, 1, 2]
    x.flags.writeable = False
    with pytest.raises(pleat.ArgumentError, match="read-only"):
        fill(x, 3)


def test_calls_leave_no_memory(add):
    x = np.ones((64, 64), "f")
    peaks = []
    for _ in range(2):
        for _ in range(10_000):
            add(x, x)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    assert peaks[1] - peaks[0] < 512


ENDLESS = {
    "a kernel": """func.func @f(%n: index) -> f32 {
      %c1 = arith.constant 1 : index
      %one = arith.constant 1.0 : f32
      %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %one) -> f32 {
        %b = math.cos %a : f32
        scf.yield %b : f32
      }
      return %r : f32
    }""",
    "host code": """func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %r = scf.while (%i = %n) : (index) -> index {
    %more = arith.cmpi ne, %i, %c0 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    scf.yield %i : index
  }
  return %r : index
}""",
}


@pytest.fixture
def terminal():
    """A background job inherits that SIGINT is ignored, and Python then installs no handler."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(120)  # A hang ends the process.
    yield
    signal.alarm(0)
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("terminal")
@pytest.mark.parametrize("where", ENDLESS)
def test_ctrl_c_from_a_thread_that_needs_the_gil(where):
    run = pleat.compile(ENDLESS[where])
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        run(1 << 62)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_may_call(add):
    x = np.ones((2000, 2000), "f")
    add(x, x)
    child = os.fork()
    if not child:
        os._exit(0 if (add(x, x) == 2).all() and pleat.optimize(ROUND_TRIP) else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_the_algebra():
    assert pleat.reassociate((None, 4, 8), (None, 32)) == ((0,), (1, 2))
    assert pleat.reassociate((2, 3, 4), (4, 6)) is None
    assert pleat.reshape_view((4, 6), (8, 1), (2, -1, 6)) == ((2, 2, 6), (16, 8, 1))
    assert pleat.reshape_view((4, 6), (8, 1), (24,)) is None
    assert pleat.reshape_view((4, 6), (1, 4), (24,), "F") == ((24,), (1,))
    assert pleat.coalesce((2, 3, 4), (12, 4, 1), (0, 0, 1)) == ((6, 4), (4, 1), (0, 1))
    assert pleat.map_index((2, 6), (1, 2), (3, 4)) == (2, 0)
    for wrong in (((2,), (1, 1), (2,)), ((2,), (1,), (3,)), ((1,) * 65, (1,) * 65, ())):
        with pytest.raises(ValueError):
            pleat.reshape_view(*wrong)
    with pytest.raises(TypeError):
        pleat.map_index((2,), ("a",), (2,))
