#include "base/arena.h"

#include "base/memory.h"
#include "base/text.h"

void arena_clear(Arena *arena) {
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (Arena){0};
}

void *arena_adopt(Arena *arena, void *memory) {
    if (memory)
        *APPEND(arena->blocks, arena->count) = memory;
    return memory;
}

const char *arena_text(Arena *arena, const char *text) {
    return arena_adopt(arena, text_copy(text));
}
