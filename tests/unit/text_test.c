// Reading and printing types and attributes, errors, files as users have them, and limits.
#include "ir/dense.h"
#include "text_fixture.h"

// The attribute as it prints, or the message that refuses it.
static const char *respell(Context *ctx, const char *attr) {
    const char *input = arena_printf(&ctx->arena, "module attributes {a.a = [%s, 0]} {}", attr);
    const char *output = reprint_with(ctx, str_of(input), (PrintOptions){.local_scope = true});
    const char *start = strstr(output, "a.a = [");
    if (!start)
        return strchr(output, ' ') + 1;
    start += strlen("a.a = [");
    return arena_printf(&ctx->arena, "%.*s", (int)(strstr(start, ", 0]} {") - start), start);
}

static void canonical_spellings_print_as_they_are(void **state) {
    static const char *const spellings[] = {
        "unit",
        "true",
        "-1 : si1",
        "255 : ui8",
        "-9223372036854775808",
        "4 : index",
        "-170141183460469231731687303715884105728 : i128",
        "100000000000000000000000000000000000000000000000000000000001 : i400",
        "1.000000e-01 : f32",
        "9.99999974E-6 : f32",
        "3.14159265358979",
        "0.00123456772 : f32",
        "0x4CEB79A3 : f32",
        "0x7FF0000000000000 : f64",
        "-0.000000e+00",
        "1.000980e-01 : bf16",
        "0.100000000000000005551 : f80",
        "0x3FFF0000000000000000000000000001 : f128",
        "\"a\\22b\\\\c\\0A\" : i32",
        "@a::@\"b c\"",
        "{a, \"b c\" = [[]]}",
        "array<i32>",
        "array<i1: true>",
        "array<ui8: 255>",
        "array<f16: 1.000000e+00, 0x7C00>",
        "dense<> : tensor<0x3xf32>",
        "dense<[[1, -2]]> : vector<1x2xi4>",
        "dense<[(1,2), (3,4)]> : tensor<2xcomplex<i8>>",
        "dense<[\"a>\", \"]\"]> : tensor<2x!a.b>",
        "sparse<> : tensor<2xf32>",
        "sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>",
        "dense_resource<missing> : tensor<2xi8>",
        "strided<[?, -1], offset: ?>",
        "affine_map<(d0)[s0] -> (d0 - (d0 mod 2 + s0), -d0, d0 ceildiv s0 - d0 * 3)>",
        "affine_map<() -> ((-9223372036854775807 - 1))>",
        "affine_set<(d0) : (d0 - 1 >= 0, d0 mod 2 == 0)>",
        "distinct[0]<>",
        "loc(callsite(\"f\"(\"a\":1:2 to :5) at fused<1 : i8>[\"b\", \"c\":1:2 to 3:4]))",
        "#foo.bar<\"a>\", [x -> y]> : i8",
        "#foo<a b>",
        "#arith.fastmath<nnan,ninf>",
        "#index<cmp_predicate eq>",
        "none",
        "si0",
        "tf32",
        "complex<f8E5M2>",
        "tuple<>",
        "vector<[1]x2xindex>",
        "tensor<0x?xf32, \"e\">",
        "tensor<*x!a.b<c>>",
        "memref<2xf32, strided<[2]>, 1 : i32>",
        "memref<*xf32, 3>",
        "() -> (() -> i1)",
    };
    for (size_t i = 0; i < LENGTH_OF(spellings); i++)
        assert_string_equal(respell(*state, spellings[i]), spellings[i]);
}

static void other_spellings_become_canonical(void **state) {
    static const char *const pairs[][2] = {
        {"0xFF : i8", "-1 : i8"},
        {"1 : i1", "true"},
        {"1. : f32", "1.000000e+00 : f32"},
        {"65520.0 : f16", "0x7C00 : f16"},
        {"1.0e-400", "0.000000e+00"},
        {"\"\\t\\c3\\a9\"", "\"\\09\\C3\\A9\""},
        {"{b = unit, \"a\"}", "{a, b}"},
        {"dense<[1, // > \n 1]> : tensor<2xi8>", "dense<1> : tensor<2xi8>"},
        {"dense<\"0x0000803f00000040\"> : tensor<2xf32>",
         "dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>"},
        {"dense<\"0x05\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"},
        {"dense<\"0xFF\"> : tensor<20xi1>", "dense<true> : tensor<20xi1>"},
        {"affine_map<(i, j)[n] -> (n + i, 2 - j, (i * 4 + j) mod 2, i - (i floordiv 4) * 4)>",
         "affine_map<(d0, d1)[s0] -> (d0 + s0, -d1 + 2, d1 mod 2, d0 mod 4)>"},
        {"affine_set<(i) : (i <= 3)>", "affine_set<(d0) : (-d0 + 3 >= 0)>"},
        {"loc(fused[fused[\"a\", \"b\"], unknown, \"a\"])", "loc(fused[\"a\", \"b\"])"},
        {"#foo<bar<1>>", "#foo.bar<1>"},
        {"#arith.overflow<nuw,nsw>", "#arith.overflow<nsw, nuw>"},
        {"tensor<1 x ? x f32>", "tensor<1x?xf32>"},
        {"memref<1xf32, affine_map<(i) -> (i)>, 0>", "memref<1xf32>"},
    };
    for (size_t i = 0; i < LENGTH_OF(pairs); i++)
        assert_string_equal(respell(*state, pairs[i][0]), pairs[i][1]);
}

