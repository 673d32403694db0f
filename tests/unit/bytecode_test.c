/* The shape of the compiler's output, which scripts cannot see. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "vm/compiler/compile.h"
#include "vm/core/bytecode/disassemble.h"
#include "vm/core/bytecode/scope_info.h"

static int create_vm(void **state)
{
    return (*state = vm_new(&(VmOptions){ .tier = TIER_INTERPRETER })) ? 0 : -1;
}

static int destroy_vm(void **state)
{
    vm_free(*state);
    return 0;
}

static FunctionInfo *first_inner(const FunctionInfo *info)
{
    for (uint32_t i = 0; i < info->constants->cell.size; i++) {
        if (value_is_kind(info->constants->values[i], KIND_FUNCTION_INFO))
            return AS(FunctionInfo, info->constants->values[i]);
    }
    return NULL;
}

/* The function that is nested `depth` deep in the script, compiled. */
static FunctionInfo *compile_nested(Vm *vm, const char *source, int depth)
{
    FunctionInfo *info = compile_script(vm, string_from_text(vm, source), NULL)->info;
    while (depth--)
        assert_true(compile_function(vm, info = first_inner(info)));
    return info;
}

static int count_opcode(const FunctionInfo *info, Opcode opcode)
{
    const Instruction *pc = info->bytecode->instructions, *end = pc + info->bytecode->length;
    int count = 0;
    for (; pc < end; pc += instruction_length(pc))
        count += instruction_opcode(pc) == opcode;
    return count;
}

static void loop_has_no_needless_instructions(void **state)
{
    Buffer text = { 0 };
    const char *source = "function f(a) { let s = 0; for (let i = 0; i < a.n; i++) s += 2 * 3; }";
    bytecode_disassemble(*state, &text, compile_nested(*state, source, 1));
    assert_string_equal(buffer_text(&text), "    0  Move r1, 0  ; statement 1:25\n"
                                            "    3  Move r2, 0  ; statement 1:41\n"
                                            "    6  LoopHeader\n"
                                            "    7  GetNamed r3, r0, \"n\" [0]  ; statement 1:50\n"
                                            "   11  BranchLess r2, r3, 0, @25 [1]\n"
                                            "   16  Add r1, r1, 6 [2]  ; statement 1:58\n"
                                            "   20  Increment r2, r2 [3]  ; statement 1:54\n"
                                            "   23  Jump @6\n"
                                            "   25  Return undefined  ; return 1:70\n");
    buffer_free(&text);
}

static void work_is_left_out_only_where_that_is_safe(void **state)
{
    static const struct {
        const char *source;
        int depth;
        Opcode opcode;
        int count;
    } cases[] = {
        { "() => { const a = 1; return () => a; }", 2, OP_CheckInitialized, 0 },
        { "() => { const a = 1; function f() { return a; } }", 2, OP_CheckInitialized, 1 },
        { "() => { var a = 1; return () => a; }", 2, OP_GetFinalContext, 1 },
        { "() => { for (;;) var a = () => a; }", 2, OP_GetFinalContext, 0 },
        { "() => { let a = 1; return () => a++; }", 2, OP_GetFinalContext, 0 },
        { "(function () { return arguments[arguments.length - 1]; })", 1, OP_NewArguments, 0 },
        { "(function () { return f(arguments); })", 1, OP_MapArguments, 0 },
        { "(function (a) { return f(arguments); })", 1, OP_MapArguments, 1 },
        { "a => { let b = a; return b; }", 1, OP_NewContext, 0 },
        { "a => { return; f(); }", 1, OP_Call, 0 },
        { "a => { switch (a) { case 1: case 2: case 4: case 8: } }", 1, OP_Switch, 1 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const FunctionInfo *info = compile_nested(*state, cases[i].source, cases[i].depth);
        if (count_opcode(info, cases[i].opcode) != cases[i].count)
            fail_msg("%s", cases[i].source);
    }
}

static void functions_are_compiled_when_needed(void **state)
{
    assert_null(first_inner(compile_nested(*state, "function f() {}", 0))->bytecode);
    assert_null(first_inner(compile_nested(*state, "() => function () {}", 1))->bytecode);
    assert_non_null(first_inner(compile_nested(*state, "(function () {})()", 0))->bytecode);
}

static void tables_list_outer_variables_that_are_not_captured(void **state)
{
    Vm *vm = *state;
    const FunctionInfo *inner = compile_nested(vm, "(kept, other) => () => kept", 2);
    const ScopeInfo *outer = function_scope_at(inner, inner->bytecode->length - 1)->parent;
    assert_true(scope_info_find(outer, intern_text(vm, "kept"))->flags & VARIABLE_IN_CONTEXT);
    const VariableInfo *other = scope_info_find(outer, intern_text(vm, "other"));
    assert_false(other->flags & VARIABLE_IN_CONTEXT);
    assert_int_equal(other->index, 1);
}

static void lines_end_in_every_terminator(void **state)
{
    Script *script = compile_nested(*state, "a\r\nbb\rc\xe2\x80\xa8 d\n", 0)->script;
    LineColumn last = script_locate(*state, script, 9);
    assert_int_equal(last.line, 3);
    assert_int_equal(last.column, 1);
    assert_int_equal(script_position(*state, script, (LineColumn){ 0, 99 }), 1);
    assert_int_equal(script_position(*state, script, (LineColumn){ 1, 1 }), 4);
    assert_int_equal(script_position(*state, script, (LineColumn){ 9, 0 }), 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loop_has_no_needless_instructions),
        cmocka_unit_test(work_is_left_out_only_where_that_is_safe),
        cmocka_unit_test(functions_are_compiled_when_needed),
        cmocka_unit_test(tables_list_outer_variables_that_are_not_captured),
        cmocka_unit_test(lines_end_in_every_terminator),
    };
    return cmocka_run_group_tests(tests, create_vm, destroy_vm);
}
