#include "analysis/effects/effects.h"
#include "dialect/arith/arith.h"
#include "dialect/common/iterators.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "pass/fusion/costs.h"
#include "pass/fusion/lift.h"

enum { UNIT_LOOP = MAX_LOOPS };

// How many uses are followed to show that a running value is dead.
enum { MAX_DEAD_USES = 16 };

// An op on its way to a node.
typedef struct {
    Graph *graph;
    Context *ctx;
    GraphNode *node;
    Op *op;
    LinalgView view;            // Of a scalar op on tensors: its results as inits, and no body.
    uint8_t loop_ids[MAX_RANK]; // For each loop of the view: its id in the nest, or UNIT_LOOP.
} Lifting;

static Value *view_operand(const Lifting *lifting, uint32_t position) {
    const Op *op = lifting->op;
    return position < op->operand_count ? op_operand(op, position)
                                        : op_result(op, position - op->operand_count);
}

static uint32_t view_operand_count(const Lifting *lifting) {
    return lifting->view.input_count + lifting->view.init_count;
}

static Size dim_size(const Lifting *lifting, Value *value, uint32_t dim) {
    int64_t size = value->type->shape[dim];
    return size != DYNAMIC ? size_constant(size)
                           : sizes_of_dim(lifting->graph->planner->sizes, value, dim);
}

static LinalgView view_of_scalar_op(Graph *graph, const Op *op) {
    Context *ctx = graph->planner->ctx;
    uint32_t rank = op_result(op, 0)->type->rank;
    uint32_t count = op->operand_count + op->result_count;
    const Attr **maps = ARENA_NEW(graph->arena, const Attr *, count);
    const Attr *identity = map_identity(ctx, rank);
    for (uint32_t i = 0; i < count; i++)
        maps[i] = identity;
    return (LinalgView){op->operand_count, op->result_count, rank, .maps = maps};
}

static bool add_loops(Lifting *lifting) {
    const LinalgView *view = &lifting->view;
    Size extents[MAX_RANK];
    DimSet known = 0;
    for (uint32_t i = 0; i < view_operand_count(lifting); i++) {
        Value *operand = view_operand(lifting, i);
        if (!type_is_shaped(operand->type))
            continue;
        if (!value_is_reshapable(lifting->graph, operand) || view->maps[i]->symbol_count)
            return false;
        for (uint32_t d = 0; d < operand->type->rank; d++) {
            const AffineExpr *expr = view->maps[i]->results[d];
            if (expr->kind == AFFINE_DIM && !has_dim(known, (uint32_t)expr->value)) {
                extents[expr->value] = dim_size(lifting, operand, d);
                known |= dim_bit((uint32_t)expr->value);
            }
        }
    }
    if (known != all_dims(view->loop_count))
        return false;

    Nest *nest = &lifting->node->nest;
    for (uint32_t i = 0; i < view->loop_count; i++) {
        lifting->loop_ids[i] = UNIT_LOOP;
        if (size_is(extents[i], 1))
            continue;
        if (nest_is_full(nest) ||
            (!size_is_static(extents[i]) &&
             !sizes_available(lifting->graph->planner->sizes, extents[i], lifting->op)))
            return false;
        LoopKind kind = has_dim(view->reductions, i) ? LOOP_REDUCTION : LOOP_PARALLEL;
        lifting->loop_ids[i] = (uint8_t)nest_add_loop(nest, (Loop){extents[i], kind, false});
    }
    return true;
}

// An expression of the op's loops, as one of the nest's loop ids.
static const AffineExpr *in_loop_ids(const Lifting *lifting, const AffineExpr *expr) {
    const AffineExpr *loops[MAX_RANK];
    for (uint32_t i = 0; i < lifting->view.loop_count; i++)
        loops[i] = lifting->loop_ids[i] == UNIT_LOOP
                       ? affine_constant(lifting->ctx, 0)
                       : affine_dim(lifting->ctx, lifting->loop_ids[i]);
    return affine_substitute(lifting->ctx, expr, loops, NULL);
}

