#include "server/source_map/source_map.h"

#include <errno.h>
#include <limits.h>
#include <search.h>

#include "protocol/json.h"
#include "server/source_map/address.h"
#include "vm/base/base64.h"

/* Every number stays below this, so that a section's offset can be added to it. */
enum { LARGEST_FIELD = INT_MAX / 2 };

static const char malformed[] = "its mappings are malformed";

typedef struct KnownSource {
    const char *address; /* first, as the key of the search tree */
    int index;
} KnownSource;

typedef struct MapReader {
    SourceMap *map;
    const char *base; /* the address that sources are relative to */
    void *known_sources;
    /* Of the section being read: */
    VEC(int) sources; /* the map's index for each of its own */
    uint32_t first_name;
    Position offset;
} MapReader;

static const char *skip_bom(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

static int digit_value(char digit)
{
    if (digit >= 'A' && digit <= 'Z')
        return digit - 'A';
    if (digit >= 'a' && digit <= 'z')
        return digit - 'a' + 26;
    if (digit >= '0' && digit <= '9')
        return digit - '0' + 52;
    return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

/* Adds one signed variable-length number to `field`. */
static bool add_delta(const char **cursor, int *field)
{
    int64_t value = 0;
    for (int shift = 0, digit = 32; digit & 32; shift += 5) {
        digit = digit_value(**cursor);
        if (digit < 0 || shift > 30)
            return false;
        ++*cursor;
        value |= (int64_t)(digit & 31) << shift;
    }
    value = *field + (value & 1 ? -(value >> 1) : value >> 1);
    *field = (int)value;
    return value >= 0 && value <= LARGEST_FIELD;
}

static bool ends_segment(const char *cursor)
{
    return !*cursor || *cursor == ',' || *cursor == ';';
}

/* A segment has one, four or five numbers, each a change to its field of `state`. */
static bool read_segment(MapReader *reader, const char **cursor, Mapping *state)
{
    if (!add_delta(cursor, &state->generated.column))
        return false;
    Mapping mapping = { .generated = state->generated, .source = -1, .name = -1 };
    mapping.generated.column += state->generated.line ? 0 : reader->offset.column;
    mapping.generated.line += reader->offset.line;
    if (!ends_segment(*cursor)) {
        if (!add_delta(cursor, &state->source) || !add_delta(cursor, &state->original.line) ||
            !add_delta(cursor, &state->original.column) ||
            state->source >= (int)reader->sources.count)
            return false;
        mapping.source = reader->sources.items[state->source];
        mapping.original = state->original;
    }
    if (!ends_segment(*cursor)) {
        if (!add_delta(cursor, &state->name))
            return false;
        if (reader->first_name + state->name < reader->map->names.count)
            mapping.name = reader->first_name + state->name;
    }
    VEC_PUSH(&reader->map->mappings, mapping);
    return ends_segment(*cursor);
}

static bool read_mappings(MapReader *reader, const char *cursor)
{
    for (Mapping state = { 0 }; *cursor;) {
        if (!ends_segment(cursor)) {
            if (!read_segment(reader, &cursor, &state))
                return false;
        } else if (*cursor++ == ';') {
            state.generated = (Position){ state.generated.line + 1, 0 };
        }
    }
    return true;
}

static int compare_addresses(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Takes `address`. Sources of one name are one source, unless their texts differ. */
static int intern_source(MapReader *reader, char *address, const char *content)
{
    KnownSource **found = tfind(&address, &reader->known_sources, compare_addresses);
    MapSource *known = found ? &reader->map->sources.items[(*found)->index] : NULL;
    if (known && (!known->content || !content || strcmp(known->content, content) == 0)) {
        if (content && !known->content)
            known->content = mem_copy_text(content);
        free(address);
        return (*found)->index;
    }
    int index = reader->map->sources.count;
    VEC_PUSH(&reader->map->sources,
             (MapSource){ .address = address, .content = content ? mem_copy_text(content) : NULL });
    if (!found) {
        KnownSource *entry = MEM_NEW(KnownSource);
        *entry = (KnownSource){ address, index };
        tsearch(entry, &reader->known_sources, compare_addresses);
    }
    return index;
}

static const cJSON *get_array(const cJSON *json, const char *key)
{
    const cJSON *member = json_get(json, key);
    return cJSON_IsArray(member) ? member : NULL;
}

static void read_sources(MapReader *reader, const cJSON *json)
{
    const char *root = json_get_text(json, "sourceRoot") ?: "";
    const char *separator = !*root || root[strlen(root) - 1] == '/' ? "" : "/";
    const cJSON *name, *contents = get_array(json, "sourcesContent");
    const cJSON *content = contents ? contents->child : NULL;
    Buffer reference = { 0 };
    reader->sources.count = 0;
    cJSON_ArrayForEach (name, get_array(json, "sources")) {
        reference.size = 0;
        buffer_printf(&reference, "%s%s%s", root, separator, cJSON_GetStringValue(name) ?: "");
        VEC_PUSH(&reader->sources,
                 intern_source(reader, address_resolve(reader->base, buffer_text(&reference)),
                               cJSON_IsString(content) ? skip_bom(content->valuestring) : NULL));
        content = content ? content->next : NULL;
    }
    buffer_free(&reference);
}

static void read_ignore_list(MapReader *reader, const cJSON *json)
{
    const cJSON *index, *list = get_array(json, "ignoreList");
    cJSON_ArrayForEach (index, (list ?: get_array(json, "x_google_ignoreList"))) {
        if (json_is_int(index) && (uint32_t)index->valueint < reader->sources.count)
            reader->map->sources.items[reader->sources.items[index->valueint]].is_ignored = true;
    }
}

static void read_names(MapReader *reader, const cJSON *json)
{
    const cJSON *name;
    reader->first_name = reader->map->names.count;
    cJSON_ArrayForEach (name, get_array(json, "names"))
        VEC_PUSH(&reader->map->names, mem_copy_text(cJSON_GetStringValue(name) ?: ""));
}

static const char *read_section(MapReader *reader, const cJSON *json, const cJSON *offset)
{
    const char *mappings = json_get_text(json, "mappings");
    reader->offset =
        (Position){ json_get_int(offset, "line", 0), json_get_int(offset, "column", 0) };
    if (!mappings)
        return "it has no mappings";
    if ((unsigned)(reader->offset.line | reader->offset.column) > LARGEST_FIELD)
        return malformed;
    read_sources(reader, json);
    read_ignore_list(reader, json);
    read_names(reader, json);
    return read_mappings(reader, mappings) ? NULL : malformed;
}

static const char *read_sections(SourceMap *map, const cJSON *json, const char *base)
{
    MapReader reader = { .map = map, .base = base };
    const cJSON *section, *sections = get_array(json, "sections");
    const char *error = sections ? NULL : read_section(&reader, json, NULL);
    cJSON_ArrayForEach (section, sections) {
        if (!error)
            error = read_section(&reader, json_get(section, "map"), json_get(section, "offset"));
    }
    tdestroy(reader.known_sources, free);
    VEC_FREE(&reader.sources);
    return error;
}

static int compare_generated(const void *a, const void *b)
{
    return position_compare(((const Mapping *)a)->generated, ((const Mapping *)b)->generated);
}

/* Tools write them in order, though the standard does not ask it. */
static void sort_mappings(SourceMap *map)
{
    Mapping *mappings = map->mappings.items;
    for (uint32_t i = 1; i < map->mappings.count; i++) {
        if (compare_generated(&mappings[i - 1], &mappings[i]) > 0) {
            qsort(mappings, map->mappings.count, sizeof *mappings, compare_generated);
            return;
        }
    }
}

static const char *read_map(SourceMap *map, const char *text, const char *base)
{
    const char *error;
    text = skip_bom(text);
    if (strncmp(text, ")]}'", 4) == 0) /* a line that keeps a served map from running as a script */
        text = strchrnul(text, '\n');
    cJSON *json = json_parse(text, strlen(text), SIZE_MAX, &error);
    if (json)
        error = read_sections(map, json, base);
    cJSON_Delete(json);
    if (error)
        source_map_free(map);
    sort_mappings(map);
    return error;
}

static void decode_data_url(const char *url, const char *comma, Buffer *out)
{
    Buffer body = { 0 };
    bool is_base64 = memmem(url, comma + 1 - url, ";base64,", 8);
    address_append_decoded(is_base64 ? &body : out, comma + 1);
    if (is_base64) {
        out->size = base64_decode((uint8_t *)buffer_reserve(out, body.size), body.size,
                                  chars_latin1(body.bytes, body.size), false, LAST_CHUNK_LOOSE)
                        .written;
    }
    buffer_free(&body);
}

static const char *load_file(SourceMap *map, const char *script, const char *url, Buffer *text)
{
    Buffer reference = { 0 };
    buffer_append(&reference, url, strcspn(url, "?#"));
    char *address = address_resolve(script, buffer_text(&reference));
    const char *error = strstr(address, "://")        ? "it is not a local file"
                        : address_read(address, text) ? read_map(map, buffer_text(text), address)
                                                      : strerror(errno);
    free(address);
    buffer_free(&reference);
    return error;
}

const char *source_map_load(SourceMap *map, const char *script, const char *url)
{
    Buffer text = { 0 };
    const char *comma = strncmp(url, "data:", 5) == 0 ? strchr(url, ',') : NULL;
    if (comma)
        decode_data_url(url, comma, &text);
    const char *error =
        comma ? read_map(map, buffer_text(&text), script) : load_file(map, script, url, &text);
    buffer_free(&text);
    return error;
}

void source_map_free(SourceMap *map)
{
    VEC_FOR_EACH (source, &map->sources) {
        free(source->address);
        free(source->content);
        VEC_FREE(&source->by_original);
    }
    VEC_FOR_EACH (name, &map->names)
        free(*name);
    VEC_FREE(&map->sources);
    VEC_FREE(&map->names);
    VEC_FREE(&map->mappings);
}
