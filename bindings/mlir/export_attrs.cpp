// MLIR's types and attributes as pleat's. The small ones go as text, once each.
#include "bridge.h"

#include <mlir/IR/DialectResourceBlobManager.h>

using namespace mlir;

namespace pleat {

// Folding a smaller constant takes no time to speak of.
constexpr size_t LARGE_CONSTANT_BYTES = 64 << 10;

AttrExporter::AttrExporter(MLIRContext *host, PleatContext *context, PleatBuilder *builder,
                           Originals &originals, bool lends_data)
    : context(context), builder(builder), originals(originals), lends_data(lends_data),
      printer(host) {
}

bool AttrExporter::is_known(const Dialect &dialect) const {
    return dialect.getNamespace() != "builtin" &&
           pleat_knows_dialect(context, dialect.getNamespace().str().c_str());
}

template <typename T> std::string AttrExporter::text_of(T thing) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    thing.print(stream, printer);
    return text;
}

// It names the symbols that the thing refers to, so that inlining keeps those functions.
template <typename T> std::string AttrExporter::stand_in(char sigil, T thing) {
    std::string text = sigil + ("host.own<" + std::to_string(stand_in_count++));
    thing.walk([&](SymbolRefAttr symbol) { text += ", " + text_of(symbol); });
    return text + ">";
}

const PleatType *AttrExporter::make_shaped(ShapedType type) {
    PleatTypeInfo info{};
    info.element = this->type(type.getElementType());
    if (type.hasRank()) {
        info.rank = type.getRank();
        info.sizes = type.getShape().data();
    }
    if (auto vector = dyn_cast<VectorType>(type)) {
        info.kind = PLEAT_TYPE_VECTOR;
        for (auto [dim, is_scalable] : llvm::enumerate(vector.getScalableDims().take_front(64)))
            info.scalable |= uint64_t{is_scalable} << dim;
    } else if (auto tensor = dyn_cast<RankedTensorType>(type)) {
        info.kind = PLEAT_TYPE_TENSOR;
        info.encoding = attr(tensor.getEncoding());
    } else if (auto memref = dyn_cast<MemRefType>(type)) {
        info.kind = PLEAT_TYPE_MEMREF;
        info.layout = attr(memref.getLayout());
        info.space = attr(memref.getMemorySpace());
    } else if (auto unranked = dyn_cast<UnrankedMemRefType>(type)) {
        info.kind = PLEAT_TYPE_UNRANKED_MEMREF;
        info.space = attr(unranked.getMemorySpace());
    } else {
        info.kind = PLEAT_TYPE_UNRANKED_TENSOR;
    }
    return pleat_make_type(builder, &info);
}

const PleatType *AttrExporter::make_type(Type type) {
    if (isa<VectorType, RankedTensorType, UnrankedTensorType, MemRefType, UnrankedMemRefType>(type))
        return make_shaped(cast<ShapedType>(type));
    if (auto function = dyn_cast<FunctionType>(type)) {
        auto inputs = types(function.getInputs());
        auto results = types(function.getResults());
        return pleat_function_type(builder, inputs.data(), inputs.size(), results.data(),
                                   results.size());
    }
    bool is_builtin_scalar = isa<IndexType, IntegerType, FloatType, ComplexType, NoneType>(type) &&
                             type.getDialect().getNamespace() == "builtin";
    bool is_text = is_builtin_scalar || is_known(type.getDialect());
    return pleat_parse_type(builder, (is_text ? text_of(type) : stand_in('!', type)).c_str());
}

const PleatType *AttrExporter::type(Type type) {
    if (const PleatType *known = known_types.lookup(type))
        return known;
    const PleatType *made = make_type(type);
    originals.types.try_emplace(made, type);
    return known_types[type] = made;
}

SmallVector<const PleatType *> AttrExporter::types(TypeRange list) {
    return llvm::map_to_vector(list, [&](Type item) { return type(item); });
}

