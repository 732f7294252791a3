#include "kernel/lift/body.h"

#include "dialect/arith/arith.h"
#include "dialect/scalar/scalar.h"
#include "ir/affine.h"
#include "ir/describe.h"
#include "ir/float.h"
#include "kernel/lift/memory.h"

#include <math.h>

enum { LARGEST_SMALL_EXPONENT = 4 };

static NodeId add_node(Body *body, Node node) {
    for (uint32_t i = 0; i <= node.operand_count && node.kind != NODE_CONSTANT; i++) {
        const Type *type = i ? body_node(body, node.operands[i - 1])->type : node.type;
        if (type && !kernel_holds_type(type))
            CANNOT_COMPILE(body->l, "it has values of type %s", type_text(body->l->ctx, type));
    }
    body->depth += (node.kind == NODE_FOR) - (node.kind == NODE_END);
    return kernel_add(body->kernel, node);
}

static Node node_of(NodeKind kind, const Type *type, uint32_t count, const NodeId *operands) {
    Node node = {kind, .operand_count = count, .type = type};
    for (uint32_t i = 0; i < count; i++)
        node.operands[i] = operands[i];
    return node;
}

NodeId body_add(Body *body, NodeKind kind, const Type *type, uint32_t count,
                const NodeId *operands) {
    return add_node(body, node_of(kind, type, count, operands));
}

NodeId body_constant(Body *body, const Type *type, uint64_t bits) {
    return add_node(body,
                    (Node){NODE_CONSTANT, .type = type, .bits = wrap_to_width(bits, type->width)});
}

NodeId body_index(Body *body, int64_t index) {
    return body_constant(body, type_index(body->l->ctx), (uint64_t)index);
}

static NodeId known_node(Body *body, const Type *type, Known known) {
    if (known.kind == KNOWN_FORMULA)
        known = known_formula(type, formula_normal(body->l->f, known.formula));
    if (known.kind == KNOWN_BITS)
        return body_constant(body, type, known.bits);
    return add_node(body, (Node){NODE_INDEX, .type = type, .linear.offset = known.formula});
}

static Known known_of(const Node *node) {
    if (node->kind == NODE_CONSTANT)
        return (Known){KNOWN_BITS, .bits = node->bits};
    bool is_formula = node->kind == NODE_INDEX && !node->loops;
    return is_formula ? known_formula(node->type, node->linear.offset) : (Known){0};
}

NodeId body_size(Body *body, Size size) {
    const Type *index = type_index(body->l->ctx);
    return known_node(body, index, known_formula(index, size));
}

static NodeId linear_index(Body *body, const Linear *linear) {
    if (linear_equal(linear, &(Linear){.offset = linear->offset}))
        return body_size(body, linear->offset);
    return add_node(body, (Node){NODE_INDEX, .type = type_index(body->l->ctx), .linear = *linear});
}

Body body_start(Lifter *l, const Size *extents, uint32_t count, DimSet reduced) {
    Kernel *kernel = kernel_new(l->arena, l->f, l->f->op);
    Body body = {l, kernel, .condition = NO_NODE};
    DimSet loops = 0;
    for (uint32_t d = 0; d < count; d++)
        loops |= size_is(formula_normal(l->f, extents[d]), 1) ? 0 : dim_bit(d);
    formula_product(l->f, extents, count); // Its points can be counted.
    kernel->loop_count = count_dims(loops);
    kernel->parallel_count = count_dims(loops & ~reduced);
    if (kernel->loop_count > MAX_KERNEL_LOOPS)
        CANNOT_COMPILE(l, "it has %u loops, and the limit is %d", kernel->loop_count,
                       MAX_KERNEL_LOOPS);
    uint32_t next[] = {0, kernel->parallel_count};
    for (uint32_t d = 0; d < count; d++) {
        Linear index = {0};
        if (has_dim(loops, d)) {
            uint32_t loop = next[has_dim(reduced, d)]++;
            kernel->extents[loop] = formula_normal(l->f, extents[d]);
            index.strides[loop] = size_constant(1);
        }
        body.indices[d] = linear_index(&body, &index);
    }
    return body;
}

