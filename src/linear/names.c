#include "linear/names.h"

#include "base/random.h"

/* A name of up to 8 bytes is its own key, so that finding it touches nothing but the slot. */
typedef struct __attribute__((packed)) {
    uint64_t key; /* 0 in an empty slot */
    uint32_t number;
} name_slot;

enum { FIRST_SLOTS = 64 };

/* Most large graphs number their vertices, and near numbers come together, which a hash would
 * scatter. So such names index an array, of which only the pages in use take memory. It starts
 * small, since mapping the whole takes longer than counting on a small graph. */
enum { NUMERAL_DIGITS = 7, FIRST_NUMERALS = 1024, NUMERALS = 10000000, PAGE_BYTES = 4096 };

/* Marks a key that is only a hash. No UTF-8 holds this byte. */
static const uint64_t HASHED = UINT64_C(0xff) << 56;

static uint64_t mix(uint64_t word, uint64_t seed)
{
    const bwi_u128 product = (bwi_u128)(word ^ seed) * UINT64_C(0x9e3779b97f4a7c15);
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* The first is the lowest. Compilers make this one load. */
static uint32_t four_bytes(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint64_t key_of(const bwi_names *names, const char *name, size_t length)
{
    uint64_t key = 0;
    /* The two halves may overlap, and then agree. */
    if (length >= 4 && length <= sizeof key)
        return four_bytes(name) | (uint64_t)four_bytes(name + length - 4) << 8 * (length - 4);
    if (length < sizeof key) {
        while (length > 0)
            key = key << 8 | (unsigned char)name[--length];
        return key;
    }
    key = length;
    for (size_t i = 0; i < length; i += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, name + FLINT_MIN(i, length - sizeof word), sizeof word);
        key = mix(mix(key, names->seed) + word, names->seed);
    }
    return key >> 8 | HASHED;
}

/* 7 and 07 are different names, so only the first is a numeral. */
static bwi_keyed_name keyed(const bwi_names *names, const char *text, size_t length)
{
    bool is_numeral = length <= NUMERAL_DIGITS && (length == 1 || *text != '0');
    uint64_t value = 0;
    for (size_t i = 0; i < length && is_numeral; i++) {
        const uint32_t digit = (uint32_t)text[i] - '0';
        is_numeral = digit < 10;
        value = 10 * value + digit;
    }
    return (bwi_keyed_name){text, length, is_numeral ? value : key_of(names, text, length),
                            is_numeral};
}

/* Places rise with the hash, so a table is copied to a larger one in order. */
static name_slot *first_slot(const bwi_names *names, uint64_t key)
{
    return (name_slot *)names->table.start +
           (size_t)((bwi_u128)mix(key, names->seed) * names->slots >> 64);
}

static bool holds(const bwi_names *names, const name_slot *slot, bwi_keyed_name name)
{
    if (slot->key != name.key || name.key < HASHED)
        return slot->key == name.key;
    const char *known = bwi_name(names, slot->number);
    return name.length > 0 && strncmp(known, name.text, name.length) == 0 &&
           known[name.length] == '\0';
}

/* Where the name is, or belongs. */
static inline name_slot *slot_of(const bwi_names *names, bwi_keyed_name name)
{
    name_slot *slots = names->table.start, *slot = first_slot(names, name.key);
    while (slot->key != 0 && !holds(names, slot, name))
        slot = slot + 1 == slots + names->slots ? slots : slot + 1;
    return slot;
}

static void grow(bwi_names *names)
{
    BWI_SCOPED(bwi_buffer_clear) bwi_buffer old = names->table;
    const name_slot *slots = old.start;
    const size_t count = names->slots;
    if (count == 0)
        names->seed = bwi_random_seed();
    names->slots = FLINT_MAX(2 * count, FIRST_SLOTS);
    names->table = (bwi_buffer){0};
    const size_t size = names->slots * sizeof *slots;
    memset(bwi_buffer_reserve(&names->table, size), 0, size);
    for (size_t i = 0; i < count; i++)
        if (slots[i].key != 0)
            *slot_of(names, (bwi_keyed_name){.key = slots[i].key}) = slots[i];
}

static void make_room_for(bwi_names *names, uint64_t numeral)
{
    const size_t room = numeral < FIRST_NUMERALS ? FIRST_NUMERALS : NUMERALS;
    uint32_t *wider = bwi_new(room, sizeof *wider);
    if (names->numeral_room > 0)
        memcpy(wider, names->by_numeral, names->numeral_room * sizeof *wider);
    bwi_free(names->by_numeral);
    names->by_numeral = wider;
    names->numeral_room = room;
}

void bwi_names_clear(bwi_names *names)
{
    bwi_free(names->text);
    bwi_free(names->starts);
    bwi_free(names->by_numeral);
    bwi_buffer_clear(&names->table);
    *names = (bwi_names){0};
}

bwi_keyed_name bwi_names_expect(bwi_names *names, const char *text, size_t length)
{
    if (names->slots == 0)
        grow(names);
    const bwi_keyed_name name = keyed(names, text, length);
    if (name.is_numeral && name.key >= names->numeral_room)
        make_room_for(names, name.key);
    __builtin_prefetch(name.is_numeral ? (void *)(names->by_numeral + name.key)
                                       : first_slot(names, name.key));
    return name;
}

static uint32_t append(bwi_names *names, bwi_keyed_name name)
{
    BWI_APPEND(names->starts, names->count, names->capacity) = names->length;
    names->text = bwi_reserve(names->text, &names->room, names->length + name.length + 1, 1);
    memcpy(names->text + names->length, name.text, name.length);
    names->length += name.length;
    names->text[names->length++] = '\0';
    return (uint32_t)names->count - 1;
}

uint32_t bwi_names_number(bwi_names *names, bwi_keyed_name name)
{
    if (name.is_numeral) {
        if (names->by_numeral[name.key] == 0) {
            names->by_numeral[name.key] = append(names, name) + 1;
            names->greatest_numeral = FLINT_MAX(names->greatest_numeral, name.key);
        }
        return names->by_numeral[name.key] - 1;
    }
    name_slot *slot = slot_of(names, name);
    if (slot->key != 0)
        return slot->number;
    const uint32_t number = append(names, name);
    *slot = (name_slot){name.key, number};
    if (2 * ++names->hashed_count > names->slots)
        grow(names);
    return number;
}

int64_t bwi_names_find(const bwi_names *names, const char *text, size_t length)
{
    if (names->count == 0 || length == 0)
        return -1;
    const bwi_keyed_name name = keyed(names, text, length);
    if (name.is_numeral)
        return name.key < names->numeral_room ? (int64_t)names->by_numeral[name.key] - 1 : -1;
    const name_slot *slot = slot_of(names, name);
    return slot->key == 0 ? -1 : (int64_t)slot->number;
}

double bwi_names_bytes(const bwi_names *names)
{
    const size_t numerals = FLINT_MIN(names->greatest_numeral * sizeof *names->by_numeral,
                                      (names->count - names->hashed_count) * PAGE_BYTES);
    return (double)(names->length + names->count * sizeof *names->starts + names->table.size +
                    numerals);
}