static bool add_window(Lifting *lifting, Axes *axes, const AffineExpr *index, Size extent) {
    GraphNode *node = lifting->node;
    if (nest_is_full(&node->nest) ||
        !sizes_available(lifting->graph->planner->sizes, extent, lifting->op))
        return false;
    uint32_t window = nest_add_loop(&node->nest, (Loop){extent, LOOP_WINDOW, true});
    axes_append(axes, window);
    if (!node->windows)
        node->windows = ARENA_NEW(lifting->graph->arena, const AffineExpr *, MAX_LOOPS);
    node->windows[window] = index;
    DimSet used = affine_used_dims(index);
    for (uint32_t id = 0; id < window; id++)
        nest_loop(&node->nest, id)->is_rigid |= has_dim(used, id);
    return true;
}

static bool add_axis(Lifting *lifting, Axes *axes, const AffineExpr *index, Size extent) {
    if (size_is(extent, 1))
        return true;
    uint32_t id = index->kind == AFFINE_DIM ? lifting->loop_ids[index->value] : UNIT_LOOP;
    if (id == UNIT_LOOP) {
        // Without its unit loops, the window of a 1x1 convolution is a plain loop.
        index = in_loop_ids(lifting, index);
        id = index->kind == AFFINE_DIM ? (uint32_t)index->value : UNIT_LOOP;
    }
    if (id == UNIT_LOOP)
        return add_window(lifting, axes, index, extent);
    if (has_dim(axes_set(axes), id) ||
        !size_same(nest_loop(&lifting->node->nest, id)->extent, extent))
        return add_window(lifting, axes, affine_dim(lifting->ctx, id), extent);
    axes_append(axes, id);
    return true;
}

// Returns NULL if the operand does not fit in the nest.
static Access *add_access(Lifting *lifting, Role role, uint32_t position) {
    Value *operand = view_operand(lifting, position);
    Access *access = node_add_access(lifting->graph, lifting->node, role, operand);
    if (role != ROLE_OUTPUT)
        access->use = &op_uses(lifting->op)[position];
    const Attr *map = lifting->view.maps[position];
    for (uint32_t d = 0; d < operand->type->rank; d++)
        if (!add_axis(lifting, &access->axes, map->results[d], dim_size(lifting, operand, d)))
            return NULL;
    return access;
}

static Term *new_term(const Lifting *lifting, Term term) {
    return ARENA_COPY(lifting->graph->arena, &term, 1);
}

static Access *add_twin(const Lifting *lifting, const Access *access, Role role, Value *value) {
    Access *twin = node_add_access(lifting->graph, lifting->node, role, value);
    twin->axes = access->axes;
    return twin;
}

static void add_init(const Lifting *lifting, Access *output, uint32_t position, Value *value) {
    output->init = add_twin(lifting, output, ROLE_INIT, value);
    output->init->use = &op_uses(lifting->op)[position];
}

static bool body_reads(const Lifting *lifting, uint32_t position) {
    const Block *body = lifting->view.body;
    return body ? position < body->arg_count && body->args[position].uses
                : position < lifting->view.input_count;
}

// An op keeps writing where it did, so that bufferization needs no more memory and can update a
// carried value in place. If that is a kernel's result, the kernel's own destination stands for it.
static Value *destination_of(const Lifting *lifting, Value *init) {
    const Tensor *tensor = graph_tensor(lifting->graph, init);
    const Access *writer = tensor->writer;
    if (!writer || writer->node->kind != NODE_KERNEL || !access_has_all_loops(writer))
        return tensor->is_free ? NULL : init;
    return writer->init ? writer->init->value : NULL;
}

// Whether the op can stay with an init that it ignores, at no cost to the plan.
static bool init_can_stay(const Value *init) {
    return init->is_argument || init->op->kind == OP_TENSOR_EMPTY;
}

