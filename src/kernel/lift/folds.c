// Scalars that need no kernel: constants, and integers that host code can work out.
#include "dialect/arith/arith.h"
#include "dialect/scalar/scalar.h"
#include "kernel/lift/lifter.h"

Known known_formula(const Type *type, Size formula) {
    if (size_is_static(formula))
        return (Known){KNOWN_BITS, .bits = wrap_to_width((uint64_t)formula.factor, type->width)};
    return (Known){KNOWN_FORMULA, .formula = formula};
}

bool known_as_size(Known known, const Type *type, Size *size) {
    int64_t constant =
        type->width == 1 ? (int64_t)known.bits : sign_extend(known.bits, type->width);
    *size = known.kind == KNOWN_BITS ? size_constant(constant) : known.formula;
    return known.kind != KNOWN_NOTHING && type->kind != TYPE_FLOAT && size->factor != DYNAMIC;
}

// Formulas

static Size as_unsigned(Formulas *f, Size a, uint32_t width) {
    if (width == 64 || formula_is_natural(f, a))
        return a;
    return formula_apply(f, HOST_AND, a, size_constant((int64_t)wrap_to_width(UINT64_MAX, width)));
}

static Size as_signed(Formulas *f, Size a, uint32_t width) {
    return width == 1 ? formula_scale(f, a, -1) : a;
}

static Size is_less(Formulas *f, Size a, Size b, uint32_t width, bool is_unsigned) {
    if (!is_unsigned)
        return formula_apply(f, HOST_LESS, as_signed(f, a, width), as_signed(f, b, width));
    Size zero = size_constant(0);
    Size signs_agree = formula_apply(f, HOST_EQUAL, formula_apply(f, HOST_LESS, a, zero),
                                     formula_apply(f, HOST_LESS, b, zero));
    Size less = formula_apply(f, HOST_LESS, a, b);
    return size_is(signs_agree, 1) ? less : formula_apply(f, HOST_EQUAL, less, signs_agree);
}

static Size compare(Formulas *f, uint32_t predicate, Size a, Size b, uint32_t width) {
    bool is_unsigned = predicate >= CMPI_ULT;
    switch (is_unsigned ? predicate - (CMPI_ULT - CMPI_SLT) : predicate) {
    case CMPI_EQ:
        return formula_apply(f, HOST_EQUAL, a, b);
    case CMPI_NE:
        return formula_not(f, formula_apply(f, HOST_EQUAL, a, b));
    case CMPI_SLT:
        return is_less(f, a, b, width, is_unsigned);
    case CMPI_SLE:
        return formula_not(f, is_less(f, b, a, width, is_unsigned));
    case CMPI_SGT:
        return is_less(f, b, a, width, is_unsigned);
    default:
        return formula_not(f, is_less(f, a, b, width, is_unsigned));
    }
}

static Size difference(Formulas *f, Size a, Size b) {
    return formula_apply(f, HOST_WRAPPING_ADD, a,
                         formula_apply(f, HOST_WRAPPING_MULTIPLY, b, size_constant(-1)));
}

static Size remainder_of(Formulas *f, HostOp division, Size a, Size b) {
    Size quotient = formula_apply(f, division, a, b);
    Size rest = difference(f, a, formula_apply(f, HOST_WRAPPING_MULTIPLY, quotient, b));
    if (!size_is_static(rest) && formula_is_natural(f, a) && formula_is_natural(f, b))
        size_learn_range(f->algebra, rest, (Range){0, size_range(f->algebra, b).most});
    return rest;
}

static bool fold_logic(Formulas *f, OpKind op, Size a, Size b, Size *result) {
    if (op == OP_ARITH_XORI)
        *result =
            size_is(b, 1) ? formula_not(f, a) : formula_not(f, formula_apply(f, HOST_EQUAL, a, b));
    else
        *result = formula_apply(f, op == OP_ARITH_ANDI ? HOST_LEAST : HOST_MOST, a, b);
    return op == OP_ARITH_XORI || op == OP_ARITH_ANDI || op == OP_ARITH_ORI;
}

static bool fold_unsigned(Formulas *f, OpKind op, Size a, Size b, uint32_t width, Size *result) {
    Size left = as_unsigned(f, a, width);
    Size right = as_unsigned(f, b, width);
    bool is_natural = formula_is_natural(f, left) && formula_is_natural(f, right);
    if (op == OP_ARITH_DIVUI)
        *result = formula_apply(f, HOST_DIVIDE_UNSIGNED, left, right);
    else if (op == OP_ARITH_REMUI)
        *result = remainder_of(f, HOST_DIVIDE_UNSIGNED, left, right);
    else if (op == OP_ARITH_CEILDIVUI && is_natural)
        *result = formula_apply(f, HOST_DIVIDE_UP, left, right);
    else if (op == OP_ARITH_CEILDIVUI)
        *result =
            formula_apply(f, HOST_WRAPPING_ADD, formula_apply(f, HOST_DIVIDE_UNSIGNED, left, right),
                          compare(f, CMPI_NE, remainder_of(f, HOST_DIVIDE_UNSIGNED, left, right),
                                  size_constant(0), width));
    else if ((op == OP_ARITH_MINUI || op == OP_ARITH_MAXUI) && is_natural)
        *result = formula_apply(f, op == OP_ARITH_MINUI ? HOST_LEAST : HOST_MOST, left, right);
    else if (op == OP_ARITH_MINUI || op == OP_ARITH_MAXUI)
        *result = formula_select(
            f, compare(f, op == OP_ARITH_MINUI ? CMPI_ULT : CMPI_UGT, a, b, width), a, b);
    else
        return false;
    return true;
}