static void bad_attributes_are_refused_with_their_cause(void **state) {
    static const char *const pairs[][2] = {
        {"256 : i8", "256 is no value of type i8: it is out of range"},
        {"128 : si8", "out of range"},
        {"-1 : ui8", "out of range"},
        {"1 : f32", "write it with a point"},
        {"1.5 : i32", "1.5 is no value of type i32"},
        {"1 : i20000", "a constant of 20000 bits is over the limit of 16384"},
        {"\"\\q\"", "unknown escape"},
        {"\"a\nb\"", "no closing '\"' on its line"},
        {"{a, a}", "the attribute \"a\" is given twice"},
        {"array<i7: 1>", "an array cannot hold i7"},
        {"dense<[1, 2, 3]> : tensor<2xi8>",
         "dim 0 of tensor<2xi8> needs a list of 2, but this one is longer"},
        {"dense<[1]> : tensor<99999999999xi8>", "too few elements"},
        {"dense<1> : tensor<?xi8>", "needs a type with a static shape"},
        {"dense<\"0x010203\"> : tensor<2xi8>", "3 bytes are neither one element"},
        {"dense<\"0x0G\"> : tensor<2xi8>", "expected a hex digit"},
        {"sparse<[[2]], [1]> : tensor<2xi8>", "the index 2 is outside dim 0"},
        {"affine_map<(i, j) -> (i * j)>", "a product of dims is not affine"},
        {"affine_map<(i) -> (j)>", "declared dim or symbol, found 'j'"},
        {"distinct[1]<1>, distinct[1]<2>", "distinct[1] already stands for 1 : i64"},
        {"#nowhere", "the alias '#nowhere' is not defined"},
        {"#foo.bar<(]>", "this ']' does not match the '('"},
        {"#arith.foo", "the arith dialect has no attribute '#arith.foo'"},
        {"#arith.overflow<wrap>", "expected one of none, nsw, nuw, found 'wrap'"},
        {"vector<?xf32>", "must be positive constants"},
        {"tensor<1xtensor<f32>>", "a tensor cannot have elements of type tensor<f32>"},
        {"tensor<9223372036854775808xf32>", "does not fit in 63 bits"},
        {"tensor<1xf32, strided<[1]>>", "cannot read strided<[1]> as a tensor's encoding"},
        {"tensor<1xf32, array<i8: 1>>", "cannot read array<i8: 1> as a tensor's encoding"},
        {"memref<1xf32, strided<[]>>", "this layout is for rank 0, but the memref has rank 1"},
    };
    for (size_t i = 0; i < LENGTH_OF(pairs); i++)
        assert_contains(respell(*state, pairs[i][0]), pairs[i][1]);
}

