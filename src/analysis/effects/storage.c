// Marks spread over a graph. Its vertices are the tensors, and the ops that pass several on in a
// way that is not known one by one. An edge leads from a tensor to one that may have its storage.
#include "analysis/effects/storage.h"

#include "analysis/effects/effects.h"
#include "analysis/effects/seeds.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"

// The marks that go along an edge, and those that go against it.
typedef struct {
    uint8_t forward, backward;
} Passage;

enum { BOTH_WAYS = STORAGE_SHARED | STORAGE_EXPOSED, INHERITED = STORAGE_CARRIED | STORAGE_PLACED };

static const Passage VIEW = {BOTH_WAYS | INHERITED, BOTH_WAYS | STORAGE_FIXED};
static const Passage UPDATE = {STORAGE_SHARED | INHERITED, STORAGE_FIXED};
// What a loop yields is carried only if the loop's init is.
static const Passage NEXT_ITERATION = {BOTH_WAYS, BOTH_WAYS | STORAGE_FIXED};

typedef struct Edge {
    uint32_t to;
    uint8_t marks;
    struct Edge *next;
} Edge;

typedef struct {
    Edge *edges;
    uint8_t marks;
    bool is_updated; // Some op has it as its destination.
} Vertex;

typedef struct {
    Context *ctx;
    Symbols *symbols; // NULL within one function, where calls are not followed.
    Vertex *vertices; // By the id of a value, and then by that of an op.
    ARRAY(uint32_t) pending;
} Spreader;

static uint32_t vertex_of_op(const Spreader *spreader, const Op *op) {
    return spreader->ctx->value_count + op->id;
}

// An update of a tensor whose memory shows is a write to that memory.
static void add_marks(Spreader *spreader, uint32_t id, unsigned marks) {
    Vertex *vertex = &spreader->vertices[id];
    marks |= vertex->marks;
    marks |= vertex->is_updated && (marks & STORAGE_EXPOSED) ? STORAGE_SHARED : 0;
    marks |= marks & STORAGE_SHARED ? STORAGE_FIXED : 0;
    if (marks != vertex->marks)
        ARRAY_PUSH(&spreader->ctx->scratch, spreader->pending, id);
    vertex->marks = (uint8_t)marks;
}

static void add_edge(Spreader *spreader, uint32_t from, uint32_t to, uint8_t marks) {
    Edge **edges = &spreader->vertices[from].edges;
    *edges = ARENA_COPY(&spreader->ctx->scratch, (&(Edge){to, marks, *edges}), 1);
}

static void connect(Spreader *spreader, uint32_t from, uint32_t to, Passage passage) {
    add_edge(spreader, from, to, passage.forward);
    add_edge(spreader, to, from, passage.backward);
}

// Connects the last operands of `op` to the last of `count` values, one by one.
static void connect_in_order(Spreader *spreader, const Op *op, const Value *values, uint32_t count,
                             Passage passage) {
    for (uint32_t i = 1; i <= count && i <= op->operand_count; i++) {
        const Value *from = op_operand(op, op->operand_count - i);
        if (type_is_tensor(from->type) && type_is_tensor(values[count - i].type))
            connect(spreader, from->id, values[count - i].id, passage);
    }
}

static void connect_operands_to(Spreader *spreader, const Op *op, uint32_t vertex) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_operand_type(op, i)))
            connect(spreader, op_operand(op, i)->id, vertex, VIEW);
}

static void connect_to_values(Spreader *spreader, uint32_t vertex, const Value *values,
                              uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (type_is_tensor(values[i].type))
            connect(spreader, vertex, values[i].id, VIEW);
}

// Any tensor that leaves a region of the op may be any that enters one, or any of its results.
static void connect_regions(Spreader *spreader, const Op *op) {
    uint32_t vertex = vertex_of_op(spreader, op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Region *region = op_region(op, i);
        if (region->first)
            connect_to_values(spreader, vertex, region->first->args, region->first->arg_count);
        FOR_BLOCKS (block, region)
            if (block->last && !block->last->successor_count)
                connect_operands_to(spreader, block->last, vertex);
    }
    connect_to_values(spreader, vertex, op->results, op->result_count);
}

