#include "vm/platform/code_pages.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/platform/checkers.h"
#include "vm/platform/fork.h"
#include "vm/platform/pages.h"

enum { RUNNABLE = PROT_READ | PROT_EXEC, WRITABLE = PROT_READ | PROT_WRITE };
enum { SHARE_MIN = 128 * 1024 };

static atomic_uint region_count;

size_t code_pages_share(size_t size)
{
    if (sizeof(void *) > 4)
        return size;
    size_t share = size / (region_count + 1) / PAGE_SIZE_MAX * PAGE_SIZE_MAX;
    return share > SHARE_MIN ? share : SHARE_MIN;
}

static bool keep_if_both(CodePages *pages, void *executable, void *writable)
{
    if (executable != MAP_FAILED && writable != MAP_FAILED) {
        pages->executable = executable;
        pages->writable = writable;
        return true;
    }
    if (executable != MAP_FAILED)
        pages_unmap(executable, pages->size);
    if (writable != MAP_FAILED)
        pages_unmap(writable, pages->size);
    return false;
}

/* Growing none of a shared mapping maps its pages again. Unlike a file's, this is memory that
 * `perf` looks up in a perf map. */
static bool map_anonymous_views(CodePages *pages)
{
    size_t size = pages->size;
    void *executable =
        mmap(NULL, size, RUNNABLE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    void *writable =
        executable == MAP_FAILED ? MAP_FAILED : mremap(executable, 0, size, MREMAP_MAYMOVE);
    if (writable != MAP_FAILED && mprotect(writable, size, WRITABLE)) {
        pages_unmap(writable, size);
        writable = MAP_FAILED;
    }
    return keep_if_both(pages, executable, writable);
}

/* For emulators, which do not offer that use of mremap. */
static bool map_file_views(CodePages *pages)
{
    int file = memfd_create("vitro code", MFD_CLOEXEC);
    if (file < 0)
        return false;
    bool is_mapped = !ftruncate(file, (off_t)pages->size) &&
                     keep_if_both(pages, mmap(NULL, pages->size, RUNNABLE, MAP_SHARED, file, 0),
                                  mmap(NULL, pages->size, WRITABLE, MAP_SHARED, file, 0));
    close(file);
    return is_mapped;
}

static bool map_views(CodePages *pages, size_t size)
{
    *pages = (CodePages){ .size = size, .forks = fork_count() };
    return map_anonymous_views(pages) || (CHECKERS_FOLLOW_CODE && map_file_views(pages));
}

static void unmap_views(CodePages *pages)
{
    pages_unmap(pages->executable, pages->size);
    pages_unmap(pages->writable, pages->size);
}

bool code_pages_map(CodePages *pages, size_t size)
{
    bool is_mapped = map_views(pages, size);
    region_count += is_mapped;
    return is_mapped;
}

void code_pages_unmap(CodePages *pages)
{
    unmap_views(pages);
    region_count--;
}

static bool move_view(void *from, void *to, size_t size)
{
    return mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED;
}

/* The view that runs moves last, so the code is whole whichever step fails. */
static bool take_own_copy(CodePages *pages)
{
    CodePages copy;
    if (!map_views(&copy, pages->size))
        return false;
    memcpy(copy.writable, pages->executable, pages->written);
    if (!move_view(copy.writable, pages->writable, pages->size)) {
        unmap_views(&copy);
        return false;
    }
    if (!move_view(copy.executable, pages->executable, pages->size)) {
        pages_unmap(copy.executable, copy.size);
        return false;
    }
    code_pages_end_write(pages->executable, pages->written);
    pages->forks = copy.forks;
    return true;
}

uint8_t *code_pages_begin_write(CodePages *pages, const uint8_t *code, size_t size)
{
    if (pages->forks != fork_count() && !take_own_copy(pages))
        return NULL;
    size_t offset = (size_t)(code - pages->executable);
    if (pages->written < offset + size)
        pages->written = offset + size;
    return pages->writable + offset;
}

void code_pages_end_write(const uint8_t *code, size_t size)
{
    __builtin___clear_cache((char *)code, (char *)code + size);
    checkers_forget_code(code, size);
}

void code_pages_discard(CodePages *pages, const uint8_t *code, size_t size)
{
    char *first = (char *)code_pages_begin_write(pages, code, 0);
    if (first && (size = pages_within(&first, size)))
        madvise(first, size, MADV_REMOVE);
}
