// The scalar side of kernels: what their bodies read, and writing those bodies out.
#ifndef PLEAT_PASS_FUSION_BODY_H
#define PLEAT_PASS_FUSION_BODY_H

#include "pass/fusion/graph.h"

// The one output of a parallel kernel with plain maps and no asserts, else NULL.
Access *simple_output(const GraphNode *node);

// Adds a copy of a kernel that has one member of one result, and no index, gather or init. Returns
// its output, which writes a new tensor.
Access *copy_kernel(Graph *graph, GraphNode *node);

// The input that a kernel with no members only copies to `output`, if that is all that it does.
const Access *kernel_source(const GraphNode *node, const Access *output);

// Makes the body use the first of any inputs that read the same elements, and drops the others.
void drop_repeated_inputs(GraphNode *node);

// The value of a term whose body has been emitted so far.
Value *build_term(Builder *builder, Term *term);

// Copies the members' scalar ops, in order. The terms of the node's accesses have their values.
void emit_members(Planner *planner, Builder *builder, const GraphNode *node);

#endif
