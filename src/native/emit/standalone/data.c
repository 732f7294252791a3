// The data of a standalone file. What never changes is the weights: one run of bytes, in which each
// array starts at a cache line. A global that the function writes is an array of its own, and so
// keeps its value from one call to the next.
#include "native/emit/standalone/writer.h"

#include "native/runtime/weights.h"

// As text, weights take four times their size.
enum { LARGEST_INLINE_WEIGHTS = 256 << 10, BYTES_IN_A_LINE = 24 };

// C fills in the zeros at the end.
static void write_array(Code *code, const char *declarator, const uint8_t *bytes, size_t size) {
    code_line(code, "static %s[%zu] __attribute__((aligned(%d))) =", declarator, size + 1,
              CACHE_LINE);
    while (size && !bytes[size - 1])
        size--;
    for (size_t first = 0; first < size; first += BYTES_IN_A_LINE) {
        char line[4 * BYTES_IN_A_LINE + 1];
        char *end = line;
        for (size_t i = first; i < size && i < first + BYTES_IN_A_LINE; i++) {
            *end++ = '\\';
            for (int shift = 6; shift >= 0; shift -= 3)
                *end++ = (char)('0' + (bytes[i] >> shift & 7));
        }
        code_line(code, "    \"%.*s\"", (int)(end - line), line);
    }
    code_line(code, "    \"\";\n");
}

// __FILE__ leads the assembler to the weights from wherever the compiler runs.
static void link_weights(StandaloneWriter *writer) {
    const char *name = writer->name;
    Code *code = &writer->source;
    code_line(code, "#ifndef %s_unlinked_weights", name);
    code_line(code,
              "#ifndef %s_weights_path\n#define %s_weights_path __FILE__ \".weights\"\n#endif",
              name, name);
    code_line(code, "__asm__(\".pushsection .rodata\\n.balign %d\\n\"", CACHE_LINE);
    for (int is_end = 0; is_end < 2; is_end++) {
        const char *label =
            arena_printf(writer->arena, "%s_linked_%s", name, is_end ? "end" : "start");
        code_line(code, "        \".globl %s\\n.hidden %s\\n%s:\\n\"", label, label, label);
        if (!is_end)
            code_line(code, "        \".incbin \\\"\" %s_weights_path \"\\\"\\n\"", name);
    }
    code_line(code, "        \".popsection\");");
    code_line(code, "extern const char %s_linked_start[], %s_linked_end[];\n#endif\n", name, name);
}

void write_data(StandaloneWriter *writer) {
    const StandaloneRequest *request = writer->request;
    const HostCode *host = writer->host;
    size_t size = 0;
    for (uint32_t i = 0; i < host->supplied.count; i++)
        if (request->data[i] && !host->supplied.items[i]->is_written)
            size += in_cache_lines(host->supplied.items[i]->size);
    bool is_apart = request->may_part && size > LARGEST_INLINE_WEIGHTS;
    char *weights = ARENA_NEW(is_apart ? writer->source.arena : writer->arena, char, size);
    Code supply = {.arena = writer->arena};
    code_open(&supply, "static void supply(int64_t *registers, intptr_t start)");
    size_t at = 0;
    for (uint32_t i = 0; i < host->supplied.count; i++) {
        const Supplied *supplied = host->supplied.items[i];
        if (request->data[i] && supplied->is_written) {
            write_array(&writer->source, arena_printf(writer->arena, "char global%u", i),
                        request->data[i], supplied->size);
            code_line(&supply, "registers[%d] = (intptr_t)global%u;", supplied->array.address, i);
        } else if (request->data[i]) {
            memcpy(weights + at, request->data[i], supplied->size);
            code_line(&supply, "registers[%d] = start + %zu;", supplied->array.address, at);
            at += in_cache_lines(supplied->size);
        }
    }
    code_close(&supply, 0);
    if (is_apart) {
        writer->weights = (Str){weights, size};
        writer->weights_hash = weights_hash(weights, size);
        link_weights(writer);
    } else {
        write_array(&writer->source, "const char weights", (const uint8_t *)weights, size);
    }
    code_append(&writer->source, code_text(&supply));
}
