/* The console's functions that set breakpoints. */
#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"

/* A condition that logs the call and does not stop. */
static String *monitor_condition(Vm *vm, Value function, const FunctionInfo *info)
{
    String *name = inspect_function_name(vm, function);
    Buffer text = { 0 };
    buffer_append_text(&text, "console.log([");
    json_text(&text, NULL, "function ");
    if (inspect_chars(vm, name).length)
        json_string(vm, &text, NULL, name);
    else
        json_text(&text, NULL, "(anonymous function)");
    json_text(&text, NULL, " called");
    buffer_append_text(&text, "].join('')");
    if (!inspect_function(info).is_arrow)
        buffer_append_text(&text, " + (arguments.length ? ' with arguments: ' + "
                                  "Array.from(arguments, String).join(', ') : '')");
    buffer_append_text(&text, "), false");
    String *condition = json_text_to_string(vm, buffer_text(&text));
    buffer_free(&text);
    return condition;
}

Value debugger_run_command(CdpSession *session, const CommandCall *call)
{
    const char *name = call->command->name;
    Vm *vm = session->vm;
    if (!session->enabled[CDP_DEBUGGER])
        return inspect_throw(vm, "This function needs the debugger to be enabled");
    bool undoes = !strncmp(name, "un", 2);
    const char *command = undoes ? name + 2 : name;
    if (!strcmp(command, "watch"))
        return undoes ? debugger_unwatch(session, call) : debugger_watch(session, call);
    FunctionInfo *info = inspect_function_behind(command_argument(call, 0));
    if (!info)
        return inspect_throw_type_error(vm, "The argument must be a function that has source text");
    if (undoes) {
        debugger_unbreak_on_call(session, command, info);
        return VALUE_UNDEFINED;
    }
    String *condition = inspect_string(command_argument(call, 1));
    if (!strcmp(command, "monitor"))
        condition = NEED(monitor_condition(vm, command_argument(call, 0), info));
    debugger_break_on_call(session, command, info, condition);
    return VALUE_UNDEFINED;
}
