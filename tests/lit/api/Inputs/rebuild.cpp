// usage: rebuild FILE [PASSES]
// Walks the module in FILE, builds it again in another context, and prints that copy after PASSES.
// Text is used only for the types and attributes that the API does not take apart.
#include <pleat/build.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace {

bool append(void *text, const char *bytes, size_t size) {
    static_cast<std::string *>(text)->append(bytes, size);
    return true;
}

template <typename Item> auto list(size_t count, Item item) {
    std::vector<decltype(item(0))> items;
    for (size_t i = 0; i < count; i++)
        items.push_back(item(i));
    return items;
}

class Copier {
  public:
    Copier(PleatContext *from, PleatModule *into) : from(from), builder(pleat_builder(into)) {
    }

    PleatStatus copy_module(const PleatOp *root) {
        for (auto at : {pleat_op_property_at, pleat_op_attribute_at})
            for (PleatNamedAttr entry : entries(root, at))
                pleat_set_attribute(b, pleat_module_op(builder.module), entry.name, entry.value);
        copy_ops(pleat_region_first_block(pleat_op_region(root, 0)));
        return pleat_finish(b);
    }

  private:
    PleatContext *from;
    PleatBuilder builder;
    PleatBuilder *b = &builder;
    std::map<const PleatValue *, PleatValue *> values;
    std::map<const PleatBlock *, PleatBlock *> blocks;

    const PleatType *copy(const PleatType *type) {
        PleatTypeInfo info = pleat_type_info(type);
        if (info.kind == PLEAT_TYPE_FUNCTION) {
            auto all =
                list(info.member_count, [&](size_t i) { return copy(pleat_type_member(type, i)); });
            return pleat_function_type(b, all.data(), info.input_count,
                                       all.data() + info.input_count,
                                       info.member_count - info.input_count);
        }
        if (info.kind == PLEAT_TYPE_TUPLE || info.kind == PLEAT_TYPE_DIALECT) {
            std::string text;
            pleat_type_print(from, type, append, &text);
            return pleat_parse_type(b, text.c_str());
        }
        info.element = info.element ? copy(info.element) : nullptr;
        for (const PleatAttr **attr : {&info.encoding, &info.layout, &info.space})
            *attr = *attr ? copy(*attr) : nullptr;
        return pleat_make_type(b, &info);
    }

    const PleatExpr *copy(const PleatExpr *expr) {
        PleatExprInfo info = pleat_expr_info(expr);
        if (info.kind >= PLEAT_EXPR_ADD)
            info = {info.kind, 0, copy(info.left), copy(info.right)};
        return pleat_make_expr(b, &info);
    }

    const PleatAttr *copy_as_text(const PleatAttr *attr) {
        std::string text;
        pleat_attr_print(from, attr, append, &text);
        return pleat_parse_attr(b, text.c_str());
    }

    const PleatAttr *copy_dense(const PleatAttr *attr, const PleatAttrInfo &info) {
        std::vector<char> bytes(info.count * info.element_size);
        if (info.name || !pleat_attr_elements(attr, 0, info.count, bytes.data()))
            return copy_as_text(attr);
        return pleat_dense_attr(b, copy(info.type), bytes.data(), bytes.size());
    }

    const PleatAttr *copy(const PleatAttr *attr) {
        PleatAttrInfo info = pleat_attr_info(attr);
        switch (info.kind) {
        case PLEAT_ATTR_UNIT:
            return pleat_unit_attr(b);
        case PLEAT_ATTR_INTEGER:
            return pleat_integer_attr(b, copy(info.type), info.integer);
        case PLEAT_ATTR_FLOAT: // A double does not keep the payload of a NaN.
            return info.real == info.real ? pleat_float_attr(b, copy(info.type), info.real)
                                          : copy_as_text(attr);
        case PLEAT_ATTR_STRING:
            return info.type || std::string(info.text).size() != info.count
                       ? copy_as_text(attr)
                       : pleat_string_attr(b, info.text);
        case PLEAT_ATTR_TYPE:
            return pleat_type_attr(b, copy(info.type));
        case PLEAT_ATTR_ARRAY: {
            auto items = list(info.count, [&](size_t i) { return copy(pleat_attr_item(attr, i)); });
            return pleat_array_attr(b, items.data(), info.count);
        }
        case PLEAT_ATTR_DICTIONARY:
            return pleat_dictionary_attr(b, entries(attr, pleat_attr_entry).data(), info.count);
        case PLEAT_ATTR_SYMBOL:
            return info.count == 1 ? pleat_symbol_attr(b, info.text) : copy_as_text(attr);
        case PLEAT_ATTR_INTEGERS:
            return pleat_integers_attr(b, pleat_type_info(info.type).width, info.integers,
                                       info.count);
        case PLEAT_ATTR_DENSE:
            return copy_dense(attr, info);
        case PLEAT_ATTR_STRIDED:
            return pleat_strided_attr(b, info.integers, info.count, info.integer);
        case PLEAT_ATTR_MAP: {
            auto results =
                list(info.count, [&](size_t i) { return copy(pleat_map_result(attr, i)); });
            return pleat_map_attr(b, info.dim_count, info.symbol_count, results.data(), info.count);
        }
        case PLEAT_ATTR_ENUM:
            return info.text ? pleat_enum_attr(b, info.name, info.text) : copy_as_text(attr);
        default:
            return copy_as_text(attr);
        }
    }

