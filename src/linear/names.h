/* The names of vertices, numbered in the order in which they came. */
#ifndef BW_LINEAR_NAMES_H
#define BW_LINEAR_NAMES_H

#include "base/memory.h"

/* A name of up to 8 bytes is its own key, so that finding it touches nothing but the slot. */
typedef struct __attribute__((packed)) {
    uint64_t key; /* 0 in an empty slot */
    uint32_t number;
} bwi_name_slot;

/* All zeros is empty. */
typedef struct {
    char *text; /* every name, terminated */
    size_t length, room;
    size_t *starts;
    size_t count, capacity;
    bwi_buffer table;
    size_t slots;
    uint64_t seed; /* random, so that no file is slow on every run */
} bwi_names;

void bwi_names_clear(bwi_names *names);

static inline const char *bwi_name(const bwi_names *names, size_t number)
{
    return names->text + names->starts[number];
}

/* A name is not empty and holds no zero byte. This starts to fetch its slot, and gives its key. */
uint64_t bwi_names_expect(bwi_names *names, const char *name, size_t length);
/* The number of a name with that key, which is the next if it is new. */
uint32_t bwi_names_number(bwi_names *names, uint64_t key, const char *name, size_t length);
/* Or -1. */
int64_t bwi_names_find(const bwi_names *names, const char *name, size_t length);
/* The memory that they hold. */
double bwi_names_bytes(const bwi_names *names);

#endif
