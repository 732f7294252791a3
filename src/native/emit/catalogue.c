#include "native/emit/catalogue.h"

#include "native/emit/emit.h"

static bool has_text(const void *listing, const void *text) {
    return str_equal(((const Listing *)listing)->text, *(const Str *)text);
}

static Listing *find_listing(Catalogue *catalogue, Str text) {
    uint64_t hash = hash_bytes(text.bytes, text.length, 0);
    Listing *listing = hash_set_find(&catalogue->by_text, hash, has_text, &text);
    if (listing)
        return listing;
    listing = ARENA_NEW(catalogue->arena, Listing, 1);
    listing->text = (Str){arena_copy(catalogue->arena, text.bytes, text.length), text.length};
    listing->number = catalogue->listings.count;
    hash_set_add(catalogue->arena, &catalogue->by_text, hash, listing);
    ARRAY_PUSH(catalogue->arena, catalogue->listings, listing);
    return listing;
}

Listing **catalogue_steps(Catalogue *catalogue, const Plan *plan) {
    Listing **listings = ARENA_NEW(plan->arena, Listing *, plan->steps.count);
    Code code = {.arena = plan->arena};
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const Step *step = &plan->steps.items[i];
        code.text.count = 0;
        kernel_to_c(&code, step->kernel, &step->tiling, plan->target, plan->scratch);
        listings[i] = find_listing(catalogue, code_text(&code));
    }
    return listings;
}