static void bad_programs_are_refused_at_the_fault(void **state) {
    static const char *const pairs[][2] = {
        {"\"a.b\"(%x) : (i1) -> ()", "1:7: '%x' is not defined"},
        {"%x = ub.poison : i1\n%x = ub.poison : i1", "2:1: '%x' is already defined"},
        {"%x = ub.poison : i1\n\"a.b\"(%x#1) : (i1) -> ()",
         "2:7: '%x' names 1 value, so it has no #1"},
        {"\"a.b\"(%x) : (i2) -> ()\n%x = ub.poison : i1", "1:7: '%x' is used as i2, but it is i1"},
        {"%x:2 = ub.poison : i1", "1:8: 'ub.poison' op has 1 result, but 2 are named"},
        {"func.func @f() {\n cf.br ^b }", "2:8: the block '^b' is not in this region"},
        {"func.func @f() {\n", "1:17: expected an op or '}', found the end of the input"},
        {"func.func @f() { %x = ub.poison : i1 }",
         "1:23: 'ub.poison' op ends a block of 'func.func'"},
        {"func.func @f() { return return }", "1:18: 'func.return' op must be the last op"},
        {"func.return", "1:1: 'func.return' op must stand directly in one of: func.func"},
        {"func.func @f() { %x = arith.addi %x, %x : i1 return }", "does not dominate"},
        {"%x = ub.poison : i1 func.func @f() -> i1 { return %x : i1 }",
         "outside 'func.func', which is isolated"},
        {"module @a {}\nmodule @a {}", "2:1: 'builtin.module' op redefines the symbol \"a\""},
        {"\"arith.constant\"() : () -> i1", "requires the attribute 'value'"},
        {"%x = ub.poison : i1 \"arith.addi\"(%x) : (i1) -> i1", "needs 2 operands, but has 1"},
        {"%x = ub.poison : i1 \"arith.addi\"(%x, %x) : (i1, i1) -> i2", "to match"},
        {"%x = ub.poison : i1 tensor.rank %x : i1",
         "operand #0 ('tensor') must be tensor, but is i1"},
        {"\"memref.alloc\"() <{operandSegmentSizes = array<i32: 1, 0>}> : () -> memref<f32>",
         "to split 0 operands into 2 groups"},
        {"module {} loc(#a)", "1:15: the location alias '#a' is never defined"},
        {"arith.adddf", "the nearest is 'arith.addf'"},
        {"tensor.pack", "older MLIR; it is now 'linalg.pack': convert the file with sed"},
        {"linalg.elemwise_unary", "'mlir-opt --linalg-generalize-named-ops'"},
        {"%x = tosa.const",
         "1:6: 'tosa.const' is in the custom syntax of a dialect that pleat does not know; convert "
         "the file with 'mlir-opt --mlir-print-op-generic'"},
        {"\033[1mmodule {}",
         "1:1: expected an op, found the byte 0x1B, which starts a terminal's colour"},
        {"ML\xEFR\r", "MLIR bytecode, not text; convert it with 'mlir-opt"},
        {"\xFF\xFEm", "'iconv -f UTF-16 -t UTF-8'"},
    };
    for (size_t i = 0; i < LENGTH_OF(pairs); i++)
        assert_contains(reprint(*state, pairs[i][0]), pairs[i][1]);
    assert_contains(reprint_with(*state, STR("m\0o\0"), (PrintOptions){0}), "iconv -f UTF-16LE");
}

static const char sample[] =
    "#map = affine_map<(d0) -> (d0 + 1)> // A comment.\n"
    "func.func @f(%x: memref<4xf32, #map> loc(\"x\")) -> f32 attributes {a = #foo.b<1,\n 2>} {\n"
    "  %c = arith.constant dense<[1.5e3, 0x7FC00000]> : tensor<2xf32> loc(#end)\n"
    "  %r:2 = \"a.b\"(%x) ({}) {r = dense_resource<r> : tensor<1xi8>, s = \"\\0A\"}\n"
    "      : (memref<4xf32, #map>) -> (f32, !a.b)\n"
    "  cf.br ^next(%r#0 : f32)\n"
    "^next(%y: f32):\n"
    "  return %y : f32\n"
    "}\n"
    "#end = loc(\"f\":1:2)\n"
    "{-# dialect_resources: {builtin: {r: \"0x0100000005\"}} #-}\n";

static void marks_and_line_endings_change_nothing(void **state) {
    Context *ctx = *state;
    PrintOptions options = {.debug_info = true};
    const char *clean = reprint_with(ctx, str_of(sample), options);
    assert_contains(clean, "loc(\"in\":2:1)");
    Text windows = {.ctx = ctx};
    append(&windows, "\xEF\xBB\xBF", 1);
    for (const char *at = sample; at[1]; at++) {
        append(&windows, "\r", *at == '\n');
        append_bytes(&windows, at, 1);
    }
    assert_string_equal(reprint_with(ctx, str_of(windows.bytes.items), options), clean);
    assert_string_equal(reprint(ctx, ""), "module {\n}\n\n");
}

// Under AddressSanitizer, this also shows that nothing reads past the end.
static void a_truncated_file_is_read_or_refused_with_a_place(void **state) {
    for (size_t length = 0; length < sizeof sample; length++) {
        const char *output = reprint_with(*state, (Str){sample, length}, (PrintOptions){0});
        assert_true((output[0] >= '1' && output[0] <= '9') || strstr(output, "module {"));
    }
}

