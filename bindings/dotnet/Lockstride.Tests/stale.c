// A native library that is not the right one, for LibraryTests.

#include "lockstride.h"

uint32_t lks_abi_version(void) {
#ifdef OTHER_ABI
    return LKS_ABI_VERSION + 1;
#else
    return LKS_ABI_VERSION;
#endif
}

const char *lks_version(void) {
#if defined OLDER_RELEASE
    return "0.0.1";
#elif defined LATER_RELEASE
    return "999.0.0";
#else
    return RELEASE;
#endif
}
