pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET libuv libedit)
include(${PROJECT_SOURCE_DIR}/cmake/websockets.cmake)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.c)
add_executable(vitro-dbg ${cli_sources})
target_link_libraries(vitro-dbg PRIVATE vitro_json PkgConfig::CLI_LIBRARIES Websockets::Websockets)

include(GNUInstallDirs)
install(TARGETS vitro-dbg)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/vitro-dbg.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES vitro-dbg.bash RENAME vitro-dbg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
