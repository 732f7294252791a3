#include "native/emit/catalogue.h"

static bool has_text(const void *listing, const void *text) {
    return str_equal(((const Listing *)listing)->text, *(const Str *)text);
}

Listing *catalogue_find(Catalogue *catalogue, Str text) {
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
