// The tables of a standalone file. Those that may be empty end with an idle row, since C has no
// empty arrays.
#include "ir/location.h"
#include "native/emit/standalone/writer.h"

#include <inttypes.h>

// C has no literal for the least number.
static const char *number_literal(Arena *arena, int64_t number) {
    return number == INT64_MIN ? "INT64_MIN" : arena_printf(arena, "%" PRId64, number);
}

static void write_code(Code *code, const char *name, const Instruction *first, uint32_t count) {
    code_line(code, "\nstatic const Instruction %s[] = {", name);
    for (const Instruction *i = first; i < first + count; i++)
        code_line(code, "    {%d, %d, %d, %d},", (int)i->op, i->to, i->a, i->b);
    code_line(code, "};");
}

static void write_registers(StandaloneWriter *writer) {
    const HostCode *host = writer->host;
    const int64_t *registers = writer->request->sizing->first_registers;
    code_line(&writer->source, "\nstatic const int64_t first_registers[%u] = {\n    0,",
              host->registers.count);
    for (uint32_t i = 0; i < host->registers.count; i++)
        if (registers[i])
            code_line(&writer->source, "    [%u] = %s,", i,
                      number_literal(writer->arena, registers[i]));
    code_line(&writer->source, "};");
}

static void write_launches(StandaloneWriter *writer, const char *name,
                           const PlannedLaunches *launches) {
    Code *code = &writer->source;
    code_line(code, "\nstatic const Place %s_places[] = {", name);
    FOR_EACH (planned, *launches) {
        const Place *places = planned->launch.places;
        for (uint32_t i = 0; i < planned->place_count; i++)
            code_line(code, "    {%" PRId64 ", %s},", places[i].base,
                      number_literal(writer->arena, places[i].offset));
    }
    code_line(code, "    {0, 0},\n};\n\nstatic const Launch %s_launches[] = {", name);
    size_t first = 0;
    FOR_EACH (planned, *launches) {
        const Launch *launch = &planned->launch;
        code_line(code, "    {kernel%u, %s_places + %zu, %d, %d, %d},", planned->listing->number,
                  name, first, launch->tasks, launch->condition, launch->is_joined);
        first += planned->place_count;
    }
    code_line(code, "    {0, %s_places, 0, 0, 0},\n};", name);
}

// A question mark could start a trigraph.
static void write_string(Code *code, const char *text) {
    code_append(code, STR("    \""));
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        char escape[sizeof "\\377"];
        (void)snprintf(escape, sizeof escape, "\\%03o", byte);
        bool is_plain = byte >= ' ' && byte <= '~' && !strchr("\"\\?", byte);
        code_append(code, is_plain ? (Str){text, 1} : str_of(escape));
    }
    code_append(code, STR("\",\n"));
}

static const char *failure_text(const StandaloneWriter *writer, const Requirement *requirement) {
    const Op *op = requirement->op;
    const char *cause =
        requirement->obligation == MUST_LIE_BELOW
            ? arena_printf(writer->arena,
                           "an index is out of bounds: it is " REGISTER_MARK "%d" REGISTER_MARK
                           ", and the size is " REGISTER_MARK "%d" REGISTER_MARK,
                           requirement->have, requirement->want)
            : arena_printf(writer->arena, "'%s' op %s", op->info->name->text, requirement->text);
    if (!source_of(writer->host->formulas.ctx, op->loc.at))
        return cause;
    return arena_printf(writer->arena, "line %u: %s",
                        source_position(writer->host->formulas.ctx, op->loc.at).line, cause);
}

// The first cache line of a workspace is its head, and one more makes up for its alignment.
static void write_layout(StandaloneWriter *writer) {
    const Program *program = writer->request->program;
    const Sizing *sizing = writer->request->sizing;
    size_t tables = CACHE_LINE + in_cache_lines(writer->host->registers.count * sizeof(int64_t));
    size_t prepared = tables + in_cache_lines(sizing->tables_size);
    size_t pool = prepared + in_cache_lines(program->prepared_size);
    size_t least = CACHE_LINE + pool + in_cache_lines(program->scratch_size);
    size_t needed = CACHE_LINE + pool + sizing->pool_size;
    writer->workspace_size = needed > least ? needed : least;
    code_line(&writer->source,
              "    .most_blocks = %zu,\n    .registers_start = %d,\n    .tables_start = %zu,\n"
              "    .prepared_start = %zu,\n    .pool_start = %zu,\n    .least_size = %zu,",
              sizing->most_blocks, CACHE_LINE, tables, prepared, pool, least);
}

void write_tables(StandaloneWriter *writer) {
    const Program *program = writer->request->program;
    const Sizing *sizing = writer->request->sizing;
    const HostCode *host = writer->host;
    Code *code = &writer->source;
    write_code(code, "host_code", host->code.items, host->code.count);
    if (sizing->is_open)
        write_code(code, "sizing_code", sizing->code.items, sizing->code.count);
    write_registers(writer);
    write_launches(writer, "calling", &program->launches);
    write_launches(writer, "preparing", &program->preparing);
    code_line(code, "\nstatic const char *const failures[] = {");
    FOR_EACH (requirement, host->requirements)
        write_string(code, failure_text(writer, requirement));
    code_line(code, "    0,\n};\n\nstatic const Standalone standalone = {");
    code_line(code,
              "    .code = host_code,\n    .launches = calling_launches,\n"
              "    .preparing = preparing_launches,\n    .preparing_count = %u,\n"
              "    .registers = first_registers,\n    .register_count = %u,\n"
              "    .supply = supply,\n    .failures = failures,\n"
              "    .prepared = %d,\n    .scratch = %d,",
              program->preparing.count, host->registers.count, program->prepared, program->scratch);
    write_layout(writer);
    code_line(code, "};");
}
