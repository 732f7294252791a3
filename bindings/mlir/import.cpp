// pleat's ops as MLIR's. Each block and op is put after the last that is in place, whether it is
// new or has come from elsewhere. What is then left at the end of a region or a block goes into a
// bin, from which a later step may still take it.
#include "bridge.h"

#include <llvm/ADT/StringMap.h>

using namespace mlir;

namespace pleat {
namespace {

class Importer {
  public:
    Importer(MLIRContext *host, PleatContext *context, Originals &originals)
        : host(host), context(context), originals(originals), attrs(host, context, originals) {
        bin.emplaceBlock();
    }

    void update_regions(const PleatOp *copy, Operation *op);

    bool has_changed = false;

  private:
    Value use(const PleatValue *value, Location location);
    void define(const PleatValue *copy, Value value);
    Location location_of(const PleatOp *copy, Location around);
    Operation *make_op(const PleatOp *copy, Location location);
    void update_references(const PleatOp *copy, Operation *op);
    void update_ops(const PleatBlock *copy, Block *block, Location around);
    Block *block_for(const PleatBlock *copy, Location around);
    void update_blocks(const PleatRegion *copy, Region &region, Location around);

    MLIRContext *host;
    PleatContext *context;
    Originals &originals;
    AttrImporter attrs;
    ValueMap<const PleatRegion *, const PleatValue *, Value> values;
    llvm::StringMap<Operation *> models; // By the pointers to a name and to its properties.
    Region bin;                          // Its first block takes ops, and has placeholders.
};

Value Importer::use(const PleatValue *value, Location location) {
    Value &known = values.at(pleat_block_region(pleat_value_block(value)), value);
    if (!known)
        known = bin.front().addArgument(attrs.type(pleat_value_type(value)), location);
    return known;
}

void Importer::define(const PleatValue *copy, Value value) {
    if (Value placeholder =
            std::exchange(values.at(pleat_block_region(pleat_value_block(copy)), copy), value))
        placeholder.replaceAllUsesWith(value);
}

Location Importer::location_of(const PleatOp *copy, Location around) {
    if (Attribute given = attrs.attr(pleat_op_location(copy)))
        return cast<LocationAttr>(given);
    const void *origin = pleat_op_origin(context, copy);
    return origin ? Location::getFromOpaquePointer(origin) : around;
}

// Giving an op its properties takes long, so all but the first of a kind copy them.
Operation *Importer::make_op(const PleatOp *copy, Location location) {
    auto property = [&](size_t position) { return pleat_op_property_at(copy, position); };
    auto attribute = [&](size_t position) { return pleat_op_attribute_at(copy, position); };
    SmallVector<PleatNamedAttr, 8> kind{{pleat_op_name(copy), nullptr}};
    while (kind.back().name)
        kind.push_back(property(kind.size() - 1));
    Operation *&model =
        models[StringRef(reinterpret_cast<const char *>(kind.data()), kind.size_in_bytes())];

    SmallVector<Value, 8> operands;
    for (size_t i : llvm::seq(pleat_op_operand_count(copy)))
        operands.push_back(use(pleat_op_operand(copy, i), location));
    SmallVector<Type, 2> types;
    for (size_t i : llvm::seq(pleat_op_result_count(copy)))
        types.push_back(attrs.type(pleat_value_type(pleat_op_result(copy, i))));
    SmallVector<Block *, 2> successors;
    for (size_t i : llvm::seq(pleat_op_successor_count(copy)))
        successors.push_back(originals.blocks.lookup(pleat_op_successor(copy, i)));
    Operation *op = Operation::create(
        location, model ? model->getName() : OperationName(pleat_op_name(copy), host), types,
        operands, attrs.dictionary(attribute), model ? model->getPropertiesStorage() : nullptr,
        successors, pleat_op_region_count(copy));
    if (!model && property(0).name) {
        DictionaryAttr properties = attrs.dictionary(property);
        Attribute whole = properties.get(WHOLE_PROPERTIES);
        // If this fails, so does the verifier after the pass.
        (void)op->setPropertiesFromAttribute(whole ? whole : properties,
                                             [&] { return op->emitOpError(); });
    }
    model = model ? model : op;
    return op;
}

void Importer::update_references(const PleatOp *copy, Operation *op) {
    for (OpOperand &operand : op->getOpOperands()) {
        Value value = use(pleat_op_operand(copy, operand.getOperandNumber()), op->getLoc());
        if (value != operand.get()) {
            operand.set(value);
            has_changed = true;
        }
    }
    for (BlockOperand &successor : op->getBlockOperands()) {
        Block *block =
            originals.blocks.lookup(pleat_op_successor(copy, successor.getOperandNumber()));
        has_changed |= block != successor.get();
        successor.set(block);
    }
}

void Importer::update_ops(const PleatBlock *copy, Block *block, Location around) {
    Operation *last = nullptr;
    auto rest = [&] { return last ? std::next(last->getIterator()) : block->begin(); };
    for (PleatOp *made = pleat_block_first_op(copy); made; made = pleat_op_next(made)) {
        auto *op = static_cast<Operation *>(pleat_op_unchanged(made));
        if (!op) {
            op = make_op(made, location_of(made, around));
            block->getOperations().insert(rest(), op);
            has_changed = true;
        } else {
            if (op->getIterator() != rest()) {
                op->moveBefore(block, rest());
                has_changed = true;
            }
            update_references(made, op);
        }
        for (OpResult result : op->getResults())
            define(pleat_op_result(made, result.getResultNumber()), result);
        update_regions(made, op);
        last = op;
    }
    has_changed |= rest() != block->end();
    bin.front().getOperations().splice(bin.front().end(), block->getOperations(), rest(),
                                       block->end());
}

// A new block lies in the bin.
Block *Importer::block_for(const PleatBlock *copy, Location around) {
    SmallVector<Type, 8> types;
    for (size_t i : llvm::seq(pleat_block_argument_count(copy)))
        types.push_back(attrs.type(pleat_value_type(pleat_block_argument(copy, i))));
    Block *&block = originals.blocks[copy];
    if (!block || !llvm::equal(block->getArgumentTypes(), types)) {
        block = &bin.emplaceBlock();
        block->addArguments(types, SmallVector<Location, 8>(types.size(), around));
    }
    for (BlockArgument argument : block->getArguments())
        define(pleat_block_argument(copy, argument.getArgNumber()), argument);
    return block;
}

void Importer::update_blocks(const PleatRegion *copy, Region &region, Location around) {
    Block *last = nullptr;
    auto rest = [&] { return last ? std::next(last->getIterator()) : region.begin(); };
    for (PleatBlock *made = pleat_region_first_block(copy); made; made = pleat_block_next(made)) {
        Block *block = block_for(made, around);
        if (block->getIterator() != rest()) {
            block->moveBefore(&region, rest());
            has_changed = true;
        }
        last = block;
    }
    has_changed |= rest() != region.end();
    bin.getBlocks().splice(bin.end(), region.getBlocks(), rest(), region.end());
    PleatBlock *made = pleat_region_first_block(copy);
    for (Block &block : region) {
        update_ops(made, &block, around);
        made = pleat_block_next(made);
    }
}

void Importer::update_regions(const PleatOp *copy, Operation *op) {
    for (Region &region : op->getRegions()) {
        const PleatRegion *made = pleat_op_region(copy, region.getRegionNumber());
        values.enter(made);
        update_blocks(made, region, op->getLoc());
        values.leave();
    }
}

} // namespace

bool import_regions(Operation *root, PleatContext *context, const PleatOp *copy,
                    Originals &originals) {
    Importer importer(root->getContext(), context, originals);
    importer.update_regions(copy, root);
    return importer.has_changed;
}

} // namespace pleat