static void connect_control_flow(Spreader *spreader, const Op *op) {
    bool is_loop = false;
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Block *entry = op_region(op, i)->first;
        is_loop |= entry && entry->arg_count;
        for (uint32_t k = 0; entry && k < entry->arg_count; k++)
            if (type_is_tensor(entry->args[k].type))
                add_marks(spreader, entry->args[k].id, STORAGE_CARRIED);
    }
    const Block *first = op_body(op);
    connect_in_order(spreader, op, first->args, first->arg_count, VIEW);
    connect_in_order(spreader, op, op->results, op->result_count, VIEW);
    for (uint32_t i = 0; i < op->region_count; i++) {
        // The regions of a loop alternate.
        const Block *next = op_region(op, (i + 1) % op->region_count)->first;
        FOR_BLOCKS (block, op_region(op, i)) {
            if (block->last->successor_count)
                continue;
            if (is_loop)
                connect_in_order(spreader, block->last, next->args, next->arg_count,
                                 NEXT_ITERATION);
            connect_in_order(spreader, block->last, op->results, op->result_count,
                             is_loop ? NEXT_ITERATION : VIEW);
        }
    }
}

static void connect_call(Spreader *spreader, const Op *call) {
    const Op *callee = symbol_lookup(spreader->symbols, call, op_props(call)[CALL_CALLEE]);
    if (!callee)
        return;
    uint32_t vertex = vertex_of_op(spreader, callee);
    if (!spreader->vertices[vertex].edges)
        connect_regions(spreader, callee);
    connect(spreader, vertex_of_op(spreader, call), vertex, VIEW);
    connect(spreader, vertex, vertex_of_op(spreader, call), VIEW);
}

// The result that has the storage of an operand that is viewed or updated; NULL if there is none.
// `updates` counts the op's destinations so far.
static Value *result_for(const Op *op, OperandRole role, uint32_t *updates) {
    uint32_t position = role == OPERAND_WRITTEN ? (*updates)++ : 0;
    return (role == OPERAND_VIEWED || role == OPERAND_WRITTEN) && position < op->result_count
               ? op_result(op, position)
               : NULL;
}

static void connect_op(Spreader *spreader, const Op *op) {
    if (op_has(op, TRAIT_CONTROL_FLOW)) {
        connect_control_flow(spreader, op);
        return;
    }
    bool passes_on = false;
    for (uint32_t i = 0, updates = 0; i < op->operand_count; i++) {
        const Value *operand = op_operand(op, i);
        if (!type_is_tensor(operand->type))
            continue;
        OperandRole role = use_role(&op_uses(op)[i]);
        const Value *result = result_for(op, role, &updates);
        if (result)
            connect(spreader, operand->id, result->id, role == OPERAND_VIEWED ? VIEW : UPDATE);
        spreader->vertices[operand->id].is_updated |= role == OPERAND_WRITTEN;
        add_marks(spreader, operand->id, 0);
        if (role == OPERAND_ESCAPES)
            connect(spreader, operand->id, vertex_of_op(spreader, op), VIEW);
        passes_on |= role == OPERAND_ESCAPES;
    }
    for (uint32_t i = 0; i < op->successor_count; i++)
        connect_to_values(spreader, vertex_of_op(spreader, op), op_successors(op)[i]->args,
                          op_successors(op)[i]->arg_count);
    if (passes_on || op->region_count || op->kind == OP_FUNC_CALL)
        connect_regions(spreader, op);
    if (op->kind == OP_FUNC_CALL && spreader->symbols)
        connect_call(spreader, op);
}

static void take_marks(Spreader *spreader, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (values[i].storage)
            add_marks(spreader, values[i].id, values[i].storage & ~STORAGE_SEALED);
}

static void build_graph(Spreader *spreader, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            take_marks(spreader, block->args, block->arg_count);
            FOR_OPS (op, block) {
                if (op->kind == OP_BUILTIN_MODULE)
                    continue;
                take_marks(spreader, op->results, op->result_count);
                if (owner->kind != OP_BUILTIN_MODULE)
                    connect_op(spreader, op);
                // A rewrite may have given it another operand.
                if (op->kind == OP_BUFFERIZATION_TO_BUFFER)
                    add_marks(spreader, op_operand(op, 0)->id, STORAGE_EXPOSED | STORAGE_FIXED);
                build_graph(spreader, op);
            }
        }
    }
}

