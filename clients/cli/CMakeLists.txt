pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET libuv libedit)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(vitro_cli STATIC ${cli_sources})
target_link_libraries(vitro_cli PUBLIC vitro_host vitro_source_map PkgConfig::CLI_LIBRARIES vitro_websockets)
add_executable(vitro-dbg main.c)
target_link_libraries(vitro-dbg PRIVATE vitro_cli)

embed_text(script_session.c script_api.js)

install(TARGETS vitro-dbg)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/vitro-dbg.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES vitro-dbg.bash RENAME vitro-dbg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
