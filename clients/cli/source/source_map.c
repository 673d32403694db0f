#include "clients/cli/source/source_map.h"

#include <errno.h>
#include <limits.h>

static const char malformed[] = "its mappings are malformed";

static int base64_digit(char character)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) : -1;
}

static void base64_decode(const char *text, Buffer *out)
{
    uint32_t bits = 0;
    for (int digit, count = 0; (digit = base64_digit(*text)) >= 0; text++) {
        bits = bits << 6 | digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_append_byte(out, (char)(bits >> count));
        }
    }
}

/* Adds one signed variable-length number to `field`, which must stay from 0 to INT_MAX / 2 so that
 * a section's offset can be added to it. */
static bool add_delta(const char **cursor, int *field)
{
    int64_t value = 0;
    for (int shift = 0, digit = 32; digit & 32; shift += 5) {
        digit = base64_digit(**cursor);
        if (digit < 0 || shift > 30)
            return false;
        ++*cursor;
        value |= (int64_t)(digit & 31) << shift;
    }
    value = *field + (value & 1 ? -(value >> 1) : value >> 1);
    *field = (int)value;
    return value >= 0 && value <= INT_MAX / 2;
}

static bool ends_segment(const char *cursor)
{
    return !*cursor || *cursor == ',' || *cursor == ';';
}

static bool parse_mappings(SourceMap *map, const char *cursor, int first_source, Position offset)
{
    Mapping state = { 0 };
    for (int name = 0; *cursor;) {
        if (ends_segment(cursor)) {
            if (*cursor++ == ';')
                state.generated = (Position){ state.generated.line + 1, 0 };
            continue;
        }
        if (!add_delta(&cursor, &state.generated.column))
            return false;
        bool has_original = !ends_segment(cursor);
        if (has_original &&
            !(add_delta(&cursor, &state.source) && add_delta(&cursor, &state.original.line) &&
              add_delta(&cursor, &state.original.column) &&
              (ends_segment(cursor) || add_delta(&cursor, &name))))
            return false;
        Mapping mapping = state;
        mapping.source = has_original ? first_source + state.source : -1;
        mapping.generated.column += state.generated.line ? 0 : offset.column;
        mapping.generated.line += offset.line;
        if (!ends_segment(cursor) || mapping.source >= (int)map->sources.count)
            return false;
        VEC_PUSH(&map->mappings, mapping);
    }
    return true;
}

static void add_sources(SourceMap *map, const cJSON *json, const char *map_path)
{
    const char *root = member_text(json, "sourceRoot");
    const char *separator = !*root || text_ends_with(root, "/") ? "" : "/";
    const cJSON *name, *contents = json_get(json, "sourcesContent");
    const cJSON *content = contents ? contents->child : NULL;
    cJSON_ArrayForEach (name, json_get(json, "sources")) {
        AUTO_TEXT *url = text_format("%s%s%s", root, separator, cJSON_GetStringValue(name) ?: "");
        AUTO_TEXT *decoded = strstr(url, "://") ? mem_copy_text(url) : text_percent_decoded(url);
        SourceFile file = { .path = path_resolve(map_path, decoded) };
        if (cJSON_IsString(content))
            source_file_set_text(&file, text_skip_bom(content->valuestring));
        VEC_PUSH(&map->sources, file);
        content = content ? content->next : NULL;
    }
}

static const char *add_section(SourceMap *map, const cJSON *json, const char *map_path,
                               const cJSON *start)
{
    Position offset = { json_get_int(start, "line", 0), json_get_int(start, "column", 0) };
    const char *mappings = json_get_text(json, "mappings");
    int first_source = map->sources.count;
    if (!mappings)
        return "it has no mappings";
    if ((unsigned)(offset.line | offset.column) > INT_MAX / 2)
        return malformed;
    add_sources(map, json, map_path);
    return parse_mappings(map, mappings, first_source, offset) ? NULL : malformed;
}

static int compare_generated(const void *a, const void *b)
{
    return position_compare(((const Mapping *)a)->generated, ((const Mapping *)b)->generated);
}

static const char *parse(SourceMap *map, const char *text, const char *map_path)
{
    const char *error;
    text = text_skip_bom(text);
    if (text_starts_with(text, ")]}'"))
        text = strchrnul(text, '\n');
    AUTO_JSON *json = json_parse(text, strlen(text), SIZE_MAX, &error);
    const cJSON *section, *sections = json_get(json, "sections");
    if (json && !sections)
        error = add_section(map, json, map_path, NULL);
    cJSON_ArrayForEach (section, sections) {
        if (!error)
            error =
                add_section(map, json_get(section, "map"), map_path, json_get(section, "offset"));
    }
    if (error)
        source_map_free(map);
    else if (map->mappings.count)
        qsort(map->mappings.items, map->mappings.count, sizeof(Mapping), compare_generated);
    return error;
}

const char *source_map_load(SourceMap *map, const char *script_path, const char *url)
{
    AUTO_BUFFER(text);
    const char *comma = text_starts_with(url, "data:") ? strchr(url, ',') : NULL;
    AUTO_TEXT *decoded = text_percent_decoded(comma ? comma + 1 : url);
    if (comma && memmem(url, comma + 1 - url, ";base64,", 8)) {
        base64_decode(decoded, &text);
        return parse(map, buffer_text(&text), script_path);
    }
    if (comma)
        return parse(map, decoded, script_path);
    AUTO_TEXT *path = path_resolve(script_path, strstr(url, "://") ? url : decoded);
    return file_read_regular(path, &text) ? parse(map, buffer_text(&text), path) : strerror(errno);
}

void source_map_free(SourceMap *map)
{
    VEC_FOR_EACH (file, &map->sources)
        source_file_free(file);
    VEC_FREE(&map->sources);
    VEC_FREE(&map->mappings);
}

const Mapping *source_map_find_original(const SourceMap *map, Position generated)
{
    const Mapping *mappings = map->mappings.items;
    uint32_t low = 0, high = map->mappings.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(mappings[middle].generated, generated) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || mappings[low - 1].generated.line != generated.line || mappings[low - 1].source < 0)
        return NULL;
    return &mappings[low - 1];
}

const Mapping *source_map_find_generated(const SourceMap *map, int source, Position original)
{
    const Mapping *best = NULL;
    VEC_FOR_EACH (mapping, &map->mappings) {
        if (mapping->source == source && position_compare(mapping->original, original) >= 0 &&
            (!best || position_compare(mapping->original, best->original) < 0))
            best = mapping;
    }
    return best;
}
