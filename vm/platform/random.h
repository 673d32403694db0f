/* random.h: bytes that nobody can predict. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For secrets. False, with errno set, if the system has none to give. */
bool system_random(void *bytes, size_t size);

/* For seeds, which must not fail: in that case it makes do with the time and an address. */
uint64_t system_random_seed(void);
