/* string_html.c: Annex B's methods that wrap a string in an HTML tag. */
#include "vm/builtins/string.h"

static bool append_quoted(StringBuilder *out, Chars value)
{
    NEED_OR(string_builder_append_text(out, "=\""), false);
    for (uint32_t i = 0; i < value.length; i++) {
        uint16_t unit = chars_at(value, i);
        NEED_OR(unit == '"' ? string_builder_append_text(out, "&quot;")
                            : string_builder_append_unit(out, unit),
                false);
    }
    return string_builder_append_unit(out, '"');
}

/* The builtin's detail is the tag's name, then a space and its attribute if it has one. */
static Value wrap_in_tag(Vm *vm, const Args *args)
{
    String *string = NEED(this_string(vm, args));
    const char *opening = args->callee->builtin->detail;
    size_t name_length = strcspn(opening, " ");
    StringBuilder out;
    string_builder_init(&out, vm);
    NEED(string_builder_append_unit(&out, '<') && string_builder_append_text(&out, opening));
    if (opening[name_length])
        NEED(append_quoted(&out, string_chars(vm, NEED(to_string(vm, arg(args, 0))))));
    NEED(string_builder_append_unit(&out, '>') && string_builder_append(&out, string) &&
         string_builder_append_text(&out, "</") &&
         string_builder_append_chars(&out, chars_latin1(opening, name_length)) &&
         string_builder_append_unit(&out, '>'));
    return value_or_exception(string_builder_finish(&out));
}

#define HTML_METHOD(name, length, opening) \
    METHOD(name, wrap_in_tag, length, NONE, .detail = (opening))

const Builtin string_html_methods[] = {
    HTML_METHOD("anchor", 1, "a name"),
    HTML_METHOD("big", 0, "big"),
    HTML_METHOD("blink", 0, "blink"),
    HTML_METHOD("bold", 0, "b"),
    HTML_METHOD("fixed", 0, "tt"),
    HTML_METHOD("fontcolor", 1, "font color"),
    HTML_METHOD("fontsize", 1, "font size"),
    HTML_METHOD("italics", 0, "i"),
    HTML_METHOD("link", 1, "a href"),
    HTML_METHOD("small", 0, "small"),
    HTML_METHOD("strike", 0, "strike"),
    HTML_METHOD("sub", 0, "sub"),
    HTML_METHOD("sup", 0, "sup"),
    { 0 },
};
