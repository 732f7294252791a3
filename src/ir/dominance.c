// Each block's dominator is the nearest common ancestor of its predecessors. Visiting blocks in
// reverse postorder until nothing changes finds them all, in two rounds unless loops overlap.
#include "ir/dominance.h"

typedef struct Node {
    const Block *block;
    ARRAY(struct Node *) predecessors;
    struct Node *dominator;
    uint32_t postorder;
    uint32_t visited_successors;
    uint32_t size;      // Of its subtree.
    uint32_t next_free; // The first number in its span that no child has.
} Node;

typedef ARRAY(Node *) NodeList;

// The reachable blocks, in postorder. Meanwhile `first` holds a block's position in `found`,
// from 1.
static NodeList search(Arena *arena, const Region *region, Dominance *by_block) {
    NodeList found = {0};
    NodeList path = {0};
    NodeList order = {0};
    const Block *next = region->first;
    do {
        if (next && !by_block[next->id].first) {
            Node *node = ARENA_COPY(arena, (&(Node){.block = next, .size = 1}), 1);
            if (path.count)
                ARRAY_PUSH(arena, node->predecessors, ARRAY_LAST(path));
            ARRAY_PUSH(arena, found, node);
            ARRAY_PUSH(arena, path, node);
            by_block[next->id].first = found.count;
        } else if (next) {
            Node *node = found.items[by_block[next->id].first - 1];
            ARRAY_PUSH(arena, node->predecessors, ARRAY_LAST(path));
        }
        Node *top = ARRAY_LAST(path);
        const Op *last = top->block->last;
        bool has_more = last && top->visited_successors < last->successor_count;
        next = has_more ? op_successors(last)[top->visited_successors++] : NULL;
        if (!next) {
            top->postorder = order.count;
            ARRAY_PUSH(arena, order, ARRAY_POP(path));
        }
    } while (path.count);
    return order;
}

static Node *common_ancestor(Node *a, Node *b) {
    while (a != b) {
        if (a->postorder < b->postorder)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

// Returns whether the node's dominator changed.
static bool refine(Node *node) {
    Node *dominator = NULL;
    FOR_EACH (predecessor, node->predecessors)
        if ((*predecessor)->dominator)
            dominator = dominator ? common_ancestor(dominator, *predecessor) : *predecessor;
    bool changed = dominator != node->dominator;
    node->dominator = dominator;
    return changed;
}

void find_dominators(Context *ctx, const Region *region, Dominance *by_block) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    NodeList order = search(&ctx->scratch, region, by_block);
    Node *entry = ARRAY_POP(order);
    entry->dominator = entry;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = order.count; i--;)
            changed |= refine(order.items[i]);
    }
    FOR_EACH (node, order)
        (*node)->dominator->size += (*node)->size;
    by_block[entry->block->id] = (Dominance){0, entry->size};
    entry->next_free = 1;
    for (uint32_t i = order.count; i--;) {
        Node *node = order.items[i];
        by_block[node->block->id] = (Dominance){node->dominator->next_free, node->size};
        node->next_free = node->dominator->next_free + 1;
        node->dominator->next_free += node->size;
    }
    arena_release(&ctx->scratch, mark);
}
