/* The console's functions that set breakpoints. */
#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "vm/core/runtime/builtin.h"

/* A condition that logs the call and does not stop. */
static String *monitor_condition(Vm *vm, Function *function, const FunctionInfo *info)
{
    String *name = function_debug_name(vm, function);
    Buffer text = { 0 };
    buffer_append_text(&text, "console.log([");
    json_text(&text, NULL, "function ");
    if (name->length)
        json_string(vm, &text, NULL, name);
    else
        json_text(&text, NULL, "(anonymous function)");
    json_text(&text, NULL, " called");
    buffer_append_text(&text, "].join('')");
    if (info->form != FORM_ARROW)
        buffer_append_text(&text, " + (arguments.length ? ' with arguments: ' + "
                                  "Array.from(arguments, String).join(', ') : '')");
    buffer_append_text(&text, "), false");
    String *condition = json_text_to_string(vm, buffer_text(&text));
    buffer_free(&text);
    return condition;
}

Value debugger_run_command(CdpSession *session, const char *name, const Frame *args)
{
    Vm *vm = session->vm;
    if (!session->enabled[CDP_DEBUGGER])
        return throw_error(vm, ERROR_PLAIN, "%s() needs the debugger to be enabled", name);
    bool undoes = !strncmp(name, "un", 2);
    const char *command = undoes ? name + 2 : name;
    if (!strcmp(command, "watch"))
        return undoes ? debugger_unwatch(session, args) : debugger_watch(session, args);
    FunctionInfo *info = debugger_function_behind(arg(args, 0));
    if (!info)
        return throw_type_error(vm, "%s() takes a function that has source text", name);
    if (undoes) {
        debugger_unbreak_on_call(session, command, info);
        return VALUE_UNDEFINED;
    }
    String *condition = value_is_string(arg(args, 1)) ? AS(String, arg(args, 1)) : NULL;
    if (!strcmp(command, "monitor"))
        condition = NEED(monitor_condition(vm, AS(Function, arg(args, 0)), info));
    debugger_break_on_call(session, command, info, condition);
    return VALUE_UNDEFINED;
}