void open_in_order(Body *body, const Size *extents, uint32_t count) {
    const Type *index = type_index(body->l->ctx);
    for (uint32_t d = 0; d < count; d++) {
        NodeId bounds[] = {body_index(body, 0), body_size(body, extents[d]), body_index(body, 1)};
        body->indices[d] = body_add(body, NODE_FOR, index, LENGTH_OF(bounds), bounds);
    }
}

Body start_in_order(Lifter *l, const Size *extents, uint32_t count) {
    Body body = body_start(l, NULL, 0, 0);
    open_in_order(&body, extents, count);
    return body;
}

void finish_in_order(Body *body, uint32_t count) {
    for (uint32_t d = 0; d < count; d++)
        body_add(body, NODE_END, NULL, 0, NULL);
    if (kernel_has(body->kernel, NODE_STORE) || kernel_has(body->kernel, NODE_CHECK))
        record_kernel(body->l, body->kernel);
}

Strided finish_nest(Body *body, const Type *element, NodeId value, const Size *extents,
                    uint32_t count) {
    Strided result = strided_new(body->l, element, extents, count);
    body_store(body, &result, body->indices, value);
    record_kernel(body->l, body->kernel);
    return result;
}

Lifted keep_scalar(Body *body, NodeId value) {
    Known known = known_of(body_node(body, value));
    if (known.kind != KNOWN_NOTHING)
        return (Lifted){.known = known};
    Strided place = strided_new(body->l, body_node(body, value)->type, NULL, 0);
    body_store(body, &place, NULL, value);
    return lifted_of_view(body->l, &place);
}

Lifted finish_scalar(Body *body, NodeId value) {
    Lifted scalar = keep_scalar(body, value);
    finish_in_order(body, 0);
    return scalar;
}

Size finish_size(Body *body, NodeId value) {
    const Type *type = body_node(body, value)->type;
    Lifted scalar = finish_scalar(body, value);
    return size_of_lifted(body->l, &scalar, type);
}

NodeId body_scalar(Body *body, const Type *type, const Lifted *scalar) {
    if (scalar->known.kind != KNOWN_NOTHING)
        return known_node(body, type, scalar->known);
    Strided view = view_of_lifted(body->l, scalar, type);
    return body_load(body, &view, NULL);
}

// Operations

static bool as_linear(const Node *node, Linear *linear) {
    *linear = node->kind == NODE_CONSTANT ? (Linear){.offset = size_constant((int64_t)node->bits)}
                                          : node->linear;
    return (node->kind == NODE_INDEX || node->kind == NODE_CONSTANT) &&
           node->type->kind == TYPE_INDEX && linear->offset.factor != DYNAMIC;
}

// Adds `factor` times `term`. It wraps, as the index that it stands for does.
static void add_multiple(Formulas *f, Linear *sum, const Linear *term, Size factor) {
    for (uint32_t l = 0; l <= MAX_KERNEL_LOOPS; l++) {
        Size *to = l < MAX_KERNEL_LOOPS ? &sum->strides[l] : &sum->offset;
        Size part = l < MAX_KERNEL_LOOPS ? term->strides[l] : term->offset;
        if (part.factor)
            *to = formula_apply(f, HOST_WRAPPING_ADD, *to,
                                formula_apply(f, HOST_WRAPPING_MULTIPLY, part, factor));
    }
}

// A choice between linear indices that is the same at every point. The stride of a loop with one
// round means nothing, so PyTorch's `n == 1 ? 0 : i`, for i below n, is just i.
static bool fold_choice(const Body *body, const NodeId *operands, Linear *result) {
    Formulas *f = body->l->f;
    const Node *condition = body_node(body, operands[0]);
    Linear a;
    if (condition->kind != NODE_INDEX || condition->loops ||
        !as_linear(body_node(body, operands[1]), &a) ||
        !as_linear(body_node(body, operands[2]), result))
        return false;
    Size holds = condition->linear.offset;
    result->offset = formula_select(f, holds, a.offset, result->offset);
    for (uint32_t l = 0; l < body->kernel->loop_count; l++)
        if (!size_same(holds,
                       formula_apply(f, HOST_EQUAL, body->kernel->extents[l], size_constant(1))))
            result->strides[l] = formula_select(f, holds, a.strides[l], result->strides[l]);
    return true;
}

