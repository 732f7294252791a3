// Host code: what a compiled function does between its kernels.
//
// It is a list of instructions on registers. A Size gets a register when it is first needed, and
// keeps it to the end of the scope, which is a branch or the body of a loop. What is learnt in a
// scope ends with it too.
#ifndef PLEAT_KERNEL_HOST_H
#define PLEAT_KERNEL_HOST_H

#include "kernel/formula.h"
#include "support/hash.h"

typedef enum {
    MUST_HOLD,      // Nothing more is known.
    MUST_EQUAL,     // have == want
    MUST_NOT_PASS,  // have <= want
    MUST_LIE_BELOW, // 0 <= have < want
    MUST_DIVIDE,    // have is a multiple of want
    MUST_DIFFER,
} Obligation;

// Something that host code or a kernel checks.
typedef struct {
    const Op *op;
    const char *text; // What is wrong with the op if the check fails.
    Obligation obligation;
    Register have, want;
} Requirement;

// A dense array in row-major order.
typedef struct {
    const Type *type; // Of the value. That of an array of rank 0 may be a scalar type.
    Register address;
    uint32_t rank;
    const Register *sizes;
} HostArray;

// Where host code calls back to its caller.
typedef struct {
    enum {
        CALLOUT_RESULTS,  // Asks for the addresses at which the function's results are to lie.
        CALLOUT_PRINT,    // Of its inputs.
        CALLOUT_DECLARED, // Of a function without a body, which is to fill in the outputs.
        CALLOUT_GLOBAL,   // Its input is the last value of the global `op`, in sizes of its own.
    } kind;
    const Op *op, *callee;
    uint32_t input_count, output_count;
    const HostArray *arrays; // The inputs, then the outputs.
} Callout;

// Memory that is there before the call, and whose address the caller puts into a register.
typedef struct {
    enum { SUPPLIED_ARGUMENT, SUPPLIED_CONSTANT, SUPPLIED_GLOBAL } kind;
    const Op *op;         // The constant, or the definition of the global.
    size_t size;          // Of all but an argument.
    HostArray array;      // The caller also sets each size of an argument that is open.
    const int64_t *shape; // Of an argument, with DYNAMIC where it is open.
    bool is_used, is_written;
    Register freed; // Not 0 once a call has deallocated it; ZERO_REGISTER if none can.
} Supplied;

typedef struct {
    SizeMark facts;
    uint32_t number;
} HostScope;

typedef struct {
    Formulas formulas;
    const Op *function; // Whose work it does, which may be the optimised one.
    ARRAY(Instruction) code;
    ARRAY(int64_t) registers; // As each call starts.
    ARRAY(Requirement) requirements;
    ARRAY(Callout) callouts;
    ARRAY(Supplied *) supplied; // The arguments come first, in their order.
    bool reads_results;         // Of kernels, so that its course depends on data.
    uint32_t rounds;            // The set of the float formats that the program computes in.

    ARRAY(const Op *) readers; // By the register that such a result is read into: the op that asks.
    ARRAY(Register) variables; // By symbol.
    HashSet computed;
    ARRAY(HostScope) scopes;
    ARRAY(bool) is_open; // By the number of a scope.
} HostCode;

void host_start(HostCode *host, Context *ctx, Arena *arena);

// Returns its position.
uint32_t host_add(HostCode *host, Instruction instruction);

Register host_register(HostCode *host);

// A new symbol for the contents of a new register. Set that before any use in a scope, and not
// again in the same scope.
Size host_variable(HostCode *host, Range range, int64_t typical, Register *place);

// A register that holds the value from here on.
Register host_value(HostCode *host, Size size);

// The constant that a register holds, or DYNAMIC.
static inline int64_t host_constant_in(const HostCode *host, Register place) {
    int64_t first = host->registers.items[place];
    return first || place == ZERO_REGISTER ? first : DYNAMIC;
}

static inline void host_move(HostCode *host, Register to, Register from) {
    host_add(host, (Instruction){HOST_WRAPPING_ADD, to, from, ZERO_REGISTER});
}

// A jump whose target host_land() sets to where the code ends by then.
static inline uint32_t host_jump_unless(HostCode *host, Size condition) {
    Register tested = host_value(host, condition);
    return host_add(host, (Instruction){.op = HOST_JUMP_UNLESS, .a = tested});
}

static inline void host_land(HostCode *host, uint32_t jump) {
    host->code.items[jump].to = (int32_t)host->code.count;
}

void host_enter(HostCode *host);
void host_leave(HostCode *host);

// A name for the present scope, which is not 0, and greater for a younger one.
static inline uint32_t host_scope(const HostCode *host) {
    return ARRAY_LAST(host->scopes).number + 1;
}

// Whether what was done in that scope is sure to have been done here. False for 0.
static inline bool host_is_within(const HostCode *host, uint32_t scope) {
    return scope && host->is_open.items[scope - 1];
}

// The value as a part of a requirement's text.
const char *host_number_text(HostCode *host, Size size);

// Returns its number.
uint32_t host_add_requirement(HostCode *host, Requirement requirement);

#endif
