"""Random boxes, for slices of tensors and subviews of memrefs."""

from dataclasses import dataclass, replace

from program import ONE, constant_part, is_static, listed, shifted_if_faulty, size_of


@dataclass
class Box:
    """Offsets and sizes are numbers or the names of indices."""

    offsets: list
    sizes: list
    steps: list
    kept: list  # The dims that a rank-reducing slice does not drop.
    part: object  # A Value with the box's shape.

    @property
    def text(self):
        return " ".join(f"[{listed(items)}]" for items in (self.offsets, self.sizes, self.steps))


def static_range(f, whole):
    """Often a multiple of a factor of the dim, which a split can pass through."""
    unit = f.rng.choice([n for n in range(1, whole + 1) if whole % n == 0])
    step = f.rng.choice([1, 1, 1, 2, 3]) if unit == 1 else 1
    size = unit * f.rng.randint(1, (whole // unit - 1) // step + 1)
    slack = whole - (size - 1) * step - 1
    offset = unit * f.rng.randint(0, slack // unit)
    return shifted_if_faulty(f, offset, slack), size_of(size), step


def dynamic_range(f, whole):
    """One of some equal parts of the dim, or every so many elements."""
    primes = [factor for factor in whole if isinstance(factor, int) and factor]
    if not primes:
        text = f"arith.divui {f.size_value(whole)}, {f.index(2)} : index"
        is_outermost = f.depth == 1  # A dynamic number must stay in scope.
        size = f.number(text, f.sample(whole) // 2) if is_outermost else whole
        return 0, size, f.rng.choice([1, 2]) if is_outermost else 1
    prime = f.rng.choice(primes)
    size = list(whole)
    size.remove(prime)
    if f.chance(0.5):
        return f.size_value(tuple(size)) if f.chance(0.5) else 0, tuple(size), 1
    return shifted_if_faulty(f, f.rng.randrange(prime), prime - 1), tuple(size), prime


def random_box(f, value, may_drop=True):
    ranges = []
    for size in value.shape:
        if f.chance(0.5) or f.sample(size) < 2:
            ranges.append((0, size, 1))
        elif is_static(size):
            ranges.append(static_range(f, constant_part(size)))
        else:
            ranges.append(dynamic_range(f, size))
    offsets, shape, steps = ([r[i] for r in ranges] for i in range(3))
    offsets = [f.index(o) if isinstance(o, int) and f.chance(0.1) else o for o in offsets]
    hidden = frozenset(f.subset(value.hidden))
    part = replace(value, shape=tuple(shape), hidden=hidden)
    drops = may_drop and f.chance(0.5)
    kept = [d for d, size in enumerate(shape) if not (drops and size == ONE and d not in hidden)]
    return Box(offsets, f.mixed(part), steps, kept, part.select(kept))
