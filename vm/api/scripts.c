/* scripts.c: source text and classic scripts. */
#include "vm/api/api.h"
#include "vm/base/url.h"
#include "vm/base/utf8.h"
#include "vm/compiler/compile.h"

static bool starts_with(const char *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static VitroValue refuse_encoding(VitroVm *vm, const char *bytes, size_t size, size_t bad,
                                  const char *url)
{
    size_t line = 1;
    for (size_t i = 0; i < bad; i++)
        line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
    bool is_utf16 = starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff");
    Buffer name = { 0 };
    url_append_readable(&name, url ? url : "");
    vitro_throw_error(
        vm, VITRO_SYNTAX_ERROR, "%s:%zu: byte 0x%02X is not UTF-8%s. Save the text as UTF-8",
        buffer_text(&name), line, (uint8_t)bytes[bad], is_utf16 ? ", but the start of UTF-16" : "");
    buffer_free(&name);
    return VITRO_EXCEPTION;
}

VitroValue vitro_source(VitroVm *vm, const char *bytes, size_t size, const char *url)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t valid = size ? utf8_valid_prefix(bytes, size) : 0;
    if (valid < size)
        return refuse_encoding(vm, bytes, size, valid, url);
    if (starts_with(bytes, size, byte_order_mark))
        return vitro_string_utf8(vm, bytes + strlen(byte_order_mark),
                                 size - strlen(byte_order_mark));
    return vitro_string_utf8(vm, bytes, size);
}

static VitroValue compile_with(Vm *vm, Function *compile(Vm *, String *, String *),
                               VitroValue source, const char *url)
{
    String *text = API_NEED(api_cell_of_kind(vm, source, KIND_STRING, "a string"));
    return cell_to_api(compile(vm, text, API_NEED(string_from_text(vm, url ? url : ""))));
}

VitroValue vitro_compile(VitroVm *api_vm, VitroValue source, const char *url)
{
    ENTER(api_vm);
    return compile_with(vm, compile_script, source, url);
}

static bool failed_at_end_of_input(Vm *vm)
{
    if (vm->unwinding != UNWIND_EXCEPTION || !value_is_kind(vm->exception, KIND_ERROR))
        return false;
    ErrorObject *error = AS(ErrorObject, vm->exception);
    Value message = object_peek(vm, &error->object, KEY(vm, message));
    return error->script && value_is_string(message) &&
           (error->start >= error->script->source->length ||
            string_equals_text(vm, AS(String, message), "Unexpected end of input") ||
            string_equals_text(vm, AS(String, message), "Unterminated template literal"));
}

VitroValue vitro_compile_entry(VitroVm *api_vm, VitroValue source, const char *url,
                               bool *is_unfinished)
{
    USE_VM(api_vm);
    bool may_run = api_enter(vm);
    VitroValue script =
        may_run ? compile_with(vm, compile_repl_script, source, url) : VITRO_EXCEPTION;
    if (is_unfinished)
        *is_unfinished = may_run && failed_at_end_of_input(vm);
    return script;
}

VitroValue vitro_run(VitroVm *api_vm, VitroValue script)
{
    ENTER(api_vm);
    Function *body = API_NEED(api_cell_of_kind(vm, script, KIND_FUNCTION, "a script"));
    return vitro_call(api_vm, script, cell_to_api(body->info->realm->global), 0, NULL);
}

VitroValue vitro_eval(VitroVm *vm, const char *source, const char *url)
{
    return vitro_run(vm, vitro_compile(vm, vitro_source(vm, source, strlen(source), url), url));
}

VitroValue vitro_run_builtin(VitroVm *api_vm, const char *body, VitroValue host)
{
    ENTER(api_vm);
    Buffer method = { 0 };
    buffer_printf(&method, "builtin(host) {%s\n}", body);
    FunctionInfo *info = compile_builtin(vm, buffer_text(&method), ATOM(vm, empty), 1);
    buffer_free(&method);
    API_NEED(info)->script->is_from_host = true;
    return vitro_call(api_vm, cell_to_api(function_new(vm, info, NULL)), VITRO_UNDEFINED, 1, &host);
}
