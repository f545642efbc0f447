/* The last optimisation, once variants and loops are one function. */
#include "compiler/cpu/passes.h"

void clean_up(struct backend *backend)
{
    /* Sinking moves a variant's parts past a branch one after another, which undoes their interleaving. */
    set_llvm_option("-instcombine-code-sinking=false");
    optimize_module(backend, "function(sroa,sccp,jump-threading,simplifycfg,early-cse<memssa>," TIDY
                             ",loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion),adce,"
                             "early-cse<memssa>," TIDY ",div-rem-pairs),globaldce");
    set_llvm_option("-instcombine-code-sinking=true");
}