// Returns NULL unless each element of the output is written by one point of the parallel loops.
static Access *add_output(Lifting *lifting, uint32_t result, Term **arg) {
    uint32_t position = lifting->view.input_count + result;
    GraphNode *node = lifting->node;
    Access *output = add_access(lifting, ROLE_OUTPUT, position);
    if (!output)
        return NULL;
    Value *init = output->value;
    output->value = op_result(lifting->op, result);
    if (access_has_all_loops(output)) {
        if (!lifting->view.body)
            return output;
        Value *destination = destination_of(lifting, init);
        if (destination)
            add_init(lifting, output, position, destination);
        if (body_reads(lifting, position))
            *arg = add_twin(lifting, output, ROLE_INPUT, init)->term = new_term(lifting, (Term){0});
        node->is_changed |= *arg || (destination ? destination != init : !init_can_stay(init));
        return output;
    }
    if (axes_set(&output->axes) != nest_loops_of_kind(&node->nest, LOOP_PARALLEL))
        return NULL;
    add_init(lifting, output, position, init);
    *arg = output->init->term = new_term(lifting, (Term){0});
    return output;
}

static bool add_input(Lifting *lifting, uint32_t position, Term **arg) {
    Value *operand = view_operand(lifting, position);
    if (!type_is_shaped(operand->type)) {
        *arg = new_term(lifting, (Term){.value = operand});
        return true;
    }
    Access *input = add_access(lifting, ROLE_INPUT, position);
    if (input && body_reads(lifting, position))
        *arg = input->term = new_term(lifting, (Term){0});
    return input != NULL;
}

// The index of a loop is an access of its own, which keeps the loop from merging with another:
// that would take a division to undo. Only a policy of removing cuts is willing to pay for it.
static Term *add_index(Lifting *lifting, uint32_t loop) {
    uint32_t id = lifting->loop_ids[loop];
    if (id == UNIT_LOOP)
        return new_term(lifting, (Term){.constant = attr_index(lifting->ctx, 0)});
    GraphNode *node = lifting->node;
    const Access *host = NULL;
    if (lifting->graph->planner->strategy.cuts == CUTS_REMOVED && !node->windows)
        FOR_ACCESSES (access, node)
            if (has_dim(axes_set(&access->axes), id))
                host = access;
    Access *index = node_add_access(lifting->graph, node, ROLE_INDEX, NULL);
    if (host) {
        Size digit[] = {nest_stride(&node->nest, &host->axes, id),
                        nest_loop(&node->nest, id)->extent};
        index->axes = host->axes;
        index->digit = ARENA_COPY(lifting->graph->arena, digit, LENGTH_OF(digit));
    } else {
        axes_append(&index->axes, id);
    }
    return index->term = new_term(lifting, (Term){0});
}

static bool holds_index(const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                if (inner->kind == OP_LINALG_INDEX || holds_index(inner))
                    return true;
    return false;
}

// Returns false if the body does something that cannot move to other loops.
static bool scan_body(Lifting *lifting, Member *member) {
    const Block *body = lifting->view.body;
    for (Op *op = body->first; op != body->last; op = op->next) {
        lifting->node->op_count++;
        if (op_is_kept(op))
            return false;
        if (op->kind == OP_LINALG_INDEX) {
            if (!member->indices)
                member->indices =
                    ARENA_NEW(lifting->graph->arena, Term *, lifting->view.loop_count);
            uint32_t loop = linalg_index_loop(op);
            if (!member->indices[loop])
                member->indices[loop] = add_index(lifting, loop);
        } else if (op->kind == OP_CF_ASSERT) {
            lifting->node->has_asserts = true;
        } else if (!op_is_pure(op) || holds_index(op)) {
            return false;
        }
    }
    return true;
}

// What a body that is only a yield gives for a result.
static Term *yielded_term(const Lifting *lifting, Term **args, uint32_t result) {
    Value *value = op_operand(lifting->view.body->last, result);
    return value->is_argument && value->block == lifting->view.body
               ? args[value->position]
               : new_term(lifting, (Term){.value = value});
}

// Whether `value` ends up nowhere but at one position of the yield. Gives up past `*budget` uses.
static bool feeds_only(const Value *value, const Op *yield, uint32_t position, uint32_t *budget) {
    FOR_USES (use, value) {
        const Op *user = use->user;
        if (*budget == 0)
            return false;
        --*budget;
        if (user == yield ? use_position(use) != position
                          : user->result_count != 1 || user->block != yield->block ||
                                !feeds_only(op_result(user, 0), yield, position, budget))
            return false;
    }
    return true;
}

