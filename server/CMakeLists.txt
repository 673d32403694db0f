include(${PROJECT_SOURCE_DIR}/cmake/websockets.cmake)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv)

add_library(vitro_websockets STATIC websockets.c)
target_link_libraries(vitro_websockets PUBLIC vitro_base Websockets::Websockets PkgConfig::LIBUV)

# What vitro-server.h declares.
file(GLOB inspector_sources CONFIGURE_DEPENDS inspector/*.c)
add_library(vitro_server STATIC loop.c ${inspector_sources})
target_link_libraries(vitro_server
                      PUBLIC vitro_protocol
                      PRIVATE vitro_websockets Threads::Threads)