static void give_marks(const Spreader *spreader, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            for (uint32_t k = 0; k < block->arg_count; k++)
                block->args[k].storage = spreader->vertices[block->args[k].id].marks;
            FOR_OPS (op, block) {
                for (uint32_t k = 0; k < op->result_count; k++)
                    op->results[k].storage = spreader->vertices[op->results[k].id].marks;
                if (op->kind != OP_BUILTIN_MODULE)
                    give_marks(spreader, op);
                mark_results(op);
            }
        }
    }
}

static bool spread(Context *ctx, const Op *root, Symbols *symbols) {
    Spreader spreader = {
        ctx, symbols,
        .vertices = ARENA_NEW(&ctx->scratch, Vertex, (size_t)ctx->value_count + ctx->op_count)};
    build_graph(&spreader, root);
    if (!spreader.pending.count)
        return false;
    while (spreader.pending.count) {
        const Vertex *vertex = &spreader.vertices[ARRAY_POP(spreader.pending)];
        for (const Edge *edge = vertex->edges; edge; edge = edge->next)
            add_marks(&spreader, edge->to, vertex->marks & edge->marks);
    }
    give_marks(&spreader, root);
    return true;
}

// Most programs have none of the ops at which marks start, and then there is nothing to walk.
static bool may_have_marks(const Context *ctx) {
    static const OpKind loops[] = {OP_AFFINE_FOR, OP_SCF_FOR, OP_SCF_FORALL, OP_SCF_WHILE};
    for (size_t i = 0; i < LENGTH_OF(loops); i++)
        if (op_table_has_met(ctx, loops[i]))
            return true;
    return may_have_seeds(ctx);
}

void mark_storage(Context *ctx, Op *module) {
    if (!may_have_marks(ctx))
        return;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Symbols symbols = {.arena = &ctx->scratch};
    ir_number(ctx, module);
    mark_seeds(ctx, module, &symbols);
    spread(ctx, module, &symbols);
    arena_release(&ctx->scratch, mark);
}

bool spread_storage_marks(Context *ctx, Op *function) {
    if (!may_have_marks(ctx))
        return false;
    ArenaMark mark = arena_mark(&ctx->scratch);
    bool has_marks = spread(ctx, function, NULL);
    arena_release(&ctx->scratch, mark);
    return has_marks;
}

StorageMarks operand_marks(const Op *op) {
    unsigned marks = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        marks |= op_operand(op, i)->storage;
    return marks & ~STORAGE_SEALED;
}

StorageMarks result_marks(const Op *op) {
    unsigned marks = 0;
    for (uint32_t i = 0; i < op->result_count; i++)
        marks |= op->results[i].storage;
    return marks & ~STORAGE_SEALED;
}

// Whether its tensors are those of its operands or regions, in part or with a part replaced.
static bool only_rearranges(const Op *op) {
    return op_has(op, TRAIT_CONTROL_FLOW) || op->kind == OP_TENSOR_INSERT_SLICE ||
           (op->operand_count && use_role(op_uses(op)) == OPERAND_VIEWED);
}

bool op_needs_own_storage(const Op *op) {
    return op->result_count && type_is_tensor(op_result_type(op, 0)) &&
           (result_marks(op) || (operand_marks(op) & STORAGE_OVERWRITABLE)) && !only_rearranges(op);
}

void mark_results(Op *op) {
    StorageMarks marks = operand_marks(op);
    for (uint32_t i = 0, updates = 0; marks && i < op->operand_count; i++) {
        const Value *operand = op_operand(op, i);
        OperandRole role = type_is_tensor(operand->type) ? use_role(&op_uses(op)[i]) : OPERAND_READ;
        Value *result = result_for(op, role, &updates);
        if (result)
            result->storage |= operand->storage & (role == OPERAND_VIEWED ? VIEW : UPDATE).forward;
    }
    bool seals = op_touches_buffer(op) || ((marks & STORAGE_OVERWRITABLE) && !only_rearranges(op));
    for (uint32_t i = 0; seals && i < op->result_count; i++)
        op->results[i].storage |= STORAGE_SEALED;
}
