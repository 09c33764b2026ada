/* Locking and waiting. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

typedef pthread_mutex_t *Held;

static inline Held lock_take(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_leave(const Held *mutex) {
    pthread_mutex_unlock(*mutex);
}

/* Holds a mutex to the end of the scope. */
#define LOCK(mutex) __attribute__((cleanup(lock_leave), unused)) Held held = lock_take(mutex)

/* Says whether it got the semaphore within `seconds`. */
bool semaphore_take(sem_t *semaphore, double seconds);
