// MLIR's ops as pleat's.
#include "bridge.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/RegionKindInterface.h>
#include <mlir/Interfaces/FoldInterfaces.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>

using namespace mlir;

namespace pleat {
namespace {

// pleat moves constants to the top of a function, which some dialects do not want.
bool may_enter(Region &region) {
    auto *folds = dyn_cast<DialectFoldInterface>(region.getParentOp()->getDialect());
    return !folds || !folds->shouldMaterializeInto(&region);
}

PleatOpTraits traits_of(Operation *op) {
    if (!op->isRegistered() || op->hasTrait<OpTrait::IsTerminator>())
        return 0;
    if (!op->getNumRegions())
        return op->getNumResults() && isMemoryEffectFree(op) ? PLEAT_OP_PURE : 0;
    if (op->hasTrait<OpTrait::NoTerminator>() || op->hasTrait<OpTrait::SymbolTable>() ||
        llvm::any_of(op->getRegions(), mayBeGraphRegion))
        return 0;
    if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
        return op->getNumRegions() == 1 ? PLEAT_OP_FUNCTION : 0;
    return llvm::all_of(op->getRegions(), may_enter) ? PLEAT_OP_ENTERABLE : 0;
}

class Exporter {
  public:
    Exporter(MLIRContext *host, PleatContext *context, PleatBuilder *builder, Originals &originals,
             bool lends_data)
        : context(context), builder(builder), originals(originals),
          attrs(host, context, builder, originals, lends_data) {
    }

    PleatOp *root(Operation *op);

  private:
    // The name, the discardable attributes, and the bytes of the properties.
    using Kind = std::tuple<const void *, const void *, StringRef>;
    struct Model {
        const PleatOp *op;
        bool is_foreign;
        PleatOpTraits traits;
    };

    PleatValue *use(Value value);
    void define(Value value, PleatValue *copy);
    PleatOp *make_first(Operation *op, PleatOpSpec spec);
    PleatOp *make(Operation *op, PleatOpSpec &spec);
    void copy_op(Operation *op);
    void copy_ops(Block &block, PleatBlock *copy);
    void copy_regions(Operation *op, PleatOp *copy);

    PleatContext *context;
    PleatBuilder *builder;
    Originals &originals;
    AttrExporter attrs;
    ValueMap<Region *, Value, PleatValue *> values;
    llvm::DenseMap<Block *, PleatBlock *> branch_targets;
    llvm::DenseMap<Kind, Model> models;
};

PleatValue *Exporter::use(Value value) {
    PleatValue *&copy = values.at(value.getParentRegion(), value);
    return copy ? copy : copy = pleat_make_placeholder(builder, attrs.type(value.getType()));
}

void Exporter::define(Value value, PleatValue *copy) {
    if (PleatValue *placeholder = std::exchange(values.at(value.getParentRegion(), value), copy))
        pleat_replace_uses(builder, placeholder, copy);
}

PleatOp *Exporter::make_first(Operation *op, PleatOpSpec spec) {
    SmallVector<PleatNamedAttr> properties;
    Attribute whole = op->getPropertiesAsAttribute();
    if (auto dictionary = dyn_cast_if_present<DictionaryAttr>(whole))
        properties = attrs.entries(dictionary.getValue());
    else if (whole)
        properties.push_back({WHOLE_PROPERTIES, attrs.attr(whole)});
    SmallVector<PleatNamedAttr> attributes = attrs.entries(op->getRawDictionaryAttrs().getValue());
    std::string name = op->getName().getStringRef().str();
    spec.name = name.c_str();
    spec.properties = properties.data();
    spec.property_count = properties.size();
    spec.attributes = attributes.data();
    spec.attribute_count = attributes.size();
    return pleat_make_op(builder, &spec);
}

// Asking an op for its properties takes long, so that is done for the first of each kind.
PleatOp *Exporter::make(Operation *op, PleatOpSpec &spec) {
    builder->origin = op->getLoc().getAsOpaquePointer();
    spec.region_count = op->getNumRegions();
    spec.writes_body = true;
    spec.handle = op;
    StringRef bytes(op->getPropertiesStorage().as<const char *>(), op->getPropertiesStorageSize());
    Model &model = models[{op->getName().getAsOpaquePointer(),
                           op->getRawDictionaryAttrs().getAsOpaquePointer(), bytes}];
    if (!model.op)
        model.is_foreign =
            !pleat_knows_dialect(context, op->getName().getDialectNamespace().str().c_str());
    spec.traits = model.is_foreign ? traits_of(op) : 0;
    if (model.op && model.traits == spec.traits) {
        spec.like = model.op;
        return pleat_make_op(builder, &spec);
    }
    PleatOp *copy = make_first(op, spec);
    model.op = copy;
    model.traits = spec.traits;
    return copy;
}

void Exporter::copy_op(Operation *op) {
    auto operands = llvm::map_to_vector<8>(op->getOperands(), [&](Value v) { return use(v); });
    auto successors = llvm::map_to_vector<2>(
        op->getSuccessors(), [&](Block *block) { return branch_targets.lookup(block); });
    auto types = llvm::map_to_vector<2>(op->getResults(),
                                        [&](Value result) { return attrs.type(result.getType()); });
    PleatOpSpec spec{};
    spec.operands = operands.data();
    spec.operand_count = operands.size();
    spec.result_types = types.data();
    spec.result_count = types.size();
    spec.successors = successors.data();
    spec.successor_count = successors.size();
    PleatOp *copy = make(op, spec);
    for (OpResult result : op->getResults())
        define(result, pleat_op_result(copy, result.getResultNumber()));
    copy_regions(op, copy);
}

void Exporter::copy_ops(Block &block, PleatBlock *copy) {
    originals.blocks[copy] = &block;
    for (Operation &op : block) {
        if (builder->status != PLEAT_OK)
            return;
        pleat_insert_at_end(builder, copy);
        copy_op(&op);
    }
}

void Exporter::copy_regions(Operation *op, PleatOp *copy) {
    for (Region &region : op->getRegions()) {
        PleatRegion *into = pleat_op_region(copy, region.getRegionNumber());
        values.enter(&region);
        for (Block &block : region) {
            auto types = attrs.types(block.getArgumentTypes());
            PleatBlock *made = pleat_make_block(builder, into, types.data(), types.size());
            for (BlockArgument argument : block.getArguments())
                define(argument, pleat_block_argument(made, argument.getArgNumber()));
            if (!block.hasNoPredecessors())
                branch_targets[&block] = made;
        }
        PleatBlock *made = pleat_region_first_block(into);
        for (Block &block : region) {
            copy_ops(block, made);
            made = pleat_block_next(made);
        }
        values.leave();
    }
}

// The operands and results of any other op belong to the code around it.
PleatOp *Exporter::root(Operation *op) {
    if (auto module = dyn_cast<ModuleOp>(op)) {
        PleatOp *copy = pleat_module_op(builder->module);
        pleat_set_attribute(builder, copy, "host.attrs", attrs.attr(op->getRawDictionaryAttrs()));
        values.enter(&module.getBodyRegion());
        copy_ops(*module.getBody(), builder->block);
        return copy;
    }
    PleatOpSpec spec{};
    PleatOp *copy = make(op, spec);
    copy_regions(op, copy);
    return copy;
}

} // namespace

PleatOp *export_op(Operation *root, PleatContext *context, PleatBuilder *builder,
                   Originals &originals, bool lends_data) {
    return Exporter(root->getContext(), context, builder, originals, lends_data).root(root);
}

} // namespace pleat