const PleatAttr *AttrExporter::make_constant(ElementsAttr constant, PleatBorrowed borrowed) {
    borrowed.type = type(constant.getShapedType());
    originals.constants.try_emplace(borrowed.handle, constant);
    if (borrowed.size > LARGE_CONSTANT_BYTES && !lends_data) {
        borrowed.bytes = nullptr;
        borrowed.name = borrowed.name ? borrowed.name : "dense";
    }
    return pleat_borrowed_attr(builder, &borrowed);
}

// MLIR packs booleans into bits, so those cannot be lent.
const PleatAttr *AttrExporter::make_dense(DenseIntOrFPElementsAttr dense) {
    ArrayRef<char> data = dense.getRawData();
    bool is_hidden = data.size() > LARGE_CONSTANT_BYTES && !lends_data;
    if (is_hidden || !dense.getElementType().isInteger(1))
        return make_constant(dense,
                             {nullptr, dense.getAsOpaquePointer(), data.data(), data.size(), {}});
    auto first = dense.value_begin<bool>();
    SmallVector<uint8_t> bytes(first, first + (dense.isSplat() ? 1 : dense.size()));
    return pleat_dense_attr(builder, type(dense.getType()), bytes.data(), bytes.size());
}

static bool is_c_string(StringAttr string) {
    return isa<NoneType>(string.getType()) && !string.getValue().contains('\0');
}

const PleatAttr *AttrExporter::make_attr(Attribute attr) {
    if (auto string = dyn_cast<StringAttr>(attr); string && is_c_string(string))
        return pleat_string_attr(builder, string.str().c_str());
    if (auto holder = dyn_cast<TypeAttr>(attr))
        return pleat_type_attr(builder, type(holder.getValue()));
    if (auto array = dyn_cast<ArrayAttr>(attr)) {
        auto items = llvm::map_to_vector(array, [&](Attribute item) { return this->attr(item); });
        return pleat_array_attr(builder, items.data(), items.size());
    }
    if (auto dictionary = dyn_cast<DictionaryAttr>(attr)) {
        auto items = entries(dictionary.getValue());
        return pleat_dictionary_attr(builder, items.data(), items.size());
    }
    if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr))
        return make_dense(dense);
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(attr)) {
        DenseResourceElementsHandle handle = resource.getRawHandle();
        std::string name = handle.getKey().str();
        ArrayRef<char> data = resource.getData();
        return make_constant(
            resource, {nullptr, handle.getResource(), data.data(), data.size(), name.c_str()});
    }
    if (isa<IntegerAttr, FloatAttr, UnitAttr, AffineMapAttr, IntegerSetAttr, StridedLayoutAttr,
            DenseArrayAttr, SymbolRefAttr, StringAttr>(attr) ||
        is_known(attr.getDialect()))
        return pleat_parse_attr(builder, text_of(attr).c_str());
    std::string text = stand_in('#', attr);
    if (auto typed = dyn_cast<TypedAttr>(attr); typed && typed.getType()) {
        if (const PleatType *made = type(typed.getType()))
            pleat_type_print(context, made, append_text, &(text += " : "));
    }
    return pleat_parse_attr(builder, text.c_str());
}

const PleatAttr *AttrExporter::attr(Attribute attr) {
    if (!attr)
        return nullptr;
    if (const PleatAttr *known = known_attrs.lookup(attr))
        return known;
    const PleatAttr *made = make_attr(attr);
    originals.attrs.try_emplace(made, attr);
    return known_attrs[attr] = made;
}

SmallVector<PleatNamedAttr> AttrExporter::entries(ArrayRef<NamedAttribute> list) {
    return llvm::map_to_vector(list, [&](NamedAttribute entry) {
        return PleatNamedAttr{pleat_attr_info(attr(entry.getName())).text, attr(entry.getValue())};
    });
}

} // namespace pleat
