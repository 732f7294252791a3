// Times pleat_reassociate() beside MLIR's getReassociationIndicesForReshape() on the same shapes.
#include <pleat/shape.h>

#include <mlir/Dialect/Utils/ReshapeOpsUtils.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/MLIRContext.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

namespace {

using Shape = std::vector<int64_t>;

struct Reshape {
    Shape from, to;
};

static_assert(PLEAT_DYNAMIC == mlir::ShapedType::kDynamic);

// Collapses and expansions that have a grouping, of ranks 2 to 6 as in real models. There are too
// many for a branch predictor to learn.
std::vector<Reshape> random_reshapes(double dynamic_share) {
    const int64_t sizes[] = {1, 2, 3, 4, 8, 12, 64, 768};
    std::mt19937 random(1);
    std::bernoulli_distribution is_dynamic(dynamic_share), coin;
    std::vector<Reshape> reshapes;
    while (reshapes.size() < 20000) {
        Shape wide, narrow;
        for (size_t rank = 2 + random() % 5; wide.size() < rank;) {
            int64_t size = is_dynamic(random) ? PLEAT_DYNAMIC : sizes[random() % std::size(sizes)];
            wide.push_back(size);
            if (narrow.empty() || coin(random))
                narrow.push_back(size);
            else if (size == PLEAT_DYNAMIC || narrow.back() == PLEAT_DYNAMIC)
                narrow.back() = PLEAT_DYNAMIC;
            else
                narrow.back() *= size;
        }
        if (narrow.size() < wide.size())
            reshapes.push_back(coin(random) ? Reshape{wide, narrow} : Reshape{narrow, wide});
    }
    return reshapes;
}

// ?x2x2x...x2x3 to ?x2x...x2x3: only the last size shows that the dynamic group is too short, so it
// grows one dim at a time.
std::vector<Reshape> quadratic_case(size_t rank) {
    Reshape reshape = {Shape(rank, 2), Shape(rank / 2, 2)};
    reshape.to.front() = reshape.from.front() = PLEAT_DYNAMIC;
    reshape.to.back() = reshape.from.back() = 3;
    return std::vector<Reshape>(10, reshape);
}

// ?x0x0x...x0 to ?x0x3 has no grouping, and both of the first two groups try every length.
std::vector<Reshape> cubic_case(size_t rank) {
    Reshape reshape = {Shape(rank, 0), {PLEAT_DYNAMIC, 0, 3}};
    reshape.from.front() = PLEAT_DYNAMIC;
    return std::vector<Reshape>(10, reshape);
}

struct Timing {
    double nanoseconds; // For one call, in the fastest round.
    size_t unique;      // The calls of a round that found a grouping.
};

template <typename Call> Timing time_calls(size_t count, Call call) {
    Timing best = {INFINITY, 0};
    for (int round = 0; round < 25; round++) {
        auto start = std::chrono::steady_clock::now();
        best.unique = 0;
        for (size_t i = 0; i < count; i++)
            best.unique += call(i);
        std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
        best.nanoseconds = std::min(best.nanoseconds, taken.count() / count);
    }
    return best;
}

void compare(mlir::MLIRContext &context, const char *name, const std::vector<Reshape> &reshapes) {
    // Both read the same arrays, those of MLIR's types.
    std::vector<std::pair<mlir::ShapedType, mlir::ShapedType>> types;
    std::vector<std::pair<llvm::ArrayRef<int64_t>, llvm::ArrayRef<int64_t>>> shapes;
    mlir::Type element = mlir::Float32Type::get(&context);
    for (const Reshape &reshape : reshapes) {
        types.emplace_back(mlir::RankedTensorType::get(reshape.from, element),
                           mlir::RankedTensorType::get(reshape.to, element));
        shapes.emplace_back(types.back().first.getShape(), types.back().second.getShape());
    }
    Timing ours = time_calls(shapes.size(), [&](size_t i) {
        auto [from, to] = shapes[i];
        PleatGroups groups;
        return pleat_reassociate(from.data(), from.size(), to.data(), to.size(), &groups,
                                 nullptr) == PLEAT_SHAPE_OK;
    });
    Timing theirs = time_calls(types.size(), [&](size_t i) {
        return mlir::getReassociationIndicesForReshape(types[i].first, types[i].second).has_value();
    });
    std::printf("%-20s %9.1f %9.1f %7.1fx %12zu %12zu\n", name, ours.nanoseconds,
                theirs.nanoseconds, theirs.nanoseconds / ours.nanoseconds, ours.unique,
                theirs.unique);
}

} // namespace

int main() {
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    std::printf("%-20s %9s %9s %8s %12s %12s\n", "shapes", "pleat ns", "MLIR ns", "speedup",
                "pleat finds", "MLIR finds");
    compare(context, "static", random_reshapes(0));
    compare(context, "a quarter dynamic", random_reshapes(0.25));
    compare(context, "half dynamic", random_reshapes(0.5));
    compare(context, "quadratic, rank 32", quadratic_case(32));
    compare(context, "quadratic, rank 64", quadratic_case(64));
    compare(context, "cubic, rank 32", cubic_case(32));
    compare(context, "cubic, rank 64", cubic_case(64));
}
