// The statement for each kind of node.
#include "native/emit/emitter.h"
#include "native/emit/expression.h"

#include <inttypes.h>

// As the lanes of an operand: the one that the variable `lane` names.
enum { ONE_LANE = 0 };

static uint32_t lanes_of(const Emitter *e, const Node *node) {
    return is_vector_node(e->tiling, node) ? e->tiling->lanes : 1;
}

static uint32_t copy_of_node(const Emitter *e, const Node *node) {
    uint32_t copy = 0;
    for (uint32_t l = 0; l < e->kernel->loop_count && !e->in_epilogue; l++)
        if (has_dim(node->loops, l))
            copy = copy * e->tiling->unroll[l] + e->place[l];
    return copy;
}

static bool is_unrolled(const Emitter *e) {
    return reduced_loops(e->kernel) || e->tiling->unroll[e->tiling->vector_loop] > 1;
}

static const char *node_name(const Emitter *e, NodeId id) {
    if (e->in_epilogue || !is_unrolled(e))
        return TEXT(e, "v%u", id);
    return TEXT(e, "v%u_%u", id, copy_of_node(e, kernel_node(e->kernel, id)));
}

const char *index_name(const Emitter *e, uint32_t loop) {
    return TEXT(e, "%c%u", e->in_epilogue && e->tiling->unroll[loop] > 1 ? 'j' : 'i', loop);
}

const char *position_text(Emitter *e, const Node *node) {
    const char *text = NULL;
    int64_t within_tile = 0;
    for (uint32_t l = 0; l < e->kernel->loop_count; l++) {
        Size stride = node->linear.strides[l];
        bool is_vector_loop = l == e->tiling->vector_loop;
        int64_t ahead = (int64_t)e->place[l] * (is_vector_loop ? e->tiling->lanes : 1);
        const char *index = index_name(e, l);
        if (ahead && may_be_short(e->kernel, e->tiling, l))
            index = TEXT(e, "%s_%" PRId64, index, ahead);
        else if (size_is_static(stride))
            within_tile += stride.factor * ahead;
        else if (ahead)
            index = TEXT(e, "(%s + %" PRId64 ")", index, ahead);
        if (is_vector_loop && node->panel_stride.factor)
            stride = node->panel_stride;
        if (!stride.factor)
            continue;
        const char *term =
            size_is(stride, 1) ? index : TEXT(e, "%s * %s", index, size_text(e, stride));
        text = text ? TEXT(e, "%s + %s", text, term) : term;
    }
    if (!text)
        return "0";
    return within_tile ? TEXT(e, "%s + %" PRId64, text, within_tile) : text;
}

const char *value_text(const Emitter *e, NodeId id, uint32_t lanes) {
    const Node *node = kernel_node(e->kernel, id);
    const char *text = node->kind == NODE_CONSTANT ? constant_text(e->arena, node->type, node->bits)
                                                   : node_name(e, id);
    if (is_vector_node(e->tiling, node))
        return lanes == ONE_LANE ? TEXT(e, "%s[lane]", text) : text;
    return lanes > 1 ? TEXT(e, "SPLAT(%s, %s)", held_type(e->arena, node->type, lanes), text)
                     : text;
}

// How many lanes the current copy uses: a number wherever that is the same in every tile.
static const char *lanes_in_use(Emitter *e) {
    const Tiling *tiling = e->tiling;
    uint32_t loop = tiling->vector_loop;
    if (e->in_epilogue && e->chosen->gathers_results)
        return may_be_short(e->kernel, e->chosen, loop)
                   ? TEXT(e, "lanes_in_use(%s, %u)", size_text(e, e->kernel->extents[loop]),
                          e->chosen->unroll[loop])
                   : TEXT(e, "%u", e->chosen->unroll[loop]);
    if (reduces_lanes(e))
        return e->tail_lanes ? e->tail_lanes : TEXT(e, "%u", tiling->lanes);
    Size extent = e->kernel->extents[loop];
    int64_t step = e->in_epilogue ? tiling->lanes : tile_step(tiling, loop);
    int64_t left_in_last_tile = (extent.factor - 1) % step + 1 - e->place[loop] * tiling->lanes;
    if (is_multiple_of(extent, step))
        return TEXT(e, "%u", tiling->lanes);
    if (is_fixed(extent) && (left_in_last_tile >= tiling->lanes || extent.factor <= step))
        return TEXT(e, "%" PRId64,
                    left_in_last_tile < tiling->lanes ? left_in_last_tile : tiling->lanes);
    return e->in_epilogue && tiling->unroll[loop] > 1 ? "n" : TEXT(e, "n%u", e->place[loop]);
}

