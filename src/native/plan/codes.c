// Quantised weights stay small where a contraction reads each only once or twice, as for one token:
//
//   w[j, k] = (uitofp(q[j, k]) - zero[j, k / 64]) * scale[j, k / 64];   sum(x[k] * w[j, k])
//
// Memory would limit that sum, so `w` is not made ahead. The codes are stored as words of eight
// nibbles or four bytes, and each round of the last loop computes the weights of one word, to the
// same bits as before.
#include "native/plan/plan.h"

enum { WORD_BITS = 32, MOST_USES = 2, MOST_HOPS = 3 };

static bool holds_nibbles(const Plan *plan, const Storage *storage, uint32_t hops);

static bool is_nibble(const Plan *plan, const Kernel *kernel, const Node *node, uint32_t hops) {
    if (node->kind == NODE_LOAD)
        return hops && holds_nibbles(plan, node->storage, hops - 1);
    if (node->kind != NODE_OPERATION || node->operand_count != 2)
        return false;
    const Node *by = node_operand(kernel, node, 1);
    return by->kind == NODE_CONSTANT &&
           ((node->op == OP_ARITH_ANDI && by->bits < 16) ||
            (node->op == OP_ARITH_SHRUI && by->bits >= 4 && by->bits < 8));
}

// Whether each byte that is stored there is below 16.
static bool holds_nibbles(const Plan *plan, const Storage *storage, uint32_t hops) {
    uint32_t found = 0;
    for (uint32_t step = storage->last_write; step && found < storage->stores; step--) {
        const Kernel *kernel = plan->kernels.items[step - 1];
        for (NodeId id = 0; kernel && id < kernel->nodes.count; id++) {
            const Node *node = kernel_node(kernel, id);
            if (node->kind != NODE_STORE || node->storage != storage)
                continue;
            if (!is_nibble(plan, kernel, node_operand(kernel, node, 0), hops))
                return false;
            found++;
        }
    }
    return found && storage->kind == STORAGE_TEMPORARY;
}

// The one conversion of a constant byte that varies with the last loop; NULL if there is none, or
// if that loop does anything but compute.
static const Node *find_conversion(const Kernel *kernel) {
    const Node *found = NULL;
    uint32_t last = kernel->loop_count - 1;
    FOR_EACH (node, kernel->nodes) {
        if (!has_dim(node->loops, last) || node->kind == NODE_CARRY)
            continue;
        if (node->kind != NODE_OPERATION && !is_plain_access(node, NODE_LOAD))
            return NULL;
        const Node *code = node->operand_count == 1 ? node_operand(kernel, node, 0) : NULL;
        if (!code || code->kind != NODE_LOAD || !code->storage->is_invariant ||
            code->type->width != 8)
            continue;
        if (found || (node->op != OP_ARITH_UITOFP && node->op != OP_ARITH_SITOFP))
            return NULL;
        found = node;
    }
    return found;
}

typedef struct {
    const Kernel *wide; // With one code in a round.
    const Node *conversion;
    const Type *word;
    uint32_t bits, count; // Of a code, and of those in a word.
} Coding;

// The load `place` rounds after the first of a word's, with a round for each word.
static Node load_in_word(const Coding *coding, Node load, uint32_t place) {
    Formulas *f = coding->wide->formulas;
    Size *stride = &load.linear.strides[coding->wide->loop_count - 1];
    load.linear.offset = formula_add(f, load.linear.offset, formula_scale(f, *stride, place));
    *stride = formula_scale(f, *stride, coding->count);
    return load;
}

static NodeId add_with(Kernel *kernel, OpKind op, NodeId operand, uint64_t constant) {
    return kernel_add_binary(
        kernel, op, operand,
        kernel_add_constant(kernel, kernel_node(kernel, operand)->type, constant));
}

// Returns the kernel that stores the words, and sets `*load` to that by `narrow`.
static Kernel *store_words(Plan *plan, const Coding *coding, const Kernel *narrow, Node *load) {
    const Node *code = node_operand(coding->wide, coding->conversion, 0);
    Kernel *maker = kernel_new(plan->arena, plan->formulas, narrow->origin);
    maker->loop_count = maker->parallel_count = narrow->loop_count;
    maker->runs_once = true;
    for (uint32_t l = 0; l < maker->loop_count; l++)
        maker->extents[l] = has_dim(code->loops, l) ? narrow->extents[l] : size_constant(1);
    NodeId word = kernel_add_constant(maker, coding->word, 0);
    for (uint32_t place = 0; place < coding->count; place++) {
        NodeId byte = kernel_add(maker, load_in_word(coding, *code, place));
        NodeId part = kernel_add_unary(maker, OP_ARITH_EXTUI, byte, coding->word);
        word = kernel_add_binary(maker, OP_ARITH_ORI, word,
                                 add_with(maker, OP_ARITH_SHLI, part, place * coding->bits));
    }
    *load = (Node){NODE_LOAD, .type = coding->word};
    Size count = kernel_lay_out(narrow, code->loops, size_constant(1), &load->linear);
    load->storage = new_temporary(plan->arena, coding->word, count, true);
    plan_list(plan, load->storage);
    kernel_add_store(maker, word, load->storage, &load->linear);
    kernel_normalise(maker);
    return maker;
}

