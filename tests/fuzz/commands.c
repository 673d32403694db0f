/* Reads the input as a vitro-dbg command file, and scans each command's arguments as commands do.
 * Nothing is run, because commands can start programs and write files. */
#include "clients/cli/source/definitions.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/specs.h"
#include "clients/cli/statements.h"
#include "tests/fuzz/fuzz.h"

static void parse_location(const char *text)
{
    Session session = { 0 };
    AUTO_SPEC(spec);
    bool is_valid = spec_parse(&session, text, &spec);
    REQUIRE(is_valid == !session.failure.status);
    session_clear_failure(&session);
}

static void scan_arguments(const char *text)
{
    const char *arguments = text_skip_blanks(strchrnul(text, ' '));
    for (Tokens tokens = tokens_first(arguments); tokens.kind != TOKEN_END; tokens_next(&tokens))
        REQUIRE(tokens.start < tokens.end && tokens.end <= arguments + strlen(arguments));
    /* A location that names a folder is looked up on the disk. */
    if (!strpbrk(arguments, "/%"))
        parse_location(arguments);
    Offsets bodies = { 0 };
    definitions_find(arguments, "a.f", &bodies);
    VEC_FOR_EACH (offset, &bodies)
        REQUIRE(*offset <= strlen(arguments));
    VEC_FREE(&bodies);
}

static void check_statement(const Statement *statement, int last_line)
{
    REQUIRE(*statement->text && statement->line >= 1 && statement->line <= last_line);
    scan_arguments(statement->text);
    VEC_FOR_EACH (child, &statement->body)
        check_statement(*child, last_line);
    VEC_FOR_EACH (child, &statement->otherwise)
        check_statement(*child, last_line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Session session = { 0 };
    StreamReader stream = stream_reader(&session, "a.dbg", -1);
    buffer_append(&stream.pending, data, size);
    for (Statement *statement; (statement = statement_read(&stream.reader));) {
        check_statement(statement, stream.reader.line);
        statement_release(statement);
    }
    /* It reached the end, or says where it stopped. */
    REQUIRE(session.failure.status ? session.failure.line > 0 : stream.consumed == size);
    session_clear_failure(&session);
    stream_reader_free(&stream);
    return 0;
}
