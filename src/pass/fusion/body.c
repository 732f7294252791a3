#include "pass/fusion/body.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

Access *simple_output(const GraphNode *node) {
    if (node->windows || node->has_asserts || node_is_reduction(node))
        return NULL;
    Access *output = NULL;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_OUTPUT && output)
            return NULL;
        if (access->role == ROLE_OUTPUT)
            output = access;
    }
    return output;
}

// The term of `copy` that stands where `term` does in `node`.
static Term *copied_term(const GraphNode *node, const GraphNode *copy, Term *term) {
    term = term ? term_resolve(term) : NULL;
    for (uint32_t i = 0; term && i < access_count(node); i++)
        if (access_at(node, i)->role != ROLE_OUTPUT && access_at(node, i)->term == term)
            return access_at(copy, i)->term;
    return term;
}

Access *copy_kernel(Graph *graph, GraphNode *node) {
    GraphNode *copy = node_new_beside(graph, node);
    Member *member = ARENA_COPY(graph->arena, node->first_member, 1);
    member->results = ARENA_NEW(graph->arena, Term, 1);
    copy->first_member = copy->last_member = member;
    copy->op_count = node->op_count;
    copy->is_constant = node->is_constant;
    Access *output = NULL;
    FOR_ACCESSES (access, node) {
        Access *twin = node_add_access(graph, copy, access->role, access->value);
        twin->axes = access->axes;
        if (access->role == ROLE_OUTPUT) {
            twin->term = member->results;
            access_attach(twin, tensor_new(graph, access->tensor->element));
            output = twin;
        } else {
            twin->term = access->term ? ARENA_NEW(graph->arena, Term, 1) : NULL;
            access_attach(twin, access->tensor);
        }
    }
    uint32_t count = member->op->operand_count;
    member->args = ARENA_NEW(graph->arena, Term *, count);
    for (uint32_t i = 0; i < count; i++)
        member->args[i] = copied_term(node, copy, node->first_member->args[i]);
    return output;
}

const Access *kernel_source(const GraphNode *node, const Access *output) {
    if (node->first_member || access_count(node) != 2U + (output->init != NULL))
        return NULL;
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_INPUT && access->term == term_resolve(output->term))
            return access;
    return NULL;
}

static const Access *earlier_equal_input(const GraphNode *node, uint32_t position) {
    const Access *input = access_at(node, position);
    for (uint32_t i = 0; i < position; i++) {
        const Access *other = access_at(node, i);
        if (other->tensor == input->tensor && other->role == input->role && other->term &&
            axes_equal(&other->axes, &input->axes))
            return other;
    }
    return NULL;
}

void drop_repeated_inputs(GraphNode *node) {
    for (uint32_t i = access_count(node); i-- > 1;) {
        Access *input = access_at(node, i);
        bool is_read = input->role == ROLE_INPUT || (input->role == ROLE_INDEX && !input->digit);
        const Access *earlier = is_read ? earlier_equal_input(node, i) : NULL;
        if (!earlier)
            continue;
        if (input->term)
            input->term->same = earlier->term;
        node_remove_access(node, input);
    }
}

Value *build_term(Builder *builder, Term *term) {
    term = term_resolve(term);
    return term->constant ? build_constant(builder, term->constant) : term->value;
}

static void emit_scalar_op(Builder *builder, const Member *member) {
    const Op *op = member->op;
    OpCounts counts = {.operands = op->operand_count, .results = op->result_count};
    Op *scalar = op_new(builder->ctx, op->info, op->loc, counts);
    for (uint32_t i = 0; i < op->prop_count; i++)
        op_props(scalar)[i] = op_props(op)[i];
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(scalar, i, build_term(builder, member->args[i]));
    for (uint32_t i = 0; i < op->result_count; i++) {
        scalar->results[i].type = op->results[i].type->element;
        member->results[i].value = op_result(scalar, i);
    }
    op_insert(builder->block, builder->before, scalar);
}

static void emit_body(Planner *planner, Builder *builder, const Member *member) {
    Context *ctx = planner->ctx;
    ValueMap *clones = &planner->clones;
    const Block *body = op_body(member->op);
    for (uint32_t i = 0; i < body->arg_count; i++)
        if (member->args[i])
            value_map_set(ctx, clones, &body->args[i], build_term(builder, member->args[i]));
    for (const Op *op = body->first; op != body->last; op = op->next) {
        if (op->kind == OP_LINALG_INDEX)
            value_map_set(ctx, clones, op_result(op, 0),
                          build_term(builder, member->indices[linalg_index_loop(op)]));
        else
            build_clone(builder, op, clones);
    }
    for (uint32_t i = 0; i < body->last->operand_count; i++)
        member->results[i].value = value_map_get(clones, op_operand(body->last, i));
}

void emit_members(Planner *planner, Builder *builder, const GraphNode *node) {
    for (const Member *member = node->first_member; member; member = member->next) {
        if (member->op->region_count)
            emit_body(planner, builder, member);
        else
            emit_scalar_op(builder, member);
    }
}