static void define(Emitter *e, NodeId id, const char *value) {
    const Node *node = kernel_node(e->kernel, id);
    code_line(e->code, "%s %s = %s;", held_type(e->arena, node->type, lanes_of(e, node)),
              node_name(e, id), value);
}

static void for_each_lane(Emitter *e, const char *count, const char *statement) {
    code_line(e->code, "for (int lane = 0; lane < %s; lane++)", count);
    code_line(e->code, "    %s", statement);
}

static void define_by_lane(Emitter *e, NodeId id, const char *count, const char *value) {
    define(e, id, "{0}");
    for_each_lane(e, count, TEXT(e, "%s[lane] = %s;", node_name(e, id), value));
}

static void emit_operation(Emitter *e, NodeId id, const Node *node) {
    uint32_t lanes = lanes_of(e, node);
    bool is_by_lane = lanes > 1 && !has_vector_form(e->kernel, node);
    const char *operands[MAX_NODE_OPERANDS];
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = value_text(e, node->operands[i], is_by_lane ? ONE_LANE : lanes);
    const char *text = operation_text(e->arena, e->kernel, node, operands, is_by_lane ? 1 : lanes);
    if (is_by_lane)
        define_by_lane(e, id, TEXT(e, "%u", lanes), text);
    else
        define(e, id, text);
}

static void emit_index(Emitter *e, NodeId id, const Node *node) {
    Size offset = node->linear.offset;
    if (!node->loops) {
        define(e, id, settled(e->arena, node->type, size_text(e, offset), 1));
        return;
    }
    const char *first = TEXT(e, "%s + (i64)%s", position_text(e, node), size_text(e, offset));
    if (lanes_of(e, node) == 1) {
        define(e, id, first);
        return;
    }
    define(e, id,
           TEXT(e, "lanes_i64x%u() * %s + (i64)(%s)", e->tiling->lanes,
                size_text(e, node->linear.strides[e->tiling->vector_loop]), first));
}

// The element of a scalar access, the first of a vector's, or with `by_lane` that of one lane.
static const char *element_text(Emitter *e, NodeId id, bool by_lane) {
    const Node *node = kernel_node(e->kernel, id);
    const char *position = position_text(e, node);
    uint32_t shift = node->kind == NODE_STORE;
    if (node->operand_count > shift)
        position = TEXT(e, "%s + %s", position, value_text(e, node->operands[shift], ONE_LANE));
    if (by_lane)
        position = TEXT(e, "%s + lane * (i64)%s", position,
                        size_text(e, node->linear.strides[e->tiling->vector_loop]));
    const char *element = TEXT(e, "p%u[%s]", e->states[id].number, position);
    if (node->kind == NODE_LOAD && node->operand_count > 1)
        return TEXT(e, "(%s ? %s : 0)", value_text(e, node->operands[1], ONE_LANE), element);
    return element;
}

const char *access_suffix(const Emitter *e, const Node *node) {
    size_t bits = 8 * access_size(node);
    if (bits < 32)
        return TEXT(e, "%zu_i32x%u", bits, e->tiling->lanes);
    return TEXT(e, "_%s", held_type(e->arena, node->type, e->tiling->lanes));
}

// The variable for the elements of a load or store, as they are in memory.
static const char *raw_name(const Emitter *e, NodeId id) {
    const Node *node = kernel_node(e->kernel, id);
    bool is_value = node->kind == NODE_LOAD && is_held_as_stored(node->type);
    return is_value ? node_name(e, id) : TEXT(e, "raw_%s", node_name(e, id));
}

static void define_raw(Emitter *e, NodeId id, const char *elements) {
    const Node *node = kernel_node(e->kernel, id);
    code_line(e->code, "%s %s = %s;", raw_type(e->arena, node->type, lanes_of(e, node)),
              raw_name(e, id), elements);
}

static void load_vector(Emitter *e, NodeId id, const Node *node) {
    LanePattern pattern = lane_pattern(e->kernel, node, e->tiling->vector_loop);
    const char *count = lanes_in_use(e);
    const char *first = element_text(e, id, false);
    if (pattern == LANES_APART) {
        define_raw(e, id, "{0}");
        for_each_lane(e, count,
                      TEXT(e, "%s[lane] = %s;", raw_name(e, id), element_text(e, id, true)));
    } else if (pattern == LANES_STRIDED) {
        define_raw(e, id,
                   TEXT(e, "load_strided%s(&%s, %s, %s)", access_suffix(e, node), first,
                        size_text(e, node->linear.strides[e->tiling->vector_loop]), count));
    } else if (pattern == LANES_ADJACENT && access_size(node) >= sizeof(float) &&
               strcmp(count, TEXT(e, "%u", e->tiling->lanes)) == 0) {
        define_raw(
            e, id,
            TEXT(e, "WHOLE(%s, %s)", raw_type(e->arena, node->type, e->tiling->lanes), first));
    } else {
        define_raw(e, id,
                   TEXT(e, "load%s%s(&%s, %s)", pattern == LANES_EVEN ? "_even" : "",
                        access_suffix(e, node), first, count));
    }
}

