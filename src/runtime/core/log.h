/* The runtime's account of what it chose and why, which goes to standard error when ANYCL_LOG asks for it. */
#ifndef ANYCL_RUNTIME_CORE_LOG_H
#define ANYCL_RUNTIME_CORE_LOG_H

/* Writes one line, which needs no newline. It allocates nothing, and cuts a very long line short. */
void anycl__log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