// The result may still have to be truncated to its width.
static bool fold_binary(Formulas *f, OpKind op, Size a, Size b, uint32_t width, Size *result) {
    static const HostOp direct[OP_KIND_COUNT] = {[OP_ARITH_ADDI] = HOST_WRAPPING_ADD,
                                                 [OP_ARITH_MULI] = HOST_WRAPPING_MULTIPLY,
                                                 [OP_ARITH_DIVSI] = HOST_DIVIDE,
                                                 [OP_ARITH_FLOORDIVSI] = HOST_DIVIDE_DOWN,
                                                 [OP_ARITH_CEILDIVSI] = HOST_DIVIDE_UP,
                                                 [OP_ARITH_MINSI] = HOST_LEAST,
                                                 [OP_ARITH_MAXSI] = HOST_MOST,
                                                 [OP_ARITH_ANDI] = HOST_AND,
                                                 [OP_ARITH_XORI] = HOST_XOR};
    bool is_short_shift = size_is_static(b) && b.factor >= 0 && b.factor < 63;
    Size power = size_constant(is_short_shift ? (int64_t)1 << b.factor : 0);
    if (direct[op])
        *result = formula_apply(f, direct[op], a, b);
    else if (op == OP_ARITH_SUBI)
        *result = difference(f, a, b);
    else if (op == OP_ARITH_REMSI)
        *result = remainder_of(f, HOST_DIVIDE, a, b);
    else if (op == OP_ARITH_ORI)
        *result = formula_apply(f, HOST_XOR, formula_apply(f, HOST_XOR, a, b),
                                formula_apply(f, HOST_AND, a, b));
    else if (op == OP_ARITH_SHLI && is_short_shift)
        *result = formula_apply(f, HOST_WRAPPING_MULTIPLY, a, power);
    else if (op == OP_ARITH_SHRSI && is_short_shift)
        *result = formula_apply(f, HOST_DIVIDE_DOWN, a, power);
    else if (op == OP_ARITH_SHRUI && is_short_shift)
        *result = formula_apply(f, HOST_DIVIDE_UNSIGNED, as_unsigned(f, a, width), power);
    else
        return fold_unsigned(f, op, a, b, width, result);
    return true;
}

static bool fold_formulas(Formulas *f, const Node *node, uint32_t width, const Size *x,
                          Size *result) {
    if (node->op == OP_ARITH_SELECT || node->op == OP_ARITH_CMPI) {
        *result = node->op == OP_ARITH_SELECT ? formula_select(f, x[0], x[1], x[2])
                                              : compare(f, node->mode, x[0], x[1], width);
        return true;
    }
    if (node->operand_count == 2 && width == 1)
        return fold_logic(f, node->op, x[0], x[1], result);
    if (node->op == OP_ARITH_EXTSI || node->op == OP_ARITH_TRUNCI)
        *result = as_signed(f, x[0], width);
    else if (node->op == OP_ARITH_EXTUI)
        *result = as_unsigned(f, x[0], width);
    else if (node->operand_count != 2 || !fold_binary(f, node->op, x[0], x[1], width, result))
        return false;
    *result = node->type->width == 1
                  ? formula_apply(f, HOST_AND, *result, size_constant(1))
                  : formula_apply(f, HOST_EXTEND, *result, size_constant(node->type->width));
    return true;
}

static Known fold_constants(const Node *node, const Type *const *types, const Known *operands) {
    Scalar scalars[MAX_SCALAR_OPERANDS] = {0};
    Scalar results[MAX_SCALAR_RESULTS];
    ScalarOp scalar = scalar_of_kind(node->op, types[0], node->type);
    scalar.mode = node->mode;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        scalars[i].bits = operands[i].bits;
        scalar.operands[i] = (ScalarType){types[i]->width, types[i]->format};
    }
    bool is_defined = scalar_run(&scalar, scalars, results) != SCALAR_UNDEFINED;
    return (Known){is_defined ? KNOWN_BITS : KNOWN_NOTHING, .bits = results[0].bits};
}

Known fold_operation(Lifter *l, const Node *node, const Type *const *types, const Known *operands) {
    if (node->op == OP_ARITH_SELECT && operands[0].kind == KNOWN_BITS)
        return operands[operands[0].bits ? 1 : 2];
    bool are_constant = true;
    bool are_sizes = node->type->kind != TYPE_FLOAT && node->type->width;
    Size sizes[MAX_NODE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        are_constant &= operands[i].kind == KNOWN_BITS;
        are_sizes &= known_as_size(operands[i], types[i], &sizes[i]);
    }
    if (are_constant)
        return fold_constants(node, types, operands);
    Size result;
    return are_sizes && fold_formulas(l->f, node, types[0]->width, sizes, &result)
               ? known_formula(node->type, result)
               : (Known){0};
}

