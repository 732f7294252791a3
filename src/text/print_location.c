// Locations.
#include "ir/location.h"
#include "text/writer.h"

static void print_location(Printer *printer, const Attr *location) {
    Writer *writer = writer_of(printer);
    if (!writer->is_alone && attr_memo(writer, location)->definition)
        print_attr(printer, location);
    else if (!is_truncated(writer))
        spell_location(printer, location);
}

static void spell_range(Printer *printer, FileRange range) {
    print_text(printer, ":");
    print_unsigned(printer, range.line);
    print_text(printer, ":");
    print_unsigned(printer, range.column);
    if (range.end_line == range.line && range.end_column == range.column)
        return;
    print_text(printer, " to ");
    if (range.end_line != range.line)
        print_unsigned(printer, range.end_line);
    print_text(printer, ":");
    print_unsigned(printer, range.end_column);
}

static void spell_fused(Printer *printer, const Attr *location) {
    print_text(printer, "fused");
    if (location->items[0]) {
        print_text(printer, "<");
        print_attr(printer, location->items[0]);
        print_text(printer, ">");
    }
    print_text(printer, "[");
    for (uint32_t i = 1; i < location->count; i++) {
        print_comma(printer, i - 1);
        print_location(printer, location->items[i]);
    }
    print_text(printer, "]");
}

void spell_location(Printer *printer, const Attr *location) {
    switch (location->variant) {
    case LOCATION_FILE:
        print_attr(printer, location->items[0]);
        spell_range(printer, location_range(location));
        break;
    case LOCATION_NAME:
        print_attr(printer, location->items[0]);
        if (location->count > 1) {
            print_text(printer, "(");
            print_location(printer, location->items[1]);
            print_text(printer, ")");
        }
        break;
    case LOCATION_CALLSITE:
        print_text(printer, "callsite(");
        print_location(printer, location->items[0]);
        print_text(printer, " at ");
        print_location(printer, location->items[1]);
        print_text(printer, ")");
        break;
    case LOCATION_FUSED:
        spell_fused(printer, location);
        break;
    default:
        print_text(printer, "unknown");
    }
}

// As in MLIR, an argument spells its location out, and what that refers to is not deferred.
void print_loc(Printer *printer, Loc loc, bool is_of_op) {
    Writer *writer = writer_of(printer);
    const Attr *location = loc_attr(printer->ctx, &writer->arena, &writer->lines, loc);
    if (writer->is_scanning) {
        scan_attr(writer, location, is_of_op);
        return;
    }
    print_text(printer, " loc(");
    (is_of_op ? print_location : spell_location)(printer, location);
    print_text(printer, ")");
}
