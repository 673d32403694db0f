/* Runs a fuzz target on each file that is named, in builds without libFuzzer. */
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"
#include "vm/base/memory.h"

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        struct stat status;
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file && fstat(fileno(file), &status) == 0);
        size_t size = (size_t)status.st_size;
        uint8_t *data = mem_alloc(size);
        REQUIRE(fread(data, 1, size, file) == size && fclose(file) == 0);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    return 0;
}
