#include "server/inspector/access.h"

#include <errno.h>

#include "server/inspector/address.h"
#include "server/inspector/error.h"
#include "vm/platform/random.h"

#define ID_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SPACES " \t\r\n"

/* Grouped like a UUID, which some clients look for in the URL. */
static bool make_random_id(TargetId *id, VitroInspectError *error)
{
    uint8_t bytes[16];
    if (!system_random(bytes, sizeof bytes))
        return inspect_fail(error, "cannot make a random id: %s", strerror(errno));
    char *cursor = id->text;
    for (size_t i = 0; i < sizeof bytes; i++)
        cursor +=
            snprintf(cursor, 4, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return true;
}

static bool parse_id(TargetId *id, const char *text, VitroInspectError *error)
{
    if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        text += strlen(BYTE_ORDER_MARK);
    text += strspn(text, SPACES);
    size_t length = strspn(text, ID_CHARACTERS);
    if (length < MIN_ID_LENGTH || length > MAX_ID_LENGTH ||
        text[length + strspn(text + length, SPACES)])
        return inspect_fail(error, "an inspector id must be %d to %d letters, digits, '-' or '_'",
                            MIN_ID_LENGTH, MAX_ID_LENGTH);
    memcpy(id->text, text, length);
    return true;
}

static bool read_id(TargetId *id, const char *path, VitroInspectError *error)
{
    char text[4 * MAX_ID_LENGTH];
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, sizeof text - 1, file) : 0;
    bool was_read = file && !ferror(file);
    if (!was_read)
        inspect_fail(error, "cannot read the inspector id from '%s': %s", path, strerror(errno));
    if (file)
        fclose(file);
    text[size] = 0;
    return was_read && parse_id(id, text, error);
}

bool access_make_id(TargetId *id, const char *text, const char *path, VitroInspectError *error)
{
    *id = (TargetId){ 0 };
    return text   ? parse_id(id, text, error)
           : path ? read_id(id, path, error)
                  : make_random_id(id, error);
}

bool access_id_matches(const TargetId *id, const char *candidate)
{
    TargetId padded = { 0 };
    memcpy(padded.text, candidate, strnlen(candidate, sizeof padded.text));
    volatile uint8_t difference = 0;
    for (size_t i = 0; i < sizeof padded.text; i++)
        difference |= padded.text[i] ^ id->text[i];
    return !difference;
}

static bool is_listed(const char *name, const char *list)
{
    while (list && *(list += strspn(list, "," SPACES))) {
        size_t length = strcspn(list, "," SPACES);
        if (!strncasecmp(list, name, length) && !name[length])
            return true;
        list += length;
    }
    return false;
}

/* A name that someone else's DNS controls could be pointed at this machine; a literal cannot. */
bool access_allows_host(const char *host, const char *allowed)
{
    Authority authority;
    return authority_parse(host, &authority) &&
           (address_from_literal(authority.host, &(Address){ 0 }) ||
            is_listed(authority.host, "localhost") || is_listed(authority.host, allowed));
}

bool access_allows_origin(const char *origin, const char *allowed)
{
    if (is_listed(origin, "devtools://devtools,chrome-devtools://devtools") ||
        is_listed(origin, allowed))
        return true;
    if (strncmp(origin, "http://", strlen("http://")) &&
        strncmp(origin, "https://", strlen("https://")))
        return false;
    Authority authority;
    Address address;
    return authority_parse(strchr(origin, '/') + 2, &authority) &&
           (is_listed(authority.host, "localhost") ||
            (address_from_literal(authority.host, &address) && address_is_loopback(&address)));
}
