/* url_natives.c: what url.js and search_params.js leave to C. */
#include "server/host/web/percent.h"
#include "server/host/web/url_record.h"
#include "server/host/web/web.h"

/* Absent on failure. */
static Span span_of_value(VitroVm *vm, VitroValue value)
{
    size_t size = 0;
    const char *text = vitro_to_text(vm, value, &size);
    return text ? (Span){ text, text + size } : (Span){ 0 };
}

/* Asks at once for all that encoding could need, so that a refusal can be an exception. */
static bool make_room(VitroVm *vm, Buffer *out, size_t text_size)
{
    enum { MOST_GROWTH = 3, DELIMITERS = 32 };
    if (text_size > SIZE_MAX / 8 || !buffer_try_reserve(out, MOST_GROWTH * text_size + DELIMITERS))
        vitro_throw_error(vm, VITRO_RANGE_ERROR, "The text is too long for a URL");
    return !vitro_failed(vm);
}

/* In the order that url.js reads them. */
static void write_offsets(VitroVm *vm, VitroValue array, Span href)
{
    UrlParts url = url_split(href);
    const char *places[] = {
        url.scheme.end + strlen(":"),
        url.username.end,
        url.host.start ? url.host.start : url.username.end,
        url.host.start ? url.host.end : url.username.end,
        url.port.end,
        url.path.start,
        url.path.end,
        url.query.start ? url.query.end : url.path.end,
    };
    size_t size = 0;
    int32_t *offsets = vitro_bytes(vm, array, &size);
    for (size_t i = 0; i < MIN(COUNT_OF(places), size / sizeof *offsets); i++)
        offsets[i] = (int32_t)(places[i] - href.start);
}

/* Most URLs are written as they are serialized, and then need no second string. */
static VitroValue finish_url(VitroVm *vm, const VitroCall *call, Span given, Buffer *href)
{
    write_offsets(vm, vitro_arg(call, 0), span_of_buffer(href, 0));
    bool is_same = href->size == span_size(given) && !memcmp(href->bytes, given.start, href->size);
    return is_same ? vitro_arg(call, 1) : vitro_string_utf8(vm, href->bytes, href->size);
}

static bool parse_against(VitroVm *vm, Buffer *out, Span input, Span base)
{
    Buffer href = { 0 };
    bool is_valid = make_room(vm, &href, span_size(base)) && url_parse(vm, &href, base, NULL);
    if (is_valid) {
        UrlParts parts = url_split(span_of_buffer(&href, 0));
        is_valid = url_parse(vm, out, input, &parts);
    }
    buffer_free(&href);
    return is_valid;
}

/* (offsets, input, base or undefined): the serialization, or undefined. */
static VitroValue parse_url(VitroVm *vm, const VitroCall *call)
{
    Span input = span_of_value(vm, vitro_arg(call, 1)), base = { 0 };
    if (vitro_arg(call, 2) != VITRO_UNDEFINED)
        base = span_of_value(vm, call->arguments[2]);
    Buffer href = { 0 };
    bool is_valid =
        input.start && make_room(vm, &href, span_size(input) + span_size(base)) &&
        (base.start ? parse_against(vm, &href, input, base) : url_parse(vm, &href, input, NULL));
    VitroValue result = is_valid ? finish_url(vm, call, input, &href) : VITRO_UNDEFINED;
    buffer_free(&href);
    return result;
}

/* (offsets, href, value, setter): the new serialization. */
static VitroValue set_url_part(VitroVm *vm, const VitroCall *call)
{
    Span old = span_of_value(vm, vitro_arg(call, 1)), value = span_of_value(vm, vitro_arg(call, 2));
    UrlSetter setter = (UrlSetter)vitro_to_int64(vm, vitro_arg(call, 3));
    Buffer href = { 0 };
    VitroValue result = VITRO_EXCEPTION;
    if (old.start && make_room(vm, &href, span_size(old) + span_size(value))) {
        url_set(vm, &href, url_split(old), setter, value);
        result = finish_url(vm, call, old, &href);
    }
    buffer_free(&href);
    return result;
}

static VitroValue decode_piece(VitroVm *vm, Buffer *scratch, Span text)
{
    scratch->size = 0;
    percent_decode(scratch, text, true);
    return vitro_string_utf8(vm, scratch->bytes, scratch->size);
}

/* (query): its [name, value] pairs. */
static VitroValue decode_form(VitroVm *vm, const VitroCall *call)
{
    Span rest = span_of_value(vm, vitro_arg(call, 0));
    VitroValue entries = vitro_array(vm, 0, NULL);
    Buffer scratch = { 0 };
    for (size_t count = 0; !span_is_empty(rest);) {
        Span name = { rest.start, span_find(rest, '&') };
        rest.start = name.end + (name.end != rest.end);
        if (span_is_empty(name))
            continue;
        Span value = span_cut_at(&name, '=');
        VitroValue pair[] = { decode_piece(vm, &scratch, name), decode_piece(vm, &scratch, value) };
        vitro_set_index(vm, entries, count++, vitro_array(vm, COUNT_OF(pair), pair));
    }
    buffer_free(&scratch);
    return entries;
}

/* (name, value, follows another?): as they stand in a query. */
static VitroValue encode_entry(VitroVm *vm, const VitroCall *call)
{
    Span name = span_of_value(vm, vitro_arg(call, 0)),
         value = span_of_value(vm, vitro_arg(call, 1));
    Buffer entry = { 0 };
    if (make_room(vm, &entry, span_size(name) + span_size(value))) {
        buffer_append_text(&entry, vitro_to_bool(vitro_arg(call, 2)) ? "&" : "");
        percent_encode(&entry, name, PERCENT_FORM);
        buffer_append_byte(&entry, '=');
        percent_encode(&entry, value, PERCENT_FORM);
    }
    VitroValue result = vitro_string_utf8(vm, entry.bytes, entry.size);
    buffer_free(&entry);
    return result;
}

/* The offsets are scratch space, so writing them counts as no change. */
const VitroMethod url_natives[] = {
    { "parseUrl", parse_url, 3, VITRO_PURE, 0 },
    { "setUrlPart", set_url_part, 4, VITRO_PURE, 0 },
    { "decodeForm", decode_form, 1, VITRO_PURE, 0 },
    { "encodeEntry", encode_entry, 3, VITRO_PURE, 0 },
    { 0 },
};
