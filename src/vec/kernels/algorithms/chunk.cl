/* What the CPU algorithms share: a group is one work-item, which has a chunk to itself. Stating that keeps a compiler
 * from widening the kernel across chunks, with a gather for every load. */

#define CHUNK_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#define OWN_CHUNK (get_global_offset(0) + get_group_id(0))
