/* What an element of a selection gives. */

typedef struct {
    ANYCL_CHOSEN value;
    int is_kept;
} anycl_choice;

static inline anycl_choice anycl_choose(int is_kept, ANYCL_CHOSEN value)
{
    anycl_choice choice = {value, is_kept};
    return choice;
}
