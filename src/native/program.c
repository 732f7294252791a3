#include "native/program.h"

#include "kernel/print.h"
#include "native/emit/emit.h"
#include "native/emit/expression.h"

#include <math.h>

typedef struct {
    Context *ctx;
    Arena *arena;
    const ProgramRequest *request;
    Program *program;
    Areas areas;
    HashSet choices;
    Code text; // Of the kernel that is being written.
} Assembler;

static void start_program(void *data, HostCode *host) {
    Assembler *a = data;
    *a->program = (Program){.host = host};
    a->choices = (HashSet){0};
    a->areas =
        (Areas){.prepared.address = host_variable(host, RANGE_OF_SIZES, 1, &a->program->prepared),
                .preparing.address = host_variable(host, RANGE_OF_SIZES, 1, &a->program->scratch)};
    if (a->request->dump)
        a->request->dump->text.count = 0;
}

// A constant term stays out of the register, so that neighbours share that.
static Place place_of(HostCode *host, Size base, Size bytes) {
    if (size_is_static(bytes))
        return (Place){host_value(host, base), bytes.factor};
    Register sum = host_register(host);
    Register operands[] = {host_value(host, base), host_value(host, bytes)};
    host_add(host, (Instruction){HOST_WRAPPING_ADD, sum, operands[0], operands[1]});
    return (Place){sum, 0};
}

static Place place_of_access(HostCode *host, const Node *access) {
    Formulas *f = &host->formulas;
    const Storage *storage = access->storage;
    Size start = storage->address;
    Size bytes = formula_scale(f, access->linear.offset, (int64_t)access_size(access));
    if (storage->kind == STORAGE_TEMPORARY && size_is_static(storage->place))
        bytes = formula_add(f, bytes, storage->place);
    else if (storage->kind == STORAGE_TEMPORARY)
        start = formula_add(f, start, storage->place);
    if (storage->supplied) {
        storage->supplied->is_used = true;
        storage->supplied->is_written |= access->kind == NODE_STORE;
    }
    return place_of(host, start, bytes);
}

static void require_operations(Context *ctx, const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_OPERATION && node->origin &&
            !is_native_operation(node->op, node->mode))
            op_fail(ctx, node->origin,
                    "cannot be compiled: there is no kernel for it; --engine=reference can run it");
}

static PlannedLaunch plan_launch(Assembler *a, const Step *step) {
    HostCode *host = a->program->host;
    Formulas *f = &host->formulas;
    const Kernel *kernel = step->kernel;
    require_operations(a->ctx, kernel);
    kernel_verify(kernel);
    a->text.text.count = 0;
    SizeShape numbers =
        kernel_to_c(&a->text, kernel, &step->tiling, a->request->target, &a->ctx->scratch);
    ARRAY(Place) places = {0};
    FOR_EACH (node, kernel->nodes)
        if (node->storage)
            ARRAY_PUSH(a->arena, places, place_of_access(host, node));
    for (uint32_t i = 0; i < numbers.rank; i++)
        ARRAY_PUSH(a->arena, places,
                   size_is_static(numbers.sizes[i])
                       ? (Place){ZERO_REGISTER, numbers.sizes[i].factor}
                       : (Place){host_value(host, numbers.sizes[i]), 0});
    Size has_points = formula_not(f, formula_any_zero(f, kernel->extents, kernel->parallel_count));
    Size tasks = exact_tiles(kernel, &step->tiling, 0, step->tiling.shared_count);
    Launch launch = {NULL, places.items, host_value(host, tasks),
                     host_value(host, formula_apply(f, HOST_LEAST, step->condition, has_points)),
                     step->is_joined};
    return (PlannedLaunch){launch, places.count,
                           catalogue_find(a->request->catalogue, code_text(&a->text)), step};
}

// The cycles of the steps that threads can share. They are taken to grow with the points of the
// heaviest.
static Size shared_cycles(const Plan *plan) {
    Formulas *f = plan->formulas;
    const Step *heaviest = NULL;
    double cycles = 0;
    for (const Step *step = plan->steps.items + plan->once_count;
         step < plan->steps.items + plan->steps.count; step++) {
        if (step->tiling.tasks == 1 || step->is_alternative)
            continue;
        cycles += step->tiling.cycles;
        heaviest = !heaviest || step->tiling.cycles > heaviest->tiling.cycles ? step : heaviest;
    }
    if (!heaviest)
        return size_constant(0);
    Size growth = {1,
                   kernel_points(heaviest->kernel, all_dims(heaviest->kernel->loop_count)).symbols};
    double each =
        fmin(cycles / fabs((double)formula_typical(f, growth)), (double)((int64_t)1 << 60));
    return each >= 1
               ? formula_apply(f, HOST_WRAPPING_MULTIPLY, growth, size_constant((int64_t)each))
               : formula_apply(f, HOST_DIVIDE, growth, size_constant((int64_t)(1 / each)));
}

static void plan_segment(void *data, HostCode *host, Segment *segment) {
    Assembler *a = data;
    Program *program = a->program;
    if (a->request->dump)
        code_append(a->request->dump, str_of(segment_text(a->arena, segment, host->code.count)));
    Plan plan = {a->arena,        &a->ctx->scratch, a->request->target,
                 &host->formulas, segment,          .choices = &a->choices};
    FOR_EACH (storage, segment->storages)
        ARRAY_PUSH(a->arena, plan.storages, *storage);
    FOR_EACH (kernel, segment->kernels)
        ARRAY_PUSH(a->arena, plan.kernels, *kernel);
    plan_finish(&plan, a->request->fuses);
    Register workspace;
    a->areas.working.address = host_variable(host, RANGE_OF_SIZES, 1, &workspace);
    place_temporaries(&plan, &a->areas);
    bool has_workspace = !size_is(a->areas.working.size, 0);
    if (has_workspace)
        host_add(host, (Instruction){HOST_ALLOCATE, workspace,
                                     .a = host_value(host, a->areas.working.size)});
    uint32_t first = program->launches.count;
    for (uint32_t i = 0; i < plan.steps.count; i++) {
        PlannedLaunch launch = plan_launch(a, &plan.steps.items[i]);
        PlannedLaunches *list = i < plan.once_count ? &program->preparing : &program->launches;
        ARRAY_PUSH(a->arena, *list, launch);
    }
    if (program->launches.count > first) {
        Register cycles = host_value(host, shared_cycles(&plan));
        host_add(host,
                 (Instruction){HOST_RUN, (int32_t)first, (int32_t)program->launches.count, cycles});
    }
    if (has_workspace)
        host_add(host, (Instruction){HOST_FREE, .to = workspace});
}

Program *make_program(Context *ctx, Arena *arena, const ProgramRequest *request) {
    Assembler a = {ctx, arena, request, ARENA_NEW(arena, Program, 1), .text.arena = arena};
    LiftRequest lift = request->lift;
    lift.start = start_program;
    lift.plan = plan_segment;
    lift.user = &a;
    lift_function(ctx, arena, &lift);
    a.program->prepared_size = (size_t)a.areas.prepared.size.factor;
    a.program->scratch_size = (size_t)a.areas.preparing.size.factor;
    if (request->dump)
        code_append(request->dump, str_of(host_text(a.program->host)));
    return a.program;
}