static const char *nested(Context *ctx, const char *const parts[5], size_t depth) {
    Text text = {.ctx = ctx};
    for (int i = 0; i < 5; i++)
        append(&text, parts[i], i % 2 ? depth : 1);
    return reprint(ctx, text.bytes.items);
}

static void nesting_stops_at_its_limit(void **state) {
    static const char *const kinds[][5] = {
        {"", "module {", "", "}", ""},
        {"", "\"a.b\"() ({", "", "}) : () -> ()", ""},
        {"\"a.b\"() {a = ", "[", "", "]", "} : () -> ()"},
        {"\"a.b\"() {a = ", "{a = ", "1", "}", "} : () -> ()"},
        {"\"a.b\"() {a = ", "tuple<", "", ">", "} : () -> ()"},
        {"\"a.b\"() {a = ", "(", "", ") -> ()", "} : () -> ()"},
        {"\"a.b\"() {a = affine_map<(i) -> (", "-", "i", "", ")>} : () -> ()"},
        {"\"a.b\"() {a = affine_map<(i) -> (i", " floordiv 2", "", "", ")>} : () -> ()"},
        {"module {} loc(", "\"a\"(", "unknown", ")", ")"},
    };
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        assert_contains(nested(*state, kinds[i], MAX_NESTING - 2), "module {");
        assert_contains(nested(*state, kinds[i], 100000), "nested more than 1000 levels");
    }
    static const char *const ranks[5] = {"func.func private @f(tensor<", "1x", "f32>)", "", ""};
    assert_contains(nested(*state, ranks, MAX_RANK), "module {");
    assert_contains(nested(*state, ranks, MAX_RANK + 1), "more than 64 dims");
}

// Each alias is a list of so many copies of the one before.
static const char *chain_of_aliases(Context *ctx, const char *open, const char *close, int length,
                                    size_t copies) {
    Text text = {.ctx = ctx};
    append(&text, "#a0 = 1\n", 1);
    for (int i = 1; i <= length; i++) {
        append(&text, arena_printf(&ctx->arena, "#a%d = %s", i, open), 1);
        append(&text, arena_printf(&ctx->arena, "#a%d, ", i - 1), copies);
        append(&text, arena_printf(&ctx->arena, "0%s\n", close), 1);
    }
    return reprint(ctx, text.bytes.items);
}

static void aliases_cannot_get_around_the_limits(void **state) {
    assert_contains(chain_of_aliases(*state, "[", "]", 10, 2), "module {");
    assert_contains(chain_of_aliases(*state, "[", "]", 60, 2), "stand for more than 256 MiB");
    assert_contains(chain_of_aliases(*state, "[", "]", MAX_NESTING + 1, 1), "nested more than");
    assert_contains(chain_of_aliases(*state, "#a.b<", ">", MAX_NESTING + 1, 1), "nested more than");
}

static void a_long_attribute_is_truncated_in_a_message(void **state) {
    Text text = {.ctx = *state};
    append(&text, "module {} loc(#a) #a = [", 1);
    append(&text, "1, ", 100000);
    append(&text, "1]", 1);
    const char *message = reprint(*state, text.bytes.items);
    assert_in_range(strlen(message), 100, 300);
    assert_contains(message, "...");
}

static void a_large_constant_stays_a_slice_of_its_text(void **state) {
    Context *ctx = *state;
    Text text = {.ctx = ctx};
    append(&text, "dense<\"0x", 1);
    append(&text, "00AB7F", 4000);
    append(&text, "\"> : tensor<12000xui8>", 1);
    const Attr *attr = read_attr(ctx, str_of(text.bytes.items));
    assert_ptr_equal(attr->blob->data, text.bytes.items + strlen("dense<\"0x"));
    uint8_t bytes[1000];
    dense_read(attr, 10999, sizeof bytes, bytes);
    for (size_t i = 0; i < sizeof bytes; i++)
        assert_int_equal(bytes[i], (uint8_t) "\xAB\x7F"[i % 3]);
    assert_string_equal(respell(ctx, text.bytes.items), text.bytes.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(canonical_spellings_print_as_they_are),
        TEST(other_spellings_become_canonical),
        TEST(bad_attributes_are_refused_with_their_cause),
        TEST(bad_programs_are_refused_at_the_fault),
        TEST(marks_and_line_endings_change_nothing),
        TEST(a_truncated_file_is_read_or_refused_with_a_place),
        TEST(nesting_stops_at_its_limit),
        TEST(aliases_cannot_get_around_the_limits),
        TEST(a_long_attribute_is_truncated_in_a_message),
        TEST(a_large_constant_stays_a_slice_of_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
