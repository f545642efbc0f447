/* Loops in which a work-item may wait for another, as for a lock or for the result of an earlier group. */
#ifndef ANYCL_COMPILER_CPU_LOWER_ATOMICS_WAITING_H
#define ANYCL_COMPILER_CPU_LOWER_ATOMICS_WAITING_H

#include "compiler/analysis/cfg.h"
#include "compiler/cpu/backend.h"

/* On a call: it stands for a loop that only retries a compare-and-exchange. */
#define RETRY_METADATA "anycl.retry"
bool is_retry_loop(LLVMValueRef call);

/* retries.c: makes such a call of each, in a function of loop-closed form. Returns whether there were any. */
bool outline_retry_loops(struct backend *backend, LLVMValueRef function);

enum waited_for { ANY_WORK_ITEM, ANOTHER_GROUP };

/* An instruction through which a loop may watch for that, or NULL. */
LLVMValueRef find_wait(const struct cfg *cfg, enum waited_for whom, struct pool *pool);

bool may_wait_for_groups(struct backend *backend, LLVMValueRef function);

#endif
