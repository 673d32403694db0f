#include "clients/cli/syntax/source_file.h"

#include "vm/base/utf8.h"

enum { MILESTONE_BYTES = 4096 };

static size_t terminator_length(const char *text)
{
    if (*text == '\r')
        return 1 + (text[1] == '\n');
    if (*text == '\xE2')
        return text[1] == '\x80' && (text[2] == '\xA8' || text[2] == '\xA9') ? 3 : 0;
    return *text == '\n';
}

static const char *find_line_end(const char *cursor)
{
    while (*(cursor += strcspn(cursor, "\r\n\xE2")) && !terminator_length(cursor))
        cursor++;
    return cursor;
}

static int take_units(const char **cursor, const char *end)
{
    return utf8_decode_loose(cursor, end) > 0xFFFF ? 2 : 1;
}

static int count_units(const char *cursor, const char *end)
{
    int units = utf8_ascii_prefix(cursor, end - cursor);
    for (cursor += units; cursor < end;)
        units += take_units(&cursor, end);
    return units;
}

static void add_line(SourceFile *file, const char *start, const char *end)
{
    const Milestone *last = file->lines.count ? &VEC_LAST(&file->milestones) : NULL;
    Milestone milestone = { start,
                            { file->lines.count, 0 },
                            last ? last->offset + count_units(last->at, start) : 0 };
    VEC_PUSH(&file->lines, (SourceLine){ start, end });
    VEC_PUSH(&file->milestones, milestone);
    while (end - milestone.at > MILESTONE_BYTES) {
        const char *next = milestone.at + MILESTONE_BYTES;
        while ((*next & 0xC0) == 0x80)
            next++;
        int units = count_units(milestone.at, next);
        milestone.position.column += units;
        milestone.offset += units;
        milestone.at = next;
        VEC_PUSH(&file->milestones, milestone);
    }
}

void source_file_set_text(SourceFile *file, char *text)
{
    file->text = text;
    for (const char *start = text, *end; *start; start = end + terminator_length(end)) {
        end = find_line_end(start);
        add_line(file, start, end);
    }
}

void source_file_free(SourceFile *file)
{
    free(file->path);
    free(file->text);
    VEC_FREE(&file->lines);
    VEC_FREE(&file->milestones);
    outline_free(file->outline);
}

typedef bool MilestoneTest(const Milestone *milestone, const Milestone *wanted);

static bool is_before_place(const Milestone *milestone, const Milestone *wanted)
{
    return milestone->at <= wanted->at;
}

static bool is_before_position(const Milestone *milestone, const Milestone *wanted)
{
    return position_compare(milestone->position, wanted->position) <= 0;
}

static bool is_before_offset(const Milestone *milestone, const Milestone *wanted)
{
    return milestone->offset <= wanted->offset;
}

/* The last that passes the test. The file must have a line. */
static const Milestone *find_milestone(const SourceFile *file, MilestoneTest *test,
                                       Milestone wanted)
{
    uint32_t low = 0, high = file->milestones.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (test(&file->milestones.items[middle], &wanted))
            low = middle;
        else
            high = middle;
    }
    return &file->milestones.items[low];
}

const char *source_file_at_offset(const SourceFile *file, int offset)
{
    if (!file->lines.count)
        return file->text;
    const Milestone *from = find_milestone(file, is_before_offset, (Milestone){ .offset = offset });
    return text_seek_column(from->at, VEC_LAST(&file->lines).end, offset - from->offset);
}

Position source_file_position(const SourceFile *file, const char *at)
{
    if (!file->lines.count)
        return (Position){ 0 };
    const Milestone *from = find_milestone(file, is_before_place, (Milestone){ .at = at });
    return (Position){ from->position.line, from->position.column + count_units(from->at, at) };
}

const char *source_file_seek(const SourceFile *file, Position position)
{
    const SourceLine *line = source_file_line(file, position.line);
    if (!line)
        return file->lines.count ? VEC_LAST(&file->lines).end : file->text;
    const Milestone *from =
        find_milestone(file, is_before_position, (Milestone){ .position = position });
    return text_seek_column(from->at, line->end, position.column - from->position.column);
}

const SourceLine *source_file_line(const SourceFile *file, int line)
{
    return (uint32_t)line < file->lines.count ? &file->lines.items[line] : NULL;
}

const char *text_seek_column(const char *start, const char *end, int columns)
{
    while (columns > 0 && start < end)
        columns -= take_units(&start, end);
    return start;
}

static bool ends_with_components(Slice path, Slice tail)
{
    if (path.length < tail.length)
        return false;
    const char *start = path.start + path.length - tail.length;
    return slice_equals((Slice){ start, tail.length }, tail) &&
           (start == path.start || start[-1] == '/');
}

bool source_file_is_named(const SourceFile *file, const char *name)
{
    Slice bare = { file->path, strcspn(file->path, "?") };
    if (ends_with_components(slice_of(file->path), slice_of(name)) ||
        ends_with_components(bare, slice_of(name)))
        return true;
    /* webpack://project/src/a.ts says where a file is only from the project's folder down. */
    const char *host = strstr(file->path, "://"), *inner = host ? strchr(host + 3, '/') : NULL;
    return *name == '/' && inner &&
           ends_with_components(slice_of(name), (Slice){ inner + 1, strcspn(inner + 1, "?") });
}
