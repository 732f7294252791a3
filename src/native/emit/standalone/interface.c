// The public functions of a standalone file, and its header.
#include "ir/dense.h"
#include "ir/float.h"
#include "native/emit/representation.h"
#include "native/emit/standalone/writer.h"

#include <inttypes.h>

#define PRINT(writer, ...) arena_printf((writer)->arena, __VA_ARGS__)

// What a function takes after its first parameters.
typedef struct {
    Code list;     // Each declaration, after a comma.
    Code settings; // The statements that put them into registers.
} Formals;

typedef struct {
    StandaloneWriter *writer;
    Formals of_run, of_measure;
    Code notes;           // A comment on each argument and result.
    Code members, copies; // The sizes of the results in NAME_sizes, and the statements to set them.
} Interface;

// Parameters

static void add_formal(const Interface *face, Formals *formals, const char *declaration,
                       Register place, const char *value) {
    code_append(&formals->list, str_of(PRINT(face->writer, ",\n    %s", declaration)));
    code_line(&formals->settings, "registers[%d] = %s;", place, value);
}

// Both functions take these. Lifting counts on sizes that are not negative.
static void add_number(Interface *face, const char *name, Register place, bool is_size) {
    const StandaloneWriter *writer = face->writer;
    Formals *both[] = {&face->of_run, &face->of_measure};
    for (size_t i = 0; i < LENGTH_OF(both); i++) {
        if (is_size)
            code_line(&both[i]->settings, "if (%s < 0) return \"%s is negative\";", name, name);
        add_formal(face, both[i], PRINT(writer, "int64_t %s", name), place,
                   is_size ? name : PRINT(writer, "(intptr_t)&%s", name));
    }
}

static const char *public_type(const StandaloneWriter *writer, const Type *element) {
    if (element->kind == TYPE_FLOAT && element->width >= 32)
        return element->width == 32 ? "float" : "double";
    bool is_signed = element->kind != TYPE_FLOAT && fills_its_bytes(element) &&
                     !(element->kind == TYPE_INTEGER && element->signedness == UNSIGNED);
    return PRINT(writer, "%sint%zu_t", is_signed ? "" : "u", 8 * dense_element_size(element));
}

static const char *layout_note(const StandaloneWriter *writer, const Type *element,
                               const Layout *layout) {
    const char *note = element->kind == TYPE_FLOAT ? float_name(element->format)
                                                   : PRINT(writer, "i%u", element->width);
    for (uint32_t d = layout->rank; d-- > 0;)
        note = layout->sizes[d] == DYNAMIC
                   ? PRINT(writer, "?x%s", note)
                   : PRINT(writer, "%" PRId64 "x%s", layout->sizes[d], note);
    if (layout->is_identity || (!layout->rank && !layout->offset))
        return note;
    note = PRINT(writer, "%s, from element %" PRId64 " on", note, layout->offset);
    for (uint32_t d = 0; d < layout->rank; d++)
        note = PRINT(writer, "%s%s%" PRId64, note, d ? ", " : " with the strides ",
                     layout->strides[d]);
    return note;
}

static void add_array(Interface *face, const char *name, const HostArray *array,
                      const Layout *layout, bool is_written) {
    const StandaloneWriter *writer = face->writer;
    const Type *element = type_scalar(type_scalar(array->type)); // A memref may hold vectors.
    add_formal(
        face, &face->of_run,
        PRINT(writer, "%s%s *%s", is_written ? "" : "const ", public_type(writer, element), name),
        array->address, PRINT(writer, "(intptr_t)%s", name));
    code_line(&face->notes, "//   %-11s %s", name, layout_note(writer, element, layout));
}

