#include "kernel/kernel.h"

#include "dialect/scalar/scalar.h"
#include "ir/dense.h"

Kernel *kernel_new(Arena *arena, Formulas *formulas, const Op *origin) {
    Kernel *kernel = ARENA_NEW(arena, Kernel, 1);
    kernel->arena = arena;
    kernel->formulas = formulas;
    kernel->origin = origin;
    return kernel;
}

Kernel *kernel_clone(Arena *arena, const Kernel *kernel) {
    Kernel *clone = ARENA_COPY(arena, kernel, 1);
    clone->arena = arena;
    clone->nodes.items = ARENA_COPY(arena, kernel->nodes.items, kernel->nodes.count);
    clone->nodes.capacity = kernel->nodes.count;
    return clone;
}

Kernel *kernel_new_over(Arena *arena, const Kernel *other, DimSet loops) {
    Kernel *kernel = kernel_new(arena, other->formulas, other->origin);
    kernel->loop_count = other->loop_count;
    kernel->parallel_count = other->parallel_count;
    for (uint32_t l = 0; l < other->loop_count; l++)
        kernel->extents[l] = has_dim(loops, l) ? other->extents[l] : size_constant(1);
    return kernel;
}

static DimSet varying_loops(const Kernel *kernel, const Node *node) {
    if (node->kind == NODE_CARRY)
        return all_dims(kernel->loop_count);
    if (node->kind == NODE_REDUCED)
        return all_dims(kernel->parallel_count);
    DimSet loops = 0;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        loops |= moves_with(&node->linear, l) ? dim_bit(l) : 0;
    // A store must not run where a loop is empty, even if that has one round at most.
    for (uint32_t l = 0; node->kind == NODE_STORE && l < kernel->parallel_count; l++)
        loops |= size_is_static(kernel->extents[l]) ? 0 : dim_bit(l);
    for (uint32_t i = 0; i < node->operand_count; i++)
        loops |= node_operand(kernel, node, i)->loops;
    return loops;
}

void kernel_update_loops(Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        node->loops = varying_loops(kernel, node);
}

NodeId kernel_add(Kernel *kernel, Node node) {
    node.loops = varying_loops(kernel, &node);
    ARRAY_PUSH(kernel->arena, kernel->nodes, node);
    return kernel->nodes.count - 1;
}

void kernel_prepend(Kernel *kernel, Node node) {
    kernel_add(kernel, node);
    node = ARRAY_LAST(kernel->nodes);
    for (Node *moved = &ARRAY_LAST(kernel->nodes); moved > kernel->nodes.items; moved--) {
        *moved = moved[-1];
        for (uint32_t i = 0; i < moved->operand_count; i++)
            moved->operands[i]++;
    }
    kernel->nodes.items[0] = node;
}

static uint64_t hash_words(uint64_t hash, const int64_t *words, size_t count) {
    return hash_bytes(words, count * sizeof *words, hash);
}

static uint64_t hash_sizes(uint64_t hash, const Size *sizes, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_words(hash, (int64_t[]){sizes[i].factor, sizes[i].symbols}, 2);
    return hash;
}

bool linear_equal(const Linear *a, const Linear *b) {
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        if (!size_same(a->strides[l], b->strides[l]))
            return false;
    return size_same(a->offset, b->offset);
}

void linear_step(Formulas *f, Linear *linear, uint32_t loop, Size first, int64_t step) {
    Size stride = linear->strides[loop];
    linear->offset = formula_add(f, linear->offset, formula_multiply(f, first, stride));
    linear->strides[loop] = formula_scale(f, stride, step);
}

bool kernel_is_static(const Kernel *kernel) {
    bool is_static = true;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        is_static &= size_is_static(kernel->extents[l]);
        FOR_EACH (node, kernel->nodes)
            is_static &= size_is_static(node->linear.strides[l]);
    }
    FOR_EACH (node, kernel->nodes)
        is_static &= size_is_static(node->linear.offset) &&
                     (!node->storage || size_is_static(node->storage->count));
    return is_static;
}

void kernel_substitute(Kernel *kernel) {
    const Formulas *f = kernel->formulas;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        kernel->extents[l] = formula_normal(f, kernel->extents[l]);
    FOR_EACH (node, kernel->nodes) {
        node->linear.offset = formula_normal(f, node->linear.offset);
        for (uint32_t l = 0; l < kernel->loop_count; l++)
            node->linear.strides[l] = size_is(kernel->extents[l], 1)
                                          ? size_constant(0)
                                          : formula_normal(f, node->linear.strides[l]);
    }
    kernel_update_loops(kernel);
}

bool kernel_is_empty(const Kernel *kernel) {
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        if (size_is(kernel->extents[l], 0))
            return true;
    return false;
}

