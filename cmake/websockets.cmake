# The target Websockets::Websockets.
# Debian's i386 development package cannot be installed beside the amd64 one, so a 32-bit build has
# no .pc file or .so link, and borrows the amd64 headers, OpenSSL's configuration among them.
include_guard(GLOBAL)
find_library(WEBSOCKETS_LIBRARY NAMES websockets libwebsockets.so.17 libwebsockets.so.19 REQUIRED)
add_library(Websockets::Websockets INTERFACE IMPORTED GLOBAL)
target_link_libraries(Websockets::Websockets INTERFACE ${WEBSOCKETS_LIBRARY})
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  target_compile_options(Websockets::Websockets INTERFACE -idirafter/usr/include/x86_64-linux-gnu)
endif()
