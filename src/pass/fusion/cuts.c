// Placing cuts, and so the reshapes between them.
//
// Each node either has a given cut or lacks it. Pinned ops and broadcast or transposed operands
// leave no choice; elsewhere the cut falls inside a loop, and taking it gives every other operand
// of that loop a cut too. Choices that are linked through tensors form a class. A tensor on which
// the participants disagree costs a reshape, so the best choices for a class are a minimum cut
// between the participants that must have the cut and those that cannot.
//
// Any choices give a correct program, so the limits here cost only reshapes.
#include "pass/fusion/cuts.h"

#include "pass/fusion/lift.h"
#include "pass/fusion/packing.h"
#include "pass/fusion/phases.h"
#include "support/min_cut.h"

// Real tensors have a handful of cuts. The limit keeps a contrived one from taking quadratic time.
enum { MAX_CUTS_PER_TENSOR = 32 };

// One reshape can add or remove several cuts, so a tensor that has one is the cheaper place.
enum { COST_FIRST_CUT = 4, COST_FURTHER_CUT = 1 };

struct TensorCut {
    Size cut;
    TensorCut *next;
};

// Whether one loop is split at `inner`.
struct Choice {
    Size inner;
    Choice *next;
    GraphNode *node;
    uint32_t loop;
    uint32_t vertex; // In the flow graph of its class; 0 once it is decided.
    bool is_taken;   // Until it is decided: whether the original op had the cut.
};

// One cut of one tensor, in the class that is being decided.
typedef struct {
    Tensor *tensor;
    Size cut;
    uint32_t first_choice, choice_count; // In Placer.participants.
    bool is_forced, is_barred; // Some participant has no choice but to have it, or to lack it.
} Link;

typedef struct {
    Graph *graph;
    SizeAlgebra *algebra;
    FlowGraph flow;
    ARRAY(Link) links;
    ARRAY(Choice *) participants;
    ARRAY(Choice *) choices;
} Placer;

bool value_has_cut(const Graph *graph, Value *value, Size cut) {
    Size storage[MAX_RANK];
    SizeShape shape = shape_of_value(graph, value, storage);
    return shape_has_cut(graph->planner->algebra, shape.sizes, shape.rank, cut);
}

static CutPlace locate_in_loops(const Access *access, Size cut) {
    CutPlace place = nest_locate(&access->node->nest, &access->axes, cut);
    return place.kind == CUT_BETWEEN_LOOPS && access->node->kind == NODE_PACKING
               ? locate_above_tile(access, place.loop)
               : place;
}

CutPlace access_locate(const Graph *graph, const Access *access, Size cut) {
    if (access->role == ROLE_PINNED)
        return (CutPlace){.kind = value_has_cut(graph, access->value, cut) ? CUT_BETWEEN_LOOPS
                                                                           : CUT_NOWHERE};
    return locate_in_loops(access, cut);
}

bool access_cut_at(const Access *access, uint32_t loop, Size inner, Size *cut) {
    const Nest *nest = &access->node->nest;
    if (!access->tensor || !has_dim(axes_set(&access->axes), loop) ||
        !size_multiply(nest->algebra, nest_stride(nest, &access->axes, loop), inner, cut))
        return false;
    // At the very top of a ragged loop, an operand that spans it once gains only a unit dim.
    if (!access->axes.multiples)
        return true;
    CutPlace place = locate_in_loops(access, *cut);
    return place.kind == CUT_INSIDE_LOOP && place.loop == loop;
}

static void add_link(Placer *placer, Tensor *tensor, Size cut) {
    if (tensor->is_free)
        return;
    uint32_t count = 0;
    for (const TensorCut *known = tensor->cuts; known; known = known->next)
        if (size_same(known->cut, cut) || ++count == MAX_CUTS_PER_TENSOR)
            return;
    TensorCut seen = {cut, tensor->cuts};
    tensor->cuts = ARENA_COPY(placer->graph->arena, &seen, 1);
    ARRAY_PUSH(placer->graph->arena, placer->links, (Link){.tensor = tensor, .cut = cut});
}

// Whether the cut makes a divisibility chain with those that its loop has taken.
static bool fits_taken(const Placer *placer, const GraphNode *node, uint32_t loop, Size inner) {
    for (const Choice *other = node->choices[loop]; other; other = other->next)
        if (!other->vertex && other->is_taken && !cuts_fit(placer->algebra, other->inner, inner))
            return false;
    return true;
}

static bool parts_are_available(const Placer *placer, const GraphNode *node, CutPlace place) {
    Sizes *sizes = placer->graph->planner->sizes;
    Size extent = nest_loop(&node->nest, place.loop)->extent;
    Size outer;
    return size_is_static(extent) || (size_divide(placer->algebra, extent, place.inner, &outer) &&
                                      sizes_available(sizes, outer, node->op) &&
                                      sizes_available(sizes, place.inner, node->op));
}

