// The fast way through a structured op whose body is scalar arithmetic.
//
// The body is compiled once into instructions on rows. A row holds one value of the body for many
// points that write different elements, and the loops that remain run over it in their own order.
// So each element sees the same operations in the same order as it would point by point.
#ifndef PLEAT_EVAL_ROWS_H
#define PLEAT_EVAL_ROWS_H

#include "dialect/linalg/linalg.h"
#include "eval/machine.h"

typedef struct RowProgram RowProgram;

// Returns NULL if the body has any other op than scalar ops, constants and linalg.index.
const RowProgram *compile_rows(Machine *m, const LinalgView *linalg);

// Runs all the points, of which there is at least one. An access is a view of an operand with one
// dim for each loop, and lies in bounds. `independent` are loops along which no two points touch
// an element that either writes.
void run_rows(Machine *m, const RowProgram *program, const View *accesses, DimSet independent);

#endif
