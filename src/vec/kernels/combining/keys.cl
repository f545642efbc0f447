/* An element's key and value in a reduction by key. A negative key becomes a huge one. */

#ifdef GIVEN_KEY
#define KEY_PARAMETERS global const GIVEN_KEY *given_keys, long given_keys_offset,
#define KEY_AT(index) (ulong)given_keys[given_keys_offset + (index)]
#define VALUE_AT(index) (TOTAL)ELEMENT(index)
#else
#define KEY_PARAMETERS
#define KEY_AT(index) (ulong)ELEMENT(index)
#define VALUE_AT(index) (TOTAL)1
#endif
