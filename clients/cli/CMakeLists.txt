pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET libuv libedit)
# The one that libwebsockets uses. A 32-bit build has no .so link for it: see websockets.cmake.
find_library(CRYPTO_LIBRARY NAMES crypto libcrypto.so.3 REQUIRED)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(vitro_cli STATIC ${cli_sources})
target_link_libraries(vitro_cli PUBLIC vitro_host vitro_source_map vitro_websockets
                                       PkgConfig::CLI_LIBRARIES ${CRYPTO_LIBRARY})
add_executable(vitro-dbg main.c)
target_link_libraries(vitro-dbg PRIVATE vitro_cli)

embed_text(core/breakpoints/logpoints.c core/breakpoints/log.js)
embed_text(core/values/copies.c core/values/copy.js)
embed_text(script/script_session.c script/script_api.js)

install(TARGETS vitro-dbg)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/vitro-dbg.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES vitro-dbg.bash RENAME vitro-dbg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
