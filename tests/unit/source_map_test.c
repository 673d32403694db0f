#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "server/source_map/address.h"
#include "server/source_map/source_map.h"

static void references_resolve_as_urls(void **state)
{
    static const struct {
        const char *base, *reference, *expected;
    } cases[] = {
        { "/app/out/a.js", "../src/a.ts", "/app/src/a.ts" },
        { "/app/out/a.js", "../../../../a.ts", "/a.ts" },
        { "/50%25/a.js", "caf%C3%A9%20x.ts", "/50%25/café x.ts" },
        { "/app/a.js", "/src/./a.ts", "/src/a.ts" },
        { "/app/a.js", "file:///my%20src/a.ts", "/my src/a.ts" },
        { "/app/a.js", "file://localhost/a.ts", "/a.ts" },
        { "/app/a.js", "webpack://shop/./src/a.ts", "webpack://shop/src/a.ts" },
        { "http://host/js/a.js?from=a/b", "../../a.ts", "http://host/a.ts" },
        { "http://host/js/a.js", "/src/a.ts", "http://host/src/a.ts" },
        { "http://host/js/a.js", "//other/a.ts", "http://other/a.ts" },
        { "http://host", "a.ts", "http://host/a.ts" },
        { "chunk.js", "../../src/a.ts", "../../src/a.ts" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *address = address_resolve(cases[i].base, cases[i].reference);
        assert_string_equal(address, cases[i].expected);
        free(address);
    }
}

static void a_source_may_recur_across_sections(void **state)
{
    static const char url[] =
        "data:application/json,{\"sections\":["
        "{\"offset\":{\"line\":0,\"column\":0},\"map\":{\"sources\":[\"a.ts\"],"
        "\"names\":[\"first\"],\"mappings\":\"AAAAA\"}},"
        "{\"offset\":{\"line\":5,\"column\":3},\"map\":{\"sources\":[\"lib.js\",\"./a.ts\"],"
        "\"sourcesContent\":[null,\"a ? b : c\"],\"ignoreList\":[0],"
        "\"names\":[\"second\"],\"mappings\":\"ACIAA,E\"}}]}";
    SourceMap map = { 0 };
    assert_null(source_map_load(&map, "/app/out.js", url));
    assert_int_equal(map.sources.count, 2);
    assert_string_equal(map.sources.items[0].content, "a ? b : c");
    assert_false(map.sources.items[0].is_ignored);
    assert_true(map.sources.items[1].is_ignored);

    const Mapping *mapping = source_map_find_generated(&map, 0, (Position){ 1, 0 });
    assert_int_equal(position_compare(mapping->generated, (Position){ 5, 3 }), 0);
    assert_string_equal(map.names.items[mapping->name], "second");
    assert_ptr_equal(source_map_find_original(&map, (Position){ 5, 4 }), mapping);
    assert_null(source_map_find_original(&map, (Position){ 5, 5 }));
    source_map_free(&map);
}

static void only_local_maps_are_read(void **state)
{
    SourceMap map = { 0 };
    assert_string_equal(source_map_load(&map, "webpack://shop/a.js", "a.js.map"),
                        "it is not a local file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_resolve_as_urls),
        cmocka_unit_test(a_source_may_recur_across_sections),
        cmocka_unit_test(only_local_maps_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