// A result that nothing uses, not even the body for another result: such as the index that PyTorch
// computes beside each maximum.
static bool is_dead_result(const Lifting *lifting, uint32_t result) {
    const Block *body = lifting->view.body;
    uint32_t budget = MAX_DEAD_USES;
    if (!body || op_result(lifting->op, result)->uses || op_is_unused(lifting->op) ||
        !lifting->graph->planner->strategy.fuses)
        return false;
    const Value *running = &body->args[lifting->view.input_count + result];
    return running->type->kind == TYPE_INTEGER && running->type->signedness == SIGNLESS &&
           feeds_only(running, body->last, result, &budget);
}

static bool add_member(Lifting *lifting) {
    Arena *arena = lifting->graph->arena;
    const LinalgView *view = &lifting->view;
    Term **args = ARENA_NEW(arena, Term *, view_operand_count(lifting));
    for (uint32_t i = 0; i < view->input_count; i++)
        if (!add_input(lifting, i, &args[i]))
            return false;
    Member *member = NULL;
    if (!view->body || view->body->first != view->body->last) {
        member = ARENA_NEW(arena, Member, 1);
        *member = (Member){lifting->op, args, .results = ARENA_NEW(arena, Term, view->init_count)};
        lifting->node->first_member = lifting->node->last_member = member;
        lifting->node->op_count = !view->body;
    }
    Access **outputs = ARENA_NEW(arena, Access *, view->init_count);
    for (uint32_t i = 0; i < view->init_count; i++) {
        Term **running = &args[view->input_count + i];
        if (is_dead_result(lifting, i)) {
            // What is computed from this stand-in is dead code.
            const Type *type = op_result(lifting->op, i)->type->element;
            *running = new_term(lifting, (Term){.constant = attr_integer(lifting->ctx, type, 0)});
            lifting->node->is_changed = lifting->graph->is_fused = true;
            continue;
        }
        outputs[i] = add_output(lifting, i, running);
        if (!outputs[i])
            return false;
    }
    for (uint32_t i = 0; i < view->init_count; i++)
        if (outputs[i])
            outputs[i]->term = member ? &member->results[i] : yielded_term(lifting, args, i);
    lifting->node->kind = NODE_KERNEL;
    return !member || !view->body || scan_body(lifting, member);
}

// Whether the body is init + a * b, in one type.
static bool multiplies_and_adds(const LinalgView *view) {
    const Op *product = view->body->first;
    const Op *sum = product->next;
    if (view->input_count != 2 || view->init_count != 1 || !sum || sum->next != view->body->last)
        return false;
    const Value *args = view->body->args;
    bool is_float = product->kind == OP_ARITH_MULF && sum->kind == OP_ARITH_ADDF;
    bool is_integer = product->kind == OP_ARITH_MULI && sum->kind == OP_ARITH_ADDI;
    return (is_float || is_integer) && args[2].type->width > 1 &&
           op_operand(product, 0) == &args[0] && op_operand(product, 1) == &args[1] &&
           op_operand(sum, 0) == &args[2] && op_operand(sum, 1) == op_result(product, 0) &&
           op_operand(view->body->last, 0) == op_result(sum, 0);
}

bool op_is_known_contraction(Context *ctx, const Op *op) {
    if (!op_has(op, TRAIT_STRUCTURED))
        return false;
    LinalgView view = linalg_view(ctx, op);
    if (!view.reductions || op->kind == OP_LINALG_REDUCE)
        return false;
    if (op->kind != OP_LINALG_GENERIC)
        return view.body->args[1].uses; // A pooling ignores its window.
    return multiplies_and_adds(&view) && view.maps[0]->count < view.loop_count &&
           view.maps[1]->count < view.loop_count;
}

