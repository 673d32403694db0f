#include "vm/platform/random.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>

#include "vm/platform/clock.h"

/* For sandboxes that forbid the system call. */
static bool read_device(void *bytes, size_t size)
{
    FILE *device = fopen("/dev/urandom", "re");
    if (!device)
        return false;
    bool is_whole = fread(bytes, 1, size, device) == size;
    fclose(device);
    return is_whole;
}

bool system_random(void *bytes, size_t size)
{
    for (size_t filled = 0; filled < size;) {
        ssize_t count = getrandom((char *)bytes + filled, size - filled, 0);
        if (count > 0)
            filled += (size_t)count;
        else if (errno != EINTR)
            return read_device(bytes, size);
    }
    return true;
}

uint64_t system_random_seed(void)
{
    uint64_t seed;
    if (system_random(&seed, sizeof seed))
        return seed;
    return (uint64_t)(epoch_ms() * 1e3) ^ (uint64_t)(uintptr_t)&seed << 24;
}
