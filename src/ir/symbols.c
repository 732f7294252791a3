#include "ir/symbols.h"

// An entry with no name records that its table has been indexed.
typedef struct {
    const Op *table;
    const Attr *name;
    Op *op;
} Entry;

const Attr *symbol_name(const Op *op) {
    const Attr *name = op_attr(op, STR("sym_name"));
    return name && name->kind == ATTR_STRING ? name : NULL;
}

bool symbol_is_public(const Op *op) {
    const Attr *visibility = op_attr(op, STR("sym_visibility"));
    return !visibility || visibility->kind != ATTR_STRING ||
           str_is(attr_text(visibility), "public");
}

static uint64_t hash_entry(const Entry *entry) {
    return hash_pointer(hash_pointer(0, entry->table), entry->name);
}

static bool same_key(const void *item, const void *key) {
    const Entry *a = item;
    const Entry *b = key;
    return a->table == b->table && a->name == b->name;
}

static const Entry *find(const Symbols *symbols, Entry key) {
    return hash_set_find(&symbols->entries, hash_entry(&key), same_key, &key);
}

// Returns false if there already is an entry with this key.
static bool add(Symbols *symbols, Entry entry) {
    if (find(symbols, entry))
        return false;
    hash_set_add(symbols->arena, &symbols->entries, hash_entry(&entry),
                 ARENA_COPY(symbols->arena, &entry, 1));
    return true;
}

static void index_table(Symbols *symbols, const Op *table) {
    for (uint32_t i = 0; i < table->region_count; i++) {
        FOR_BLOCKS (block, op_region(table, i)) {
            FOR_OPS (op, block) {
                const Attr *name = symbol_name(op);
                if (name)
                    add(symbols, (Entry){table, name, op});
            }
        }
    }
}

Op *symbol_in_table(Symbols *symbols, const Op *table, const Attr *name) {
    if (add(symbols, (Entry){.table = table}))
        index_table(symbols, table);
    const Entry *entry = find(symbols, (Entry){.table = table, .name = name});
    return entry ? entry->op : NULL;
}

// An op of another dialect may be one.
static bool may_be_table(const Op *op) {
    return op_has(op, TRAIT_SYMBOL_TABLE) || !op->kind;
}

Op *symbol_lookup(Symbols *symbols, const Op *from, const Attr *reference) {
    bool is_path = reference->kind == ATTR_SYMBOL;
    Op *found = NULL;
    for (const Op *table = from; table && !found; table = op_parent(table)) {
        if (may_be_table(table))
            found = symbol_in_table(symbols, table, is_path ? reference->items[0] : reference);
        if (op_has(table, TRAIT_SYMBOL_TABLE))
            break;
    }
    for (uint32_t i = 1; is_path && found && i < reference->count; i++)
        found = may_be_table(found) ? symbol_in_table(symbols, found, reference->items[i]) : NULL;
    return found;
}
