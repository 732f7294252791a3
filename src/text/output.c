// The output buffer, and the plainest things that go into it.
#include "support/scan.h"
#include "text/decimal.h"
#include "text/writer.h"

void flush_output(Writer *writer) {
    size_t size = (size_t)(writer->printer.at - writer->buffer);
    if (size && !writer->is_scanning)
        writer->sink.write(writer->sink.data, writer->buffer, size);
    writer->printer.at = writer->buffer;
    writer->flushes++;
}

void print_overflowing(Printer *printer, Str text) {
    Writer *writer = writer_of(printer);
    flush_output(writer);
    if (text.length < (size_t)(printer->end - printer->at))
        print_str(printer, text);
    else if (!writer->is_scanning)
        writer->sink.write(writer->sink.data, text.bytes, text.length);
}

void print_unsigned(Printer *printer, uint64_t value) {
    printer->at = decimal_of_integer(value, make_room(printer, INTEGER_SIZE));
}

void print_integer(Printer *printer, int64_t value) {
    if (value < 0)
        print_text(printer, "-");
    print_unsigned(printer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static inline char hex_digit(uint8_t value) {
    return (char)(value + (value < 10 ? '0' : 'A' - 10));
}

ALWAYS_INLINE void encode(const uint8_t *restrict bytes, size_t size, char *restrict digits) {
    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = hex_digit(bytes[i] >> 4);
        digits[2 * i + 1] = hex_digit(bytes[i] & 0xF);
    }
}

void print_hex_bytes(Printer *printer, const void *bytes, size_t size) {
    // Compilers turn a loop of this fixed length into vector code.
    const size_t run = ROOM_LIMIT / 2;
    const uint8_t *next = bytes;
    for (; size >= run; size -= run, next += run) {
        encode(next, run, make_room(printer, 2 * run));
        printer->at += 2 * run;
    }
    encode(next, size, make_room(printer, 2 * size));
    printer->at += 2 * size;
}

void print_blob(Printer *printer, const Blob *blob) {
    if (blob->is_hex)
        print_str(printer, (Str){blob->data, 2 * blob->size});
    else
        print_hex_bytes(printer, blob->data, blob->size);
}

void print_string(Printer *printer, Str text) {
    print_text(printer, "\"");
    size_t printed = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            continue;
        print_str(printer, (Str){text.bytes + printed, i - printed});
        print_text(printer, "\\");
        if (byte == '\\')
            print_text(printer, "\\");
        else
            print_hex_bytes(printer, &byte, 1);
        printed = i + 1;
    }
    print_str(printer, (Str){text.bytes + printed, text.length - printed});
    print_text(printer, "\"");
}

void print_key(Printer *printer, Str key) {
    bool is_keyword = key.length && key.bytes[0] > '9';
    for (size_t i = 0; i < key.length; i++)
        is_keyword &= is_keyword_byte(key.bytes[i]);
    if (is_keyword)
        print_str(printer, key);
    else
        print_string(printer, key);
}

void print_symbol_name(Printer *printer, const Attr *name) {
    print_text(printer, "@");
    print_key(printer, attr_text(name));
}

void print_newline(Printer *printer) {
    enum { STEP = 16 };
    print_text(printer, "\n");
    for (uint32_t left = 2 * writer_of(printer)->indent; left;) {
        uint32_t count = left < STEP ? left : STEP;
        memset(make_room(printer, STEP), ' ', STEP);
        printer->at += count;
        left -= count;
    }
}

void print_indent(Printer *printer, int levels) {
    writer_of(printer)->indent += (uint32_t)levels;
}
