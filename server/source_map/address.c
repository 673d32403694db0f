#include "server/source_map/address.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/base/memory.h"
#include "vm/base/url.h"

enum { LARGEST_FILE = 1 << 30 };

/* With its colon; 0 if there is none. */
static size_t scheme_length(const char *url)
{
    size_t length = 0;
    while (isalpha((uint8_t)url[length]) ||
           (length && url[length] && strchr("0123456789+-.", url[length])))
        length++;
    return length && url[length] == ':' ? length + 1 : 0;
}

/* The scheme and the host, which ".." cannot leave. */
static size_t origin_length(const char *url)
{
    size_t length = scheme_length(url);
    if (length && strncmp(url + length, "//", 2) == 0)
        length += 2 + strcspn(url + length + 2, "/?#");
    return length;
}

void address_append_decoded(Buffer *out, const char *text)
{
    while (*(text = url_append_decoded(out, text)))
        buffer_append_byte(out, *text++);
}

char *address_of_url(const char *url)
{
    static const char localhost[] = "file://localhost/";
    const char *path = strncmp(url, localhost, strlen(localhost)) == 0 ? url + strlen(localhost) - 1
                                                                       : url_file_path(url);
    Buffer address = { 0 };
    if (path)
        address_append_decoded(&address, path);
    else
        buffer_append_text(&address, url);
    return buffer_text(&address);
}

/* Folds "." and ".." away after the first `root` bytes. A relative path keeps the ".." that lead
 * out of it. */
static char *without_dots(const char *address, size_t root)
{
    Buffer out = { 0 };
    root += address[root] == '/';
    buffer_append(&out, address, root);
    size_t floor = root;
    const char *segment = address + root;
    for (const char *slash; (slash = strchr(segment, '/')); segment = slash + 1) {
        bool is_parent = strncmp(segment, "../", 3) == 0;
        if (is_parent && out.size > floor) {
            const char *previous = memrchr(out.bytes + floor, '/', out.size - 1 - floor);
            out.size = previous ? (size_t)(previous + 1 - out.bytes) : floor;
        } else if (is_parent && !root) {
            buffer_append_text(&out, "../");
            floor = out.size;
        } else if (!is_parent && slash != segment && strncmp(segment, "./", 2) != 0) {
            buffer_append(&out, segment, slash + 1 - segment);
        }
    }
    buffer_append_text(&out, segment);
    return buffer_text(&out);
}

/* How much of `base` a reference without a scheme keeps. */
static size_t kept_length(const char *base, const char *reference)
{
    size_t origin = origin_length(base);
    if (strncmp(reference, "//", 2) == 0)
        return scheme_length(base);
    if (*reference == '/')
        return origin;
    size_t length = origin ? strcspn(base, "?#") : strlen(base);
    const char *slash = memrchr(base + origin, '/', length - origin);
    return slash ? (size_t)(slash + 1 - base) : origin;
}

static char *join(const char *base, const char *reference)
{
    Buffer joined = { 0 };
    size_t kept = kept_length(base, reference), origin = origin_length(base);
    buffer_append(&joined, base, kept);
    if (origin && kept == origin && *reference != '/')
        buffer_append_byte(&joined, '/');
    if (origin)
        buffer_append_text(&joined, reference);
    else
        address_append_decoded(&joined, reference);
    return buffer_text(&joined);
}

char *address_resolve(const char *base, const char *reference)
{
    char *joined = scheme_length(reference) ? address_of_url(reference) : join(base, reference);
    char *address = without_dots(joined, origin_length(joined));
    free(joined);
    return address;
}

static bool read_regular_file(int fd, Buffer *out)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE) {
        errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return false;
    }
    ssize_t count = read(fd, buffer_reserve(out, status.st_size), status.st_size);
    out->size += MAX(count, 0);
    return count >= 0;
}

bool address_read(const char *address, Buffer *out)
{
    /* The program chooses these names, so opening a FIFO must not block. */
    int fd = open(address, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool ok = read_regular_file(fd, out);
    close(fd);
    return ok;
}
