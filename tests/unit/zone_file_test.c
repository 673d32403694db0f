/* The reader of the system's time zone database, against the C library's. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "server/host/intl/icu/zone_file.h"
#include "tests/unit/support.h"

static const int64_t YEAR = 31556952;

static void use_zone(const char *name)
{
    setenv("TZ", name, true);
    tzset();
}

static void assert_agree(const ZoneFile *zone, int64_t from, int64_t to, int64_t step)
{
    for (int64_t time = from; time < to; time += step)
        assert_int_equal(zone_file_offset(zone, time), local_zone_offset(time));
}

static void offsets_are_those_of_the_c_library(void **state)
{
    /* Between them: both hemispheres, a negative saving, half hours, and changes at odd hours. */
    static const char *const names[] = {
        "Europe/Dublin",       "America/Nuuk", "America/Santiago", "Asia/Jerusalem",
        "Australia/Lord_Howe", "Africa/Cairo", "Asia/Kolkata",     "UTC",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ZoneFile *zone = zone_file_open(names[i]);
        assert_non_null(zone);
        use_zone(names[i]);
        assert_agree(zone, -150 * YEAR, 150 * YEAR, YEAR / 11);
        assert_agree(zone, 90 * YEAR, 91 * YEAR, 1800);
        free(zone);
    }
}

static ZoneFile *open_bytes(const void *bytes, size_t size)
{
    char folder[] = "/tmp/vitro-zones-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/Zone", mkdtemp(folder));
    FILE *file = fopen(path, "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
    setenv("TZDIR", folder, true);
    ZoneFile *zone = zone_file_open("Zone");
    unsetenv("TZDIR");
    unlink(path);
    rmdir(folder);
    return zone;
}

/* A file with one type and no transitions, so that its rule always holds. Returns its size. */
static size_t write_zone(char bytes[static 256], const char *rule)
{
    enum { BLOCK_SIZE = 44 + 6, TYPE_COUNT_END = 40 };
    char block[BLOCK_SIZE] = "TZif2";
    block[TYPE_COUNT_END - 1] = 1;
    memcpy(mempcpy(bytes, block, sizeof block), block, sizeof block);
    return 2 * sizeof block + (size_t)sprintf(bytes + 2 * sizeof block, "\n%s\n", rule);
}

static void each_form_of_rule_is_read(void **state)
{
    static const char *const rules[] = { "AAA3BBB,J60/1:30,J300", "<+01>-1<+0230>-2:30,59,300/-2",
                                         "AAA-9BBB,M12.5.6,M2.1.0/26" };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        char bytes[256];
        ZoneFile *zone = open_bytes(bytes, write_zone(bytes, rules[i]));
        assert_non_null(zone);
        use_zone(rules[i]);
        assert_agree(zone, 53 * YEAR, 55 * YEAR, 1800);
        free(zone);
    }
}

static void damaged_files_and_other_paths_are_refused(void **state)
{
    char bytes[256];
    size_t size = write_zone(bytes, "AAA-1BBB,M3.5.0,M10.5.0/3");
    for (size_t i = 0; i < size; i++) {
        assert_null(open_bytes(bytes, i));
        bytes[i] ^= (char)0xFF;
        ZoneFile *zone = open_bytes(bytes, size);
        assert_true(!zone || abs(zone_file_offset(zone, 0)) <= 2 * 3600);
        free(zone);
        bytes[i] ^= (char)0xFF;
    }
    assert_null(zone_file_open("Europe/../UTC"));
    assert_null(zone_file_open("/usr/share/zoneinfo/UTC"));
    assert_null(zone_file_open("Europe"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_are_those_of_the_c_library),
        cmocka_unit_test(each_form_of_rule_is_read),
        cmocka_unit_test(damaged_files_and_other_paths_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
