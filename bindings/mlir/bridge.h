// Copying an op into pleat, and bringing it into line with what pleat has made of the copy.
//
// An op's handle is its Operation, its origin is its Location, and the handle of a large constant
// is its resource or its attribute. A type or attribute that pleat has no use for stands there as a
// numbered one of the dialect `host`.
#ifndef PLEAT_BINDINGS_MLIR_BRIDGE_H
#define PLEAT_BINDINGS_MLIR_BRIDGE_H

#include <llvm/ADT/DenseMap.h>
#include <mlir/IR/AsmState.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/Operation.h>
#include <pleat/build.h>

namespace pleat {

// What exporting leaves for importing.
struct Originals {
    llvm::DenseMap<const PleatType *, mlir::Type> types;
    llvm::DenseMap<const PleatAttr *, mlir::Attribute> attrs;
    llvm::DenseMap<const PleatBlock *, mlir::Block *> blocks;
    llvm::DenseMap<const void *, mlir::ElementsAttr> constants; // By handle.
};

// A map from values, with a table for each region around the place that a walk has reached. Most
// values live in the small bodies of kernels, whose table so stays in the cache.
template <typename Region, typename From, typename To> class ValueMap {
  public:
    void enter(Region region) {
        if (depth == scopes.size())
            scopes.emplace_back();
        scopes[depth].values.clear();
        scopes[depth++].region = region;
    }
    void leave() {
        depth--;
    }

    // The walk is in `region`.
    To &at(Region region, From value) {
        size_t level = depth - 1;
        while (level && scopes[level].region != region)
            level--;
        return scopes[level].values[value];
    }

  private:
    struct Scope {
        Region region;
        llvm::DenseMap<From, To> values;
    };
    std::vector<Scope> scopes;
    size_t depth = 0;
};

// The one property of an op whose properties are no dictionary.
constexpr const char *WHOLE_PROPERTIES = "host.properties";

// Failures stay in the builder.
class AttrExporter {
  public:
    AttrExporter(mlir::MLIRContext *host, PleatContext *context, PleatBuilder *builder,
                 Originals &originals, bool lends_data);

    const PleatType *type(mlir::Type type);
    const PleatAttr *attr(mlir::Attribute attr);
    llvm::SmallVector<const PleatType *> types(mlir::TypeRange list);
    llvm::SmallVector<PleatNamedAttr> entries(llvm::ArrayRef<mlir::NamedAttribute> list);

  private:
    const PleatType *make_type(mlir::Type type);
    const PleatType *make_shaped(mlir::ShapedType type);
    const PleatAttr *make_attr(mlir::Attribute attr);
    const PleatAttr *make_constant(mlir::ElementsAttr constant, PleatBorrowed borrowed);
    const PleatAttr *make_dense(mlir::DenseIntOrFPElementsAttr dense);
    bool is_known(const mlir::Dialect &dialect) const;
    template <typename T> std::string text_of(T thing);
    template <typename T> std::string stand_in(char sigil, T thing);

    PleatContext *context;
    PleatBuilder *builder;
    Originals &originals;
    bool lends_data;
    mlir::AsmState printer;
    size_t stand_in_count = 0;
    llvm::DenseMap<mlir::Type, const PleatType *> known_types;
    llvm::DenseMap<mlir::Attribute, const PleatAttr *> known_attrs;
};

class AttrImporter {
  public:
    AttrImporter(mlir::MLIRContext *host, PleatContext *context, Originals &originals)
        : host(host), context(context), originals(originals) {
    }

    // Each gives null for NULL.
    mlir::Type type(const PleatType *type);
    mlir::Attribute attr(const PleatAttr *attr);

    // The entries that `at` gives for the positions from 0 on.
    mlir::DictionaryAttr dictionary(llvm::function_ref<PleatNamedAttr(size_t)> at);

  private:
    mlir::Type make_type(const PleatType *type);
    mlir::Attribute make_attr(const PleatAttr *attr);
    mlir::Attribute make_dense(const PleatAttr *attr, const PleatAttrInfo &info);
    mlir::AffineExpr expr(const PleatExpr *expr);

    mlir::MLIRContext *host;
    PleatContext *context;
    Originals &originals;
};

// A PleatWrite whose `user` is a std::string.
inline bool append_text(void *text, const char *bytes, size_t size) {
    static_cast<std::string *>(text)->append(bytes, size);
    return true;
}

// Fills the builder's module, and returns what stands for `root` there: for a builtin.module, the
// module's own op. Failures stay in the builder.
PleatOp *export_op(mlir::Operation *root, PleatContext *context, PleatBuilder *builder,
                   Originals &originals, bool lends_data);

// Changes the regions of `root` to be as those of `copy`, and keeps each op that pleat left alone.
// Returns whether anything changed.
bool import_regions(mlir::Operation *root, PleatContext *context, const PleatOp *copy,
                    Originals &originals);

// Those whose ops pleat may add to a program that had none.
void insert_dialects(mlir::DialectRegistry &registry);

} // namespace pleat

#endif
