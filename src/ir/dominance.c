// Lengauer and Tarjan's algorithm, with path compression. Nothing here recurses, since a region may
// have any number of blocks.
#include "ir/dominance.h"

typedef struct Node Node;
typedef ARRAY(Node *) NodeList;

struct Node {
    const Block *block;
    NodeList predecessors;
    uint32_t visited_successors;
    uint32_t number; // In the preorder of a depth-first search,
    Node *parent;    // whose tree this is.
    // The first node with a path to this one through later nodes only, and the nodes that have this
    // one as such and are yet to be settled.
    Node *semi;
    NodeList waiting;
    // In the forest of the nodes that are done: some ancestor, and of the nodes on the way up to
    // it, the one whose `semi` comes first.
    Node *ancestor, *best;
    Node *dominator;
    uint32_t size;      // Of its subtree in the dominator tree.
    uint32_t next_free; // The first number in its span that no child has.
};

// The reachable blocks, in preorder. Meanwhile `first` holds a block's number, from 1.
static NodeList search(Arena *arena, const Region *region, Dominance *by_block) {
    NodeList order = {0};
    Node *at = NULL;
    for (const Block *next = region->first; next || at;) {
        if (next && by_block[next->id].first) {
            ARRAY_PUSH(arena, order.items[by_block[next->id].first - 1]->predecessors, at);
        } else if (next) {
            Node *node = ARENA_NEW(arena, Node, 1);
            *node = (Node){.block = next, .number = order.count, .parent = at, .size = 1};
            node->semi = node->best = at = node;
            ARRAY_PUSH(arena, order, node);
            by_block[next->id].first = order.count;
        }
        const Op *last = at->block->last;
        bool has_more = last && at->visited_successors < last->successor_count;
        next = has_more ? op_successors(last)[at->visited_successors++] : NULL;
        if (!next)
            at = at->parent;
    }
    return order;
}

// Of the nodes from `node` up to below its root in the forest, the one whose `semi` comes first.
static Node *best_above(Arena *arena, Node *node, NodeList *path) {
    for (Node *at = node; at->ancestor && at->ancestor->ancestor; at = at->ancestor)
        ARRAY_PUSH(arena, *path, at);
    while (path->count) {
        Node *at = ARRAY_POP(*path);
        if (at->ancestor->best->semi->number < at->best->semi->number)
            at->best = at->ancestor->best;
        at->ancestor = at->ancestor->ancestor;
    }
    return node->best;
}

static void find_immediate_dominators(Arena *arena, NodeList order) {
    NodeList path = {0};
    for (uint32_t i = order.count; i-- > 1;) {
        Node *node = order.items[i];
        node->semi = node->parent;
        FOR_EACH (predecessor, node->predecessors) {
            Node *semi = best_above(arena, *predecessor, &path)->semi;
            if (semi->number < node->semi->number)
                node->semi = semi;
        }
        ARRAY_PUSH(arena, node->semi->waiting, node);
        node->ancestor = node->parent;
        while (node->parent->waiting.count) {
            Node *waiting = ARRAY_POP(node->parent->waiting);
            Node *best = best_above(arena, waiting, &path);
            waiting->dominator = best->semi == waiting->semi ? waiting->semi : best;
        }
    }
    // A node that got another in place of its `semi` has the same dominator as that one.
    for (uint32_t i = 1; i < order.count; i++)
        if (order.items[i]->dominator != order.items[i]->semi)
            order.items[i]->dominator = order.items[i]->dominator->dominator;
}

void find_dominators(Context *ctx, const Region *region, Dominance *by_block) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    NodeList order = search(&ctx->scratch, region, by_block);
    find_immediate_dominators(&ctx->scratch, order);
    for (uint32_t i = order.count; i-- > 1;)
        order.items[i]->dominator->size += order.items[i]->size;
    for (uint32_t i = 0; i < order.count; i++) {
        Node *node = order.items[i];
        uint32_t first = i ? node->dominator->next_free : 0;
        by_block[node->block->id] = (Dominance){first, node->size};
        node->next_free = first + 1;
        if (i)
            node->dominator->next_free += node->size;
    }
    arena_release(&ctx->scratch, mark);
}