// Brings the cut that a choice gives to each of its node's tensors into the class.
static void link_operands(Placer *placer, Choice *choice) {
    bool knows_original = false;
    FOR_ACCESSES (access, choice->node) {
        Size cut;
        if (!access_cut_at(access, choice->loop, choice->inner, &cut))
            continue;
        if (!knows_original && access->value) {
            choice->is_taken = value_has_cut(placer->graph, access->value, cut);
            knows_original = true;
        }
        add_link(placer, access->tensor, cut);
    }
}

// Returns NULL if the node cannot take the cut after all.
static Choice *find_choice(Placer *placer, GraphNode *node, CutPlace place) {
    Arena *arena = placer->graph->arena;
    if (!node->choices)
        node->choices = ARENA_NEW(arena, Choice *, node->nest.loops.count);
    for (Choice *known = node->choices[place.loop]; known; known = known->next)
        if (size_same(known->inner, place.inner))
            return known;
    if (!fits_taken(placer, node, place.loop, place.inner) ||
        !parts_are_available(placer, node, place))
        return NULL;
    Choice *choice = arena_alloc(arena, sizeof *choice);
    *choice = (Choice){place.inner, node->choices[place.loop],      node,
                       place.loop,  flow_add_vertex(&placer->flow), false};
    node->choices[place.loop] = choice;
    ARRAY_PUSH(arena, placer->choices, choice);
    link_operands(placer, choice);
    return choice;
}

static void ask_participant(Placer *placer, Link *link, const Access *access) {
    CutPlace place = access_locate(placer->graph, access, link->cut);
    Choice *choice =
        place.kind == CUT_INSIDE_LOOP ? find_choice(placer, access->node, place) : NULL;
    if (choice && choice->vertex) {
        ARRAY_PUSH(placer->graph->arena, placer->participants, choice);
        link->choice_count++;
    } else if (choice ? choice->is_taken : place.kind == CUT_BETWEEN_LOOPS) {
        link->is_forced = true;
    } else {
        link->is_barred = true;
    }
}

static void ask_participants(Placer *placer, uint32_t position) {
    Link link = placer->links.items[position];
    link.first_choice = placer->participants.count;
    if (link.tensor->writer)
        ask_participant(placer, &link, link.tensor->writer);
    else if (value_has_cut(placer->graph, link.tensor->root, link.cut))
        link.is_forced = true;
    else
        link.is_barred = true;
    FOR_READERS (reader, link.tensor)
        ask_participant(placer, &link, reader);
    placer->links.items[position] = link;
}

static uint32_t link_cost(const Link *link) {
    return link->tensor->is_reshaped ? COST_FURTHER_CUT : COST_FIRST_CUT;
}

// Whether the participants would disagree, with the choices as they stand.
static bool is_disputed(const Placer *placer, const Link *link) {
    bool has = link->is_forced;
    bool lacks = link->is_barred;
    for (uint32_t i = 0; i < link->choice_count; i++)
        *(placer->participants.items[link->first_choice + i]->is_taken ? &has : &lacks) = true;
    return has && lacks;
}

// All participants flow into one edge and out of it again, so that splitting them costs that edge
// once.
static void add_link_edges(Placer *placer, const Link *link) {
    FlowGraph *flow = &placer->flow;
    uint32_t in = link->is_forced ? FLOW_SOURCE : flow_add_vertex(flow);
    uint32_t out = link->is_barred ? FLOW_SINK : flow_add_vertex(flow);
    flow_add_edge(flow, in, out, link_cost(link));
    for (uint32_t i = 0; i < link->choice_count; i++) {
        uint32_t vertex = placer->participants.items[link->first_choice + i]->vertex;
        if (!link->is_forced)
            flow_add_edge(flow, vertex, in, FLOW_UNBOUNDED);
        if (!link->is_barred)
            flow_add_edge(flow, out, vertex, FLOW_UNBOUNDED);
    }
}

static void set_all(Placer *placer, bool is_taken) {
    FOR_EACH (choice, placer->choices)
        (*choice)->is_taken = is_taken;
}

// Keeps the original choices unless others are cheaper.
static void choose_cheapest(Placer *placer, uint64_t original_cost) {
    bool is_forced = false;
    bool is_barred = false;
    FOR_EACH (link, placer->links) {
        is_forced |= link->is_forced;
        is_barred |= link->is_barred;
    }
    if (!is_forced || !is_barred) {
        set_all(placer, is_forced);
        return;
    }
    FOR_EACH (link, placer->links)
        add_link_edges(placer, link);
    if (flow_min_cut(&placer->flow) < original_cost)
        FOR_EACH (choice, placer->choices)
            (*choice)->is_taken = flow_is_by_source(&placer->flow, (*choice)->vertex);
}