static void emit_load(Emitter *e, NodeId id, const Node *node) {
    uint32_t lanes = lanes_of(e, node);
    if (lanes == 1)
        define_raw(e, id, element_text(e, id, false));
    else
        load_vector(e, id, node);
    if (!is_held_as_stored(node->type)) {
        code_line(e->code, "__attribute__((unused))");
        define(e, id, value_of_stored(e->arena, node->type, raw_name(e, id), lanes));
    }
}

// What was only loaded is not converted there and back.
static const char *stored_text(Emitter *e, const Node *store) {
    uint32_t lanes = lanes_of(e, store);
    const Node *value = node_operand(e->kernel, store, 0);
    if (value->kind == NODE_LOAD && value->type->kind == TYPE_FLOAT && lanes_of(e, value) == lanes)
        return raw_name(e, store->operands[0]);
    return stored_of_value(e->arena, store->type, value_text(e, store->operands[0], lanes), lanes);
}

static void emit_store(Emitter *e, NodeId id, const Node *node) {
    const char *elements = stored_text(e, node);
    if (lanes_of(e, node) == 1) {
        const char *statement = TEXT(e, "%s = %s;", element_text(e, id, false), elements);
        if (node->operand_count == MAX_NODE_OPERANDS)
            statement = TEXT(e, "if (%s) %s", value_text(e, node->operands[2], 1), statement);
        code_line(e->code, "%s", statement);
    } else if (lane_pattern(e->kernel, node, e->tiling->vector_loop) == LANES_ADJACENT) {
        code_line(e->code, "store%s(&%s, %s, %s);", access_suffix(e, node),
                  element_text(e, id, false), elements, lanes_in_use(e));
    } else {
        define_raw(e, id, elements);
        for_each_lane(e, lanes_in_use(e),
                      TEXT(e, "%s = %s[lane];", element_text(e, id, true), raw_name(e, id)));
    }
}

static void emit_check(Emitter *e, NodeId id, const Node *node) {
    uint32_t lanes = lanes_of(e, node);
    const char *statement = TEXT(e, "if (!%s) return *culprit = %s, ADDRESS(%u);",
                                 value_text(e, node->operands[0], ONE_LANE),
                                 value_text(e, node->operands[1], ONE_LANE), e->states[id].number);
    if (lanes > 1)
        for_each_lane(e, lanes_in_use(e), statement);
    else
        code_line(e->code, "%s", statement);
    code_line(e->code, "__attribute__((unused))");
    define(e, id, value_text(e, node->operands[1], lanes));
}

static const Node *combiner_of(const Kernel *kernel, NodeId carry) {
    const Node *node = kernel_node(kernel, carry);
    while (node->kind != NODE_REDUCED || node->operands[0] != carry)
        node++;
    return node_operand(kernel, node, 1);
}

// Where lanes hold parts of one sum, only the first starts from the initial value. The other
// operations that may be reordered do not mind seeing it again.
static void emit_carry(Emitter *e, NodeId id, const Node *node) {
    uint32_t lanes = lanes_of(e, node);
    if (!reduces_lanes(e) || !is_sum(combiner_of(e->kernel, id))) {
        define(e, id, value_text(e, node->operands[0], lanes));
        return;
    }
    define(e, id, TEXT(e, "-(%s){0}", held_type(e->arena, node->type, lanes)));
    if (e->place[e->tiling->vector_loop] == 0)
        code_line(e->code, "%s[0] = %s;", node_name(e, id), value_text(e, node->operands[0], 1));
}

void emit_update(Emitter *e, const Node *reduced) {
    const Node *carry = node_operand(e->kernel, reduced, 0);
    uint32_t lanes = lanes_of(e, carry);
    const char *name = node_name(e, reduced->operands[0]);
    const char *next = value_text(e, reduced->operands[1], lanes);
    if (e->tail_lanes)
        next = TEXT(e, "select_%s(lanes_i%ux%u() < %s, %s, %s)",
                    held_type(e->arena, carry->type, lanes), held_bits(carry->type), lanes,
                    e->tail_lanes, next, name);
    code_line(e->code, "%s = %s;", name, next);
}