// An index that stays linear in the loops becomes the strides of the accesses that use it.
static bool fold_linear(const Body *body, OpKind op, const NodeId *operands, Linear *result) {
    Linear a;
    Linear b;
    if (op == OP_ARITH_SELECT)
        return fold_choice(body, operands, result);
    if (op != OP_ARITH_ADDI && op != OP_ARITH_SUBI && op != OP_ARITH_MULI)
        return false;
    if (!as_linear(body_node(body, operands[0]), &a) ||
        !as_linear(body_node(body, operands[1]), &b))
        return false;
    *result = op == OP_ARITH_MULI ? (Linear){0} : a;
    if (op != OP_ARITH_MULI)
        add_multiple(body->l->f, result, &b, size_constant(op == OP_ARITH_ADDI ? 1 : -1));
    else if (!body_node(body, operands[0])->loops)
        add_multiple(body->l->f, result, &b, a.offset);
    else if (!body_node(body, operands[1])->loops)
        add_multiple(body->l->f, result, &a, b.offset);
    else
        return false;
    return true;
}

// Idle lanes and untaken branches divide too, so where the check does not count, the divisor is 1.
static NodeId safe_divisor(Body *body, OpKind op, NodeId dividend, NodeId divisor) {
    const Node *node = body_node(body, divisor);
    const Type *type = node->type;
    if (node->kind == NODE_CONSTANT && sign_extend(node->bits, type->width) > 0)
        return divisor;
    NodeId is_safe = body_compare(body, CMPI_NE, divisor, body_constant(body, type, 0));
    NodeId checked =
        body_check(body, is_safe, divisor, MUST_DIFFER, size_constant(0), "divides by zero");
    if (op == OP_ARITH_DIVSI || op == OP_ARITH_CEILDIVSI || op == OP_ARITH_FLOORDIVSI) {
        // No formula can hold the least i64.
        NodeId next = body_constant(body, type, ((uint64_t)1 << (type->width - 1)) + 1);
        NodeId is_not_least =
            body_compare(body, type->width > 1 ? CMPI_SGE : CMPI_EQ, dividend, next);
        NodeId does_not_negate =
            body_compare(body, CMPI_NE, divisor, body_constant(body, type, -1));
        NodeId fits = body_binary(body, OP_ARITH_ORI, is_not_least, does_not_negate);
        checked = body_check(body, fits, checked, MUST_HOLD, size_constant(0),
                             "divides the least integer by -1");
        is_safe = body_binary(body, OP_ARITH_ANDI, is_safe, fits);
    }
    if (body_node(body, checked)->kind != NODE_CHECK && body->condition == NO_NODE)
        return checked;
    return body_select(body, is_safe, checked, body_constant(body, type, 1));
}

static NodeId add_operation(Body *body, OpKind op, uint32_t mode, const Type *type, uint32_t count,
                            const NodeId *operands) {
    Node node = node_of(NODE_OPERATION, type, count, operands);
    node.op = meaning_of(op);
    node.mode = mode;
    node.origin = body->l->f->op;
    if (scalar_is_division(op))
        node.operands[1] = safe_divisor(body, node.op, operands[0], operands[1]);
    Known known[MAX_NODE_OPERANDS] = {0};
    const Type *types[MAX_NODE_OPERANDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        known[i] = known_of(body_node(body, node.operands[i]));
        types[i] = body_node(body, node.operands[i])->type;
    }
    body->l->host->rounds |=
        op != OP_ARITH_SELECT && type->kind == TYPE_FLOAT ? 1U << type->format : 0;
    if (op == OP_ARITH_SELECT && known[0].kind == KNOWN_BITS)
        return operands[known[0].bits ? 1 : 2];
    Known folded = fold_operation(body->l, &node, types, known);
    if (folded.kind != KNOWN_NOTHING)
        return known_node(body, type, folded);
    Linear linear;
    return fold_linear(body, node.op, operands, &linear) ? linear_index(body, &linear)
                                                         : add_node(body, node);
}