// A named op that reduces must stay recognisable, so it is a contraction or it is pinned. A
// convolution is one if it has no window left.
static bool add_contraction(Lifting *lifting) {
    GraphNode *node = lifting->node;
    LinalgCast cast = CAST_SIGNED;
    if (!linalg_is_contraction(lifting->op, &cast) && !multiplies_and_adds(&lifting->view))
        return false;
    Access *left = add_access(lifting, ROLE_INPUT, 0);
    Access *right = left ? add_access(lifting, ROLE_INPUT, 1) : NULL;
    Access *init = right ? add_access(lifting, ROLE_INIT, 2) : NULL;
    if (!init || node->windows)
        return false;
    add_twin(lifting, init, ROLE_OUTPUT, op_result(lifting->op, 0))->init = init;
    node->kind = NODE_CONTRACTION;
    node->cast = cast;
    DimSet reductions = nest_loops_of_kind(&node->nest, LOOP_REDUCTION);
    return reductions && axes_set(&init->axes) == (node->nest.live & ~reductions) &&
           (axes_set(&left->axes) & axes_set(&right->axes) & reductions) == reductions;
}

// Whether the op is a product that reads each element of a dequantised input once, as a matvec
// does. It is then better a plain reduction, which the dequantising fuses into.
static bool is_quantised_matvec(Graph *graph, const Op *op) {
    Context *ctx = graph->planner->ctx;
    LinalgCast cast;
    if (!graph->planner->strategy.fuses || graph->planner->strategy.aim != AIM_NEXT_COMPILER ||
        !op_has(op, TRAIT_STRUCTURED) || !linalg_is_contraction(op, &cast))
        return false;
    LinalgView view = linalg_view(ctx, op);
    DimSet loops[2] = {0};
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t d = 0; d < view.maps[i]->count; d++)
            if (op_operand_type(op, i)->shape[d] != 1)
                loops[i] |= dim_bit(view.maps[i]->results[d]->value);
    for (uint32_t i = 0; i < 2; i++) {
        const Tensor *tensor = graph_find_tensor(graph, op_operand(op, i));
        if (tensor && !(loops[1 - i] & ~loops[i]) && is_dequantised(tensor, op_operand(op, i)))
            return true;
    }
    return false;
}

// Such an op promises that a function of that name takes its operands as they are.
static bool names_library_call(const Op *op) {
    return op->kind == OP_LINALG_GENERIC && op_props(op)[GENERIC_LIBRARY_CALL];
}

bool lift_kernel(Graph *graph, GraphNode *node) {
    Context *ctx = graph->planner->ctx;
    Op *op = node->op;
    if (op_result(op, 0)->type->kind != TYPE_TENSOR || op->operand_count > MAX_KERNEL_OPERANDS)
        return false;
    bool is_matvec = is_quantised_matvec(graph, op);
    if (graph->planner->strategy.aim == AIM_NEXT_COMPILER && !is_matvec &&
        op_is_known_contraction(ctx, op))
        return false;
    Lifting lifting = {.graph = graph, .ctx = ctx, .node = node, .op = op};
    lifting.view =
        op_has(op, TRAIT_STRUCTURED) ? linalg_view(ctx, op) : view_of_scalar_op(graph, op);
    bool is_generic = op->kind == OP_LINALG_GENERIC || op->kind == OP_LINALG_REDUCE || is_matvec;
    if (op->result_count != lifting.view.init_count || names_library_call(op) ||
        (!is_generic && !graph->planner->strategy.moves_named_ops) || !add_loops(&lifting))
        return false;
    bool is_named_reduction = lifting.view.reductions && !is_generic;
    bool is_pooling = is_named_reduction && !body_reads(&lifting, 1);
    if (!(is_named_reduction && !is_pooling ? add_contraction(&lifting) : add_member(&lifting)))
        return false;
    // A pooling is a plain reduction only if its window is one element or the whole image. And the
    // sides of a select between whole tensors may differ in size.
    if (node->windows && (is_pooling || !lifting.view.body))
        return false;
    DimSet loops = axes_set(&node->nest.order);
    if ((node_bounded_loops(node, NULL) & loops) != loops)
        return false;
    nest_coalesce(&node->nest);
    return true;
}
