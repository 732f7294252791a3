// A tensor that is a buffer needs a mark only if the buffer may change under it. To tell, each op
// has a time: the id of the op at the top of its function that holds it. A write matters if its
// time is from that of the tensor to that of the last op that a rewrite could make read it.
#include "analysis/effects/seeds.h"

#include "analysis/effects/aliases.h"
#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "ir/functions.h"

enum { NEVER = 0, THROUGHOUT = 1 };

typedef struct {
    Op *op;
    const Op *function;
    uint32_t time;
    bool outlives_write; // A write in its own function may matter to it.
} Load;

typedef struct {
    const Value *root; // NULL if it may be to any memory.
    uint32_t time;
} Write;

typedef struct {
    Context *ctx;
    Symbols *symbols;
    bool *is_reached;     // By op: a function that is called, or a global that is stored to.
    uint32_t *last_write; // By root.
    ARRAY(Load) loads;    // The to_tensor and global_load ops.
    // Of the current function:
    const Op *function;
    ARRAY(Write) writes;
    uint32_t last_read;
} Seeder;

bool may_have_seeds(const Context *ctx) {
    static const OpKind kinds[] = {OP_BUFFERIZATION_ALLOC_TENSOR,
                                   OP_BUFFERIZATION_DEALLOC_TENSOR,
                                   OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION,
                                   OP_BUFFERIZATION_TO_BUFFER,
                                   OP_BUFFERIZATION_TO_TENSOR,
                                   OP_ML_PROGRAM_GLOBAL_LOAD,
                                   OP_ML_PROGRAM_GLOBAL_LOAD_GRAPH,
                                   OP_ML_PROGRAM_GLOBAL_STORE};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (op_table_has_met(ctx, kinds[i]))
            return true;
    return false;
}

static void clear_marks(const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            for (uint32_t k = 0; k < block->arg_count; k++)
                block->args[k].storage = 0;
            FOR_OPS (op, block) {
                for (uint32_t k = 0; k < op->result_count; k++)
                    op->results[k].storage = 0;
                if (op->kind != OP_BUILTIN_MODULE)
                    clear_marks(op);
            }
        }
    }
}

// The op that the first property names, or NULL.
static const Op *named_op(const Seeder *seeder, const Op *op) {
    return symbol_lookup(seeder->symbols, op, op_props(op)[REFERENCED_SYMBOL]);
}

static bool is_only_read(Context *ctx, Value *memref) {
    UseList uses = memref_uses(ctx, memref, NULL);
    FOR_EACH (use, uses)
        if (use_role(*use) == OPERAND_ESCAPES || role_changes_memory(use_role(*use)))
            return false;
    return true;
}

// Returns whether the op only hands its tensor over to memory.
static bool note_seed(Seeder *seeder, Op *op, uint32_t time) {
    switch (op->kind) {
    case OP_BUFFERIZATION_TO_BUFFER:
        op_operand(op, 0)->storage |=
            op_props(op)[TO_BUFFER_READ_ONLY] || is_only_read(seeder->ctx, op_result(op, 0))
                ? 0
                : STORAGE_SHARED;
        return true;
    case OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION:
        op_operand(op, 0)->storage |= STORAGE_FIXED;
        op_operand(op, 1)->storage |= op->result_count ? STORAGE_SHARED : 0;
        return true;
    case OP_BUFFERIZATION_ALLOC_TENSOR:
        op_result(op, 0)->storage |= op_props(op)[ALLOC_TENSOR_MEMORY_SPACE] ? STORAGE_PLACED : 0;
        return false;
    case OP_BUFFERIZATION_DEALLOC_TENSOR:
        op_operand(op, 0)->storage |= STORAGE_SHARED;
        return true;
    case OP_BUFFERIZATION_TO_TENSOR:
    case OP_ML_PROGRAM_GLOBAL_LOAD:
    case OP_ML_PROGRAM_GLOBAL_LOAD_GRAPH:
        if (type_is_tensor(op_result_type(op, 0)))
            ARRAY_PUSH(&seeder->ctx->scratch, seeder->loads,
                       (Load){op, seeder->function, time, false});
        return false;
    case OP_ML_PROGRAM_GLOBAL_STORE:
        // MLIR 22 takes this for a write of the operand that reads none of it. If that is a
        // constant, or has a later use, it stores a fresh buffer in its place.
        op_operand(op, 0)->storage |= type_is_tensor(op_operand_type(op, 0)) ? STORAGE_FIXED : 0;
        __attribute__((fallthrough));
    case OP_FUNC_CALL:
    case OP_FUNC_CONSTANT:
    case OP_ML_PROGRAM_GLOBAL_STORE_GRAPH:
        if (named_op(seeder, op))
            seeder->is_reached[named_op(seeder, op)->id] = true;
        return false;
    default:
        return false;
    }
}

