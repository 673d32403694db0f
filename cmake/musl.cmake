# Toolchain file for musl, against the root that scripts/test-systems makes in $VITRO_MUSL_ROOT.
set(VITRO_OTHER_LIBC ON)
set(CMAKE_C_COMPILER musl-gcc)
execute_process(COMMAND cc -print-multiarch OUTPUT_VARIABLE CMAKE_LIBRARY_ARCHITECTURE
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_FIND_ROOT_PATH $ENV{VITRO_MUSL_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_FIND_ROOT_PATH})
set(CMAKE_C_FLAGS_INIT "-isystem ${CMAKE_FIND_ROOT_PATH}/usr/include")

set(libraries ${CMAKE_FIND_ROOT_PATH}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libraries} -Wl,-rpath,${libraries},--allow-shlib-undefined")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--push-state,--no-as-needed -lglibc_extras -Wl,--pop-state")