// The exponent of a power that a few products give about as exactly as pow() does, or 0. In halves,
// each product rounds too coarsely for more than one.
static int small_exponent(const Body *body, OpKind op, const NodeId *operands) {
    if (op != OP_MATH_POWF && op != OP_MATH_FPOWI)
        return 0;
    const Node *exponent = body_node(body, operands[1]);
    if (exponent->kind != NODE_CONSTANT)
        return 0;
    double value = op == OP_MATH_POWF ? float_to_double(exponent->type->format, exponent->bits)
                                      : (double)sign_extend(exponent->bits, exponent->type->width);
    int largest = body_node(body, operands[0])->type->width >= 32 ? LARGEST_SMALL_EXPONENT : 2;
    return value >= 2 && value <= largest && value == (int)value ? (int)value : 0;
}

// A mode matters only to a comparison or a rounding. The others make results poison, which any
// value is right for.
NodeId body_operate(Body *body, OpKind op, uint32_t mode, const Type *type, uint32_t count,
                    const NodeId *operands) {
    op = meaning_of(op);
    int exponent = small_exponent(body, op, operands);
    if (exponent) {
        NodeId power = operands[0];
        while (--exponent)
            power = body_binary(body, OP_ARITH_MULF, power, operands[0]);
        return power;
    }
    bool has_mode = op == OP_ARITH_CMPI || op == OP_ARITH_CMPF || op == OP_ARITH_TRUNCF;
    return add_operation(body, op, has_mode ? mode : 0, type, count, operands);
}

NodeId body_unary(Body *body, OpKind op, NodeId a) {
    return add_operation(body, op, 0, body_node(body, a)->type, 1, &a);
}

NodeId body_binary(Body *body, OpKind op, NodeId a, NodeId b) {
    return add_operation(body, op, 0, body_node(body, a)->type, 2, (NodeId[]){a, b});
}

NodeId body_compare(Body *body, uint32_t predicate, NodeId a, NodeId b) {
    return add_operation(body, OP_ARITH_CMPI, predicate, type_bool(body->l->ctx), 2,
                         (NodeId[]){a, b});
}

NodeId body_select(Body *body, NodeId condition, NodeId a, NodeId b) {
    return add_operation(body, OP_ARITH_SELECT, 0, body_node(body, a)->type, 3,
                         (NodeId[]){condition, a, b});
}

NodeId body_not(Body *body, NodeId condition) {
    return body_binary(body, OP_ARITH_XORI, condition,
                       body_constant(body, type_bool(body->l->ctx), 1));
}

static uint64_t identity_bits(OpKind combiner, const Type *type) {
    switch (combiner) {
    case OP_ARITH_MULF:
        return float_from_double(type->format, 1);
    case OP_ARITH_MAXIMUMF:
    case OP_ARITH_MINIMUMF:
        return float_from_double(type->format,
                                 combiner == OP_ARITH_MAXIMUMF ? -INFINITY : INFINITY);
    case OP_ARITH_MAXNUMF:
    case OP_ARITH_MINNUMF:
        return float_from_double(type->format, NAN);
    case OP_ARITH_MULI:
        return 1;
    case OP_ARITH_ANDI:
    case OP_ARITH_MINUI:
        return UINT64_MAX;
    case OP_ARITH_MAXSI:
    case OP_ARITH_MINSI:
        return ((uint64_t)1 << (type->width - 1)) - (combiner == OP_ARITH_MINSI);
    default:
        return 0;
    }
}

NodeId body_identity(Body *body, OpKind combiner, const Type *type) {
    if (!kernel_holds_type(type))
        CANNOT_COMPILE(body->l, "it has values of type %s", type_text(body->l->ctx, type));
    return body_constant(body, type, identity_bits(combiner, type));
}

