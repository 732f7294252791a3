"""Prints seeded convolutions that have a faster form: convolutions.py KIND SEED...

The kinds are `three` for three taps, `open` for the same on images of any size, and `spread` for an
image that is spread out among zeros. The name of a function ends in what one element of its image
or filter is replaced with.
"""

import random
import sys

UNUSUAL = {"plain": None, "infinity": "0x7F800000", "nan": "0x7FC00000", "huge": "3.0e38"}


def tensor(sizes):
    return f"tensor<{''.join(f'{size}x' for size in sizes)}f32>"


def listed(items):
    return ", ".join(map(str, items))


def with_element(rng, name, sizes, value):
    """Lines that define %NAME from %given_NAME."""
    kind = tensor(sizes)
    if value is None:
        return f"%{name} = tensor.cast %given_{name} : {kind} to {kind}"
    at = [0 if size == "?" else rng.randrange(size) for size in sizes]
    ones = listed([1] * len(sizes))
    return f"""%odd = arith.constant dense<{value}> : tensor<f32>
  %{name} = tensor.insert_slice %odd into %given_{name}[{listed(at)}] [{ones}] [{ones}]
      : tensor<f32> into {kind}"""


def function(kind, seed):
    rng = random.Random(seed)
    axes = "hwd"[: rng.choice([1, 2, 2, 2, 2, 3] if kind == "spread" else [1, 2, 2, 2, 2])]
    size = {"n": rng.choice([1, 1, 2]), "g": rng.choice([1, 1, 1, 2])}
    size |= {"c": rng.choice([16, 33] if kind == "spread" else [48, 65]), "f": rng.choice([48, 61])}
    image, read, gaps, offsets = dict(size), {d: d for d in "ngcf"}, {}, {}
    pixels = dict(size)
    for axis in axes:
        size[axis] = rng.randint(*{1: (30, 40), 2: (7, 10), 3: (3, 5)}[len(axes)])
        taps = 3 if kind != "spread" else rng.randint(1, 5 - len(axes) // 3 * 2)
        dilation = 2 if rng.random() < 0.1 else 1
        size[f"k{axis}"], read[f"k{axis}"] = taps, f"k{axis}"
        read[axis] = f"{axis} + k{axis} * {dilation}"
        image[axis] = size[axis] + (taps - 1) * dilation + rng.randint(0, 1)
        gaps[axis] = rng.choice([1, 2, 2, 2, 3]) if kind == "spread" else 1
        offsets[axis] = rng.randint(0, 2) if kind == "spread" else 0
        pixels[axis] = (image[axis] - offsets[axis] - 1) // gaps[axis] + 1
        if kind == "open":
            size[axis] = image[axis] = pixels[axis] = "?"
    is_last = rng.random() < 0.8
    in_image = ["n", *axes, "g", "c"] if is_last else ["n", "g", "c", *axes]
    in_result = [d.replace("c", "f") for d in in_image]
    in_filter = ["g", *(f"k{axis}" for axis in axes), "c", "f"]
    loops = [*in_result, *(d for d in in_filter if d not in in_result)]
    given, spread = ([sizes[d] for d in in_image] for sizes in (pixels, image))
    weights, result = ([size[d] for d in dims] for dims in (in_filter, in_result))
    unusual = list(UNUSUAL)[seed % 4]
    in_weights = rng.random() < (0.7 if kind == "spread" else 0.3)
    maps = [[read[d] for d in in_image], in_filter, in_result]
    maps = listed(f"affine_map<({listed(loops)}) -> ({listed(dims)})>" for dims in maps)
    same = f"affine_map<({listed(in_result)}) -> ({listed(in_result)})>"
    iterators = ['"parallel"' if d in in_result else '"reduction"' for d in loops]
    x, t, w, y = map(tensor, (given, spread, weights, result))
    spreading = f"""%zeros = arith.constant dense<0.0> : {t}
  %t = tensor.insert_slice %x into %zeros[{listed(offsets.get(d, 0) for d in in_image)}]
      [{listed(given)}] [{listed(gaps.get(d, 1) for d in in_image)}] : {x} into {t}"""
    return f"""func.func @f{seed}_{unusual}(%given_x: {x}, %start: {y}, %skip: {y}) -> {y} {{
  %given_w = arith.constant dense_resource<w{seed}> : {w}
  {with_element(rng, "x", given, None if in_weights else UNUSUAL[unusual])}
  {with_element(rng, "w", weights, UNUSUAL[unusual] if in_weights else None)}
  {spreading if kind == "spread" else f"%t = tensor.cast %x : {x} to {t}"}
  %sum = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{listed(iterators)}]}}
      ins(%t, %w : {t}, {w}) outs(%start : {y}) {{
  ^bb0(%a: f32, %b: f32, %c: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %c, %p : f32
    linalg.yield %s : f32
  }} -> {y}
  %y = linalg.generic {{indexing_maps = [{same}, {same}],
      iterator_types = [{listed(iterators[: len(in_result)])}]}}
      ins(%sum : {y}) outs(%skip : {y}) {{
  ^bb0(%a: f32, %b: f32):
    %i = linalg.index {in_result.index(rng.choice([*axes, "f", "n"]))} : index
    %j = arith.index_cast %i : index to i32
    %k = arith.sitofp %j : i32 to f32
    %p = arith.mulf %b, %k : f32
    %s = arith.addf %a, %p : f32
    linalg.yield %s : f32
  }} -> {y}
  return %y : {y}
}}"""


if __name__ == "__main__":
    print("\n".join(function(sys.argv[1], int(seed)) for seed in sys.argv[2:]))
