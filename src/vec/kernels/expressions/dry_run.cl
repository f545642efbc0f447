/* The kernel of the dry run that marks.cl describes. */

#undef ANYCL_WATCHER
#define ANYCL_WATCHER anycl_new_watcher(marks, (uint)index + 1, checks)

kernel void anycl_dry_run(global uint *marks, uint checks, PARAMETERS)
{
    const long count = extents.count;
    long index = get_global_id(0);
    if (index < count)
        ELEMENT(index);
}