NodeId body_as_index(Body *body, NodeId integer) {
    const Type *index = type_index(body->l->ctx);
    const Type *type = body_node(body, integer)->type;
    if (type == index)
        return integer;
    bool is_unsigned = type->width == 1 || type->signedness == UNSIGNED;
    return body_operate(body, is_unsigned ? OP_ARITH_INDEX_CASTUI : OP_ARITH_INDEX_CAST, 0, index,
                        1, &integer);
}

// Whether the kernel has no point, so that nothing in it can fail.
static Size is_empty(const Body *body) {
    return formula_any_zero(body->l->f, body->kernel->extents, body->kernel->loop_count);
}

NodeId body_check(Body *body, NodeId holds, NodeId value, Obligation obligation, Size want,
                  const char *text) {
    Lifter *l = body->l;
    if (body->condition != NO_NODE)
        holds = body_binary(body, OP_ARITH_ORI, holds, body_not(body, body->condition));
    Size condition;
    Size culprit;
    bool is_known = known_as_size(known_of(body_node(body, holds)), type_bool(l->ctx), &condition);
    if (is_known && size_is(formula_normal(l->f, condition), 1))
        return value;
    const Node *checked = body_node(body, value);
    if (is_known && !body->depth && known_as_size(known_of(checked), checked->type, &culprit)) {
        const char *mark = strstr(text, CULPRIT);
        require_host(l, condition, is_empty(body),
                     new_requirement(l, obligation, culprit, want, "%.*s%s%s",
                                     (int)(mark ? (size_t)(mark - text) : strlen(text)), text,
                                     mark ? NUMBER(l, culprit) : "",
                                     mark ? mark + strlen(CULPRIT) : ""));
        return value;
    }
    // A check that no reduced loop repeats runs even if those are empty.
    Size is_idle = formula_any_zero(l->f, body->kernel->extents + body->kernel->parallel_count,
                                    body->kernel->loop_count - body->kernel->parallel_count);
    if (!size_is(is_idle, 0) && !(body_node(body, holds)->loops & reduced_loops(body->kernel)))
        holds = body_binary(
            body, OP_ARITH_ORI, holds,
            known_node(body, type_bool(l->ctx), known_formula(type_bool(l->ctx), is_idle)));
    Node check = node_of(NODE_CHECK, body_node(body, value)->type, 2, (NodeId[]){holds, value});
    check.bits = new_requirement(l, obligation, size_constant(0), want, "%s", text);
    l->host->requirements.items[check.bits].have = CULPRIT_REGISTER;
    return add_node(body, check);
}

NodeId body_reduce(Body *body, NodeId carry, NodeId next) {
    Node sum = *body_node(body, next);
    if (sum.kind == NODE_CARRY)
        next = body_add(body, NODE_COPY, sum.type, 1, &next);
    if (sum.kind == NODE_OPERATION && sum.op == OP_ARITH_ADDF && sum.type->width >= 32 &&
        (sum.operands[0] == carry || sum.operands[1] == carry)) {
        Node term = *body_node(body, sum.operands[sum.operands[0] == carry]);
        if (term.kind == NODE_OPERATION && term.op == OP_ARITH_MULF)
            next = add_operation(body, OP_MATH_FMA, FMA_CONTRACTED, sum.type, 3,
                                 (NodeId[]){term.operands[0], term.operands[1], carry});
    }
    return body_add(body, NODE_REDUCED, sum.type, 2, (NodeId[]){carry, next});
}

NodeId body_affine(Body *body, const Attr *map, const AffineExpr *expr, const NodeId *inputs) {
    static const OpKind ops[] = {[AFFINE_ADD] = OP_ARITH_ADDI,
                                 [AFFINE_MUL] = OP_ARITH_MULI,
                                 [AFFINE_MOD] = OP_ARITH_FLOORDIVSI,
                                 [AFFINE_FLOORDIV] = OP_ARITH_FLOORDIVSI,
                                 [AFFINE_CEILDIV] = OP_ARITH_CEILDIVSI};
    if (expr->kind == AFFINE_CONSTANT)
        return body_index(body, expr->value);
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL)
        return inputs[expr->value + (expr->kind == AFFINE_SYMBOL ? map->dim_count : 0)];
    NodeId left = body_affine(body, map, expr->left, inputs);
    NodeId right = body_affine(body, map, expr->right, inputs);
    NodeId result = body_binary(body, ops[expr->kind], left, right);
    if (expr->kind != AFFINE_MOD)
        return result;
    return body_binary(body, OP_ARITH_SUBI, left, body_binary(body, OP_ARITH_MULI, result, right));
}