// Small kernels

static bool is_small(const Storage *storage) {
    return !storage->is_alias && size_is_static(storage->count) &&
           storage->count.factor <= MAX_KNOWN_ELEMENTS;
}

static bool can_follow(const Kernel *kernel) {
    enum { MAX_NODES = 256 };
    Size points = kernel_points(kernel, all_dims(kernel->loop_count));
    if (!size_is_static(points) || points.factor == 0 || points.factor > MAX_KNOWN_ELEMENTS ||
        kernel->nodes.count > MAX_NODES || kernel_has(kernel, NODE_FOR))
        return false;
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE &&
            !(is_plain_access(node, NODE_STORE) && is_small(node->storage)))
            return false;
    return true;
}

static Size position_at(Lifter *l, const Node *node, const int64_t *point) {
    Size position = node->linear.offset;
    for (DimSet rest = node->loops; rest; rest &= rest - 1) {
        uint32_t loop = nth_dim(rest, 0);
        Size step = formula_apply(l->f, HOST_WRAPPING_MULTIPLY, node->linear.strides[loop],
                                  size_constant(point[loop]));
        position = formula_apply(l->f, HOST_WRAPPING_ADD, position, step);
    }
    return position;
}

// NULL if the place is not known.
static Known *element_at(Lifter *l, const Node *access, const int64_t *point, const Known *values) {
    Known *elements = access->storage->holding->elements;
    if (!elements)
        return NULL;
    Size at = position_at(l, access, point);
    if (access->kind == NODE_LOAD && access->operand_count) {
        Known shift = values[access->operands[0]];
        if (shift.kind != KNOWN_BITS || shift.bits > MAX_KNOWN_ELEMENTS)
            return NULL;
        at = formula_apply(l->f, HOST_WRAPPING_ADD, at, size_constant((int64_t)shift.bits));
    }
    bool is_inside = at.factor >= 0 && at.factor < access->storage->count.factor;
    return size_is_static(at) && is_inside ? &elements[at.factor] : NULL;
}

static Known follow_node(Lifter *l, const Kernel *kernel, const Node *node, const int64_t *point,
                         const Known *values) {
    Known operands[MAX_NODE_OPERANDS] = {0};
    const Type *types[MAX_NODE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = values[node->operands[i]];
        types[i] = node_operand(kernel, node, i)->type;
    }
    Known *element = node->storage ? element_at(l, node, point, values) : NULL;
    switch (node->kind) {
    case NODE_CONSTANT:
        return (Known){KNOWN_BITS, .bits = node->bits};
    case NODE_INDEX:
        return known_formula(node->type, position_at(l, node, point));
    case NODE_OPERATION:
        return fold_operation(l, node, types, operands);
    case NODE_LOAD:
        return element ? *element : (Known){0};
    case NODE_STORE:
        if (element)
            *element = operands[0];
        else
            node->storage->holding->elements = NULL;
        return operands[0];
    default:
        return operands[node->operand_count - 1];
    }
}

// The reduced loops are the innermost, so a carry starts anew whenever they are all at 0.
static void follow_point(Lifter *l, const Kernel *kernel, int64_t number, Known *values) {
    int64_t point[MAX_KERNEL_LOOPS] = {0};
    bool is_first = true;
    for (uint32_t loop = kernel->loop_count; loop-- > 0; number /= kernel->extents[loop].factor) {
        point[loop] = number % kernel->extents[loop].factor;
        is_first &= loop < kernel->parallel_count || point[loop] == 0;
    }
    for (NodeId id = 0; id < kernel->nodes.count; id++)
        if (kernel_node(kernel, id)->kind != NODE_CARRY || is_first)
            values[id] = follow_node(l, kernel, kernel_node(kernel, id), point, values);
    for (NodeId id = 0; id < kernel->nodes.count; id++)
        if (kernel_node(kernel, id)->kind == NODE_REDUCED)
            values[kernel_node(kernel, id)->operands[0]] = values[id];
}

void learn_elements(Lifter *l, const Kernel *kernel) {
    bool follows = can_follow(kernel);
    FOR_EACH (node, kernel->nodes) {
        Holding *holding = node->kind == NODE_STORE ? node->storage->holding : NULL;
        if (holding && !(follows && holding->elements))
            holding->elements =
                follows ? ARENA_NEW(l->arena, Known, (size_t)node->storage->count.factor) : NULL;
    }
    Known *values = follows ? ARENA_NEW(l->arena, Known, kernel->nodes.count) : NULL;
    int64_t points = follows ? kernel_points(kernel, all_dims(kernel->loop_count)).factor : 0;
    for (int64_t number = 0; number < points; number++)
        follow_point(l, kernel, number, values);
}
