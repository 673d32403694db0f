#include "server/host/intl/icu/parts.h"

/* What is known of one code unit. */
typedef struct Mark {
    const Span *span; /* the innermost, or NULL */
    Side side;
} Mark;

void parts_add_spans(IcuCall *call, Parts *parts, const UFormattedValue *value)
{
    UErrorCode *status = &call->status;
    UConstrainedFieldPosition *position = icu.ucfpos_open(status);
    while (U_SUCCESS(*status) && icu.ufmtval_nextPosition(value, position, status)) {
        Span span = { .category = icu.ucfpos_getCategory(position, status),
                      .field = icu.ucfpos_getField(position, status) };
        icu.ucfpos_getIndexes(position, &span.start, &span.end, status);
        VEC_PUSH(&parts->spans, span);
    }
    icu.ucfpos_close(position);
}

static void mark_span(const Parts *parts, Mark *marks, const Span *span)
{
    for (Mark *mark = marks + span->start; mark < marks + span->end; mark++) {
        const Span *other = mark->span;
        if (span->category == (int32_t)parts->side_category)
            mark->side = span->field ? SIDE_END : SIDE_START;
        else if (span->category == (int32_t)parts->category &&
                 (!other || span->end - span->start < other->end - other->start))
            mark->span = span;
    }
}

static VitroValue make_part(VitroVm *vm, const Parts *parts, Mark mark, Text text)
{
    enum { PLAIN = VITRO_WRITABLE | VITRO_ENUMERABLE | VITRO_CONFIGURABLE };
    static const char *const sources[] = {
        [SIDE_SHARED] = "shared", [SIDE_START] = "startRange", [SIDE_END] = "endRange"
    };
    const char *type = mark.span ? parts->type_of(parts, mark.span->field, mark.side) : "literal";
    VitroValue part = vitro_object(vm);
    vitro_define(vm, part, "type", vitro_string(vm, type), PLAIN);
    vitro_define(vm, part, "value", vitro_string_utf16(vm, text.units, (size_t)text.length), PLAIN);
    if (parts->side_category)
        vitro_define(vm, part, "source", vitro_string(vm, sources[mark.side]), PLAIN);
    if (parts->unit && mark.span)
        vitro_define(vm, part, "unit", parts->unit, PLAIN);
    return part;
}

/* Only a literal is cut where the side changes. ICU misplaces the sides of a range by a unit if it
 * has put a space after a currency, and that must not cut a number. */
static bool continues(Mark first, Mark next)
{
    return next.span == first.span && (first.span || next.side == first.side);
}

VitroValue parts_finish(IcuCall *call, Parts *parts, Text text)
{
    VitroValue array = vitro_array(call->vm, 0, NULL);
    Mark *marks = U_SUCCESS(call->status) ? calloc((size_t)text.length + 1, sizeof(Mark)) : NULL;
    if (marks) {
        VEC_FOR_EACH (span, &parts->spans)
            mark_span(parts, marks, span);
        for (int32_t start = 0, end = 0; start < text.length; start = end) {
            Mark mark = marks[start];
            while (end < text.length && continues(mark, marks[end]))
                end++;
            Text value = { text.units + start, end - start };
            vitro_append(call->vm, array, make_part(call->vm, parts, mark, value));
        }
    } else if (U_SUCCESS(call->status)) {
        call->status = U_MEMORY_ALLOCATION_ERROR;
    }
    free(marks);
    VEC_FREE(&parts->spans);
    return array;
}

Text formatted_text(IcuCall *call, const UFormattedValue *value)
{
    Text text = { 0 };
    text.units = icu.ufmtval_getString(value, &text.length, &call->status);
    return U_SUCCESS(call->status) ? text : (Text){ u"", 0 };
}

VitroValue formatted_result(IcuCall *call, const UFormattedValue *value, Parts *parts)
{
    Text text = formatted_text(call, value);
    if (call->variant == AS_STRING)
        return vitro_string_utf16(call->vm, text.units, (size_t)text.length);
    parts_add_spans(call, parts, value);
    return parts_finish(call, parts, text);
}
