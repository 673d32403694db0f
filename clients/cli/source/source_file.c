#include "clients/cli/source/source_file.h"

#include "vm/base/utf8.h"

static size_t terminator_length(const char *text)
{
    if (*text == '\r')
        return 1 + (text[1] == '\n');
    if (*text == '\xE2')
        return text[1] == '\x80' && (text[2] == '\xA8' || text[2] == '\xA9') ? 3 : 0;
    return *text == '\n';
}

void source_file_set_text(SourceFile *file, const char *text)
{
    file->text = mem_copy_text(text);
    for (const char *start = file->text, *end; *start; start = end + terminator_length(end)) {
        for (end = start; *end && !terminator_length(end);)
            end++;
        VEC_PUSH(&file->lines, (SourceLine){ start, end });
    }
}

void source_file_free(SourceFile *file)
{
    free(file->path);
    free(file->text);
    VEC_FREE(&file->lines);
}

static int take_units(const char **cursor, const char *end)
{
    return utf8_decode_loose(cursor, end) > 0xFFFF ? 2 : 1;
}

Position source_file_position(const SourceFile *file, size_t offset)
{
    const char *target = file->text + offset;
    Position position = { 0 };
    while (position.line + 1u < file->lines.count &&
           file->lines.items[position.line + 1].start <= target)
        position.line++;
    for (const char *cursor = file->lines.items[position.line].start; cursor < target;)
        position.column += take_units(&cursor, target);
    return position;
}

const SourceLine *source_file_line(const SourceFile *file, int line)
{
    return (uint32_t)line < file->lines.count ? &file->lines.items[line] : NULL;
}

const char *source_line_seek(const SourceLine *line, int column)
{
    const char *cursor = line->start;
    while (column > 0 && cursor < line->end)
        column -= take_units(&cursor, line->end);
    return cursor;
}

bool source_file_is_named(const SourceFile *file, const char *name)
{
    size_t length = strlen(file->path), name_length = strlen(name);
    return text_ends_with(file->path, name) &&
           (length == name_length || file->path[length - name_length - 1] == '/');
}