uint64_t kernel_fingerprint(const Kernel *kernel) {
    int64_t counts[] = {kernel->parallel_count, kernel->slice_count, kernel->runs_once,
                        kernel->is_rare};
    uint64_t hash = hash_words(0, counts, LENGTH_OF(counts));
    hash = hash_sizes(hash, kernel->extents, kernel->loop_count);
    FOR_EACH (node, kernel->nodes) {
        int64_t meaning[] = {
            node->kind,        node->op,          node->mode,          node->operands[0],
            node->operands[1], node->operands[2], node->operand_count, (intptr_t)node->type};
        hash = hash_words(hash, meaning, LENGTH_OF(meaning));
        hash = hash_sizes(hash, node->linear.strides, kernel->loop_count);
        const Storage *storage = node->storage;
        if (!storage)
            continue;
        bool is_updated = kernel->loop_count && kernel_accesses(kernel, NODE_STORE, storage);
        int64_t memory[] = {storage->kind,         storage->count.factor, storage->count.symbols,
                            storage->is_invariant, node->is_in_band,      is_updated};
        hash = hash_words(hash, memory, LENGTH_OF(memory));
    }
    return hash;
}

bool node_has_effect(const Node *node) {
    return node->kind == NODE_STORE || node->kind == NODE_CHECK || node->kind == NODE_GUARD ||
           node->kind >= NODE_FOR;
}

uint32_t kernel_count(const Kernel *kernel, NodeKind kind) {
    uint32_t count = 0;
    FOR_EACH (node, kernel->nodes)
        count += node->kind == kind;
    return count;
}

bool kernel_accesses(const Kernel *kernel, NodeKind kind, const Storage *storage) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == kind && node->storage && storages_may_overlap(node->storage, storage))
            return true;
    return false;
}

Size kernel_points(const Kernel *kernel, DimSet loops) {
    return kernel_lay_out(kernel, loops, size_constant(1), &(Linear){0});
}

int64_t typical_points(const Kernel *kernel, DimSet loops) {
    int64_t points = 1;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        if (has_dim(loops, l) && __builtin_mul_overflow(points, typical_extent(kernel, l), &points))
            return INT64_MAX;
    return points;
}

void linear_bounds(const Kernel *kernel, const Linear *linear, DimSet loops, Size *lowest,
                   Size *highest) {
    Formulas *f = kernel->formulas;
    *lowest = *highest = linear->offset;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        if (!has_dim(loops, l) || !moves_with(linear, l))
            continue;
        Size last = formula_shift(f, kernel->extents[l], -1);
        Size up = formula_apply(f, HOST_MOST, linear->strides[l], size_constant(0));
        Size down = formula_apply(f, HOST_LEAST, linear->strides[l], size_constant(0));
        *lowest = formula_add(f, *lowest, formula_multiply(f, down, last));
        *highest = formula_add(f, *highest, formula_multiply(f, up, last));
    }
}

Size kernel_lay_out(const Kernel *kernel, DimSet loops, Size inner, Linear *layout) {
    for (uint32_t l = kernel->loop_count; l-- > 0;) {
        if (has_dim(loops, l)) {
            layout->strides[l] = inner;
            inner = formula_multiply(kernel->formulas, inner, kernel->extents[l]);
        }
    }
    return inner;
}

NodeId kernel_add_unary(Kernel *kernel, OpKind op, NodeId operand, const Type *type) {
    return kernel_add(kernel, (Node){NODE_OPERATION, op, .operand_count = 1, .operands = {operand},
                                     .type = type});
}

NodeId kernel_add_binary(Kernel *kernel, OpKind op, NodeId a, NodeId b) {
    return kernel_add(kernel, (Node){NODE_OPERATION, op, .operand_count = 2, .operands = {a, b},
                                     .type = kernel_node(kernel, a)->type});
}

NodeId kernel_add_constant(Kernel *kernel, const Type *type, uint64_t bits) {
    return kernel_add(kernel, (Node){NODE_CONSTANT, .type = type, .bits = bits});
}

NodeId kernel_add_reduction(Kernel *kernel, OpKind op, NodeId term) {
    const Type *type = kernel_node(kernel, term)->type;
    NodeId zero = kernel_add_constant(kernel, type, 0);
    NodeId carry = kernel_add(
        kernel, (Node){NODE_CARRY, .operand_count = 1, .operands = {zero}, .type = type});
    NodeId next = kernel_add_binary(kernel, op, carry, term);
    return kernel_add(
        kernel, (Node){NODE_REDUCED, .operand_count = 2, .operands = {carry, next}, .type = type});
}

NodeId kernel_add_tree(Kernel *kernel, const Kernel *from, const Node *node) {
    Node copy = *node;
    for (uint32_t i = 0; i < copy.operand_count; i++)
        copy.operands[i] = kernel_add_tree(kernel, from, node_operand(from, node, i));
    return kernel_add(kernel, copy);
}

void kernel_add_store(Kernel *kernel, NodeId value, Storage *to, const Linear *at) {
    kernel_add(kernel,
               (Node){NODE_STORE, .operand_count = 1, .operands = {value},
                      .type = kernel_node(kernel, value)->type, .storage = to, .linear = *at});
}

void kernel_add_copy(Kernel *kernel, const Type *type, Storage *to, const Linear *to_at,
                     Storage *from, const Linear *from_at) {
    NodeId value =
        kernel_add(kernel, (Node){NODE_LOAD, .type = type, .storage = from, .linear = *from_at});
    kernel_add_store(kernel, value, to, to_at);
}

