#include "native/jit/load.h"

#include "native/emit/emit.h"
#include "support/system.h"

#include <dlfcn.h>

// Of kernel text in one unit. Less is not worth reading the runtime again, and more would make the
// progress coarse.
enum { SMALLEST_UNIT = 4 << 10, LARGEST_UNIT = 128 << 10 };

typedef ARRAY(Unit) Units;

static uint32_t count_units(size_t size) {
    size_t processors = processor_count();
    if (size < processors * SMALLEST_UNIT)
        return (uint32_t)(size / SMALLEST_UNIT + 1);
    return (uint32_t)(divide_up((int64_t)size, LARGEST_UNIT * processors) * processors);
}

// Deals each new kernel to the unit with the least text so far.
static Units deal_kernels(const Compiler *compiler, Listing *const *listings, uint32_t count,
                          uint32_t *unit_of) {
    Arena *scratch = &compiler->ctx->scratch;
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        size += listings[i]->text.length;
    uint32_t unit_count = count_units(size);
    if (unit_count > count)
        unit_count = count;
    Code *codes = ARENA_NEW(scratch, Code, unit_count);
    for (uint32_t u = 0; u < unit_count; u++)
        codes[u].arena = scratch;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t u = 0; u < unit_count; u++)
            unit_of[i] = codes[u].text.count < codes[unit_of[i]].text.count ? u : unit_of[i];
        code_line(&codes[unit_of[i]], "int kernel%u", i);
        code_append(&codes[unit_of[i]], listings[i]->text);
    }
    Units units = {0};
    for (uint32_t u = 0; u < unit_count; u++) {
        Code unit = {.arena = scratch};
        unit_to_c(&unit, compiler->target, code_text(&codes[u]));
        ARRAY_PUSH(scratch, units, (Unit){.source = code_text(&unit)});
    }
    return units;
}

static void *find_symbol(Context *ctx, const Unit *unit, const char *name) {
    void *symbol = dlsym(unit->library, name);
    if (!symbol)
        fail_at(ctx, NULL, "the C compiler made a library that lacks '%s'", name);
    return symbol;
}

void load_kernels(Compiler *compiler, const Catalogue *catalogue) {
    Context *ctx = compiler->ctx;
    uint32_t count = 0;
    while (count < catalogue->listings.count &&
           !catalogue->listings.items[catalogue->listings.count - 1 - count]->function)
        count++;
    if (!count)
        return;
    Listing *const *listings = catalogue->listings.items + catalogue->listings.count - count;
    ArenaMark mark = arena_mark(&ctx->scratch);
    uint32_t *unit_of = ARENA_NEW(&ctx->scratch, uint32_t, count);
    Units units = deal_kernels(compiler, listings, count, unit_of);
    load_units(compiler, units.items, units.count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = arena_printf(&ctx->scratch, "kernel%u", i);
        listings[i]->function = (KernelFunction *)find_symbol(ctx, &units.items[unit_of[i]], name);
    }
    arena_release(&ctx->scratch, mark);
}