    template <typename Owner>
    std::vector<PleatNamedAttr> entries(const Owner *owner,
                                        PleatNamedAttr (*at)(const Owner *, size_t)) {
        std::vector<PleatNamedAttr> all;
        for (PleatNamedAttr entry; (entry = at(owner, all.size())).name;)
            all.push_back({entry.name, copy(entry.value)});
        return all;
    }

    // A value that is used before its definition has a stand-in until then.
    PleatValue *use(const PleatValue *value) {
        if (!values.count(value)) {
            const PleatType *type = copy(pleat_value_type(value));
            PleatOpSpec spec = {};
            spec.name = "rebuild.later";
            spec.result_types = &type;
            spec.result_count = 1;
            values[value] = pleat_op_result(pleat_make_op(b, &spec), 0);
        }
        return values[value];
    }

    void define(const PleatValue *value, PleatValue *twin) {
        if (values.count(value)) {
            pleat_replace_uses(b, values[value], twin);
            for (PleatUse *own;
                 b->status == PLEAT_OK && (own = pleat_value_first_use(values[value]));)
                pleat_set_operand(b, pleat_use_op(own), pleat_use_position(own), twin);
            pleat_erase_op(b, pleat_value_op(values[value]));
        }
        values[value] = twin;
    }

    void copy_region(const PleatRegion *region, PleatRegion *into) {
        const PleatBlock *first = pleat_region_first_block(region);
        for (const PleatBlock *block = first; block; block = pleat_block_next(block)) {
            auto types = list(pleat_block_argument_count(block), [&](size_t i) {
                return copy(pleat_value_type(pleat_block_argument(block, i)));
            });
            blocks[block] = pleat_make_block(b, into, types.data(), types.size());
            for (size_t i = 0; i < types.size(); i++)
                define(pleat_block_argument(block, i), pleat_block_argument(blocks[block], i));
        }
        for (const PleatBlock *block = first; block; block = pleat_block_next(block)) {
            pleat_insert_at_end(b, blocks[block]);
            copy_ops(block);
        }
    }

    PleatOp *copy_without_regions(const PleatOp *op) {
        auto operands = list(pleat_op_operand_count(op),
                             [&](size_t i) { return use(pleat_op_operand(op, i)); });
        auto types = list(pleat_op_result_count(op),
                          [&](size_t i) { return copy(pleat_value_type(pleat_op_result(op, i))); });
        auto successors = list(pleat_op_successor_count(op),
                               [&](size_t i) { return blocks[pleat_op_successor(op, i)]; });
        auto properties = entries(op, pleat_op_property_at);
        auto attributes = entries(op, pleat_op_attribute_at);
        PleatOpSpec spec{};
        spec.name = pleat_op_name(op);
        spec.operands = operands.data();
        spec.operand_count = operands.size();
        spec.result_types = types.data();
        spec.result_count = types.size();
        spec.properties = properties.data();
        spec.property_count = properties.size();
        spec.attributes = attributes.data();
        spec.attribute_count = attributes.size();
        spec.region_count = pleat_op_region_count(op);
        spec.successors = successors.data();
        spec.successor_count = successors.size();
        return pleat_make_op(b, &spec);
    }

    void copy_ops(const PleatBlock *block) {
        PleatBlock *into = builder.block;
        for (const PleatOp *op = pleat_block_first_op(block); op; op = pleat_op_next(op)) {
            PleatOp *twin = copy_without_regions(op);
            for (size_t i = 0; i < pleat_op_result_count(op); i++)
                define(pleat_op_result(op, i), pleat_op_result(twin, i));
            for (size_t i = 0; i < pleat_op_region_count(op); i++)
                if (!pleat_region_first_block(pleat_op_region(twin, i))) // Else it was implied.
                    copy_region(pleat_op_region(op, i), pleat_op_region(twin, i));
            pleat_insert_at_end(b, into);
        }
    }
};

using Context = std::unique_ptr<PleatContext, decltype(&pleat_context_destroy)>;

int fail(const Context &context) {
    std::fputs(pleat_error(context.get())->report, stderr);
    return 1;
}

} // namespace

int main(int argc, char **argv) {
    std::ifstream file(argv[1]);
    std::string text(std::istreambuf_iterator<char>(file), {});
    Context from(pleat_context_create(), pleat_context_destroy);
    Context into(pleat_context_create(), pleat_context_destroy);
    PleatModule *original, *copy;
    if (pleat_read(from.get(), text.data(), text.size(), nullptr, &original) != PLEAT_OK)
        return fail(from);
    if (pleat_module_create(into.get(), &copy) != PLEAT_OK ||
        Copier(from.get(), copy).copy_module(pleat_module_op(original)) != PLEAT_OK)
        return fail(into);
    from.reset();
    PleatPrintOptions options = {};
    options.local_scope = true;
    if ((argc > 2 && pleat_apply_passes(copy, argv[2]) != PLEAT_OK) ||
        pleat_print(copy, &options, pleat_write_file, stdout) != PLEAT_OK)
        return fail(into);
    return 0;
}