static void add_argument(Interface *face, uint32_t position) {
    const StandaloneWriter *writer = face->writer;
    const KnownArgument *known = &writer->request->made_for->lift.arguments[position];
    const Supplied *argument = writer->host->supplied.items[position];
    const char *name = PRINT(writer, "argument%u", position);
    if (known->has_value) {
        code_line(&face->notes, "//   %-11s is fixed at %" PRId64, name, known->value);
    } else if (is_open_index(argument, known)) {
        code_line(&face->notes, "//   %-11s index", name);
        add_number(face, name, argument->array.address, false);
    } else {
        add_array(face, name, &argument->array, &known->layout, argument->is_written);
    }
    for (uint32_t d = 0; d < argument->array.rank; d++)
        if (argument->shape[d] == DYNAMIC)
            add_number(face, PRINT(writer, "%s_size%u", name, d), argument->array.sizes[d], true);
}

// Of the registers of sizes, only that of a constant starts with another value than 0.
static void add_result(Interface *face, uint32_t position) {
    const StandaloneWriter *writer = face->writer;
    const Sizing *sizing = writer->request->sizing;
    const HostArray *result = &sizing->results->arrays[position];
    const int64_t *registers = sizing->is_open ? writer->host->registers.items : sizing->registers;
    const char *name = PRINT(writer, "result%u", position);
    Layout layout = {result->rank, .is_identity = true};
    for (uint32_t d = 0; d < result->rank; d++) {
        Register size = result->sizes[d];
        bool is_known = !sizing->is_open || size == ZERO_REGISTER || registers[size];
        layout.sizes[d] = is_known ? registers[size] : DYNAMIC;
        code_line(&face->copies, "sizes->%s[%u] = registers[%d];", name, d, size);
    }
    if (result->rank)
        code_line(&face->members, "int64_t %s[%u];", name, result->rank);
    add_array(face, name, result, &layout, true);
}

// Functions

// Declares it in both files, and opens its definition.
static void start_function(StandaloneWriter *writer, const char *suffix, const char *parameters) {
    const char *signature =
        PRINT(writer, "const char *%s_%s(%s)", writer->name, suffix, parameters);
    code_line(&writer->header, "%s;\n", signature);
    code_line(&writer->source, "\n%s;", signature);
    code_open(&writer->source, "%s", signature);
}

static void write_measure(Interface *face) {
    StandaloneWriter *writer = face->writer;
    const Sizing *sizing = writer->request->sizing;
    Code *code = &writer->source;
    const char *type =
        PRINT(writer, "typedef struct {\n    size_t workspace; // In bytes.\n%s} %s_sizes;\n",
              code_text(&face->members).bytes, writer->name);
    size_t stack = writer->host->registers.count * sizeof(int64_t) + sizing->tables_size;
    code_line(code, "\n%s", type);
    code_line(
        &writer->header,
        "%s\n// Finds what a call with these sizes and indices needs, or why they do not fit. "
        "It takes about\n// %zu KiB of stack.",
        type, stack / 1024 + 1);
    start_function(
        writer, "measure",
        PRINT(writer, "%s_sizes *sizes%s", writer->name, code_text(&face->of_measure.list).bytes));
    code_line(code, "int64_t registers[%u];", writer->host->registers.count);
    code_line(code, "PoolRange tables[POOL_TABLE_FACTOR * %zu];", sizing->most_blocks);
    code_line(code, "memcpy(registers, first_registers, sizeof registers);");
    code_append(code, code_text(&face->of_measure.settings));
    code_line(code, "const char *error =");
    code_line(code,
              "    measure_call(&standalone, sizing_code, registers, tables, &sizes->workspace);");
    code_append(code, code_text(&face->copies));
    code_line(code, "return error;");
    code_close(code, 0);
}

static void write_prepare_with_weights(StandaloneWriter *writer, const char *parameters,
                                       const char *size) {
    const char *name = writer->name;
    Code *code = &writer->source;
    code_line(
        &writer->header,
        "// The same with the weights file as the caller has loaded or mapped it. It is aligned "
        "to 8 bytes\n// or best to %d, and stays in place for all calls in the workspace.\n"
        "#define %s_weights_size ((size_t)%zu)",
        CACHE_LINE, name, writer->weights.length);
    start_function(writer, "prepare_with",
                   PRINT(writer, "%s,\n    const void *weights, size_t weights_size", parameters));
    code_line(code,
              "const char *refusal = refuse_weights(weights, weights_size, %zu, %" PRIu64 "U);",
              writer->weights.length, writer->weights_hash);
    code_line(code,
              "return prepare_workspace(&standalone, workspace, %s, threads, weights, refusal);",
              size);
    code_close(code, 0);
}

