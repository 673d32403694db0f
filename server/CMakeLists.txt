include(${PROJECT_SOURCE_DIR}/cmake/websockets.cmake)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv)

# What vitro-server.h declares.
file(GLOB inspector_sources CONFIGURE_DEPENDS inspector/*.c)
add_library(vitro_server STATIC loop.c ${inspector_sources})
target_link_libraries(vitro_server
                      PUBLIC vitro_protocol
                      PRIVATE Websockets::Websockets PkgConfig::LIBUV Threads::Threads)