static void choose(Placer *placer) {
    uint64_t original_cost = 0;
    FOR_EACH (link, placer->links)
        original_cost += is_disputed(placer, link) ? link_cost(link) : 0;
    CutPolicy policy = placer->graph->planner->strategy.cuts;
    if (original_cost == 0 || policy == CUTS_KEPT)
        return;
    if (policy == CUTS_CHEAPEST)
        choose_cheapest(placer, original_cost);
    else
        set_all(placer, policy == CUTS_ADDED);
}

// Decides the class of this cut, unless that is done.
static void decide_class(Placer *placer, Tensor *tensor, Size cut) {
    placer->links.count = 0;
    add_link(placer, tensor, cut);
    if (!placer->links.count)
        return;
    placer->participants.count = 0;
    placer->choices.count = 0;
    flow_reset(&placer->flow);
    for (uint32_t i = 0; i < placer->links.count; i++)
        ask_participants(placer, i);
    choose(placer);
    FOR_EACH (item, placer->choices) {
        Choice *choice = *item;
        // A cycle in the graph can lead one class to two cuts of one loop that do not fit.
        choice->is_taken &= fits_taken(placer, choice->node, choice->loop, choice->inner);
        choice->vertex = 0;
    }
    FOR_EACH (link, placer->links)
        link->tensor->is_reshaped |= is_disputed(placer, link);
}

static void decide_cuts_of(Placer *placer, Tensor *tensor, SizeShape shape) {
    Size cuts[MAX_RANK];
    Size total;
    uint32_t count = shape_cuts(placer->algebra, shape, cuts, &total);
    for (uint32_t i = 0; i < count; i++)
        decide_class(placer, tensor, cuts[i]);
}

static void decide_cuts_of_value(Placer *placer, Tensor *tensor, Value *value) {
    Size storage[MAX_RANK];
    if (value && value->type->rank > 1 && value_is_reshapable(placer->graph, value))
        decide_cuts_of(placer, tensor, shape_of_value(placer->graph, value, storage));
}

// Starts from each cut that some participant demands. No other is worth having, unless the policy
// is to keep those of the original.
static void decide_cuts_at(Placer *placer, Access *access) {
    Tensor *tensor = access->tensor;
    if (!tensor || tensor->is_free)
        return;
    if (!tensor->writer)
        decide_cuts_of_value(placer, tensor, tensor->root);
    if (access->role == ROLE_PINNED || placer->graph->planner->strategy.cuts != CUTS_CHEAPEST)
        decide_cuts_of_value(placer, tensor, access->value);
    Size storage[MAX_LOOPS];
    decide_cuts_of(placer, tensor, shape_of_axes(access, storage));
}

static Choice *take_innermost(const Placer *placer, Choice *choices) {
    Choice *innermost = NULL;
    Size quotient;
    for (Choice *choice = choices; choice; choice = choice->next)
        if (choice->is_taken && (!innermost || size_divide(placer->algebra, innermost->inner,
                                                           choice->inner, &quotient)))
            innermost = choice;
    if (innermost)
        innermost->is_taken = false;
    return innermost;
}

static void split_loops(const Placer *placer, GraphNode *node) {
    DimSet loops = node->nest.live;
    for (uint32_t loop = 0; loops >> loop; loop++) {
        if (node->kind == NODE_PACKING && has_dim(loops & node->packing->tiles, loop)) {
            const Choice *choice = node->choices[loop];
            if (choice && choice->is_taken != has_dim(node->packing->whole, loop))
                node->packing->whole ^= dim_bit(loop);
            continue;
        }
        Size below = size_constant(1);
        while (has_dim(loops, loop) && !nest_is_full(&node->nest)) {
            const Choice *choice = take_innermost(placer, node->choices[loop]);
            Size part;
            if (!choice || !size_divide(placer->algebra, choice->inner, below, &part))
                break;
            nest_split(&node->nest, loop, part);
            below = choice->inner;
        }
    }
}

void place_cuts(Graph *graph) {
    Placer placer = {
        .graph = graph, .algebra = graph->planner->algebra, .flow.arena = graph->arena};
    FOR_NODES (node, graph) {
        FOR_ACCESSES (access, node)
            decide_cuts_at(&placer, access);
        FOR_EACH (pin, node->pins)
            decide_cuts_at(&placer, *pin);
    }
    FOR_NODES (node, graph)
        if (node->choices)
            split_loops(&placer, node);
}
