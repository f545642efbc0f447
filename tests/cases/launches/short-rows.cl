/*!
[config]
name: short-rows

[test]
name: groups side by side, with an offset
kernel_name: places
dimensions: 3
global_size: 36 2 2
local_size: 3 2 1
global_offset: 5 1 2
arg_out: 0 buffer int[144] 13 19 25 29 35 41 45 51 57 61 67 73 77 83 89 93 99 105 109 115 121 125 131 137 141 147 \
    153 157 163 169 173 179 185 189 195 201 22 28 34 38 44 50 54 60 66 70 76 82 86 92 98 102 108 114 118 124 130 134 \
    140 146 150 156 162 166 172 178 182 188 194 198 204 210 35 41 47 51 57 63 67 73 79 83 89 95 99 105 111 115 121 \
    127 131 137 143 147 153 159 163 169 175 179 185 191 195 201 207 211 217 223 44 50 56 60 66 72 76 82 88 92 98 104 \
    108 114 120 124 130 136 140 146 152 156 162 168 172 178 184 188 194 200 204 210 216 220 226 232
arg_in: 1 int 36

[test]
name: then groups of another size
kernel_name: places
dimensions: 2
global_size: 20 2 0
local_size: 4 1 0
arg_out: 0 buffer int[40] 0 6 12 18 17 23 29 35 34 40 46 52 51 57 63 69 68 74 80 86 19 25 31 37 36 42 48 54 53 59 65 \
    71 70 76 82 88 87 93 99 105
arg_in: 1 int 20

[test]
name: groups of a required size
kernel_name: required_places
dimensions: 1
global_size: 70 0 0
local_size: 2 0 0
global_offset: 3 0 0
arg_out: 0 buffer int[70] 3 9 18 24 33 39 48 54 63 69 78 84 93 99 108 114 123 129 138 144 153 159 168 174 183 189 \
    198 204 213 219 228 234 243 249 258 264 273 279 288 294 303 309 318 324 333 339 348 354 363 369 378 384 393 399 \
    408 414 423 429 438 444 453 459 468 474 483 489 498 504 513 519
arg_in: 1 int 70

[test]
name: the rows of a group in three dimensions
kernel_name: mirror
dimensions: 3
global_size: 8 3 4
local_size: 4 3 4
global_offset: 1 2 3
arg_out: 0 buffer int[96] 126 126 126 126 130 130 130 130 106 106 106 106 110 110 110 110 86 86 86 86 90 90 90 90 \
    119 119 119 119 123 123 123 123 99 99 99 99 103 103 103 103 79 79 79 79 83 83 83 83 112 112 112 112 116 116 116 \
    116 92 92 92 92 96 96 96 96 72 72 72 72 76 76 76 76 105 105 105 105 109 109 109 109 85 85 85 85 89 89 89 89 65 \
    65 65 65 69 69 69 69
arg_in: 1 int 8

[test]
name: the rows of a group of a required size
kernel_name: required_mirror
dimensions: 2
global_size: 8 8 0
local_size: 4 4 0
global_offset: 2 1 0
arg_out: 0 buffer int[64] 85 85 85 85 89 89 89 89 65 65 65 65 69 69 69 69 45 45 45 45 49 49 49 49 25 25 25 25 29 29 \
    29 29 165 165 165 165 169 169 169 169 145 145 145 145 149 149 149 149 125 125 125 125 129 129 129 129 105 105 \
    105 105 109 109 109 109
arg_in: 1 int 8

[test]
name: the rows of a range
kernel_name: rows
dimensions: 2
global_size: 3 47 0
global_offset: 2 9 0
arg_out: 0 buffer int[141] 182 183 184 202 203 204 222 223 224 242 243 244 262 263 264 282 283 284 302 303 304 322 \
    323 324 342 343 344 362 363 364 382 383 384 402 403 404 422 423 424 442 443 444 462 463 464 482 483 484 502 503 \
    504 522 523 524 542 543 544 562 563 564 582 583 584 602 603 604 622 623 624 642 643 644 662 663 664 682 683 684 \
    702 703 704 722 723 724 742 743 744 762 763 764 782 783 784 802 803 804 822 823 824 842 843 844 862 863 864 882 \
    883 884 902 903 904 922 923 924 942 943 944 962 963 964 982 983 984 1002 1003 1004 1022 1023 1024 1042 1043 1044 \
    1062 1063 1064 1082 1083 1084 1102 1103 1104
arg_in: 1 int 3

[test]
name: the planes of a range
kernel_name: planes
dimensions: 3
global_size: 2 4 19
global_offset: 1 2 3
arg_out: 0 buffer int[152] 62 63 82 83 102 103 122 123 69 70 89 90 109 110 129 130 76 77 96 97 116 117 136 137 83 84 \
    103 104 123 124 143 144 90 91 110 111 130 131 150 151 97 98 117 118 137 138 157 158 104 105 124 125 144 145 164 \
    165 111 112 131 132 151 152 171 172 118 119 138 139 158 159 178 179 125 126 145 146 165 166 185 186 132 133 152 \
    153 172 173 192 193 139 140 159 160 179 180 199 200 146 147 166 167 186 187 206 207 153 154 173 174 193 194 213 \
    214 160 161 180 181 200 201 220 221 167 168 187 188 207 208 227 228 174 175 194 195 214 215 234 235 181 182 201 \
    202 221 222 241 242 188 189 208 209 228 229 248 249
arg_in: 1 int 2
!*/

/* From source, a kernel's spanning build is for the first size that it meets, so each size has its own kernel. */
#define ID(d) (int)(get_global_id(d) - get_global_offset(d))
#define OUT out[(ID(2) * (int)get_global_size(1) + ID(1)) * width + ID(0)]
#define WEIGH(id, a, b, c) (int)(a * id(0) + b * id(1) + c * id(2))
#define PLACE WEIGH(get_global_id, 1, 2, 3) + WEIGH(get_local_id, 5, 7, 11) + WEIGH(get_group_id, 13, 17, 19)
#define MIRROR(tile)                                                                                       \
    int x = get_local_id(0), size = get_local_size(0) * get_local_size(1) * get_local_size(2);             \
    int own = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + x;             \
    tile[own] = WEIGH(get_global_id, 1, 20, 7);                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                          \
    OUT = tile[size - 1 - own] + x

kernel void places(global int *out, int width)
{
    OUT = PLACE;
}

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void required_places(global int *out, int width)
{
    OUT = PLACE;
}

kernel void mirror(global int *out, int width)
{
    local int tile[48];
    MIRROR(tile);
}

__attribute__((reqd_work_group_size(4, 4, 1))) kernel void required_mirror(global int *out, int width)
{
    local int tile[16];
    MIRROR(tile);
}

kernel void rows(global int *out, int width)
{
    OUT = WEIGH(get_global_id, 1, 20, 7);
}

kernel void planes(global int *out, int width)
{
    OUT = WEIGH(get_global_id, 1, 20, 7);
}