// Accesses

NodeId body_checked_index(Body *body, NodeId index, uint32_t dim, Size size) {
    Lifter *l = body->l;
    NodeId is_within = body_compare(body, CMPI_ULT, index, body_size(body, size));
    index =
        body_check(body, is_within, index, MUST_LIE_BELOW, size,
                   arena_printf(l->arena, "is out of bounds: index %s in dim %u, whose size is %s",
                                CULPRIT, dim, NUMBER(l, size)));
    const Kernel *kernel = body->kernel;
    bool may_be_idle = !size_is(formula_any_zero(l->f, kernel->extents + kernel->parallel_count,
                                                 kernel->loop_count - kernel->parallel_count),
                                0);
    if (body->condition == NO_NODE &&
        (!may_be_idle || (body_node(body, index)->loops & reduced_loops(kernel))))
        return index;
    return body_select(body, is_within, index, body_index(body, 0));
}

// Whether a linear index is in bounds at every point. If every point counts, host code sees to
// that.
static bool keep_within(Body *body, const Linear *index, const Strided *view, uint32_t dim) {
    Lifter *l = body->l;
    const Kernel *kernel = body->kernel;
    Size size = formula_normal(l->f, view->sizes[dim]);
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++) {
        Linear plain = {0};
        plain.strides[loop] = size_constant(1);
        if (linear_equal(index, &plain) &&
            size_same(formula_normal(l->f, kernel->extents[loop]), size))
            return true;
    }
    Size ends[2];
    linear_bounds(kernel, index, all_dims(kernel->loop_count), &ends[0], &ends[1]);
    if (body->condition != NO_NODE || body->depth)
        return formula_is_natural(l->f, ends[0]) &&
               size_is(formula_apply(l->f, HOST_LESS, ends[1], size), 1);
    Size excuse = is_empty(body);
    require_within(l, excuse, ends[0], view, dim);
    require_within(l, excuse, ends[1], view, dim);
    return true;
}

// Sets the address of a load or store, and returns its shift or NO_NODE.
static NodeId locate_access(Body *body, Node *access, const Strided *view, const NodeId *indices) {
    Formulas *f = body->l->f;
    access->storage = view->storage;
    access->linear.offset = formula_normal(f, view->offset);
    NodeId shift = NO_NODE;
    for (uint32_t d = 0; d < view->rank; d++) {
        Linear index;
        Size stride = size_is(view->sizes[d], 1) ? size_constant(0) : view->strides[d];
        if (as_linear(body_node(body, indices[d]), &index) && keep_within(body, &index, view, d)) {
            for (uint32_t l = 0; l <= body->kernel->loop_count; l++) {
                bool is_loop = l < body->kernel->loop_count;
                Size *to = is_loop ? &access->linear.strides[l] : &access->linear.offset;
                Size part = is_loop ? index.strides[l] : index.offset;
                *to = part.factor ? formula_add(f, *to, formula_multiply(f, part, stride)) : *to;
            }
            continue;
        }
        NodeId checked = body_checked_index(body, indices[d], d, view->sizes[d]);
        if (!stride.factor)
            continue;
        NodeId term = body_binary(body, OP_ARITH_MULI, checked, body_size(body, stride));
        shift = shift == NO_NODE ? term : body_binary(body, OP_ARITH_ADDI, shift, term);
    }
    return shift;
}

static bool has_no_elements(const Strided *view) {
    for (uint32_t d = 0; d < view->rank; d++)
        if (size_is(view->sizes[d], 0))
            return true;
    return false;
}