static NodeId add_code(Kernel *kernel, const Coding *coding, NodeId word, uint32_t place) {
    uint32_t below = place * coding->bits;
    if (coding->bits == 8 && coding->conversion->op == OP_ARITH_SITOFP)
        word =
            add_with(kernel, OP_ARITH_SHRSI,
                     add_with(kernel, OP_ARITH_SHLI, word, WORD_BITS - 8 - below), WORD_BITS - 8);
    else
        word = add_with(kernel, OP_ARITH_ANDI, add_with(kernel, OP_ARITH_SHRUI, word, below),
                        (1U << coding->bits) - 1);
    return kernel_add_unary(kernel, OP_ARITH_SITOFP, word, coding->conversion->type);
}

// Adds the nodes of the last loop for one place in the word. `ids` gives those of the others.
static void add_round(Kernel *narrow, const Coding *coding, NodeId word, uint32_t place,
                      const Node *end, NodeId *ids) {
    const Kernel *wide = coding->wide;
    for (const Node *old = wide->nodes.items; old < end; old++) {
        bool varies = has_dim(old->loops, wide->loop_count - 1) && old->kind != NODE_CARRY;
        if (place && !varies)
            continue;
        Node node = varies && old->kind == NODE_LOAD ? load_in_word(coding, *old, place) : *old;
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] = place && old->operands[i] == end->operands[0]
                                   ? ids[end->operands[1]]
                                   : ids[old->operands[i]];
        ids[old - wide->nodes.items] = old == coding->conversion
                                           ? add_code(narrow, coding, word, place)
                                           : kernel_add(narrow, node);
    }
}

// Sets the two kernels that do the work of `wide` on words. Returns false if there are none.
static bool pack_codes(Plan *plan, const Kernel *wide, Kernel **maker, Kernel **contraction) {
    Coding coding = {wide, find_conversion(wide),
                     .word = type_integer(plan->formulas->ctx, WORD_BITS, SIGNLESS)};
    if (!coding.conversion)
        return false;
    const Storage *codes = node_operand(wide, coding.conversion, 0)->storage;
    coding.bits = holds_nibbles(plan, codes, MOST_HOPS) ? 4 : 8;
    coding.count = WORD_BITS / coding.bits;
    if (!is_multiple_of(wide->extents[wide->loop_count - 1], coding.count))
        return false;
    Kernel *narrow = *contraction = kernel_clone(plan->arena, wide);
    narrow->nodes.count = 0;
    narrow->extents[wide->loop_count - 1].factor /= coding.count;
    Node load;
    *maker = store_words(plan, &coding, narrow, &load);
    NodeId word = kernel_add(narrow, load);
    const Node *end = wide->nodes.items;
    while (end->kind != NODE_REDUCED)
        end++;
    NodeId *ids = ARENA_NEW(plan->scratch, NodeId, wide->nodes.count);
    for (uint32_t place = 0; place < coding.count; place++)
        add_round(narrow, &coding, word, place, end, ids);
    for (; end < wide->nodes.items + wide->nodes.count; end++) {
        Node node = *end;
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] = ids[node.operands[i]];
        ids[end - wide->nodes.items] = kernel_add(narrow, node);
    }
    kernel_normalise(narrow);
    return true;
}

// A factor that was made ahead, is read by this kernel alone, and hardly more than once; or NULL.
static const Node *find_weight(const Plan *plan, const Kernel *kernel) {
    const Node *product =
        kernel->runs_once || !kernel_is_static(kernel) ? NULL : find_product(kernel);
    for (uint32_t i = 0; product && product->op == OP_MATH_FMA && i < 2; i++) {
        const Node *load = node_operand(kernel, product, i);
        const Storage *storage = load->storage;
        if (is_plain_access(load, NODE_LOAD) && storage->is_invariant && storage->stores == 1 &&
            storage->loads == 1 && typical_size(plan, storage) > plan->target->cache_bytes &&
            typical_points(kernel, all_dims(kernel->loop_count) & ~load->loops) <= MOST_USES)
            return load;
    }
    return NULL;
}

void keep_weights_packed(Plan *plan) {
    forget_accesses(plan);
    for (uint32_t step = 1; step <= plan->kernels.count; step++) {
        Kernel **kernel = &plan->kernels.items[step - 1];
        if (!*kernel)
            continue;
        note_accesses(*kernel, step);
        const Node *weight = find_weight(plan, *kernel);
        if (!weight || !weight->storage->last_write)
            continue;
        ArenaMark mark = arena_mark(plan->scratch);
        uint32_t producer = weight->storage->last_write;
        const Kernel *wide = with_prologue(plan, producer, step, weight - (*kernel)->nodes.items);
        if (wide && kernel_count(plan->kernels.items[producer - 1], NODE_STORE) == 1 &&
            pack_codes(plan, wide, &plan->kernels.items[producer - 1], kernel))
            (*kernel)->runs_once = false;
        arena_release(plan->scratch, mark);
    }
}
