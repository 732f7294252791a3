// Whether two functions compute the same, on inputs chosen to tell them apart.
#ifndef PLEAT_CHECK_CHECK_H
#define PLEAT_CHECK_CHECK_H

#include "check/search.h"
#include "ir/symbols.h"

typedef enum { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NONE } Verdict;

// The texts are in the scratch arena.
typedef struct {
    Verdict verdict;
    uint32_t trials;    // On which both functions ended and agreed.
    const char *reason; // NULL if they are the same.
    const char *shapes; // Of the inputs that the reason is about, as inputs_text() gives them.
    const char *note;   // What limits the worth of the verdict, or NULL.
    const char *error;  // Why one of the two stopped, or NULL.
    const char *at;     // Where, in its source; may be NULL.
    bool is_lost;       // AFTER no longer offers the symbol, so nothing was run.
} Finding;

// `search` is ready to run the function before a rewrite; `after` is that function after it.
// `symbols` is for both their modules.
Finding check_function(Search *search, Op *after, double tolerance, Symbols *symbols);

#endif