static void note_op(Seeder *seeder, Op *op, uint32_t time) {
    Arena *scratch = &seeder->ctx->scratch;
    bool hands_over = note_seed(seeder, op, time);
    if (!op_states_effects(op))
        ARRAY_PUSH(scratch, seeder->writes, (Write){NULL, time});
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (type_is_memref(operand->type) && role_changes_memory(use_role(&op_uses(op)[i])))
            ARRAY_PUSH(scratch, seeder->writes, (Write){memref_root(operand, NULL), time});
        else if (type_is_shaped(operand->type) && !type_is_memref(operand->type) && !hands_over)
            seeder->last_read = time;
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                note_op(seeder, inner, time);
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// The times of the last writes that matter, by the kind of their root, answer for all loads at once
// what roots_may_alias() would for each pair.
static void find_outlived_writes(Seeder *seeder, uint32_t first_load) {
    uint32_t last[ROOT_UNKNOWN + 1] = {NEVER};
    FOR_EACH (write, seeder->writes) {
        if (write->time > seeder->last_read)
            break;
        last[write->root ? root_kind(write->root) : ROOT_UNKNOWN] = write->time;
        if (write->root)
            seeder->last_write[write->root->id] = write->time;
    }
    for (uint32_t i = first_load; i < seeder->loads.count; i++) {
        Load *load = &seeder->loads.items[i];
        uint32_t time = last[ROOT_UNKNOWN];
        if (load->op->kind == OP_BUFFERIZATION_TO_TENSOR) {
            const Value *root = memref_root(op_operand(load->op, 0), NULL);
            time = later(time, root_kind(root) == ROOT_FRESH ? seeder->last_write[root->id]
                                                             : last[ROOT_GIVEN]);
            time = later(time, root_kind(root) == ROOT_UNKNOWN ? last[ROOT_FRESH] : NEVER);
        }
        load->outlives_write = time >= load->time;
    }
}

static void note_function(Seeder *seeder, const Op *function) {
    uint32_t first_load = seeder->loads.count;
    seeder->function = function;
    seeder->writes.count = 0;
    seeder->last_read = NEVER;
    for (uint32_t i = 0; i < function->region_count; i++) {
        const Region *region = op_region(function, i);
        FOR_BLOCKS (block, region)
            FOR_OPS (op, block)
                note_op(seeder, op, region->first == region->last ? op->id + 1 : THROUGHOUT);
    }
    find_outlived_writes(seeder, first_load);
}

// The calls of another dialect's function cannot be told, nor those from outside a part. One within
// another counts as a part of that, too.
static void note_functions(Seeder *seeder, const Op *owner) {
    Units units = {0};
    find_units(seeder->ctx, owner, &units);
    FOR_EACH (function, units.functions) {
        seeder->is_reached[(*function)->id] |=
            (*function)->kind != OP_FUNC_FUNC || seeder->ctx->is_part;
        note_function(seeder, *function);
        note_functions(seeder, *function);
    }
}

// A caller may write a buffer while it holds a result. And a store to a global may come in a later
// call of any function.
static StorageMarks marks_of_load(const Seeder *seeder, const Load *load) {
    if (load->op->kind == OP_BUFFERIZATION_TO_TENSOR)
        return (load->outlives_write || seeder->is_reached[load->function->id] ? STORAGE_SHARED
                                                                               : 0) |
               (op_props(load->op)[TO_TENSOR_WRITABLE] ? STORAGE_EXPOSED : 0);
    const Op *global = named_op(seeder, load->op);
    if (!global || global->kind != OP_ML_PROGRAM_GLOBAL)
        return STORAGE_SHARED;
    bool may_change = load->outlives_write || seeder->is_reached[global->id];
    return op_props(global)[ML_GLOBAL_MUTABLE] && may_change ? STORAGE_SHARED : 0;
}

void mark_seeds(Context *ctx, const Op *module, Symbols *symbols) {
    clear_marks(module);
    if (!may_have_seeds(ctx))
        return;
    Seeder seeder = {ctx, symbols, ARENA_NEW(&ctx->scratch, bool, ctx->op_count),
                     .last_write = ARENA_NEW(&ctx->scratch, uint32_t, ctx->value_count)};
    note_functions(&seeder, module);
    FOR_EACH (load, seeder.loads)
        op_result(load->op, 0)->storage |= marks_of_load(&seeder, load);
}