size_t access_size(const Node *access) {
    return access->type ? dense_element_size(access->type) : access->storage->element_size;
}

bool kernel_is_copy(const Kernel *kernel) {
    return kernel->nodes.count == 2 && is_plain_access(kernel_node(kernel, 0), NODE_LOAD) &&
           is_plain_access(kernel_node(kernel, 1), NODE_STORE);
}

const Node *only_store(const Kernel *kernel, const Storage *storage) {
    const Node *found = NULL;
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_STORE || node->storage != storage)
            continue;
        if (found || !is_plain_access(node, NODE_STORE))
            return NULL;
        found = node;
    }
    return found;
}

// No two points of a store in a nest write the same element.
bool store_is_whole(const Kernel *kernel, const Node *store) {
    return is_plain_access(store, NODE_STORE) &&
           size_same(kernel_points(kernel, store->loops), store->storage->count);
}

static bool may_reorder(const Node *combiner) {
    switch (combiner->op) {
    case OP_MATH_FMA:
        return combiner->mode == FMA_CONTRACTED || combiner->mode == FMA_PAIRS;
    case OP_ARITH_ADDF:
        return combiner->type->width >= 32;
    case OP_ARITH_ADDI:
    case OP_ARITH_ANDI:
    case OP_ARITH_ORI:
    case OP_ARITH_MAXSI:
    case OP_ARITH_MAXUI:
    case OP_ARITH_MINSI:
    case OP_ARITH_MINUI:
    case OP_ARITH_MAXIMUMF:
    case OP_ARITH_MINIMUMF:
    case OP_ARITH_MAXNUMF:
    case OP_ARITH_MINNUMF:
        return true;
    default:
        return false;
    }
}

static uint32_t count_uses(const Kernel *kernel, NodeId id) {
    uint32_t uses = 0;
    FOR_EACH (node, kernel->nodes)
        for (uint32_t i = 0; i < node->operand_count; i++)
            uses += node->operands[i] == id;
    return uses;
}

bool kernel_may_reorder(const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_REDUCED)
            continue;
        NodeId carry = node->operands[0];
        const Node *combiner = node_operand(kernel, node, 1);
        if (combiner->kind != NODE_OPERATION || !may_reorder(combiner))
            return false;
        bool is_combined = combiner->op == OP_MATH_FMA
                               ? combiner->operands[2] == carry
                               : combiner->operands[0] == carry || combiner->operands[1] == carry;
        if (!is_combined || count_uses(kernel, carry) != 2 ||
            count_uses(kernel, node->operands[1]) != 1)
            return false;
    }
    return true;
}

// A copy of a carry is its value at that moment, so it stays.
static bool is_idle_copy(const Kernel *kernel, const Node *node) {
    return node->kind == NODE_COPY && node_operand(kernel, node, 0)->kind != NODE_CARRY;
}

// A carry that is read needs its update, which stands later and may read further carries.
static bool *find_live_nodes(const Kernel *kernel) {
    bool *is_live = ARENA_NEW(kernel->arena, bool, kernel->nodes.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (NodeId id = kernel->nodes.count; id-- > 0;) {
            const Node *node = kernel_node(kernel, id);
            is_live[id] |=
                node_has_effect(node) || (node->kind == NODE_REDUCED && is_live[node->operands[0]]);
            for (uint32_t i = 0; i < node->operand_count && is_live[id]; i++) {
                has_grown |= !is_live[node->operands[i]] &&
                             node_operand(kernel, node, i)->kind == NODE_CARRY;
                is_live[node->operands[i]] = true;
            }
        }
    }
    return is_live;
}

void kernel_prune(Kernel *kernel) {
    uint32_t count = kernel->nodes.count;
    const bool *is_live = find_live_nodes(kernel);
    NodeId *new_ids = ARENA_NEW(kernel->arena, NodeId, count);
    kernel->nodes.count = 0;
    for (NodeId id = 0; id < count; id++) {
        if (!is_live[id])
            continue;
        Node node = *kernel_node(kernel, id);
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] = new_ids[node.operands[i]];
        new_ids[id] = is_idle_copy(kernel, &node) ? node.operands[0] : kernel_add(kernel, node);
    }
}

static const OpKind synonyms[OP_KIND_COUNT] = {
#define INTEGER(op, arity, result, status)
#define FLOAT(op, arity, result)
#define FLOAT_TEST(op, arity, truth)
#define COMPLEX(op, arity, result)
#define OTHER(op, function)
#define SAME(op, other) [OP_##op] = OP_##other,
#include "dialect/scalar/scalar.def"
};

OpKind meaning_of(OpKind op) {
    return synonyms[op] && op != OP_ARITH_BITCAST ? synonyms[op] : op;
}

bool kernel_holds_type(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->width == 16 || type->format == FLOAT_F32 || type->format == FLOAT_F64;
    if (type->kind == TYPE_COMPLEX || !scalar_type_fits(type))
        return false;
    size_t size = dense_element_size(type);
    return (size & (size - 1)) == 0;
}
