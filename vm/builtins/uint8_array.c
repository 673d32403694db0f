/* uint8_array.c: Uint8Array's conversions to and from base 64 and hexadecimal. */
#include "vm/base/base64.h"
#include "vm/base/number_format.h"
#include "vm/builtins/typed_array.h"

typedef enum Notation { NOTATION_BASE64, NOTATION_HEX } Notation;

typedef struct Format {
    Notation notation;
    bool url_safe;
    LastChunk last_chunk;
} Format;

/* The option's value, or undefined. */
static Value read_option(Vm *vm, Value options, const char *name)
{
    if (options == VALUE_UNDEFINED)
        return options;
    if (!value_is_object(options))
        return throw_type_error(vm, "The options must be an object, not %V", options);
    return object_get(vm, AS(Object, options), key_from_text(vm, name));
}

/* Which of `choices`, a list that ends with NULL and starts with the default; -1 on failure. */
static int read_choice(Vm *vm, Value options, const char *name, const char *const *choices)
{
    Value value = TRY_OR(read_option(vm, options, name), -1);
    for (int i = 0; choices[i]; i++)
        if (value == VALUE_UNDEFINED ||
            (value_is_string(value) && string_equals_text(vm, AS(String, value), choices[i])))
            return i;
    throw_type_error(vm, "Invalid value for the option %s: %V", name, value);
    return -1;
}

static int read_is_url_safe(Vm *vm, Value options)
{
    return read_choice(vm, options, "alphabet", (const char *[]){ "base64", "base64url", NULL });
}

static bool read_format(Vm *vm, const Args *args, Format *format)
{
    static const char *const handlings[] = {
        [LAST_CHUNK_LOOSE] = "loose",
        [LAST_CHUNK_STRICT] = "strict",
        [LAST_CHUNK_STOP] = "stop-before-partial",
        NULL,
    };
    *format = (Format){ .notation = args_variant(args) };
    if (!value_is_string(arg(args, 0)))
        return raised(throw_is_not(vm, arg(args, 0), "a string"));
    if (format->notation == NOTATION_BASE64) {
        format->url_safe = ASK_OR(read_is_url_safe(vm, arg(args, 1)), false);
        format->last_chunk =
            ASK_OR(read_choice(vm, arg(args, 1), "lastChunkHandling", handlings), false);
    }
    return true;
}

static Decoded hex_decode(uint8_t *out, uint32_t room, Chars text)
{
    Decoded result = { .is_valid = text.length % 2 == 0 };
    while (result.is_valid && result.read < text.length && result.written < room) {
        int high = hex_digit_value(chars_at(text, result.read));
        int low = hex_digit_value(chars_at(text, result.read + 1));
        result.is_valid = high >= 0 && low >= 0;
        if (result.is_valid) {
            out[result.written++] = (uint8_t)(high << 4 | low);
            result.read += 2;
        }
    }
    return result;
}

/* What precedes an error is still written. */
static bool decode(Vm *vm, Value string, Format format, uint8_t *out, uint32_t room,
                   Decoded *result)
{
    Chars text = string_chars(vm, AS(String, string));
    bool is_hex = format.notation == NOTATION_HEX;
    *result = is_hex ? hex_decode(out, room, text)
                     : base64_decode(out, room, text, format.url_safe, format.last_chunk);
    return result->is_valid ||
           raised(throw_syntax_error(vm, "The string is not valid %s after position %u",
                                     is_hex ? "hexadecimal" : "base64", result->read));
}

static Value uint8_from_text(Vm *vm, const Args *args)
{
    Format format;
    NEED(read_format(vm, args, &format));
    /* More than can be written, so that decoding goes to the very end. */
    uint32_t room = AS(String, arg(args, 0))->length / 4 * 3 + 4;
    Bytes *bytes = NEED(bytes_try_new(vm, room));
    Decoded decoded;
    NEED(decode(vm, arg(args, 0), format, bytes->data, room, &decoded));
    ArrayBuffer *buffer = array_buffer_over(vm, NULL, VALUE(bytes), bytes->data, decoded.written);
    return VALUE(view_new(vm, KIND_UINT8_ARRAY, NULL, buffer, 0, decoded.written));
}

static Value uint8_set_from_text(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(receiver_of_kind(vm, args, KIND_UINT8_ARRAY));
    Format format;
    Decoded decoded;
    NEED(read_format(vm, args, &format) && view_check_bounds(vm, array) &&
         decode(vm, arg(args, 0), format, array->data, array->length, &decoded));
    Object *result = object_new(vm);
    object_add(vm, result, key_from_text(vm, "read"), value_from_int64(vm, decoded.read),
               PROPERTY_DEFAULT);
    object_add(vm, result, key_from_text(vm, "written"), value_from_int64(vm, decoded.written),
               PROPERTY_DEFAULT);
    return VALUE(result);
}

static Value uint8_to_base64(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(receiver_of_kind(vm, args, KIND_UINT8_ARRAY));
    bool url_safe = ASK(read_is_url_safe(vm, arg(args, 0)));
    bool padded = !to_boolean(TRY(read_option(vm, arg(args, 0), "omitPadding")));
    NEED(view_check_bounds(vm, array));
    String *text = NEED(string_allocate(vm, base64_length(array->length, padded), false));
    base64_encode(string_storage(text), array->data, array->length, url_safe, padded);
    return VALUE(text);
}

static Value uint8_to_hex(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(receiver_of_kind(vm, args, KIND_UINT8_ARRAY));
    NEED(view_check_bounds(vm, array));
    String *text = NEED(string_allocate(vm, (uint64_t)array->length * 2, false));
    char *out = string_storage(text);
    for (const uint8_t *byte = array->data, *end = byte + array->length; byte < end; byte++) {
        *out++ = digit_character(*byte >> 4);
        *out++ = digit_character(*byte & 15);
    }
    return VALUE(text);
}

const Builtin uint8_array_statics[] = {
    METHOD("fromBase64", uint8_from_text, 1, NONE, .variant = NOTATION_BASE64),
    METHOD("fromHex", uint8_from_text, 1, NONE, .variant = NOTATION_HEX),
    { 0 },
};

const Builtin uint8_array_methods[] = {
    METHOD("toBase64", uint8_to_base64, 0, NONE),
    METHOD("toHex", uint8_to_hex, 0, NONE),
    METHOD("setFromBase64", uint8_set_from_text, 1, ANY, .variant = NOTATION_BASE64),
    METHOD("setFromHex", uint8_set_from_text, 1, ANY, .variant = NOTATION_HEX),
    { 0 },
};
