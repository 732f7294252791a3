// pleat's types and attributes as MLIR's. What came from MLIR goes back as it came, and the rare
// kinds go as text.
#include "bridge.h"

#include <mlir/AsmParser/AsmParser.h>
#include <mlir/IR/Builders.h>
#include <mlir/IR/DialectResourceBlobManager.h>

using namespace mlir;

namespace pleat {

template <typename Make> static auto make_each(size_t count, Make make) {
    return llvm::map_to_vector(llvm::seq(count), make);
}

Type AttrImporter::make_type(const PleatType *type) {
    PleatTypeInfo info = pleat_type_info(type);
    ArrayRef<int64_t> sizes(info.sizes, info.rank);
    Type element = this->type(info.element);
    switch (info.kind) {
    case PLEAT_TYPE_VECTOR:
        return VectorType::get(sizes, element, make_each(info.rank, [&](size_t dim) {
                                   return (info.scalable >> dim & 1) != 0;
                               }));
    case PLEAT_TYPE_TENSOR:
        return RankedTensorType::get(sizes, element, attr(info.encoding));
    case PLEAT_TYPE_MEMREF:
        return MemRefType::get(sizes, element,
                               cast_if_present<MemRefLayoutAttrInterface>(attr(info.layout)),
                               attr(info.space));
    case PLEAT_TYPE_UNRANKED_TENSOR:
        return UnrankedTensorType::get(element);
    case PLEAT_TYPE_UNRANKED_MEMREF:
        return UnrankedMemRefType::get(element, attr(info.space));
    default:
        std::string text;
        pleat_type_print(context, type, append_text, &text);
        return parseType(text, host);
    }
}

Type AttrImporter::type(const PleatType *type) {
    if (!type)
        return {};
    if (Type known = originals.types.lookup(type))
        return known;
    Type made = make_type(type);
    return originals.types[type] = made;
}

AffineExpr AttrImporter::expr(const PleatExpr *expr) {
    static constexpr AffineExprKind binary[] = {AffineExprKind::Add, AffineExprKind::Mul,
                                                AffineExprKind::Mod, AffineExprKind::FloorDiv,
                                                AffineExprKind::CeilDiv};
    PleatExprInfo info = pleat_expr_info(expr);
    switch (info.kind) {
    case PLEAT_EXPR_CONSTANT:
        return getAffineConstantExpr(info.value, host);
    case PLEAT_EXPR_DIM:
        return getAffineDimExpr(info.value, host);
    case PLEAT_EXPR_SYMBOL:
        return getAffineSymbolExpr(info.value, host);
    default:
        return getAffineBinaryOpExpr(binary[info.kind - PLEAT_EXPR_ADD], this->expr(info.left),
                                     this->expr(info.right));
    }
}

Attribute AttrImporter::make_dense(const PleatAttr *attr, const PleatAttrInfo &info) {
    auto shaped = cast<ShapedType>(type(info.type));
    if (ElementsAttr lent = originals.constants.lookup(info.handle)) {
        if (auto resource = dyn_cast<DenseResourceElementsAttr>(lent))
            return DenseResourceElementsAttr::get(shaped, resource.getRawHandle());
        return cast<DenseElementsAttr>(lent).reshape(shaped);
    }
    SmallVector<char> bytes;
    bytes.resize_for_overwrite(info.count * info.element_size);
    if (!pleat_attr_elements(attr, 0, info.count, bytes.data()))
        bytes.clear(); // It has no elements.
    if (shaped.getElementType().isInteger(1))
        return DenseElementsAttr::get(shaped, SmallVector<bool>(bytes.begin(), bytes.end()));
    return DenseElementsAttr::getFromRawBuffer(shaped, bytes);
}

Attribute AttrImporter::make_attr(const PleatAttr *attr) {
    PleatAttrInfo info = pleat_attr_info(attr);
    auto item = [&](size_t position) { return this->attr(pleat_attr_item(attr, position)); };
    switch (info.kind) {
    case PLEAT_ATTR_INTEGER:
        return Builder(host).getIntegerAttr(type(info.type), info.integer);
    case PLEAT_ATTR_TYPE:
        return TypeAttr::get(type(info.type));
    case PLEAT_ATTR_ARRAY:
        return ArrayAttr::get(host, make_each(info.count, item));
    case PLEAT_ATTR_DICTIONARY:
        return dictionary([&](size_t position) { return pleat_attr_entry(attr, position); });
    case PLEAT_ATTR_DENSE:
        return make_dense(attr, info);
    case PLEAT_ATTR_MAP:
        return AffineMapAttr::get(AffineMap::get(
            info.dim_count, info.symbol_count,
            make_each(info.count, [&](size_t i) { return expr(pleat_map_result(attr, i)); }),
            host));
    case PLEAT_ATTR_LOCATION:
        if (info.count)
            return CallSiteLoc::get(cast<LocationAttr>(item(0)), cast<LocationAttr>(item(1)));
        return info.handle ? Attribute::getFromOpaquePointer(info.handle) : UnknownLoc::get(host);
    case PLEAT_ATTR_INTEGERS:
        if (type(info.type).isInteger(64))
            return DenseI64ArrayAttr::get(host, {info.integers, info.count});
        [[fallthrough]];
    default:
        std::string text;
        pleat_attr_print(context, attr, append_text, &text);
        return parseAttribute(text, host);
    }
}

Attribute AttrImporter::attr(const PleatAttr *attr) {
    if (!attr)
        return {};
    if (Attribute known = originals.attrs.lookup(attr))
        return known;
    Attribute made = make_attr(attr);
    return originals.attrs[attr] = made;
}

DictionaryAttr AttrImporter::dictionary(llvm::function_ref<PleatNamedAttr(size_t)> at) {
    SmallVector<NamedAttribute> entries;
    for (PleatNamedAttr entry; (entry = at(entries.size())).name;)
        entries.emplace_back(StringAttr::get(host, entry.name), attr(entry.value));
    return DictionaryAttr::get(host, entries);
}

} // namespace pleat
