/* interpreter.c: runs one attempt of a program. It is built once for each width of subject. */
#include "vm/regexp/program.h"

/* The position after a member of the class, or NULL. */
static ALWAYS_INLINE const uint8_t *pass_member(Matcher *m, const uint8_t *position, uint32_t class,
                                                bool wide)
{
    uint32_t cue = cue_at(position, m->end, wide);
    if (!class_has_cue(m->program, class, cue))
        return NULL;
    return wide && cue == CUE_HIGH ? matcher_pass_high(m, position, class) : position + (1 << wide);
}

static ALWAYS_INLINE bool member_precedes(Matcher *m, const uint8_t *position, uint32_t class,
                                          bool wide)
{
    return position != m->begin && pass_member(m, position - (1 << wide), class, wide);
}

static ALWAYS_INLINE const uint8_t *pass_span(Matcher *m, const uint8_t *position, uint32_t class,
                                              uint32_t most, bool wide)
{
    const uint8_t *limit =
        (size_t)(m->end - position) >> wide > most ? position + ((size_t)most << wide) : m->end;
    const uint8_t *members = m->program->rows[class / CLASSES_PER_ROW].members;
    uint32_t bit = 1 << class % CLASSES_PER_ROW;
    for (const uint8_t *next; position < limit; position = next) {
        uint32_t unit = unit_at(position, wide);
        next = position + (1 << wide);
        if (unit <= 0xFF ? !(members[unit] & bit) : !(next = matcher_pass_high(m, position, class)))
            break;
    }
    return position;
}

/* The last position before `position`, and not before `floor`, where the class comes next. */
static ALWAYS_INLINE const uint8_t *give_back(Matcher *m, const RegExpInstruction *instruction,
                                              const uint8_t *floor, const uint8_t *position,
                                              bool wide)
{
    while (position > floor) {
        position -= 1 << wide;
        if (class_has_cue(m->program, instruction->a, cue_at(position, m->end, wide)) &&
            !(wide && instruction->flags & RX_POINTS && splits_pair(floor, position, m->end)))
            return position;
    }
    return NULL;
}

static ALWAYS_INLINE bool text_follows(const Matcher *m, const uint8_t *position,
                                       const RegExpInstruction *instruction, bool wide)
{
    size_t size = (size_t)instruction->b << wide;
    if ((size_t)(m->end - position) < size)
        return false;
    const uint8_t *text = m->program->text + instruction->a;
    for (size_t i = 0; i < size; i += 1 << wide) {
        if (unit_at(position + i, wide) != unit_at(text + i, wide))
            return false;
    }
    return true;
}

#define RESERVE_STACK()                                                         \
    if (UNLIKELY(top >= m->stack_limit) && !(top = matcher_grow_stack(m, top))) \
    return NULL

#define SPEND_BUDGET()                                 \
    if (UNLIKELY(--m->budget < 0) && !matcher_poll(m)) \
    return NULL

/* Each case continues with the next instruction, or breaks to go to its target. */
static ALWAYS_INLINE const uint8_t *interpret(Matcher *m, const uint8_t *position, bool wide)
{
    const RegExpProgram *program = m->program;
    const RegExpInstruction *next = program->code;
    uintptr_t *top = m->stack;
    uint32_t cue = 0;
    *top++ = (uintptr_t)program->reject;
    for (;;) {
        const RegExpInstruction *i = next++;
        const uint8_t *after;
        bool negated = i->flags & RX_NEGATED;
        switch ((RegExpOp)i->op) {
        case RX_ADVANCE:
            position += i->a << wide;
            continue;
        case RX_RETREAT:
            if ((size_t)(position - m->begin) < i->a << wide)
                break;
            position -= i->a << wide;
            if (wide && i->flags & RX_POINTS && splits_pair(m->begin, position, m->end))
                position -= 2;
            continue;
        case RX_TEXT:
            if (!text_follows(m, position, i, wide))
                break;
            position += i->flags & RX_CONSUME ? i->b << wide : 0;
            continue;
        case RX_CLASS:
            if (!(after = pass_member(m, position, i->a, wide)))
                break;
            position = i->flags & RX_CONSUME ? after : position;
            continue;
        case RX_PEEK:
            if ((i->flags & RX_BEHIND ? member_precedes(m, position, i->a, wide)
                                      : pass_member(m, position, i->a, wide) != NULL) == negated)
                break;
            continue;
        case RX_BOUNDARY:
            if ((member_precedes(m, position, i->a, wide) ==
                 !pass_member(m, position, i->a, wide)) == negated)
                break;
            continue;
        case RX_BACKREFERENCE:
            if (!(after = matcher_pass_backreference(m, position, (uint32_t)(i - program->code))))
                break;
            position = after;
            continue;
        case RX_LOAD:
            cue = cue_at(position, m->end, wide);
            continue;
        case RX_TEST:
            if (!class_has_cue(program, i->a, cue))
                break;
            continue;
        case RX_SPAN:
            after = pass_span(m, position, i->a, i->b, wide);
            if (i->flags & RX_EXACT && (size_t)(after - position) >> wide != i->b)
                break;
            if (i->flags & RX_NOTE_END)
                m->registers[0] = (uintptr_t)after;
            if (i->flags & RX_KEEP) {
                RESERVE_STACK();
                *top++ = (uintptr_t)position;
                *top++ = (uintptr_t)after;
                *top++ = (uintptr_t)next++;
            }
            position = after;
            continue;
        case RX_GIVE_BACK:
            SPEND_BUDGET();
            if (!(after =
                      give_back(m, i, (const uint8_t *)top[-3], (const uint8_t *)top[-2], wide))) {
                top -= 3;
                break;
            }
            top[-2] = (uintptr_t)(position = after);
            continue;
        case RX_FORK:
        case RX_REMEMBER:
            RESERVE_STACK();
            *top++ = i->op == RX_FORK ? (uintptr_t)position : m->registers[i->a];
            *top++ = (uintptr_t)(program->code + i->target);
            continue;
        case RX_RESUME:
            SPEND_BUDGET();
            position = (const uint8_t *)*(top -= 2);
            cue = cue_at(position, m->end, wide);
            break;
        case RX_RESTORE:
            m->registers[i->a] = *(top -= 2);
            break;
        case RX_SAVE:
            m->registers[i->a] = (uintptr_t)position;
            continue;
        case RX_CLEAR:
            m->registers[i->a] = 0;
            continue;
        case RX_INCREMENT:
            m->registers[i->a]++;
            continue;
        case RX_IF_BELOW:
            if ((m->registers[i->a] < i->b) != negated)
                break;
            continue;
        case RX_IF_STILL:
            if (m->registers[i->a] == (uintptr_t)position)
                break;
            continue;
        case RX_MARK:
            m->registers[i->a] = (uintptr_t)position;
            m->registers[i->a + 1] = (uintptr_t)(top - m->stack);
            continue;
        case RX_CUT:
            SPEND_BUDGET();
            position = (const uint8_t *)m->registers[i->a];
            top = m->stack + m->registers[i->a + 1];
            continue;
        case RX_JUMP:
            break;
        case RX_BACKTRACK:
            next = (const RegExpInstruction *)top[-1];
            continue;
        case RX_ACCEPT:
            return position;
        case RX_REJECT:
            return NULL;
        default:
            __builtin_unreachable();
        }
        next = program->code + i->target;
    }
}

const uint8_t *regexp_interpret_latin1(Matcher *m, const uint8_t *position)
{
    return interpret(m, position, false);
}

const uint8_t *regexp_interpret_utf16(Matcher *m, const uint8_t *position)
{
    return interpret(m, position, true);
}
