/* Parses the input's first line as a URL against its second, and gives its third to each setter.
 * Whatever results must be printable ASCII that splits into its parts and parses as itself. */
#include "server/host/web/url_parts.h"
#include "tests/fuzz/fuzz.h"

/* Only a failure to load ICU would touch it. */
static VitroVm *vm;

static void free_vm(void)
{
    vitro_free(vm);
}

static bool is_same(Buffer *a, Buffer *b)
{
    return strcmp(buffer_text(a), buffer_text(b)) == 0;
}

static void check_serialization(Buffer *href, bool must_reparse)
{
    for (size_t i = 0; i < href->size; i++)
        REQUIRE(href->bytes[i] >= ' ' && href->bytes[i] <= '~');
    Buffer joined = { 0 }, again = { 0 };
    UrlParts parts = url_split(span_of_buffer(href, 0));
    append_url(&joined, &parts);
    REQUIRE(is_same(href, &joined));
    REQUIRE(url_parse(vm, &again, span_of_buffer(href, 0), NULL));
    REQUIRE(!must_reparse || is_same(href, &again));
    buffer_free(&joined);
    buffer_free(&again);
}

/* The standard lets a new scheme of "file" keep what its parser would change, such as localhost. */
static void check_setters(Buffer *href, Span value)
{
    for (UrlSetter setter = 0; setter < URL_SETTER_COUNT; setter++) {
        Buffer changed = { 0 };
        url_set(vm, &changed, url_split(span_of_buffer(href, 0)), setter, value);
        check_serialization(&changed, setter != URL_SET_PROTOCOL);
        buffer_free(&changed);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!vm) {
        vm = vitro_new(NULL);
        REQUIRE(atexit(free_vm) == 0);
    }
    Span input = { (const char *)data, (const char *)data + size };
    Span base_text = span_cut_at(&input, '\n'), value = span_cut_at(&base_text, '\n');
    Buffer base = { 0 }, href = { 0 };
    bool has_base = base_text.start && url_parse(vm, &base, base_text, NULL);
    UrlParts base_parts = has_base ? url_split(span_of_buffer(&base, 0)) : (UrlParts){ 0 };
    if (url_parse(vm, &href, input, has_base ? &base_parts : NULL)) {
        check_serialization(&href, true);
        check_setters(&href, value.start ? value : input);
    }
    REQUIRE(!vitro_failed(vm));
    buffer_free(&base);
    buffer_free(&href);
    return 0;
}
