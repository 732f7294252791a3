#include "kernel/host.h"

#include <inttypes.h>

typedef struct {
    Size size;
    Register place;
    uint32_t scope;
} Computed;

void host_start(HostCode *host, Context *ctx, Arena *arena) {
    *host = (HostCode){.formulas = formulas_new(ctx, arena)};
    while (host->registers.count <= CANCELLER_REGISTER)
        host_register(host);
    host_enter(host);
}

uint32_t host_add(HostCode *host, Instruction instruction) {
    ARRAY_PUSH(host->formulas.arena, host->code, instruction);
    return host->code.count - 1;
}

Register host_register(HostCode *host) {
    ARRAY_PUSH(host->formulas.arena, host->registers, 0);
    return (Register)host->registers.count - 1;
}

Size host_variable(HostCode *host, Range range, int64_t typical, Register *place) {
    Size symbol = formula_unknown(&host->formulas, range, typical);
    *place = host_register(host);
    *TABLE_AT(host->formulas.arena, host->variables, symbol.symbols) = *place;
    return symbol;
}

static Register compute(HostCode *host, HostOp op, Register a, Register b) {
    Register result = host_register(host);
    host_add(host, (Instruction){op, result, a, b});
    return result;
}

// What was learnt plays no part here: a symbol may have been replaced by a function of itself.
static Register evaluate(HostCode *host, Size size) {
    const SizeAlgebra *algebra = host->formulas.algebra;
    if (size_is_static(size)) {
        Register constant = host_register(host);
        host->registers.items[constant] = size.factor;
        return constant;
    }
    if (size.factor != 1) {
        Register product = host_value(host, (Size){1, size.symbols});
        return compute(host, HOST_MULTIPLY, product, host_value(host, size_constant(size.factor)));
    }
    SymbolList symbols = size_symbols(algebra, size);
    Definition meaning = size_definition(algebra, size.symbols);
    HostOp op = symbols.count > 1                 ? HOST_MULTIPLY
                : meaning.kind == SYMBOL_SUM      ? HOST_ADD
                : meaning.kind == SYMBOL_QUOTIENT ? HOST_DIVIDE
                                                  : (HostOp)meaning.function;
    uint32_t count = symbols.count > 1 ? symbols.count : meaning.operands.count;
    Register result = count ? ZERO_REGISTER : host->variables.items[size.symbols];
    for (uint32_t i = 0; i < count; i++) {
        Register next = host_value(host, symbols.count > 1 ? (Size){1, symbols.items[i]}
                                                           : meaning.operands.items[i]);
        result = i ? compute(host, op, result, next) : next;
    }
    return result;
}

static bool is_of_size(const void *computed, const void *size) {
    return size_same(((const Computed *)computed)->size, *(const Size *)size);
}

Register host_value(HostCode *host, Size size) {
    if (size_is(size, 0))
        return ZERO_REGISTER;
    uint64_t hash = hash_word(hash_word(0, (uint64_t)size.factor), size.symbols);
    Computed *known = hash_set_find(&host->computed, hash, is_of_size, &size);
    if (known && host->is_open.items[known->scope])
        return known->place;
    if (!known) {
        known = ARENA_NEW(host->formulas.arena, Computed, 1);
        known->size = size;
        hash_set_add(host->formulas.arena, &host->computed, hash, known);
    }
    *known = (Computed){size, evaluate(host, size),
                        size_is_static(size) ? 0 : ARRAY_LAST(host->scopes).number};
    return known->place;
}

void host_enter(HostCode *host) {
    HostScope scope = {size_mark(host->formulas.algebra), host->is_open.count};
    ARRAY_PUSH(host->formulas.arena, host->scopes, scope);
    ARRAY_PUSH(host->formulas.arena, host->is_open, true);
}

void host_leave(HostCode *host) {
    HostScope scope = ARRAY_POP(host->scopes);
    host->is_open.items[scope.number] = false;
    size_forget(host->formulas.algebra, scope.facts);
}

const char *host_number_text(HostCode *host, Size size) {
    size = formula_normal(&host->formulas, size);
    return size_is_static(size)
               ? arena_printf(host->formulas.arena, "%" PRId64, size.factor)
               : arena_printf(host->formulas.arena, REGISTER_MARK "%d" REGISTER_MARK,
                              host_value(host, size));
}

uint32_t host_add_requirement(HostCode *host, Requirement requirement) {
    ARRAY_PUSH(host->formulas.arena, host->requirements, requirement);
    return host->requirements.count - 1;
}
