/* Many small allocations that are freed together. For one thread at a time. */
#pragma once

#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct {
    void **blocks;
    size_t count;
} Arena;

#define AUTO_ARENA __attribute__((cleanup(arena_clear))) Arena

void arena_clear(Arena *arena);

/* Takes over memory from malloc(), which may be NULL, and returns it. */
void *arena_adopt(Arena *arena, void *memory);

/* A copy; NULL for NULL. */
const char *arena_text(Arena *arena, const char *text);

/* Zeroed memory, as from NEW() in base/memory.h. */
#define ARENA_NEW(arena, Type, count) ((Type *)arena_adopt(arena, NEW(Type, count)))
