kernel void tell(global ulong *size)
{
    size[0] = get_local_size(0);
    size[1] = get_local_size(1);
}

kernel __attribute__((reqd_work_group_size(5, 2, 1))) void fixed(void)
{
}