static NodeId condition_node(Body *body, Size condition) {
    const Type *type = type_bool(body->l->ctx);
    return known_node(body, type, known_formula(type, condition));
}

// Has an access fail if it is reached and the condition does not hold. Returns the condition.
static Size require_of_memory(Body *body, Size condition, const char *text) {
    if (!size_is(condition, 1)) {
        NodeId holds = condition_node(body, condition);
        body_check(body, holds, holds, MUST_HOLD, size_constant(0), text);
    }
    return formula_normal(body->l->f, condition);
}

// Requires that there is memory behind the view, and returns that condition. The base of an empty
// memref has no element.
static Size require_storage(Body *body, const Strided *view) {
    Formulas *f = body->l->f;
    if (!view->storage->is_memory)
        return size_constant(1);
    Size is_there = require_of_memory(body, formula_not(f, is_freed(body->l, view->storage)),
                                      "uses memory that was deallocated");
    if (view->rank)
        return is_there;
    Size is_within =
        require_of_memory(body, formula_apply(f, HOST_LESS, view->offset, view->storage->count),
                          "reaches past the end of an allocation");
    return formula_apply(f, HOST_LEAST, is_there, is_within);
}

// What is known of memory is how the kernel finds it.
static bool may_have_changed(const Body *body, const Storage *storage) {
    return storage->is_memory && storage->kind != STORAGE_CONSTANT &&
           (body->kernel->loop_count || body->depth || body->has_stores);
}

NodeId body_load(Body *body, const Strided *view, const NodeId *indices) {
    Storage *storage = view->storage;
    Node load = {NODE_LOAD, .type = storage->element};
    NodeId shift = locate_access(body, &load, view, indices);
    Size exists = has_no_elements(view) ? size_constant(0) : require_storage(body, view);
    if (size_is(exists, 0))
        return body_constant(body, load.type, 0);
    const Known *elements = may_have_changed(body, storage) ? NULL : storage->holding->elements;
    Size at = size_is(storage->count, 1) ? size_constant(0) : load.linear.offset;
    bool is_one = size_is(storage->count, 1) ||
                  (shift == NO_NODE && linear_equal(&load.linear, &(Linear){.offset = at}));
    if (elements && is_one && size_is_static(at) && at.factor >= 0 &&
        at.factor < storage->count.factor && elements[at.factor].kind != KNOWN_NOTHING)
        return known_node(body, load.type, elements[at.factor]);
    // Where a check does not count, index 0 is read instead, which an empty view lacks.
    Formulas *f = body->l->f;
    bool may_be_idle = body->condition != NO_NODE || reduced_loops(body->kernel);
    if (shift != NO_NODE && may_be_idle)
        exists = formula_apply(f, HOST_LEAST, exists,
                               formula_not(f, formula_any_zero(f, view->sizes, view->rank)));
    bool is_guarded = may_be_idle && !size_is(exists, 1);
    if (shift != NO_NODE || is_guarded)
        load.operands[load.operand_count++] = shift != NO_NODE ? shift : body_index(body, 0);
    if (is_guarded)
        load.operands[load.operand_count++] = condition_node(body, exists);
    list_storage(body->l, storage);
    return add_node(body, load);
}

void body_store(Body *body, const Strided *view, const NodeId *indices, NodeId value) {
    Node store = node_of(NODE_STORE, view->storage->element, 1, &value);
    NodeId shift = locate_access(body, &store, view, indices);
    Size is_writable = formula_not(body->l->f, view->storage->holding->is_constant);
    if (has_no_elements(view) || size_is(require_storage(body, view), 0) ||
        size_is(require_of_memory(body, is_writable, "writes to a constant global"), 0))
        return;
    if (shift != NO_NODE || body->condition != NO_NODE)
        store.operands[store.operand_count++] = shift != NO_NODE ? shift : body_index(body, 0);
    if (body->condition != NO_NODE)
        store.operands[store.operand_count++] = body->condition;
    body->has_stores = true;
    list_storage(body->l, view->storage);
    add_node(body, store);
}
