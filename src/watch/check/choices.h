/* Which checks `anycl check` has been asked for, and how it tells the checker. */
#ifndef ANYCL_WATCH_CHECK_CHOICES_H
#define ANYCL_WATCH_CHECK_CHOICES_H

#define CHOICES_VARIABLE "ANYCL_CHECKS" /* these bits, as a number */

enum choice {
    CHOICE_BOUNDS = 1 << 0,
    CHOICE_RACES = 1 << 1,
    CHOICE_BARRIERS = 1 << 2,
    CHOICE_UNINITIALIZED = 1 << 3,
    CHOICE_CALLS = 1 << 4,
    CHOICE_LEAKS = 1 << 5,
    CHOICE_PORTABILITY = 1 << 6,
    ALL_CHOICES = (1 << 7) - 1,
    CHOICES_OF_KERNELS = ALL_CHOICES & ~(CHOICE_CALLS | CHOICE_LEAKS) /* each of them brings CHOICE_BOUNDS with it */
};

#endif