const char *combined_text(const Emitter *e, const Node *reduced, const char *a, const char *b) {
    Node combiner = *node_operand(e->kernel, reduced, 1);
    if (combiner.op == OP_MATH_FMA)
        combiner.op = OP_ARITH_ADDF;
    return operation_text(e->arena, e->kernel, &combiner, (const char *[]){a, b}, e->chosen->lanes);
}

// Folds each of some vectors into one lane of a single vector, and returns that. A round halves the
// lanes that each result has, and so fits the results of two vectors into one.
static const char *fold_lanes(Emitter *e, NodeId id, const char **vectors, uint32_t count) {
    const Node *reduced = kernel_node(e->kernel, id);
    uint32_t lanes = e->chosen->lanes;
    for (uint32_t left = lanes / 2; left; left /= 2, count = (count + 1) / 2) {
        for (uint32_t i = 0; i < count; i += 2) {
            const char *pair =
                TEXT(e, "(%u, %s, %s)", lanes, vectors[i], vectors[i + 1 < count ? i + 1 : i]);
            vectors[i / 2] = TEXT(e, "fold%u_%u_%u", id, left, i / 2);
            code_line(e->code, "%s %s = %s;", held_type(e->arena, reduced->type, lanes),
                      vectors[i / 2],
                      combined_text(e, reduced, TEXT(e, "EVEN%s", pair), TEXT(e, "ODD%s", pair)));
        }
    }
    return vectors[0];
}

// The tile's results lie in an array, in the order of their copies.
static void emit_reduced(Emitter *e, NodeId id) {
    const Tiling *chosen = e->chosen;
    const char *position = "0";
    for (uint32_t l = 0; l < e->kernel->parallel_count; l++) {
        if (chosen->unroll[l] > 1)
            position = TEXT(e, "(%s) * %u + (%s - i%u) / %u", position, chosen->unroll[l],
                            index_name(e, l), l, l == chosen->vector_loop ? chosen->lanes : 1);
    }
    const char *vectors[MAX_TILE];
    uint32_t count = chosen->gathers_results ? chosen->unroll[e->tiling->vector_loop] : 1;
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = TEXT(e, "tile%u[%s + %u]", id, position, i);
    const char *result = reduces_lanes(e) ? fold_lanes(e, id, vectors, count) : vectors[0];
    define(e, id, reduces_lanes(e) && count == 1 ? TEXT(e, "%s[0]", result) : result);
}

// The last step may pass the largest number, so the loop counts its rounds.
static void emit_for(Emitter *e, NodeId id, const Node *node) {
    const char *lower = value_text(e, node->operands[0], 1);
    const char *upper = value_text(e, node->operands[1], 1);
    const char *step = value_text(e, node->operands[2], 1);
    code_line(e->code, "u64 rounds%u = %s < %s ? ((u64)%s - (u64)%s - 1) / (u64)%s + 1 : 0;", id,
              lower, upper, upper, lower, step);
    code_open(e->code, "for (u64 round%u = 0; round%u < rounds%u; round%u++)", id, id, id, id);
    code_line(e->code,
              "if (!(~round%u & 0xffff) && is_cancelled(registers)) return CALL_CANCELLED;", id);
    code_line(e->code, "__attribute__((unused))");
    define(e, id, TEXT(e, "(u64)%s + round%u * (u64)%s", lower, id, step));
}

void emit_node(Emitter *e, NodeId id) {
    const Node *node = kernel_node(e->kernel, id);
    uint32_t copy = 1U << copy_of_node(e, node);
    if (e->states[id].copies & copy)
        return;
    e->states[id].copies |= copy;
    switch (node->kind) {
    case NODE_CONSTANT:
    case NODE_PARTIALS:
        break;
    case NODE_INDEX:
        emit_index(e, id, node);
        break;
    case NODE_OPERATION:
        emit_operation(e, id, node);
        break;
    case NODE_COPY:
        define(e, id, value_text(e, node->operands[0], lanes_of(e, node)));
        break;
    case NODE_LOAD:
        emit_load(e, id, node);
        break;
    case NODE_STORE:
        emit_store(e, id, node);
        break;
    case NODE_CHECK:
        emit_check(e, id, node);
        break;
    case NODE_GUARD:
        code_line(e->code, "if (!%s) return 0;", value_text(e, node->operands[0], 1));
        break;
    case NODE_CARRY:
        emit_carry(e, id, node);
        break;
    case NODE_REDUCED:
        emit_reduced(e, id);
        break;
    case NODE_FOR:
        emit_for(e, id, node);
        break;
    case NODE_ASSIGN:
        code_line(e->code, "%s = %s;", node_name(e, node->operands[0]),
                  value_text(e, node->operands[1], 1));
        break;
    case NODE_END:
        code_close(e->code, e->code->depth - 1);
        break;
    }
}
