/* The last optimisation, once variants and loops are one function. */
#include "compiler/cpu/kernel.h"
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

/* A subroutine uses few of an item function's parameters, and some are the same constant in every call. */
void trim_parameters(struct backend *backend)
{
    for (unsigned i = 0; i < backend->kernel_count; i++) {
        if (backend->kernels[i].subroutine_count) {
            optimize_module(backend, "function(sroa),ipsccp,deadargelim,globaldce");
            return;
        }
    }
}
