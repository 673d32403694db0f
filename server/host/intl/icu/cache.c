#include "server/host/intl/icu/cache.h"

#include "vm/base/list.h"
#include "vm/base/memory.h"

enum { BUDGET_KILOBYTES = 64 << 10, BUCKET_BITS = 10 };

/* A description as its string stores it. One that comes in both widths merely has two entries. */
typedef struct Key {
    const IcuKind *kind;
    const uint8_t *bytes;
    size_t size;
    bool is_wide;
} Key;

typedef struct Entry {
    Link in_bucket, by_use;
    List *bucket;
    void *object;
    Key key;
    uint8_t bytes[];
} Entry;

struct IcuCache {
    List by_use; /* the latest last */
    unsigned kilobytes;
    List buckets[1 << BUCKET_BITS];
};

IcuCache *icu_cache_new(void)
{
    return MEM_NEW(IcuCache);
}

static void close_oldest(IcuCache *cache)
{
    Entry *entry = LIST_ITEM(cache->by_use.first, Entry, by_use);
    list_unlink(&cache->by_use, &entry->by_use);
    list_unlink(entry->bucket, &entry->in_bucket);
    cache->kilobytes -= entry->key.kind->kilobytes;
    entry->key.kind->close(entry->object);
    free(entry);
}

void icu_cache_free(IcuCache *cache)
{
    while (cache->by_use.first)
        close_oldest(cache);
    free(cache);
}

static List *bucket_of(IcuCache *cache, const Key *key)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= key->size; i += sizeof word) {
        memcpy(&word, key->bytes + i, sizeof word);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    for (; i < key->size; i++)
        hash = hash * 31 + key->bytes[i];
    return &cache->buckets[(hash * golden_ratio) >> (64 - BUCKET_BITS)];
}

static bool has_key(const Entry *entry, const Key *key)
{
    return entry->key.kind == key->kind && entry->key.size == key->size &&
           entry->key.is_wide == key->is_wide &&
           (!key->size || !memcmp(entry->bytes, key->bytes, key->size));
}

static void *open_described(IcuCall *call, const IcuKind *kind, VitroValue string)
{
    const char *whole = icu_name(call, string), *rest = next_word(whole);
    Text text = icu_text(call, string, NULL);
    NEED_OR(U_SUCCESS(call->status), NULL);
    char *tag = mem_copy_text(whole);
    tag[strcspn(tag, " ")] = 0;
    LocaleId locale = icu_locale_id(call, tag);
    free(tag);
    int32_t skipped = (int32_t)(rest - whole); /* a tag is ASCII */
    Description description = { locale.text,
                                rest,
                                { text.units + skipped, text.length - skipped } };
    void *object = kind->open(call, &description);
    if (object && U_FAILURE(call->status))
        kind->close(object);
    return U_SUCCESS(call->status) ? object : NULL;
}

static NOINLINE void *add(IcuCall *call, const Key *key, VitroValue description)
{
    IcuCache *cache = call->cache;
    void *object = NEED_OR(open_described(call, key->kind, description), NULL);
    Entry *entry = mem_alloc(sizeof(Entry) + key->size);
    entry->object = object;
    entry->key = *key;
    entry->key.bytes = memcpy(entry->bytes, key->bytes, key->size);
    entry->bucket = bucket_of(cache, key);
    list_link(entry->bucket, &entry->in_bucket);
    list_link(&cache->by_use, &entry->by_use);
    cache->kilobytes += key->kind->kilobytes;
    while (cache->kilobytes > BUDGET_KILOBYTES)
        close_oldest(cache);
    return object;
}

static Key key_for(const IcuKind *kind, const VitroChars *name)
{
    return (Key){ kind, name->units, name->length << name->is_wide, name->is_wide };
}

static NOINLINE void *look_up(IcuCache *cache, const IcuKind *kind, const VitroChars *name)
{
    Key key = key_for(kind, name);
    const Entry *latest = LIST_ITEM(cache->by_use.last, Entry, by_use);
    if (latest && has_key(latest, &key))
        return latest->object;
    LIST_FOR_EACH (Entry, entry, bucket_of(cache, &key), in_bucket) {
        if (has_key(entry, &key)) {
            list_unlink(&cache->by_use, &entry->by_use);
            list_link(&cache->by_use, &entry->by_use);
            return entry->object;
        }
    }
    return NULL;
}

void *icu_cache_find(IcuCache *cache, const IcuKind *kind, const VitroChars *name)
{
    const Entry *latest = LIST_ITEM(cache->by_use.last, Entry, by_use);
    bool is_default_again =
        latest && latest->key.kind == kind && !latest->key.size && !name->length;
    return is_default_again ? latest->object : look_up(cache, kind, name);
}

void *icu_cached_as(IcuCall *call, const IcuKind *kind, VitroValue name, VitroValue description)
{
    VitroChars chars;
    if (U_SUCCESS(call->status) && !vitro_chars(call->vm, name, &chars))
        call->status = U_MEMORY_ALLOCATION_ERROR;
    NEED_OR(U_SUCCESS(call->status), NULL);
    void *object = icu_cache_find(call->cache, kind, &chars);
    Key key = key_for(kind, &chars);
    return object ? object : add(call, &key, description);
}

void *icu_cached(IcuCall *call, const IcuKind *kind, VitroValue description)
{
    return icu_cached_as(call, kind, description, description);
}
