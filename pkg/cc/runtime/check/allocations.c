/* The allocator of a program compiled with --check, which records each block with the size that was asked for. It
 * replaces the weak names of ../malloc.c, and is linked only because buffers.cpp refers to it.
 *
 * A freed block is held back for a while before the real allocator gets it, and its record goes then. So no record
 * describes memory that has another use by now. */
#include "allocations.h"
#include "runtime.h"
#include "lock.h"
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *__libc_memalign(size_t alignment, size_t bytes);

enum { MOST_HELD_BLOCKS = 4096, MOST_HELD_BYTES = 64 << 20, MOST_MOVED_BYTES = 64 << 10 };

/* A node of a treap: a search tree by address that is also a heap by a hash of the address, and so stays shallow. */
typedef struct Record {
  struct Record *lower, *higher;
  char *start;
  size_t bytes : 63, freed : 1;
} Record;

static volatile int lock[1];
static Record *root;

/* The freed blocks, the oldest first. */
static struct {
  Record *records[MOST_HELD_BLOCKS];
  size_t first, count, bytes;
} held;

static uint64_t priority(const Record *record) {
  uint64_t mixed = (uintptr_t)record->start * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
}

static Record **toward(Record *from, const char *start) { return start < from->start ? &from->lower : &from->higher; }

static void insert(Record *record) {
  Record **link = &root;
  while (*link && priority(*link) > priority(record)) link = toward(*link, record->start);
  /* It takes this place, and what was beneath is split into its two children. */
  Record **lower = &record->lower, **higher = &record->higher;
  for (Record *rest = *link; rest;) {
    if (rest->start < record->start) *lower = rest, rest = *(lower = &rest->higher);
    else *higher = rest, rest = *(higher = &rest->lower);
  }
  *lower = *higher = NULL;
  *link = record;
}

static void take_out(Record *record) {
  Record **link = &root, *lower = record->lower, *higher = record->higher;
  while (*link != record) link = toward(*link, record->start);
  while (lower && higher) {
    if (priority(lower) > priority(higher)) *link = lower, lower = *(link = &lower->higher);
    else *link = higher, higher = *(link = &higher->lower);
  }
  *link = lower ?: higher;
}

static Record *containing(const char *address) {
  Record *below = NULL;
  for (Record *record = root; record; record = *toward(record, address))
    if (record->start <= address) below = record;
  return below && address <= below->start + below->bytes ? below : NULL;
}

/* The C library allocates some blocks behind these functions' backs, and those have no record. */
static Record *record_of(const char *block) {
  Record *record = containing(block);
  if (record && record->freed) __tutti_fault("a block was given to free, delete or realloc after it had been freed");
  return record && record->start == block ? record : NULL;
}

static void release(Record *record) {
  take_out(record);
  __libc_free(record->start);
  __libc_free(record);
}

static void release_oldest(void) {
  Record *record = held.records[held.first++ % MOST_HELD_BLOCKS];
  held.count--, held.bytes -= record->bytes;
  release(record);
}

/* For when memory runs out. It says whether there was anything to release. */
static bool release_all(void) {
  LOCK(lock);
  bool any = held.count > 0;
  while (held.count > 0) release_oldest();
  UNLOCK(lock);
  return any;
}

/* If there is no memory for its record, the block goes unchecked. */
static void *recorded(void *block, size_t bytes) {
  Record *record = block ? __libc_malloc(sizeof *record) : NULL;
  if (!record) return block;
  *record = (Record){.start = block, .bytes = bytes};
  LOCK(lock);
  insert(record);
  UNLOCK(lock);
  return block;
}

#define TRIED_TWICE(allocation) ((allocation) ?: release_all() ? (allocation) : NULL)

void *malloc(size_t bytes) { return recorded(TRIED_TWICE(__libc_malloc(bytes)), bytes); }
void *calloc(size_t count, size_t size) { return recorded(TRIED_TWICE(__libc_calloc(count, size)), count * size); }
void *memalign(size_t alignment, size_t bytes) { return recorded(TRIED_TWICE(__libc_memalign(alignment, bytes)), bytes); }

void free(void *block) {
  if (!block) return;
  LOCK(lock);
  Record *record = record_of(block);
  if (!record) {
    __libc_free(block);
  } else if (record->bytes > MOST_HELD_BYTES) {
    release(record);
  } else {
    while (held.count == MOST_HELD_BLOCKS || held.bytes + record->bytes > MOST_HELD_BYTES) release_oldest();
    held.records[(held.first + held.count++) % MOST_HELD_BLOCKS] = record;
    held.bytes += record->bytes;
    record->freed = true;
  }
  UNLOCK(lock);
}

void *realloc(void *old, size_t bytes) {
  if (!old) return malloc(bytes);
  if (bytes == 0) return free(old), NULL;
  LOCK(lock);
  Record *record = record_of(old);
  /* A small block that grows always moves, so that the use of its old address is noticed. */
  bool moves = record && record->bytes < bytes && bytes <= MOST_MOVED_BYTES;
  if (record && !moves) take_out(record);
  UNLOCK(lock);
  size_t old_bytes = record ? record->bytes : 0;
  if (moves) {
    void *block = malloc(bytes);
    if (block) memcpy(block, old, old_bytes), free(old);
    return block;
  }
  __libc_free(record);
  void *block = TRIED_TWICE(__libc_realloc(old, bytes));
  if (!block && record) recorded(old, old_bytes);
  return recorded(block, bytes);
}

/* A program may use all that this promises. */
size_t malloc_usable_size(void *block) {
  struct Allocation found;
  size_t __dlmalloc_usable_size(void *block);
  return __tutti_find_allocation(block, &found) ? found.room : __dlmalloc_usable_size(block);
}

bool __tutti_find_allocation(const void *address, struct Allocation *found) {
  LOCK(lock);
  Record *record = containing(address);
  if (record) *found = (struct Allocation){record->start + record->bytes - (const char *)address, record->freed};
  UNLOCK(lock);
  return record;
}