// With weights apart, the plain function hands over those that the assembler has taken in.
static void write_prepare(StandaloneWriter *writer) {
    const char *name = writer->name;
    Code *code = &writer->source;
    bool is_open = writer->request->sizing->is_open;
    const char *parameters =
        is_open ? "void *workspace, size_t size, int threads" : "void *workspace, int threads";
    const char *size = is_open ? "size" : PRINT(writer, "%zu", writer->workspace_size);
    code_line(&writer->header, "// Packs constants. Call it once on each workspace%s.",
              is_open ? PRINT(writer,
                              ", which is best aligned to %d bytes,\n// and serves one call "
                              "at a time",
                              CACHE_LINE)
                      : "");
    if (!writer->weights.length) {
        start_function(writer, "prepare", parameters);
        code_line(code,
                  "return prepare_workspace(&standalone, workspace, %s, threads, weights, 0);",
                  size);
        code_close(code, 0);
        return;
    }
    code_line(
        &writer->header,
        "// It uses the weights file that stood beside the C file when that was compiled. With\n"
        "// -D%s_unlinked_weights, neither that file nor this function is built in.",
        name);
    code_line(code, "\n#ifndef %s_unlinked_weights", name);
    code_line(code, "const char *%s_prepare_with(%s, const void *, size_t);", name, parameters);
    start_function(writer, "prepare", parameters);
    code_line(code, "return %s_prepare_with(workspace, %sthreads, %s_linked_start,", name,
              is_open ? "size, " : "", name);
    code_line(code, "    (uintptr_t)%s_linked_end - (uintptr_t)%s_linked_start);", name, name);
    code_close(code, 0);
    code_line(code, "#endif");
    write_prepare_with_weights(writer, parameters, size);
}

static void write_run(Interface *face) {
    StandaloneWriter *writer = face->writer;
    Code *code = &writer->source;
    code_line(&writer->header,
              "// Arrays are row-major, and one that is written overlaps no other.\n//");
    code_append(&writer->header, code_text(&face->notes));
    start_function(
        writer, "run",
        PRINT(writer, "void *workspace, int threads%s", code_text(&face->of_run.list).bytes));
    code_line(code, "int64_t *registers = start_call(&standalone, workspace);");
    code_line(code, "if (!registers) return \"the workspace is not prepared\";");
    code_append(code, code_text(&face->of_run.settings));
    code_line(code, "return finish_call(&standalone, workspace, threads);");
    code_close(code, 0);
}

void write_interface(StandaloneWriter *writer) {
    const char *name = writer->name;
    const Sizing *sizing = writer->request->sizing;
    Code plain = {.arena = writer->arena};
    Code indented = {.arena = writer->arena, .depth = 1};
    Interface face = {writer, {plain, indented}, {plain, indented}, plain, indented, indented};
    for (uint32_t i = 0; i < op_body(writer->request->made_for->lift.function)->arg_count; i++)
        add_argument(&face, i);
    for (uint32_t i = 0; i < sizing->results->output_count; i++)
        add_result(&face, i);
    code_line(&writer->header,
              "// Generated by pleat. Each function returns NULL, or says which check failed. That "
              "text lasts\n// until the next failure in the same thread.\n"
              "#ifndef %s_included\n#define %s_included\n\n#include <stddef.h>\n"
              "#include <stdint.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
              name, name);
    if (sizing->is_open)
        write_measure(&face);
    else
        code_line(&writer->header,
                  "// The bytes of a workspace, which is best aligned to %d. It serves one call at "
                  "a time.\n#define %s_workspace_size ((size_t)%zu)\n",
                  CACHE_LINE, name, writer->workspace_size);
    write_prepare(writer);
    write_run(&face);
    code_line(&writer->header, "#ifdef __cplusplus\n}\n#endif\n\n#endif");
}
