#include "native/body.h"

#include "dialect/arith.h"
#include "eval/access.h"
#include "ir/affine.h"
#include "ir/describe.h"
#include "native/emit/expression.h"

enum { LARGEST_SMALL_EXPONENT = 4 };

__extension__ typedef __int128 Int128;

static NodeId add_node(Body *body, Node node) {
    if (node.type && !is_native_type(node.type))
        CANNOT_COMPILE(body->m, "it has values of type %s", type_text(body->m->ctx, node.type));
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

static NodeId constant(Body *body, const Type *type, uint64_t bits) {
    return add_node(body,
                    (Node){NODE_CONSTANT, .type = type, .bits = wrap_to_width(bits, type->width)});
}

NodeId body_index(Body *body, int64_t index) {
    return constant(body, type_index(body->m->ctx), (uint64_t)index);
}

static NodeId linear_index(Body *body, const Linear *linear) {
    if (linear_equal(linear, &(Linear){.offset = linear->offset}))
        return body_index(body, linear->offset);
    return add_node(body, (Node){NODE_INDEX, .type = type_index(body->m->ctx), .linear = *linear});
}

Body body_start(Tracer *tracer, const int64_t *extents, uint32_t count, DimSet reduced) {
    Machine *m = &tracer->machine;
    Kernel *kernel = kernel_new(tracer->plan->arena, m->frame ? m->frame->op : m->call->function);
    Body body = {tracer, m, kernel, .condition = NO_NODE};
    int64_t points = 1;
    for (uint32_t d = 0; d < count; d++) {
        kernel->loop_count += extents[d] > 1;
        kernel->parallel_count += extents[d] > 1 && !has_dim(reduced, d);
        if (__builtin_mul_overflow(points, extents[d], &points))
            stop_run(m, STOP_LIMIT, "has more points than 64 bits can count");
    }
    if (kernel->loop_count > MAX_KERNEL_LOOPS)
        CANNOT_COMPILE(m, "it has %u loops, and the limit is %d", kernel->loop_count,
                       MAX_KERNEL_LOOPS);
    uint32_t next[] = {0, kernel->parallel_count};
    for (uint32_t d = 0; d < count; d++) {
        Linear index = {0};
        if (extents[d] > 1) {
            uint32_t loop = next[has_dim(reduced, d)]++;
            kernel->extents[loop] = extents[d];
            index.strides[loop] = 1;
        }
        body.indices[d] = linear_index(&body, &index);
    }
    return body;
}

Body start_in_order(Machine *m, const int64_t *extents, uint32_t count) {
    Body body = body_start(tracer_of(m), NULL, 0, 0);
    for (uint32_t l = 0; l < count; l++) {
        NodeId bounds[] = {body_index(&body, 0), body_index(&body, extents[l]),
                           body_index(&body, 1)};
        body.indices[l] = body_add(&body, NODE_FOR, type_index(m->ctx), LENGTH_OF(bounds), bounds);
    }
    return body;
}

void finish_in_order(Body *body, uint32_t count) {
    for (uint32_t l = 0; l < count; l++)
        body_add(body, NODE_END, NULL, 0, NULL);
    record_kernel(body->tracer, body->kernel);
}

NodeId body_element(Body *body, const Type *type, Element element) {
    if (!(element.taint & TAINT_PENDING))
        return constant(body, type, element.scalar.bits);
    View view = view_dense(pending_buffer(element), 0, NULL, 0);
    return body_load(body, &view, NULL);
}

// Operations

static bool as_linear(const Node *node, Linear *linear) {
    *linear = node->kind == NODE_CONSTANT ? (Linear){.offset = (int64_t)node->bits} : node->linear;
    return node->kind == NODE_INDEX ||
           (node->kind == NODE_CONSTANT && node->type->kind == TYPE_INDEX);
}

// Adds `factor` times `term`. Returns false on overflow.
static bool add_multiple(Linear *sum, const Linear *term, int64_t factor) {
    int64_t product;
    bool overflows = __builtin_mul_overflow(term->offset, factor, &product) ||
                     __builtin_add_overflow(sum->offset, product, &sum->offset);
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        overflows |= __builtin_mul_overflow(term->strides[l], factor, &product) ||
                     __builtin_add_overflow(sum->strides[l], product, &sum->strides[l]);
    return !overflows;
}

// An index that stays linear in the loops becomes the strides of the accesses that use it.
static bool fold_linear(const Body *body, OpKind op, const NodeId *operands, Linear *result) {
    Linear a;
    Linear b;
    if (op != OP_ARITH_ADDI && op != OP_ARITH_SUBI && op != OP_ARITH_MULI)
        return false;
    if (!as_linear(body_node(body, operands[0]), &a) ||
        !as_linear(body_node(body, operands[1]), &b))
        return false;
    *result = op == OP_ARITH_MULI ? (Linear){0} : a;
    if (op != OP_ARITH_MULI)
        return add_multiple(result, &b, op == OP_ARITH_ADDI ? 1 : -1);
    if (body_node(body, operands[0])->kind == NODE_CONSTANT)
        return add_multiple(result, &b, a.offset);
    return body_node(body, operands[1])->kind == NODE_CONSTANT &&
           add_multiple(result, &a, b.offset);
}

// Idle lanes and untaken branches divide too, so where the check does not count, the divisor is 1.
static NodeId safe_divisor(Body *body, OpKind op, NodeId dividend, NodeId divisor) {
    const Node *node = body_node(body, divisor);
    const Type *type = node->type;
    if (node->kind == NODE_CONSTANT && sign_extend(node->bits, type->width) > 0)
        return divisor;
    NodeId is_safe = body_compare(body, CMPI_NE, divisor, constant(body, type, 0));
    if (op == OP_ARITH_DIVSI || op == OP_ARITH_CEILDIVSI || op == OP_ARITH_FLOORDIVSI) {
        NodeId least = constant(body, type, (uint64_t)1 << (type->width - 1));
        NodeId is_not_least = body_compare(body, CMPI_NE, dividend, least);
        NodeId does_not_negate = body_compare(body, CMPI_NE, divisor, constant(body, type, -1));
        NodeId fits = body_binary(body, OP_ARITH_ORI, is_not_least, does_not_negate);
        is_safe = body_binary(body, OP_ARITH_ANDI, is_safe, fits);
    }
    NodeId checked = body_check(body, CHECK_DIVISION, is_safe, divisor);
    return body_select(body, is_safe, checked, constant(body, type, 1));
}

static NodeId add_operation(Body *body, OpKind op, uint32_t mode, const Type *type, uint32_t count,
                            const NodeId *operands) {
    Node node = node_of(NODE_OPERATION, type, count, operands);
    node.op = meaning_of(op);
    node.mode = mode;
    Linear linear;
    if (fold_linear(body, node.op, operands, &linear))
        return linear_index(body, &linear);
    if (scalar_is_division(op))
        node.operands[1] = safe_divisor(body, node.op, operands[0], operands[1]);
    body->tracer->rounding |= op == OP_ARITH_SELECT ? 0 : rounding_taint(type);
    return add_node(body, node);
}

// The exponent of a power that a few products give about as exactly as pow() does, or 0. In halves,
// each product rounds too coarsely for more than one.
static int small_exponent(const Body *body, OpKind op, const NodeId *operands) {
    if (op != OP_MATH_POWF && op != OP_MATH_FPOWI)
        return 0;
    const Node *exponent = body_node(body, operands[1]);
    if (exponent->kind != NODE_CONSTANT)
        return 0;
    double value = number_of(exponent->type, (Scalar){exponent->bits, 0}).real;
    int largest = body_node(body, operands[0])->type->width >= 32 ? LARGEST_SMALL_EXPONENT : 2;
    return value >= 2 && value <= largest && value == (int)value ? (int)value : 0;
}

// A mode matters only to a comparison. The others make results poison, which any value is right
// for.
NodeId body_operate(Body *body, const Operation *operation, const NodeId *operands) {
    OpKind op = meaning_of(operation->kind);
    if (!is_native_operation(op, operation->scalar.mode))
        CANNOT_COMPILE(body->m, "%s", "there is no kernel for it");
    int exponent = small_exponent(body, op, operands);
    if (exponent) {
        NodeId power = operands[0];
        while (--exponent)
            power = body_binary(body, OP_ARITH_MULF, power, operands[0]);
        return power;
    }
    uint32_t mode = op == OP_ARITH_CMPI || op == OP_ARITH_CMPF ? operation->scalar.mode : 0;
    return add_operation(body, op, mode, operation->result_type, operation->operand_count,
                         operands);
}

NodeId body_unary(Body *body, OpKind op, NodeId a) {
    return add_operation(body, op, 0, body_node(body, a)->type, 1, &a);
}

NodeId body_binary(Body *body, OpKind op, NodeId a, NodeId b) {
    return add_operation(body, op, 0, body_node(body, a)->type, 2, (NodeId[]){a, b});
}

NodeId body_compare(Body *body, uint32_t predicate, NodeId a, NodeId b) {
    return add_operation(body, OP_ARITH_CMPI, predicate, type_bool(body->m->ctx), 2,
                         (NodeId[]){a, b});
}

NodeId body_select(Body *body, NodeId condition, NodeId a, NodeId b) {
    return add_operation(body, OP_ARITH_SELECT, 0, body_node(body, a)->type, 3,
                         (NodeId[]){condition, a, b});
}

NodeId body_not(Body *body, NodeId condition) {
    return body_binary(body, OP_ARITH_XORI, condition, constant(body, type_bool(body->m->ctx), 1));
}

NodeId body_check(Body *body, CheckKind kind, NodeId holds, NodeId value) {
    if (body->condition != NO_NODE)
        holds = body_binary(body, OP_ARITH_ORI, holds, body_not(body, body->condition));
    Node check = node_of(NODE_CHECK, body_node(body, value)->type, 2, (NodeId[]){holds, value});
    check.mode = kind;
    check.origin = body->m->frame->op;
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

static bool is_always_within(const Kernel *kernel, const Linear *index, int64_t size) {
    Int128 lowest = index->offset;
    Int128 highest = index->offset;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        *(index->strides[l] < 0 ? &lowest : &highest) +=
            (Int128)index->strides[l] * (kernel->extents[l] - 1);
    return lowest >= 0 && highest < size;
}

NodeId body_checked_index(Body *body, NodeId index, uint32_t dim, int64_t size) {
    NodeId is_within = body_compare(body, CMPI_ULT, index, body_index(body, size));
    index = body_check(body, CHECK_INDEX, is_within, index);
    kernel_node(body->kernel, index)->bits = (uint64_t)size;
    kernel_node(body->kernel, index)->dim = dim;
    if (body->condition == NO_NODE)
        return index;
    return body_select(body, body->condition, index, body_index(body, 0));
}

// Sets the address of a load or store, and returns its shift or NO_NODE.
static NodeId locate_access(Body *body, Node *access, const View *view, const NodeId *indices) {
    require_memory(body->m, view);
    access->storage = storage_of(body->tracer, view->buffer);
    access->linear.offset = view->offset;
    NodeId shift = NO_NODE;
    for (uint32_t d = 0; d < view->rank; d++) {
        Linear index;
        int64_t stride = view->sizes[d] > 1 && view_count(view) ? view->strides[d] : 0;
        if (as_linear(body_node(body, indices[d]), &index) &&
            is_always_within(body->kernel, &index, view->sizes[d])) {
            add_multiple(&access->linear, &index, stride);
            continue;
        }
        NodeId checked = body_checked_index(body, indices[d], d, view->sizes[d]);
        NodeId term = body_binary(body, OP_ARITH_MULI, checked, body_index(body, stride));
        shift = shift == NO_NODE ? term : body_binary(body, OP_ARITH_ADDI, shift, term);
    }
    return shift;
}

NodeId body_load(Body *body, const View *view, const NodeId *indices) {
    const Buffer *buffer = view->buffer;
    Node load = {NODE_LOAD, .type = buffer->element};
    NodeId shift = locate_access(body, &load, view, indices);
    if (view_count(view) == 0)
        return constant(body, load.type, 0);
    if (!buffer->recorder && buffer->count == 1)
        return constant(body, load.type, buffer_read(buffer, 0).scalar.bits);
    if (shift != NO_NODE)
        load.operands[load.operand_count++] = shift;
    return add_node(body, load);
}

void body_store(Body *body, const View *view, const NodeId *indices, NodeId value) {
    Node store = node_of(NODE_STORE, view->buffer->element, 1, &value);
    require_writable(body->m, view);
    NodeId shift = locate_access(body, &store, view, indices);
    if (shift != NO_NODE || body->condition != NO_NODE)
        store.operands[store.operand_count++] = shift != NO_NODE ? shift : body_index(body, 0);
    if (body->condition != NO_NODE)
        store.operands[store.operand_count++] = body->condition;
    if (view_count(view))
        add_node(body, store);
}
