/* closures.c: function literals as seen from outside: their FunctionInfo, names and closures. */
#include "vm/base/utf8.h"
#include "vm/compiler/generator/generator.h"
#include "vm/core/runtime/definitions.h"

static unsigned flags_of(const Unit *unit, const FunctionNode *function)
{
    static const uint16_t form_flags[] = {
        [FORM_ARROW] = FUNCTION_ARROW,
        [FORM_BASE_CONSTRUCTOR] = FUNCTION_CONSTRUCTOR | FUNCTION_CLASS,
        [FORM_DERIVED_CONSTRUCTOR] = FUNCTION_CONSTRUCTOR | FUNCTION_CLASS | FUNCTION_DERIVED,
        [FORM_PROGRAM] = FUNCTION_TOP_LEVEL,
    };
    bool is_plain = function->form == FORM_NORMAL && !function->is_async && !function->is_generator;
    return form_flags[function->form] | (is_plain ? FUNCTION_CONSTRUCTOR : 0) |
           (function->facts.is_strict ? FUNCTION_STRICT : 0) |
           (function->is_generator ? FUNCTION_GENERATOR : 0) |
           (function->is_async ? FUNCTION_ASYNC : 0) |
           (function->facts.contains_eval ? FUNCTION_HAS_EVAL : 0) |
           (function->facts.has_simple_parameters ? 0 : FUNCTION_COMPLEX_PARAMETERS) |
           (function->is_declaration ? FUNCTION_DECLARATION : 0) |
           (function->is_named_expression ? FUNCTION_NAMED_EXPRESSION : 0) |
           (unit->script->kind == SCRIPT_BUILTIN ? FUNCTION_BUILTIN : 0);
}

FunctionInfo *describe_function(Unit *unit, const FunctionNode *function, ScopeInfo *outer)
{
    Vm *vm = unit->vm;
    FunctionInfo *info = function_info_new(vm, unit->script->realm, flags_of(unit, function));
    HEAP_SET(vm, info, script, unit->script);
    HEAP_SET(vm, info, outer_scope, outer);
    HEAP_SET(vm, info, name, function->name ? name_string(vm, function->name) : ATOM(vm, empty));
    info->start = info->body_start = function->start;
    info->position = function->position;
    info->end = info->body_end = function->facts.end;
    info->length = function->facts.length;
    info->form = function->form;
    return info;
}

/* `name` may be NULL. A function that kept its tree is compiled at once. */
FunctionInfo *prepare_function(Generator *g, FunctionNode *function, String *name)
{
    Scope *outer = g->scope;
    if (function->home_scope) {
        outer = function->home_scope;
        scope_allocate(g, outer);
        scope_describe(g, outer);
    }
    FunctionInfo *info = function->info = describe_function(g->unit, function, outer->info);
    if (name)
        HEAP_SET(g->vm, info, name, name);
    if (function->has_tree && can_descend(g))
        generate_function(g->unit, function, info, outer);
    return info;
}

Operand gen_closure(Generator *g, FunctionNode *function, String *name, Operand hint)
{
    Operand info = constant(g, VALUE(prepare_function(g, function, name)));
    Operand closure = result(g, g->next_temporary, hint);
    EMIT(g, NewClosure, closure, info, current_context(g));
    return closure;
}

/* Always in a fresh temporary. */
Operand gen_method(Generator *g, FunctionNode *method, String *name, Operand home)
{
    if (!method->home_scope)
        return gen_closure(g, method, name, ANYWHERE);
    Operand info = constant(g, VALUE(prepare_function(g, method, name))), closure = temporary(g);
    EMIT(g, NewContext, closure, current_context(g), constant(g, VALUE(method->home_scope->info)),
         integer(g, 1));
    EMIT(g, SetContext, closure, 0, 0, home);
    EMIT(g, NewClosure, closure, info, closure);
    return closure;
}

static void append_step(Buffer *path, Chars step)
{
    if (path->size)
        buffer_append_byte(path, '.');
    buffer_append_chars(path, step);
}

/* The last few steps of `a.b.prototype.c`, as "a.b.c". */
static void append_path(Generator *g, Buffer *path, const Node *node, int steps_left)
{
    if (node_is_property_access(node) && steps_left)
        append_path(g, path, node->object, steps_left - 1);
    const Name *name = node->kind == NODE_MEMBER           ? node->property
                       : node->kind == NODE_PRIVATE_MEMBER ? node->index->name
                       : node->kind == NODE_IDENTIFIER     ? node->name
                                                           : NULL;
    if (node->kind == NODE_INDEX && node->index->kind == NODE_STRING)
        name = parser_string_name(g->unit->parser, node->index);
    /* In what looks like a constructor, `this` stands for its name. */
    if (node_is_word(node, TOKEN_THIS)) {
        name = g->function->name;
        if (name && (uint32_t)chars_at(name->chars, 0) - 'A' >= 26)
            name = NULL;
    }
    if (name && name->word != TOKEN_PROTOTYPE)
        append_step(path, name->chars);
    else if (!name && node->kind == NODE_INDEX)
        append_step(path, chars_latin1("<computed>", 10));
}

static void infer_name(Generator *g, FunctionInfo *info, const Node *target)
{
    enum { MAX_STEPS = 8 };
    Buffer *path = &g->unit->path;
    path->size = 0;
    append_path(g, path, target, MAX_STEPS);
    HEAP_SET(g->vm, info, inferred_name, string_from_utf8(g->vm, buffer_text(path), path->size));
}

static bool is_anonymous_definition(const Node *node)
{
    return node->kind == NODE_FUNCTION ? !node->function->name
                                       : node->kind == NODE_CLASS && !node->class->name;
}

/* Turns whatever is known now into the name itself. */
static Naming settle(Generator *g, Naming naming)
{
    const Node *target = naming.target;
    if (naming.key < 0 && naming.key != ANYWHERE)
        return named(function_name_of(g, operand_constant(g, naming.key), MEMBER_VALUE));
    if (!target || target->kind != NODE_IDENTIFIER || target->flags & NODE_IS_PARENTHESIZED)
        return naming;
    return named(target->name->word == TOKEN_DEFAULT_EXPORT ? ATOM(g->vm, default)
                                                            : name_string(g->vm, target->name));
}

/* Any expression; an anonymous function or class takes the name. */
Operand gen_named(Generator *g, const Node *node, Naming naming, Operand hint)
{
    if (LIKELY(!is_anonymous_definition(node)) || !can_descend(g))
        return gen(g, node, hint);
    naming = settle(g, naming);
    if (node->kind == NODE_CLASS)
        return gen_class(g, node, naming, hint);
    Operand closure = gen_closure(g, node->function, naming.name, hint);
    if (naming.key != ANYWHERE)
        EMIT(g, SetFunctionName, closure, naming.key, integer(g, METHOD_PLAIN));
    else if (naming.target)
        infer_name(g, node->function->info, naming.target);
    return closure;
}
