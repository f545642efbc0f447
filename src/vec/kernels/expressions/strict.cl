/* Nobody sees an expression's warnings, and each of these means a wrong result. */

#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic error "-Wint-conversion"
