/* Moves of fields that are narrower than a word. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_MEMORY_NARROW_H
#define ANYCL_COMPILER_CPU_VECTOR_MEMORY_NARROW_H

#include "compiler/cpu/vector/memory/move.h"

/* bytes.c: loads each part's byte from a table in `count` vectors. It overwrites the parts' `indices`. */
void pick_bytes(const struct move *move, const LLVMValueRef *table, unsigned count, LLVMValueRef *indices);

/* triples.c: for one part's records of three bytes, which lie end to end. The last makes three vectors to store. */
bool moves_triples(const struct move *move);
void load_triples(const struct move *move, LLVMValueRef start);
void pack_triples(const struct move *move, LLVMValueRef *pieces);

/* words.c: packs as many of the fields' `vectors` as fill a word. */
LLVMValueRef build_word(struct widener *widener, const LLVMValueRef *vectors, LLVMTypeRef word);

#endif
